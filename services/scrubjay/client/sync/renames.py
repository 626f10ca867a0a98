"""Renames that cannot destroy a file which appeared a moment ago. Python offers neither kind."""

from __future__ import annotations

import ctypes
import errno
import os
import sys
from functools import cache
from pathlib import Path

_CURRENT_FOLDER = -100
_EXCHANGE = 2
_NO_REPLACE = 4 if sys.platform == "darwin" else 1
# How a kernel, a file system or a sandbox says that it lacks the call.
_UNSUPPORTED = {errno.EINVAL, errno.ENOSYS, errno.ENOTSUP, errno.EPERM}


def exchange(first: Path, second: Path) -> bool:
    """Swaps two files in one step. False if this system cannot."""
    return _rename(first, second, _EXCHANGE)


def rename_to_vacant(source: Path, target: Path) -> None:
    """Raises FileExistsError rather than replace anything."""
    if _rename(source, target, _NO_REPLACE):
        return
    if os.path.lexists(target):
        raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), str(target))
    source.rename(target)


@cache
def _libc() -> ctypes.CDLL | None:
    return ctypes.CDLL(None, use_errno=True) if sys.platform in ("linux", "darwin") else None


def _rename(source: Path, target: Path, flag: int) -> bool:
    if call := getattr(_libc(), "renameat2", None):
        failed = call(_CURRENT_FOLDER, bytes(source), _CURRENT_FOLDER, bytes(target), flag)
    elif call := getattr(_libc(), "renamex_np", None):
        failed = call(bytes(source), bytes(target), flag)
    else:
        return False
    code = ctypes.get_errno()
    if failed and code not in _UNSUPPORTED:
        raise OSError(code, os.strerror(code), str(target))
    return not failed
