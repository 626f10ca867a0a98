"""What to do about one path, given the checksums of its three versions."""

from __future__ import annotations

from collections.abc import Container
from enum import Enum, auto


class Step(Enum):
    AGREE = auto()
    SEND = auto()
    SEND_DELETION = auto()
    FETCH = auto()
    REMOVE = auto()
    MERGE = auto()
    KEEP_BOTH = auto()
    # Never decided. A policy puts these in place of others.
    LEAVE = auto()
    SEND_COPY = auto()
    REPORT_CLASH = auto()


def decide(base: str | None, local: str | None, remote: str | None, newer: Container[str] = ()) -> Step:
    """None means that there is no file. `newer` holds the checksums of revisions after the base."""
    if local == remote:
        return Step.AGREE
    if local is None:
        return Step.SEND_DELETION if remote == base else Step.FETCH
    # Matching a newer revision means that we wrote the file, and stopped before recording it.
    untouched = local == base or local in newer
    if remote is None:
        # Without a base, nothing shows that the deletion was of this copy.
        return Step.REMOVE if untouched and base is not None else Step.SEND
    if untouched:
        return Step.FETCH
    if remote == base:
        return Step.SEND
    return Step.KEEP_BOTH if base is None else Step.MERGE
