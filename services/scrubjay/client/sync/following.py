"""Keeps team folders in step until it is interrupted, through outages and rate limits."""

from __future__ import annotations

import time
from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack
from typing import TypeVar

from scrubjay.api.errors import Code, Refusal
from scrubjay.client.sync import policies
from scrubjay.client.sync.engine import Engine
from scrubjay.client.sync.locks import watching
from scrubjay.client.sync.report import Report
from scrubjay.client.sync.team import TeamFolder
from scrubjay.client.sync.worker import Worker

T = TypeVar("T")

_PASSING = {Code.UNAVAILABLE, Code.RATE_LIMITED, Code.OUTCOME_UNKNOWN}
# The key has stopped working, or the project has gone.
_FINAL = {Code.FORBIDDEN, Code.NOT_FOUND}
_RETRY_SECONDS = 2.0
_REPORT_SECONDS = 0.25


def outlasting(work: Callable[[], T], warn: Callable[[str], None]) -> T:
    """Repeats `work` for as long as the server is away or busy."""
    said = None
    while True:
        try:
            return work()
        except Refusal as refusal:
            if refusal.code not in _PASSING:
                raise
            if said != refusal.code:
                said = refusal.code
                warn(f"Sync will retry: {refusal.message}")
            time.sleep(_RETRY_SECONDS)


def follow(
    targets: Sequence[TeamFolder], confirm: Callable[[str], bool], warn: Callable[[str], None]
) -> Generator[Report]:
    """Yields each folder's first sync, and then whatever is news. It ends if a first sync is held."""
    with ExitStack() as cleanup:
        followers = []
        for target in targets:
            engine, first = _begin(target, cleanup, confirm, warn)
            yield first
            if first.held:
                return
            followers.append(_Follower(target, engine, first))
            cleanup.callback(followers[-1].worker.stop)
        while True:
            time.sleep(_REPORT_SECONDS)
            yield from filter(None, [follower.news(warn) for follower in followers])


def _begin(
    target: TeamFolder, cleanup: ExitStack, confirm: Callable[[str], bool], warn: Callable[[str], None]
) -> tuple[Engine, Report]:
    account = outlasting(lambda: target.account, warn)
    engine = cleanup.enter_context(target.opened(policies.two_way(account)))
    cleanup.enter_context(watching(target.state_file))
    return engine, outlasting(lambda: target.settle(engine, confirm), warn)


class _Follower:
    def __init__(self, target: TeamFolder, engine: Engine, first: Report) -> None:
        self._target, self._engine, self._last = target, engine, first
        self._done = target.recording(engine)
        self._warned: list[str] = []
        self.worker = Worker(target.folder, lambda: engine)
        self.worker.start()

    def news(self, warn: Callable[[str], None]) -> Report | None:
        if (refusal := self.worker.refusal) and refusal.code in _FINAL:
            raise refusal
        warnings = [each.reason for each in self.worker.status().problems if each.file_path == "."]
        for warning in warnings:
            if warning not in self._warned:
                warn(f"{self._target.project.name}: {warning}")
        self._warned = warnings
        if self.worker.status().syncing and not self._done:
            return None
        with self._engine.turns:
            now, last = self._target.report(self._engine, self._done), self._last
            now.held = self._target.held(self._engine)
            self._done.clear()
        self._last = now
        news = now.model_copy()
        news.skipped = [each for each in now.skipped if each not in last.skipped]
        news.failed = [each for each in now.failed if each not in last.failed]
        return news if news.changes or news.skipped or news.failed or now.held != last.held else None
