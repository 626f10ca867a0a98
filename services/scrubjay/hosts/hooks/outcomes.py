"""How hooks last went, for `hook status`. A hook itself never complains to its host."""

from __future__ import annotations

import time
from contextlib import suppress
from pathlib import Path

from scrubjay.api.errors import Refusal
from scrubjay.hosts.hooks.records import Record


def record_outcome(root: Path | None, harness: str, event: str, message: str, failed: bool) -> None:
    """`root` is None for a failure that came before any workspace was found."""
    at = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
    with suppress(Refusal):
        Record("failures" if failed else "runs", root, harness).write(
            {"at": at, "event": event, "message": message}
        )


def last_run(root: Path | None, harness: str) -> dict[str, str] | None:
    return Record("runs", root, harness).read() or None


def last_failure(root: Path | None, harness: str) -> dict[str, str] | None:
    failures = [Record("failures", each, harness).read() for each in (root, None)]
    return max(failures, key=lambda failure: failure.get("at", "")) or None
