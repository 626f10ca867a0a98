"""One caller's use of the operations. Every face, and embedded folder sync, goes through here."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, cast

from scrubjay.api.backups import Backup, RestoreAccounts, RestoredAccounts, RestoredProject, RestoreProject
from scrubjay.api.base import A, Arguments, Operation, R, Reply
from scrubjay.api.errors import Code, Refusal
from scrubjay.api.journal import Blob
from scrubjay.gateway import (
    doctor,
    forgetting,
    graph,
    health,
    history,
    journal,
    projects,
    reads,
    recall,
    remembering,
    snapshots,
    tidying,
    writes,
)
from scrubjay.gateway.access import Caller
from scrubjay.gateway.backend import Backend
from scrubjay.gateway.backups import accounts, rebuilding, restoring, writing
from scrubjay.gateway.refusals import refusing_outages
from scrubjay.gateway.schemas import schema_report
from scrubjay.gateway.sign_in import tickets
from scrubjay.gateway.teams import audit, keys, members, shares, visibility, workspaces
from scrubjay.notes.paths import slugify

_HANDLERS: dict[str, Callable[[Backend, Caller, Any], Reply]] = {
    "write": writes.write,
    "edit": writes.edit,
    "rewrite": writes.rewrite,
    "remember": remembering.remember,
    "move": writes.move,
    "delete": writes.delete,
    "read": reads.read,
    "resolve_links": reads.resolve_links,
    "list": reads.list_folder,
    "search": reads.find_passages,
    "highlight": reads.highlight_passages,
    "recall": recall.recall,
    "find": reads.find_files,
    "man": reads.read_manual,
    "chunks": reads.chunks,
    "context": reads.follow_links,
    "graph": graph.graph,
    "orphans": graph.orphans,
    "tidy": tidying.report,
    "apply_tidy": tidying.apply,
    "project": projects.project,
    "project_delete": projects.delete_for_agent,
    "default_project": projects.set_default,
    "bind_folder": projects.bind_folder,
    "remove_project": projects.remove,
    "status": health.status,
    "search_times": health.search_times,
    "project_info": health.project_info,
    "doctor": doctor.examine,
    "rescan": health.rescan,
    "reindex": health.reindex,
    "reset": rebuilding.reset,
    "resync": rebuilding.resync,
    "changes": journal.changes,
    "commit": journal.commit,
    "history": history.versions,
    "schema": schema_report,
    "activity": history.list_commits,
    "undo": history.undo,
    "create_snapshot": snapshots.create,
    "list_snapshots": snapshots.list_all,
    "browse_snapshot": snapshots.browse,
    "delete_snapshot": snapshots.remove,
    "restore_snapshot": snapshots.restore,
    "purge": forgetting.purge,
    "prune_history": forgetting.prune,
    "collect": forgetting.collect,
    "whoami": workspaces.whoami,
    "list_workspaces": workspaces.list_all,
    "create_workspace": workspaces.create,
    "set_workspace": workspaces.change,
    "remove_workspace": workspaces.remove,
    "list_members": members.list_all,
    "add_member": members.add,
    "remove_member": members.remove,
    "share_project": visibility.share_project,
    "list_keys": keys.list_all,
    "create_key": keys.create,
    "revoke_key": keys.revoke,
    "create_ticket": tickets.create,
    "list_shares": shares.list_all,
    "create_share": shares.create,
    "set_share": shares.change,
    "audit": audit.events,
}


@dataclass(frozen=True)
class Operations:
    backend: Backend
    caller: Caller

    def call(self, operation: Operation[A, R], arguments: A) -> R:
        self.caller.require(operation.rights)
        with refusing_outages():
            return cast(R, _HANDLERS[operation.name](self.backend, self._routed(arguments), arguments))

    def upload(self, project: str, chunks: Iterable[bytes]) -> Blob:
        self.caller.require("write")
        with refusing_outages():
            return journal.upload(self.backend, self._towards(project), project, chunks)

    def download(self, project: str, checksum: str) -> Iterator[bytes]:
        self.caller.require("read")
        with refusing_outages():
            yield from journal.download(self.backend, self._towards(project), project, checksum)

    def backup(self, arguments: Backup) -> Iterator[bytes]:
        self.caller.require("manage")
        with refusing_outages():
            yield from writing.backup(self.backend, self._routed(arguments), arguments)

    def restore_project(self, arguments: RestoreProject, chunks: Iterable[bytes]) -> RestoredProject:
        self.caller.require("manage")
        with refusing_outages():
            return restoring.restore(self.backend, self.caller, arguments, chunks)

    def restore_accounts(self, arguments: RestoreAccounts, chunks: Iterable[bytes]) -> RestoredAccounts:
        self.caller.require("manage")
        with refusing_outages():
            return accounts.restore(self.backend, self.caller, arguments, chunks)

    def _routed(self, arguments: Arguments) -> Caller:
        """A call is about one workspace: the one that it names, or in which its projects lie."""
        workspace, names = getattr(arguments, "workspace", None), arguments.named_projects()
        if workspace and not self.caller.only_project:
            return self.backend.gate.into(self.caller, workspace)
        names = names or [
            self.backend.gate.project_in_url(self.caller, getattr(arguments, "identifier", "") or "")
        ]
        caller, *others = map(self._towards, names)
        if workspace and slugify(workspace) != caller.member.workspace:
            raise Refusal(
                Code.NOT_FOUND, f"This connection is locked to a project of {caller.member.workspace}."
            )
        if any(other.member != caller.member for other in others):
            raise Refusal(
                Code.INVALID_ARGUMENT, "Those projects are in several workspaces. Ask one at a time."
            )
        return caller

    def _towards(self, project: str) -> Caller:
        # Were a locked connection to follow its arguments, it would meet a namesake of its project elsewhere.
        return self.backend.gate.towards(self.caller, self.caller.only_project or project)
