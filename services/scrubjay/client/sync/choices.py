"""What the command line needs to declare its options. It imports nothing, so that commands start quickly."""

from __future__ import annotations

from enum import StrEnum


class OnConflict(StrEnum):
    FAIL = "fail"
    KEEP_LOCAL = "keep-local"
    KEEP_CLOUD = "keep-cloud"
    KEEP_BOTH = "keep-both"
