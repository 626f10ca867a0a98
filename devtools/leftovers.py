"""`python -m devtools.leftovers COMMAND`: run it, then kill what it left running and fail if there was any.

Only Linux hands us the orphans. Elsewhere this just runs the command.
"""

from __future__ import annotations

import ctypes
import os
import signal
import subprocess
import sys
from contextlib import suppress

import psutil

_PR_SET_CHILD_SUBREAPER = 36
# A server that was told to stop may still be on its way out.
_GRACE_SECONDS = 10


def _run_adopting_orphans(command: list[str]) -> int:
    if sys.platform == "linux" and ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0):
        sys.exit("Cannot watch for leftover processes: prctl failed.")
    child = subprocess.Popen(command)
    while True:
        # Orphans are reaped as they end, as init would.
        pid, status = os.wait()
        if pid == child.pid:
            child.returncode = os.waitstatus_to_exitcode(status)
            return child.returncode


def _kill_descendants() -> bool:
    _, alive = psutil.wait_procs(psutil.Process().children(recursive=True), timeout=_GRACE_SECONDS)
    for process in alive:
        with suppress(psutil.NoSuchProcess):
            print(f"Left running: {process.pid} {' '.join(process.cmdline())}", file=sys.stderr)
            process.kill()
    psutil.wait_procs(alive, timeout=_GRACE_SECONDS)
    return bool(alive)


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        status = _run_adopting_orphans(sys.argv[1:])
    finally:
        left_some = _kill_descendants()
    sys.exit(status or int(left_some))


if __name__ == "__main__":
    main()
