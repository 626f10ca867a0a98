"""The hardware, and the least that a durable write can cost on its disk."""

from __future__ import annotations

import os
import platform
import re
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from statistics import median

import psutil

_ROUNDS = 100
_NOTE = b"x" * 400


def describe(folder: Path) -> dict[str, str]:
    mounts = [mount for mount in psutil.disk_partitions(all=True) if folder.is_relative_to(mount.mountpoint)]
    return {
        "processor": _processor(),
        "cores": str(os.cpu_count()),
        "memory": f"{psutil.virtual_memory().total / 2**30:.0f} GiB",
        "file system": max(reversed(mounts), key=lambda mount: len(mount.mountpoint)).fstype,
        "system": f"{platform.system()} {platform.machine()}",
        "python": platform.python_version(),
    }


def fsync_floor(folder: Path) -> dict[str, float]:
    """Median milliseconds of the bare system calls."""
    with (folder / "journal").open("ab", buffering=0) as journal:

        def commit(_: int) -> None:
            journal.write(_NOTE)
            os.fsync(journal.fileno())

        def stored(number: int) -> None:
            _create_durably(folder / f"blob {number}")
            commit(number)

        def stored_and_bound(number: int) -> None:
            stored(_ROUNDS + number)
            _create_durably(folder / f"note {number}")

        return {
            "One write and its fsync": _median_milliseconds(commit),
            "A new file, then a commit (3 fsyncs)": _median_milliseconds(stored),
            "Those and the bound folder's copy (5 fsyncs)": _median_milliseconds(stored_and_bound),
        }


def _create_durably(path: Path) -> None:
    draft = path.with_name("draft")
    with draft.open("wb", buffering=0) as file:
        file.write(_NOTE)
        os.fsync(file.fileno())
    draft.replace(path)
    folder = os.open(path.parent, os.O_RDONLY)
    os.fsync(folder)
    os.close(folder)


def _median_milliseconds(work: Callable[[int], None]) -> float:
    seconds = []
    for number in range(_ROUNDS):
        began = time.perf_counter()
        work(number)
        seconds.append(time.perf_counter() - began)
    return median(seconds) * 1000


def _processor() -> str:
    with suppress(OSError):
        if named := re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text()):
            return named[1]
    return platform.processor()
