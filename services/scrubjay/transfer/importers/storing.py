"""Stores drafts in a project, in the bulk lane, and never over what someone else has written."""

from __future__ import annotations

import hashlib
from functools import partial
from itertools import chain

from scrubjay.api.base import Reply
from scrubjay.api.errors import Code
from scrubjay.api.journal import COMMIT, COMMIT_BYTES, COMMIT_CHANGES, Commit, FileChange
from scrubjay.client.remote import Remote
from scrubjay.notes.head import read_head
from scrubjay.transfer.importers.draft import Draft
from scrubjay.transfer.importers.ledger import Known, Ledger
from scrubjay.transfer.importers.records import Reader, Skipped, time_of

# Well under the limits, as a commit holds the project's lock and single writes wait for it.
_BATCH_CHANGES = COMMIT_CHANGES // 5
_BATCH_BYTES = COMMIT_BYTES // 4
_PATHS_SHOWN = 20


class Imported(Reply):
    """Each list but the last holds paths."""

    project: str
    created: list[str] = []
    updated: list[str] = []
    unchanged: list[str] = []
    edited: list[str] = []
    deleted: list[str] = []
    skipped: list[Skipped] = []

    @property
    def notes(self) -> int:
        return sum(map(len, [self.created, self.updated, self.unchanged, self.edited, self.deleted]))

    def as_text(self) -> str:
        lines = []
        for label, paths in {"Created": self.created, "Updated": self.updated}.items():
            lines += [f"{label} {path}" for path in paths[:_PATHS_SHOWN]]
            lines += [f"{label} {len(paths) - _PATHS_SHOWN:,} more."] * (len(paths) > _PATHS_SHOWN)
        lines += [f"Kept {path}: it has been edited." for path in self.edited]
        lines += [f"Skipped {each.position}: {each.reason}" for each in self.skipped]
        if self.deleted:
            lines += [
                f"Deleted since an earlier import: {len(self.deleted):,}. --restore-deleted brings them back."
            ]
        counts = {"created": self.created, "updated": self.updated, "unchanged": self.unchanged}
        counts_text = ", ".join(f"{len(paths):,} {label}" for label, paths in counts.items())
        total = f"{counts_text}, {len(self.edited):,} kept as edited, {len(self.skipped):,} skipped"
        return "\n".join([*lines, f"Imported into {self.project}: {total}."])


class Storing:
    def __init__(
        self,
        remote: Remote,
        project_id: str,
        ledger: Ledger,
        reader: Reader,
        report: Imported,
        *,
        restore: bool,
        replace: bool,
    ) -> None:
        self._remote, self._project_id, self._ledger, self._reader = remote, project_id, ledger, reader
        self._report, self._restore, self._replace = report, restore, replace
        self._positions: dict[str, str] = {}
        self._batch: list[tuple[str, FileChange]] = []
        self._batch_bytes = 0

    def add(self, draft: Draft) -> None:
        if first := self._positions.get(draft.key):
            self._reader.skip(draft.position, f"It has the same id as {first}.")
            return
        self._positions[draft.key] = draft.position
        path_of = partial(self._ledger.path_of, subfolder=draft.subfolder)
        parts = dict(draft.parts(path_of))
        if not self._replace and (reason := self._loss(draft, parts)):
            self._reader.skip(draft.position, reason, is_failure=True)
            return
        for key, content in parts.items():
            known = self._ledger.known(key)
            if not known or (known.is_deleted and self._restore):
                self._put(draft, FileChange(action="put", path=path_of(key, draft.name), content=content))
            elif known.is_deleted:
                self._report.deleted.append(known.path)
            elif known.checksum == hashlib.sha256(content).hexdigest():
                self._report.unchanged.append(known.path)
            elif known.checksum != known.imported:
                self._report.edited.append(known.path)
            elif self._is_newer(known, draft):
                self._report.unchanged.append(known.path)
            else:
                self._put(
                    draft,
                    FileChange(action="put", path=known.path, content=content, base_checksum=known.checksum),
                )

    def flush(self) -> None:
        if not self._batch:
            return
        batch, self._batch, self._batch_bytes = self._batch, [], 0
        commit = Commit(project=self._project_id, changes=[change for _, change in batch], bulk=True)
        for (position, change), outcome in zip(
            batch, self._remote.call(COMMIT, commit).outcomes, strict=True
        ):
            if not outcome.error:
                (self._report.updated if change.base_checksum else self._report.created).append(
                    outcome.file_path
                )
            elif outcome.error == Code.REVISION_CONFLICT:
                self._report.edited.append(outcome.file_path)
            else:
                self._reader.skip(position, outcome.message or outcome.error, is_failure=True)

    def _put(self, draft: Draft, change: FileChange) -> None:
        self._batch.append((draft.position, change))
        self._batch_bytes += len(change.content or b"")
        if len(self._batch) >= _BATCH_CHANGES or self._batch_bytes >= _BATCH_BYTES:
            self.flush()

    def _loss(self, draft: Draft, parts: dict[str, bytes]) -> str:
        """Nothing tells a later state of such a record from its namesake in another export."""
        if not draft.facts:
            return ""
        replaced = [
            known
            for key, content in parts.items()
            if (known := self._ledger.known(key)) and not known.is_deleted
            if known.imported == known.checksum != hashlib.sha256(content).hexdigest()
        ]
        if not replaced:
            return ""
        stored = chain.from_iterable(draft.facts(self._text(known)) for known in replaced)
        kept = chain.from_iterable(draft.facts(content.decode()) for content in parts.values())
        if not (lost := sorted({*stored} - {*kept})):
            return ""
        more = f" and {len(lost) - 1:,} more" * (len(lost) > 1)
        return (
            f"{replaced[0].path} would lose {lost[0][:80]!r}{more}, so it is kept. "
            "Give a different memory file its own --folder, or add --replace for a later copy of the same."
        )

    def _text(self, known: Known) -> str:
        return b"".join(self._remote.download(self._project_id, known.checksum)).decode()

    def _is_newer(self, known: Known, draft: Draft) -> bool:
        """An older export must not take back the turns that a newer one brought."""
        if not draft.modified:
            return False
        modified = time_of(read_head(known.path, self._text(known)).properties.get("modified"))
        return modified is not None and modified > draft.modified
