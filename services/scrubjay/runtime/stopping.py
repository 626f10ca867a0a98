"""How a process is told to stop, and how long it may take."""

from __future__ import annotations

import logging
import os
import signal
import threading
import time

log = logging.getLogger(__name__)

# Kubernetes kills a pod after 30 s, of which a few go to its preStop pause.
_DRAIN_SECONDS = 22


def stop_on_signals(stopping: threading.Event) -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())
    threading.Thread(target=_exit_when_overdue, args=(stopping,), name="drain", daemon=True).start()


def wait_for_stop(stopping: threading.Event) -> None:
    """For the main thread. Only it runs handlers, and a signal that reaches another does not wake it."""
    while not stopping.is_set():
        time.sleep(0.1)


def _exit_when_overdue(stopping: threading.Event) -> None:
    """Python would wait for ever for a call that hangs. What is cut short was never acknowledged."""
    stopping.wait()
    time.sleep(_DRAIN_SECONDS)
    log.warning("Work was still unfinished after %s s. Stopping without it.", _DRAIN_SECONDS)
    os._exit(0)
