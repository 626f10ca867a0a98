"""A project's snapshots: taking one, looking into it, and going back to it."""

from __future__ import annotations

import uuid
from itertools import count

from starlette.responses import Response

from scrubjay.api.errors import Code, Refusal
from scrubjay.api.reading import READ
from scrubjay.api.snapshots import (
    BROWSE_SNAPSHOT,
    CREATE_SNAPSHOT,
    DELETE_SNAPSHOT,
    LIST_SNAPSHOTS,
    RESTORE_SNAPSHOT,
    Snapshot,
)
from scrubjay.gateway.web.admin.tabs import SNAPSHOTS, Desk
from scrubjay.gateway.web.pages import Pages

pages = Pages()

_SHOWN_TOKENS = 50_000


@pages.get("/admin/snapshots")
@SNAPSHOTS.page
def snapshots(desk: Desk) -> Response:
    return desk.page("snapshots.html", snapshots=desk.ask(LIST_SNAPSHOTS, "page"))


@pages.post("/admin/snapshots")
@SNAPSHOTS.change
def take_snapshot(desk: Desk) -> Response:
    desk.ask(CREATE_SNAPSHOT, "name")
    return desk.back()


@pages.post("/admin/snapshots/delete")
@SNAPSHOTS.change
def delete_snapshot(desk: Desk) -> Response:
    desk.ask(DELETE_SNAPSHOT, "snapshot")
    return desk.back()


@pages.get("/admin/snapshots/files")
@SNAPSHOTS.page
def browse_snapshot(desk: Desk) -> Response:
    """A folder's files, or one file's text."""
    snapshot, path = _chosen(desk), desk.visit.fields.get("path", "")
    files, note = desk.ask(BROWSE_SNAPSHOT, "snapshot", "path", "page"), None
    if file := next((each for each in files.results if each.file_path == path), None):
        note = desk.ask(READ, identifier=file.id, version=file.version, max_tokens=_SHOWN_TOKENS)
    return desk.page("snapshot_files.html", snapshot=snapshot, path=path, files=files, note=note)


@pages.get("/admin/snapshots/restore")
@SNAPSHOTS.page
def preview_restore(desk: Desk) -> Response:
    if not desk.visit.may_write:
        return desk.closed("Restoring changes the project, which you may only read.")
    return _restore(desk, dry_run=True)


@pages.post("/admin/snapshots/restore")
@SNAPSHOTS.change
def restore_snapshot(desk: Desk) -> Response:
    """The form carries an id, so that reloading its answer does not undo what was written since."""
    return _restore(desk, **desk.visit.filled("request_id"))


def _restore(desk: Desk, **how: object) -> Response:
    return desk.page(
        "snapshot_restore.html",
        snapshot=_chosen(desk),
        path=desk.visit.fields.get("path", ""),
        changes=desk.ask(RESTORE_SNAPSHOT, "snapshot", "path", "delete_new", **how),
        request_id=uuid.uuid4().hex,
    )


def _chosen(desk: Desk) -> Snapshot:
    wanted = desk.visit.fields.get("snapshot")
    for page in count(1):
        listed = desk.ask(LIST_SNAPSHOTS, page=page)
        if found := next((each for each in listed.results if wanted in (each.id, each.name)), None):
            return found
        if not listed.has_more:
            break
    raise Refusal(Code.NOT_FOUND, "That snapshot has been deleted, or is another project's.")
