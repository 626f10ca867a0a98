"""Applies what search planned for `tidy`, as one commit."""

from __future__ import annotations

from collections import Counter

from scrubjay.api.errors import Code, Refusal
from scrubjay.catalog.files import File, files_with_ids
from scrubjay.catalog.links import leads_to
from scrubjay.ingest.changeset import Changeset
from scrubjay.ingest.content import describe
from scrubjay.ingest.store import Store
from scrubjay.ingest.writing import require_within_limits
from scrubjay.notes.encoding import decode
from scrubjay.notes.link_syntax import Link
from scrubjay.notes.masked import mask_path
from scrubjay.notes.tidying import Change, tidied
from scrubjay.rpc.v1 import tidying_pb2 as pb
from scrubjay.runtime.tidy_plans import plan_of

_MOST_LISTED = 1000


def apply_tidy(store: Store, request: pb.ApplyTidyRequest) -> pb.ApplyTidyResponse:
    def apply(changes: Changeset) -> pb.ApplyTidyResponse:
        project, done = changes.project, list[pb.TidyChange]()
        present = files_with_ids(changes.connection, (plan.file_id for plan in request.plans))
        for plan in request.plans:
            file = present.get(plan.file_id)
            if not (file and file.project_id == project.id and project.reach.has(file.path_key)):
                continue
            path = mask_path(file.path)
            try:
                made = _tidy(changes, file, plan)
            except Refusal as refusal:
                if refusal.code not in (Code.REVISION_CONFLICT, Code.TOO_LARGE):
                    raise
                why = "it would pass a limit" if refusal.code == Code.TOO_LARGE else refusal.message
                done.insert(0, pb.TidyChange(kind="skipped", file_path=path, detail=why))
            else:
                done += [
                    pb.TidyChange(kind=c.kind, file_path=path, line=c.line, detail=c.detail) for c in made
                ]
        return pb.ApplyTidyResponse(
            project=project.name,
            changes=done[:_MOST_LISTED],
            counts=Counter(change.kind for change in done),
            files=len(changes.file_ids),
        )

    return store.commit(request, pb.ApplyTidyResponse, apply)


def _tidy(changes: Changeset, file: File, plan: pb.NotePlan) -> list[Change]:
    """The plan was made without the project's lock, so all that it rests on is checked again."""
    if file.checksum != plan.checksum or file.locked:
        raise Refusal(Code.REVISION_CONFLICT, "it has just been changed")

    def found_by(target: str, markdown: bool) -> str | None:
        return leads_to(changes.connection, changes.project, file, Link(target, None, markdown))

    new_targets = (each for each in [*plan.repairs, *plan.mentions] if each.target)
    if any(found_by(each.written, each.markdown) for each in plan.repairs) or any(
        found_by(each.target, each.markdown) != each.target_id for each in new_targets
    ):
        raise Refusal(Code.REVISION_CONFLICT, "a note that it names has just been made, moved or deleted")
    old = changes.read(file.checksum)
    data, made = tidied(file.path, old, plan_of(plan), changes.settings.frontmatter_limits)
    content = describe(file.path, data, changes.settings)
    require_within_limits(content, decode(old).text, changes.settings)
    changes.update(file, content)
    return made
