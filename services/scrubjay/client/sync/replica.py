"""What the parts of the engine share: one folder, one project, and what is known about them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import chain
from typing import IO

from scrubjay.api.errors import Code, Refusal
from scrubjay.api.journal import CHANGES, Changes, ChangesReply
from scrubjay.client.remote import Remote
from scrubjay.client.sync.decide import Step
from scrubjay.client.sync.disk import Disk, View
from scrubjay.client.sync.files import chunks_of
from scrubjay.client.sync.holds import Holds, Verdict
from scrubjay.client.sync.missing import Missing
from scrubjay.client.sync.records import Base, Done
from scrubjay.client.sync.restarting import start_over
from scrubjay.client.sync.state import State


@dataclass(frozen=True)
class Policy:
    writes_folder: bool = True
    sends_deletions: bool = True
    # A bound folder decides what is in its project. One teammate's ignore file must not.
    removes_ignored: bool = True
    sends: bool = True
    # The folded folders that the key is limited to. With none, it reaches the whole project.
    folders: tuple[str, ...] = ()
    follows_moves: bool = True
    # The step to take in place of the one that was decided.
    instead: Mapping[Step, Step] = field(default_factory=dict)
    # Other people are at the far end, so their large deletions are held too.
    is_shared: bool = False
    transfers_at_once: int = 1
    # The project is read-only, and becomes whatever the folder is.
    mirrors: bool = False

    def may_send(self, key: str) -> bool:
        return self.sends and (not self.folders or any(key.startswith(f"{each}/") for each in self.folders))


MIRROR = Policy(writes_folder=False, mirrors=True)


@dataclass
class Replica:
    remote: Remote
    project_id: str
    disk: Disk
    state: State
    policy: Policy
    # The journal has been read at least once, so what the next read brings is new.
    caught_up: bool = False
    missing: Missing = field(default_factory=Missing)
    verdict: Verdict = field(default_factory=Verdict)
    # By key: why each path that was last looked at is not in step.
    problems: dict[str, dict[str, str]] = field(default_factory=dict)
    # By key: the stamp of a file that the server will not take, and why. It is not offered again.
    refused: dict[str, tuple[str, str]] = field(default_factory=dict)
    # By key: paths that no event would bring us back to.
    postponed: dict[str, str] = field(default_factory=dict)
    # The journal began again, so any file may differ from its base.
    restarted: bool = False
    # The keys that the server deleted and that may leave the folder, however many they are.
    confirmed_removals: set[str] = field(default_factory=set)
    # By checksum: files that were downloaded ahead of their batch.
    spool: dict[str, IO[bytes]] = field(default_factory=dict)
    announce: Callable[[Done], None] = lambda _: None
    _outdated: set[str] = field(default_factory=set)

    def holds(self, view: View | None = None) -> Holds:
        return Holds(
            view or View(self.disk), self.state, self.missing, self.policy.is_shared, self.policy.mirrors
        )

    def report(self, key: str, path: str, reason: str) -> None:
        others = {} if key in self._outdated else self.problems.get(key, {})
        self.problems[key] = others | {path: reason}
        self._outdated.discard(key)

    @contextmanager
    def reconsidering(self, keys: Iterable[str]) -> Iterator[None]:
        """Clears these keys' problems unless they are reported again. Status shows them meanwhile."""
        self._outdated = set(keys)
        try:
            yield
            for key in self._outdated:
                self.problems.pop(key, None)
        finally:
            self._outdated = set()

    def pull(self) -> set[str]:
        """Reads the journal to its end. Returns the keys at which it brought news."""
        state, touched = self.state, set()
        cursor, reach = state.facts.get("cursor", ""), "\n".join(sorted(self.policy.folders))
        # The cursor has passed over whatever the last key could not see.
        other_reach = reach != state.facts.get("reach", "")
        pages = self._pages("" if other_reach else cursor)
        for page in pages:
            if cursor and (page.restarted or other_reach):
                whole = [page, *pages]
                start_over(state, View(self.disk), chain.from_iterable(each.revisions for each in whole))
                self.missing, self.verdict, self.restarted = Missing(), Verdict(), True
                touched, page = set(state.incoming), whole[-1]
            else:
                for revision in page.revisions:
                    touched.update(state.learn(revision))
            state.set_fact("cursor", page.cursor)
            state.set_fact("reach", reach)
        self.caught_up = True
        if self.policy.mirrors:
            self._adopt_incoming()
        return {key for key in touched if key in state.incoming}

    def _pages(self, cursor: str) -> Iterator[ChangesReply]:
        while True:
            page = self.remote.call(CHANGES, Changes(project=self.project_id, cursor=cursor))
            yield page
            if not page.has_more:
                return
            if page.cursor == cursor:
                raise Refusal(Code.UNAVAILABLE, "The server's journal does not advance. Check its log.")
            cursor = page.cursor

    def _adopt_incoming(self) -> None:
        """With the server's version as the base, every difference is the folder's own change, and is sent."""
        for key, (head, _) in list(self.state.incoming.items()):
            if known := head or self.state.bases.get(key):
                self.postponed[key] = known.path
            self.missing.discard(key)
            self.state.agree(key, Base(head, head.path) if head else None)

    def download(self, checksum: str) -> Iterator[bytes]:
        if spooled := self.spool.get(checksum):
            yield from chunks_of(spooled)
            return
        digest = sha256()
        for chunk in self.remote.download(self.project_id, checksum):
            digest.update(chunk)
            yield chunk
        if digest.hexdigest() != checksum:
            raise Refusal(Code.NOT_FOUND, f"The bytes that the server sent for {checksum} are damaged.")

    def older_version(self, checksum: str) -> bytes | None:
        """None if history no longer has it."""
        try:
            return b"".join(self.download(checksum))
        except Refusal as refusal:
            if refusal.code != Code.NOT_FOUND:
                raise
            return None
