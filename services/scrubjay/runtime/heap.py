"""Keeps glibc from holding on to freed memory. Other C libraries are left as they are.

glibc gives each thread a heap, up to eight for each core, and keeps what is freed there for that thread's
next burst. Left alone, an idle server stays as large as its largest import made it.
"""

from __future__ import annotations

import ctypes
import platform
from functools import partial

from scrubjay.runtime.background import Background

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
# From malloc.h.
_M_ARENA_MAX = -8
_TRIM_SECONDS = 3


def share_heaps() -> None:
    """Call it before threads start. Two heaps are enough, since most callers hold the GIL."""
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 2)


def keep_heaps_trimmed(background: Background) -> None:
    if _GLIBC:
        background.repeat("trim heaps", partial(_GLIBC.malloc_trim, 0), _TRIM_SECONDS, delay=_TRIM_SECONDS)
