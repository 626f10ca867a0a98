"""The routes that stream an archive out and in."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from fastapi import APIRouter, Request, Response
from fastapi.responses import StreamingResponse

from scrubjay.api.backups import Backup, RestoreAccounts, RestoredAccounts, RestoredProject, RestoreProject
from scrubjay.api.errors import Code, Refusal
from scrubjay.gateway.backend import Backend
from scrubjay.gateway.meter import METER
from scrubjay.gateway.operations import Operations
from scrubjay.gateway.streams import body_chunks
from scrubjay.gateway.threads import in_thread

_GZIP = "application/gzip"


def backup_routes(backend: Backend) -> APIRouter:
    router = APIRouter(prefix="/api/v1")

    @router.get(
        "/backup",
        operation_id="backup",
        response_class=StreamingResponse,
        responses={200: {"content": {_GZIP: {}}}},
    )
    async def backup(request: Request, project: str | None = None, workspace: str | None = None) -> Response:
        """An archive of one project, of a workspace, or of all that the caller may manage."""
        with METER.measure("rest", "backup"):
            arguments = Backup.parse({"project": project, "workspace": workspace})
            chunks = Operations(backend, request.state.caller).backup(arguments)
            # A refusal must come before the status line does.
            first = await in_thread(next, chunks)
        return StreamingResponse(itertools.chain([first], chunks), media_type=_GZIP)

    @router.put("/backup/project", operation_id="restore_project")
    async def restore_project(
        request: Request,
        workspace: str | None = None,
        name: str | None = None,
        private: bool = False,
        dry_run: bool = False,
    ) -> RestoredProject:
        """Make a new project from an archive that holds one project and nothing else."""
        with METER.measure("rest", "restore_project"):
            given = {"workspace": workspace, "name": name, "private": private, "dry_run": dry_run}
            restore = Operations(backend, request.state.caller).restore_project
            return await in_thread(restore, RestoreProject.parse(given), _archive(request))

    @router.put("/backup/accounts", operation_id="restore_accounts")
    async def restore_accounts(request: Request, dry_run: bool = False) -> RestoredAccounts:
        """Bring back a workspace from an archive that holds its accounts and nothing else."""
        with METER.measure("rest", "restore_accounts"):
            restore = Operations(backend, request.state.caller).restore_accounts
            return await in_thread(restore, RestoreAccounts(dry_run=dry_run), _archive(request))

    return router


def _archive(request: Request) -> Iterator[bytes]:
    """The guard admits the caller again when the body ends. The last chunk waits for that."""
    chunks, credential = body_chunks(request), request.state.caller.credential

    def while_entitled() -> Iterator[bytes]:
        held = b""
        for chunk in filter(None, chunks):
            yield held
            held = chunk
        if request.state.caller.credential.memberships != credential.memberships:
            raise Refusal(Code.FORBIDDEN, "Your own role has just changed, so nothing was restored.")
        yield held

    return while_entitled()
