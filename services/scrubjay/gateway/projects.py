"""The operations on projects, and on the folders that they are bound to."""

from __future__ import annotations

import uuid
from contextlib import nullcontext, suppress
from pathlib import Path

from scrubjay.api import projects
from scrubjay.api.errors import Code, Refusal
from scrubjay.api.health import Done
from scrubjay.api.search import Search
from scrubjay.catalog.values import page_of
from scrubjay.gateway.access import Caller, ranks_at_least
from scrubjay.gateway.backend import Backend, Folders, request_id
from scrubjay.gateway.messages import fields_of, require_page, to_request
from scrubjay.gateway.project_access import named_project, require_manager, visible
from scrubjay.gateway.reads import find_passages
from scrubjay.gateway.teams.audit import record
from scrubjay.notes.paths import slugify
from scrubjay.rpc.v1 import ingest_pb2 as pb
from scrubjay.runtime.errors import Unavailable

_FIRST_PROJECT = "main"


def project(backend: Backend, caller: Caller, arguments: projects.Projects) -> projects.ProjectResults:
    require_page(arguments, backend.settings)
    if arguments.command == "create":
        caller.require("write")
        return projects.ProjectResults(results=[_create(backend, caller, arguments)])
    name = arguments.project or arguments.name
    if arguments.command == "recent" and arguments.items != "notes":
        asked = arguments.model_dump(include={"since", "items", "page", "page_size"})
        hits = find_passages(backend, caller, Search(project=name, all_projects=not name, **asked))
        return projects.ProjectResults(results=hits.results, has_more=hits.has_more, page=hits.page)
    if arguments.command == "recent":
        request = to_request(pb.RecentRequest, caller, arguments, project=name)
        return projects.ProjectResults(
            **fields_of(backend.ingest.call(backend.ingest.stub.Recent, request)), page=arguments.page
        )
    callers = backend.across(caller, name or arguments.workspace)
    everything = (found for each in callers for found in visible(backend, each, name))
    found, has_more = page_of(everything, arguments.page, arguments.page_size)
    results = [_describe(backend, caller, each) for each in found]
    return projects.ProjectResults(results=results, has_more=has_more, page=arguments.page)


def set_default(backend: Backend, caller: Caller, arguments: projects.NamedProject) -> Done:
    _require_chooser_of_default(caller)
    backend.ingest.call(
        backend.ingest.stub.SetDefaultProject, to_request(pb.SetDefaultProjectRequest, caller, arguments)
    )
    return Done(message=f"Commands now use {arguments.project} unless given --project.")


def bind_folder(backend: Backend, caller: Caller, arguments: projects.BindFolder) -> Done:
    folders = _local_folders(backend, caller)
    [named] = visible(backend, caller, arguments.project)
    folder = folders.check(arguments.path)
    if named.read_only:
        _require_existing(folder)
    folders.bind(named.id, folder)
    return Done(message=f"{named.name} is now kept in {folder}.")


def remove(backend: Backend, caller: Caller, arguments: projects.RemoveProject) -> Done:
    named = named_project(backend, caller, arguments.project)
    require_manager(caller, named)
    folder = backend.folders.status(named.id) if backend.folders else None
    if backend.folders and folder:
        backend.folders.rescan(named.id)
        folder = backend.folders.status(named.id)
    # A read-only project never holds the only copy of anything.
    kept_on_disk = named.is_read_only or (folder is not None and not folder.held and not folder.problems)
    request = pb.RemoveProjectRequest(
        scope=caller.scope, project=named.id, with_files=arguments.delete_notes or kept_on_disk
    )
    with backend.folders.unbinding(named.id) if backend.folders and folder else nullcontext():
        backend.ingest.call(backend.ingest.stub.RemoveProject, request, timeout=600)
    with suppress(Unavailable), backend.catalog.writing() as connection:
        record(connection, caller.scope, "removed project", named.own_name)
    untouched = f" The files in {folder.path} are untouched." if folder and caller.credential.is_local else ""
    return Done(message=f"Removed {named.name}. Its history is gone too.{untouched}")


def delete_for_agent(backend: Backend, caller: Caller, arguments: projects.DeleteProject) -> Done:
    if not backend.settings.allow_project_delete:
        message = "This server lets no agent remove a project. Use `scrubjay project remove`."
        raise Refusal(Code.FORBIDDEN, message)
    asked = projects.RemoveProject(project=arguments.name, delete_notes=arguments.delete_notes)
    return remove(backend, caller, asked)


def ensure_first_project(backend: Backend, caller: Caller) -> None:
    """An agent that comes to an empty embedded server gets somewhere to write."""
    scope = caller.scope
    if backend.first_folder is None or not caller.is_local or not scope.can_write or scope.only_project:
        return
    with backend.first_project_lock:
        if backend.first_folder and not visible(backend, caller):
            first = projects.Projects(
                command="create",
                name=_FIRST_PROJECT,
                path=str(backend.first_folder),
                request_id=uuid.uuid4().hex,
            )
            # If that folder cannot be used, the agent is told how to add a project instead.
            with suppress(Refusal):
                _create(backend, caller, first)
        backend.first_folder = None


def _create(backend: Backend, caller: Caller, arguments: projects.Projects) -> projects.Project:
    workspace, slash, rest = (name := arguments.name or "").partition("/")
    if slash and slugify(workspace) != caller.member.workspace:
        message = f"A `/` follows a workspace, and this call reaches no workspace {workspace[:200]!r}."
        raise Refusal(Code.INVALID_ARGUMENT, f"{message} See `scrubjay workspace list`.")
    name = rest if slash else name
    if arguments.set_default:
        _require_chooser_of_default(caller)
    folder = _folder_to_bind(backend, caller, name, arguments.path) if arguments.path else None
    if folder and arguments.read_only:
        _require_existing(folder)
    request = to_request(pb.CreateProjectRequest, caller, arguments, request_id=request_id(caller, arguments))
    request.name, request.is_private = name, arguments.visibility != "workspace"
    # A refused folder undoes the creation, which could not give the default back.
    request.set_default = request.set_default and not folder
    response = backend.mutate(backend.ingest.stub.CreateProject, request, request.request_id)
    created = response.project
    if backend.folders and folder:
        try:
            backend.folders.bind(created.id, folder)
        except Refusal:
            undo = pb.RemoveProjectRequest(scope=caller.scope, project=created.id)
            backend.ingest.call(backend.ingest.stub.RemoveProject, undo)
            raise
        if arguments.set_default:
            set_default(backend, caller, projects.NamedProject(project=created.id))
            created.is_default = True
    if not response.is_repeat:
        # The project exists by now, so this must not turn the call into a refusal.
        with suppress(Unavailable), backend.catalog.writing() as connection:
            record(connection, caller.scope, "created project", name.strip(), created.visibility)
    return _describe(backend, caller, created)


def _require_chooser_of_default(caller: Caller) -> None:
    if not ranks_at_least(caller.member.role, "admin"):
        message = "The default project is where everyone's commands write, so only an admin chooses it."
        raise Refusal(Code.FORBIDDEN, message)


def _folder_to_bind(backend: Backend, caller: Caller, name: str, path: str) -> Path | None:
    """None if that project has its folder: ingest then knows the call for a repeat, or refuses the name."""
    folders = _local_folders(backend, caller)
    is_bound = any(
        each.name.rpartition("/")[2] == name.strip() and folders.folder_of(each.id)
        for each in visible(backend, caller)
    )
    return None if is_bound else folders.check(path)


def _require_existing(folder: Path) -> None:
    """Any other folder is made when it is bound."""
    if not folder.is_dir():
        raise Refusal(Code.NOT_FOUND, f"{folder} is not a folder. Check the path.")


def _describe(backend: Backend, caller: Caller, found: pb.Project) -> projects.Project:
    folder = backend.folders.folder_of(found.id) if backend.folders and caller.credential.is_local else None
    return projects.Project(**fields_of(found), path=str(folder) if folder else None)


def _local_folders(backend: Backend, caller: Caller) -> Folders:
    if (
        backend.folders is None
        or not caller.is_local
        or not caller.scope.can_write
        or caller.scope.only_project
    ):
        raise Refusal(
            Code.FORBIDDEN,
            "Only the embedded server's local key, with no limits on it, can bind a folder. "
            "Leave out path, or upload the folder: scrubjay project add NAME FOLDER",
        )
    return backend.folders
