"""Takes back one commit, or what one key or agent did since some time, and keeps every other change."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from hashlib import sha256
from itertools import groupby
from typing import NamedTuple

from sqlalchemy import Boolean, ColumnElement, select, type_coerce

from scrubjay.api.journal import HAND_EDITS
from scrubjay.catalog.files import files_with_ids
from scrubjay.catalog.reach import reach_of
from scrubjay.catalog.scope import require_whole_projects, require_write, visible_projects
from scrubjay.catalog.tables import revisions
from scrubjay.ingest.changeset import Changeset
from scrubjay.ingest.past.revisions import REVISION_COLUMNS, Revision
from scrubjay.ingest.past.rewinding import Rewind, State
from scrubjay.ingest.store import Store
from scrubjay.notes.merge import LARGEST_MERGE_BYTES, merge
from scrubjay.notes.paths import is_note
from scrubjay.rpc.v1 import history_pb2 as pb
from scrubjay.runtime.blobs import MissingBlob


class _Step(NamedTuple):
    revision: Revision
    is_theirs: bool


class _Stuck(Exception):
    """Why a file is left as it is."""


def find_keys(store: Store, request: pb.FindKeysRequest) -> pb.FindKeysResponse:
    _require_rights(request)
    with store.catalog.reading() as connection:
        ids = [project.id for project in visible_projects(connection, request.scope, request.project)]
        uses = select(revisions.c.project_id, revisions.c.key_id, revisions.c.author).distinct()
        rows = connection.execute(uses.where(revisions.c.project_id.in_(ids), _theirs(request))).all()
    return pb.FindKeysResponse(uses=[pb.KeyUse(**row._mapping) for row in sorted(rows)])


def undo(store: Store, request: pb.UndoRequest) -> pb.UndoResponse:
    _require_rights(request)

    def apply(changes: Changeset) -> pb.UndoResponse:
        touched = select(revisions.c.file_id).where(
            revisions.c.project_id == changes.project.id, _theirs(request)
        )
        histories = select(*REVISION_COLUMNS, type_coerce(_theirs(request), Boolean))
        histories = histories.where(revisions.c.file_id.in_(touched))
        rows = changes.connection.execute(histories.order_by(revisions.c.file_id, revisions.c.version)).all()
        present = files_with_ids(changes.connection, {row.file_id for row in rows})
        rewind, wanted = Rewind(changes, displaces=False), {}
        for file_id, group in groupby(rows, lambda row: row.file_id):
            steps = [_Step(Revision(*row[:-1]), row[-1]) for row in group]
            # From the version before theirs on: to a key, the file does not exist outside its folders.
            start = max(0, [step.is_theirs for step in steps].index(True) - 1)
            if not all(changes.project.reach.has(step.revision.path_key) for step in steps[start:]):
                continue
            try:
                if file_id in present and present[file_id].locked and not steps[-1].is_theirs:
                    raise _Stuck("it is locked")
                # A purged file is gone for good.
                if steps[-1].revision.checksum:
                    wanted[file_id] = _without_theirs(changes, steps)
            except _Stuck as stuck:
                rewind.note("skipped", steps[-1].revision.path, str(stuck))
        rewind.apply(wanted)
        return pb.UndoResponse(**rewind.report())

    return store.commit(request, pb.UndoResponse, apply)


def _require_rights(request: pb.FindKeysRequest | pb.UndoRequest) -> None:
    (require_write if request.commit else require_whole_projects)(request.scope)


def _theirs(request: pb.FindKeysRequest | pb.UndoRequest) -> ColumnElement[bool]:
    if request.commit:
        in_reach = reach_of(request.scope).clause(revisions.c.path_key)
        return (revisions.c.request_id == request.commit) & in_reach
    chosen = revisions.c.at >= request.since
    if request.key:
        chosen &= (revisions.c.key_id == request.key) | (revisions.c.key == request.key)
    if request.agent:
        return chosen & (revisions.c.agent == request.agent)
    # On a laptop, agents and the bound folders share the local key.
    return chosen & ~((revisions.c.key_id == "local") & (revisions.c.agent == HAND_EDITS))


def _without_theirs(changes: Changeset, steps: Sequence[_Step]) -> State | None:
    """Reverses each unbroken run of their revisions, the latest first."""
    state, end = _state(steps[-1].revision), len(steps)
    for is_theirs, run in groupby(reversed(steps), lambda step: step.is_theirs):
        start = end - len(list(run))
        if is_theirs:
            before = steps[start - 1].revision if start else None
            state = _reversed(changes, state, before, steps[end - 1].revision)
        end = start
    return state


def _reversed(
    changes: Changeset, now: State | None, before: Revision | None, after: Revision
) -> State | None:
    old, new = _state(before), _state(after)
    if old == new or (now is None) != (new is None):
        # Someone else has since deleted it, or brought it back.
        return now
    if before and before.is_pruned and old and not (now and now.checksum == old.checksum):
        raise _Stuck("the version before is no longer in history")
    if now is None or new is None:
        return old
    if old is None:
        if now.checksum != new.checksum:
            raise _Stuck("someone else has edited it since it was created")
        return None
    path = old.path if now.path == new.path else now.path
    if now.checksum in (new.checksum, old.checksum):
        return old._replace(path=path)
    if old.checksum == new.checksum:
        return now._replace(path=path)
    merged = _merged(changes, base=new, ours=now, theirs=old)
    return State(path, sha256(merged).hexdigest(), len(merged), merged)


def _merged(changes: Changeset, base: State, ours: State, theirs: State) -> bytes:
    merged = None
    if max(base.size, ours.size, theirs.size) <= LARGEST_MERGE_BYTES:
        try:
            texts = [
                each.merged or changes.read(each.checksum) if each.size else b""
                for each in (base, ours, theirs)
            ]
        except MissingBlob:
            raise _Stuck("their version is no longer in history") from None
        merged = merge(*texts, prose=is_note(ours.path))
        if merged is None and _is_reversed_already(*texts):
            merged = texts[1]
    if merged is None:
        raise _Stuck("someone else has changed the same lines since")
    return merged


def _is_reversed_already(after: bytes, now: bytes, before: bytes) -> bool:
    """The lines that they added are gone, and those that they removed are back."""
    theirs, present, earlier = (Counter(text.splitlines()) for text in (after, now, before))
    added, removed = theirs - earlier, earlier - theirs
    return bool(added or removed) and all(present[line] == earlier[line] for line in added + removed)


def _state(revision: Revision | None) -> State | None:
    if revision is None or revision.is_deletion:
        return None
    return State(revision.path, revision.checksum, revision.size)
