"""Applies what search planned for `tidy`, as one commit."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from scrubjay.api.errors import Refusal
from scrubjay.catalog.files import File, files_with_ids
from scrubjay.catalog.links import leads_to
from scrubjay.catalog.scope import require_write
from scrubjay.ingest.changeset import Changeset
from scrubjay.ingest.content import Content, describe
from scrubjay.ingest.saving import require_within_limits
from scrubjay.ingest.schemas.guard import Old, require_valid
from scrubjay.ingest.store import Store
from scrubjay.notes.encoding import decode
from scrubjay.notes.link_syntax import Link
from scrubjay.notes.masked import mask_path
from scrubjay.notes.tidying import Change, tidied
from scrubjay.rpc.v1 import tidying_pb2 as pb
from scrubjay.runtime.tidy_plans import plan_of

_MOST_LISTED = 1000
_CHANGED = "it has just been changed"


class _Tidied(NamedTuple):
    content: Content
    changes: list[Change]
    text: str
    old_text: str


def apply_tidy(store: Store, request: pb.ApplyTidyRequest) -> pb.ApplyTidyResponse:
    require_write(request.scope)
    project = store.project(request.scope, request.project)
    with store.catalog.reading() as connection:
        found = files_with_ids(connection, (plan.file_id for plan in request.plans))
    # Parsing happens before the lock is taken, so that other writes wait only for the commit.
    prepared = [
        (file, plan, _prepare(store, file, plan))
        for plan in request.plans
        if (file := found.get(plan.file_id))
        and file.project_id == project.id
        and project.reach.has(file.path_key)
    ]

    def apply(changes: Changeset) -> pb.ApplyTidyResponse:
        present = files_with_ids(changes.connection, found)
        skipped, done = list[pb.TidyChange](), list[pb.TidyChange]()
        for file, plan, new in prepared:
            path = mask_path(file.path)
            objection = _CHANGED if present.get(file.id) != file else _stale_targets(changes, file, plan)
            objection = objection or (new if isinstance(new, str) else _schema_fault(changes, file, new))
            if objection or isinstance(new, str):
                skipped.append(pb.TidyChange(kind="skipped", file_path=path, detail=objection))
                continue
            changes.update(file, new.content)
            done += [
                pb.TidyChange(kind=kind, file_path=path, line=line, detail=detail)
                for kind, line, _, detail in new.changes
            ]
        return pb.ApplyTidyResponse(
            project=project.name,
            changes=[*skipped, *done][:_MOST_LISTED],
            counts=Counter(change.kind for change in [*skipped, *done]),
            files=len(changes.file_ids),
        )

    return store.commit(request, pb.ApplyTidyResponse, apply)


def _prepare(store: Store, file: File, plan: pb.NotePlan) -> _Tidied | str:
    """Or why the note is skipped."""
    if file.checksum != plan.checksum or file.locked:
        return _CHANGED
    old = store.blobs.get(file.project_id, file.checksum)
    data, made = tidied(file.path, old, plan_of(plan), store.settings.frontmatter_limits)
    old_text = decode(old).text
    try:
        content = describe(file.path, data, store.settings)
        require_within_limits(content, old_text, store.settings)
    except Refusal:
        return "it would be too large"
    return _Tidied(content, made, decode(data).text, old_text)


def _schema_fault(changes: Changeset, file: File, new: _Tidied) -> str:
    """A repaired link may lead to a note of the wrong type."""
    try:
        require_valid(changes, new.content, new.text, Old(file, new.old_text))
    except Refusal as refusal:
        if "faults" not in refusal.details:
            raise
        return refusal.message
    return ""


def _stale_targets(changes: Changeset, file: File, plan: pb.NotePlan) -> str:
    """Each broken link must still be broken, and each new one lead where it was meant to."""

    def found_by(target: str, markdown: bool) -> str | None:
        return leads_to(changes.connection, changes.project, file.path, Link(target, None, markdown))

    new_targets = (each for each in [*plan.repairs, *plan.mentions] if each.target)
    is_stale = any(found_by(each.written, each.markdown) for each in plan.repairs) or any(
        found_by(each.target, each.markdown) != each.target_id for each in new_targets
    )
    return "a note that it names has just been made, moved or deleted" if is_stale else ""
