"""Share links. One shows its note only while its maker may still edit that note."""

from __future__ import annotations

from collections.abc import Iterator

from sqlalchemy import ColumnElement, Connection, insert, select, update

from scrubjay.api import shares as api
from scrubjay.api.errors import Code, Refusal
from scrubjay.api.reading import Note, Read
from scrubjay.catalog import identifiers
from scrubjay.catalog.scope import find_project, visible_projects
from scrubjay.catalog.tables import files, members, shares
from scrubjay.catalog.values import iso, new_id, now
from scrubjay.gateway.access import Caller, Credential
from scrubjay.gateway.backend import Backend
from scrubjay.gateway.credentials import digest_of, memberships, new_secret
from scrubjay.gateway.messages import expiry_of
from scrubjay.gateway.reads import read
from scrubjay.gateway.teams.audit import changing_access, record
from scrubjay.notes.paths import is_note

_DESCRIBED = (
    select(shares, members.c.name.label("member"), files.c.path)
    .join(members)
    .outerjoin(files, files.c.id == shares.c.file_id)
    .order_by(shares.c.created_at)
)


def create(backend: Backend, caller: Caller, arguments: api.CreateShare) -> api.NewShare:
    caller.require_role("editor")
    if not backend.settings.allow_share_links:
        raise Refusal(Code.FORBIDDEN, "This server makes no share links: SCRUBJAY_ALLOW_SHARE_LINKS is off.")
    share_id, secret, expires_at = new_id(), new_secret(), expiry_of(arguments.expires)
    with changing_access(backend, caller) as connection:
        project = find_project(connection, caller.scope, arguments.project or "", arguments.identifier)
        identifiers.require_whole_note(arguments.identifier, "share")
        file = identifiers.resolve(connection, project, arguments.identifier)
        if not is_note(file.path):
            raise Refusal(
                Code.INVALID_ARGUMENT, f"{file.path} is not a Markdown note, so it cannot be shared."
            )
        link = {"id": share_id, "digest": digest_of(secret), "project_id": project.id, "file_id": file.id}
        maker = {"member_id": caller.member.id, "key_id": caller.credential.id, "created_at": now()}
        connection.execute(insert(shares), {**link, **maker, "state": "active", "expires_at": expires_at})
        record(
            connection, caller.scope, "made a public link in", project.own_name, f"{share_id}: {file.path}"
        )
        [share] = _describe(connection, caller, shares.c.id == share_id)
    return api.NewShare(**dict(share), url=f"{caller.base_url}/s/{secret}")


def list_all(backend: Backend, caller: Caller, arguments: api.ListShares) -> api.Shares:
    project = arguments.project or ""
    callers = backend.across(caller, project or arguments.workspace)
    with backend.catalog.reading() as connection:
        found = (share for each in callers for share in _describe(connection, each, project=project))
        return api.Shares(
            results=[each for each in found if arguments.all or each.state in ("active", "disabled")]
        )


def change(backend: Backend, caller: Caller, arguments: api.SetShare) -> api.Share:
    changes: dict[str, object] = {"state": arguments.state} if arguments.state else {}
    changes |= {"expires_at": expiry_of(arguments.expires)} if arguments.expires else {}
    if not changes:
        raise Refusal(Code.INVALID_ARGUMENT, "Give the link's new state, or when it expires.")
    this_link = shares.c.id == arguments.id
    if not arguments.workspace:
        with backend.catalog.reading() as connection:
            project_id = connection.scalar(select(shares.c.project_id).where(this_link))
        caller = backend.gate.towards(caller, project_id or "")
    with changing_access(backend, caller) as connection:
        before = next(_describe(connection, caller, this_link), None)
        if before is None:
            raise Refusal(Code.NOT_FOUND, "There is no such link. See `scrubjay cloud share list`.")
        if before.state == "revoked" and arguments.state != "revoked":
            raise Refusal(Code.INVALID_ARGUMENT, "That link has been revoked for good. Make a new one.")
        connection.execute(update(shares).where(this_link).values(changes))
        [share] = _describe(connection, caller, this_link)
        project = share.project.rpartition("/")[2]
        record(
            connection, caller.scope, "changed a public link in", project, f"{share.id}: {share.standing()}"
        )
    return share


def shared_note(backend: Backend, secret: str) -> Note | None:
    """None alike for a link that never was, has ended, or has lost its note."""
    with backend.catalog.reading() as connection:
        share = connection.execute(select(shares).filter_by(digest=digest_of(secret), state="active")).first()
        maker = memberships(connection, members.c.id == share.member_id) if share else ()
    if not (share and maker and backend.settings.allow_share_links) or _has_expired(share.expires_at):
        return None
    caller = Caller(Credential(share.id, "share link", "manage", maker), maker[0], maker[0])
    try:
        note = read(backend, caller, Read(project=share.project_id, identifier=share.file_id))
    except Refusal:
        return None
    # With its note deleted, the id could be found as another note's title.
    return note if caller.scope.can_write and note.id == share.file_id and is_note(note.file_path) else None


def _has_expired(expires_at: int | None) -> bool:
    return expires_at is not None and expires_at <= now()


def _describe(
    connection: Connection, caller: Caller, *conditions: ColumnElement[bool], project: str = ""
) -> Iterator[api.Share]:
    names = {each.id: each.name for each in visible_projects(connection, caller.scope, project)}
    in_view = _DESCRIBED.where(shares.c.project_id.in_(names), *conditions)
    if not caller.is_admin:
        in_view = in_view.where(shares.c.member_id == caller.member.id)
    for row in connection.execute(in_view).all():
        yield api.Share(
            id=row.id,
            project=names[row.project_id],
            file_path=row.path,
            member=row.member,
            state="expired" if row.state != "revoked" and _has_expired(row.expires_at) else row.state,
            created_at=iso(row.created_at),
            expires_at=row.expires_at and iso(row.expires_at),
        )
