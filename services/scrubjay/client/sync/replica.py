"""What the parts of the engine share: one folder, one project, and what is known about them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from hashlib import sha256

from scrubjay.api.errors import Code, Refusal
from scrubjay.api.journal import CHANGES, Changes
from scrubjay.client.remote import Remote
from scrubjay.client.sync.disk import Disk, View
from scrubjay.client.sync.holds import Holds, Verdict
from scrubjay.client.sync.missing import Missing
from scrubjay.client.sync.records import Base
from scrubjay.client.sync.state import State


@dataclass(frozen=True)
class Policy:
    writes_folder: bool = True
    sends_deletions: bool = True
    # A bound folder decides what is in its project. One teammate's ignore file must not.
    removes_ignored: bool = True
    # The project is read-only, and becomes whatever the folder is.
    mirrors: bool = False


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
    _outdated: set[str] = field(default_factory=set)

    def holds(self, view: View | None = None) -> Holds:
        return Holds(view or View(self.disk), self.state, self.missing, self.policy.mirrors)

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
        touched: set[str] = set()
        while True:
            cursor = self.state.facts.get("cursor", "")
            page = self.remote.call(CHANGES, Changes(project=self.project_id, cursor=cursor))
            if page.restarted and cursor:
                # Our bases belong to another history. Without them, nothing is deleted on either side.
                self.state.forget_all()
                self.missing, self.verdict = Missing(), Verdict()
            for revision in page.revisions:
                touched.update(self.state.learn(revision))
            self.state.set_fact("cursor", page.cursor)
            if not page.has_more:
                self.caught_up = True
                if self.policy.mirrors:
                    self._adopt_incoming()
                return {key for key in touched if key in self.state.incoming}

    def _adopt_incoming(self) -> None:
        """With the server's version as the base, every difference is the folder's own change, and is sent."""
        for key, (head, _) in list(self.state.incoming.items()):
            if known := head or self.state.bases.get(key):
                self.postponed[key] = known.path
            self.missing.discard(key)
            self.state.agree(key, Base(head, head.path) if head else None)

    def download(self, checksum: str) -> Iterator[bytes]:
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
