"""bm_move and bm_delete, for one file or a whole folder."""

from __future__ import annotations

from posixpath import basename, splitext

from scrubjay.api.errors import Code, Refusal
from scrubjay.catalog import identifiers
from scrubjay.catalog.files import File, file_at, files_under, files_with_ids
from scrubjay.ingest import facts, folders, targets
from scrubjay.ingest.changeset import Changeset
from scrubjay.ingest.link_repair import LinkRepair
from scrubjay.ingest.saving import revise
from scrubjay.ingest.store import Store
from scrubjay.ingest.targets import Site
from scrubjay.notes.facts import split_fact_id, without_fact
from scrubjay.notes.paths import clean_path, fold, is_note, parent_of, require_portable
from scrubjay.rpc.v1 import ingest_pb2 as pb

# Said of every such move, so that it tells nothing about what lies outside.
_ONLY_IN_REACH = "Links to and from notes outside this key's folders were not looked at."


def move(store: Store, request: pb.MoveRequest) -> pb.MoveResponse:
    identifiers.require_whole_note(request.identifier, "move")

    def apply(changes: Changeset) -> pb.MoveResponse:
        source = file_or_folder(changes.site, request)
        plan = plan_move(changes.site, source, request)
        for file in plan:
            targets.require_changeable(file, request.expected_checksum)
        moves = {file: changes.stored(path, file.checksum, file.size) for file, path in plan.items()}
        repair = LinkRepair(changes, moves)
        # When a folder moves up, a deeper file may take the path that a shallower one leaves.
        for file in sorted(moves, key=lambda file: file.path.count("/")):
            changes.update(file, moves[file])
        warnings = [_ONLY_IN_REACH] if changes.project.reach.folders else []
        response = pb.MoveResponse(moved=plan.values(), rewritten=repair.apply(warnings), warnings=warnings)
        if isinstance(source, File):
            response.note.CopyFrom(
                files_with_ids(changes.connection, [source.id])[source.id].keys(changes.project)
            )
        return response

    return store.commit(request, pb.MoveResponse, apply)


def delete(store: Store, request: pb.DeleteRequest) -> pb.DeleteResponse:
    def apply(changes: Changeset) -> pb.DeleteResponse:
        if split_fact_id(request.identifier)[1]:
            return _forget(changes, request)
        identifiers.require_whole_note(request.identifier, "delete")
        source = file_or_folder(changes.site, request)
        if isinstance(source, File):
            doomed = [source]
        else:
            doomed = files_under(changes.connection, changes.project, source)
            if not request.recursive:
                message = (
                    f"{source} is a folder of {len(doomed)} files. Pass recursive=true to delete them all."
                )
                raise Refusal(Code.INVALID_ARGUMENT, message)
        for file in doomed:
            targets.require_changeable(file, request.expected_checksum)
            changes.delete(file)
        return pb.DeleteResponse(deleted=[file.path for file in doomed])

    return store.commit(request, pb.DeleteResponse, apply)


def _forget(changes: Changeset, request: pb.DeleteRequest) -> pb.DeleteResponse:
    file, fact = facts.find_fact(changes.site, changes.read, request.identifier)
    targets.require_changeable(file, request.expected_checksum)
    revise(changes, file, lambda text: without_fact(text, fact))
    return pb.DeleteResponse(
        deleted=[facts.fact_id(file, fact.observation.block_id)], warnings=changes.warnings
    )


def plan_move(site: Site, source: File | str, request: pb.MoveRequest | pb.LocateRequest) -> dict[File, str]:
    """Where each file would end up."""
    if isinstance(source, File):
        return {source: _file_destination(site, source, request.destination)}
    return _folder_plan(site, source, _folder_destination(site, source, request))


def file_or_folder(site: Site, request: pb.MoveRequest | pb.DeleteRequest | pb.LocateRequest) -> File | str:
    connection, project = site.connection, site.project
    path = clean_path(request.path, site.settings.max_path_bytes)
    if request.identifier.strip("/. "):
        if file := targets.find(site, request.identifier):
            return file
        if folder := folders.folder_at(connection, project, request.identifier.strip("/")):
            raise Refusal(Code.NOT_FOUND, f"{folder} is a folder, not a note. Give it as path instead.")
        raise identifiers.not_found(connection, project, request.identifier)
    if not path:
        raise Refusal(Code.INVALID_ARGUMENT, "That is the project's root. Name a note or a folder inside it.")
    found = file_at(connection, project, path) or folders.folder_at(connection, project, path)
    if found is None:
        raise identifiers.not_found(connection, project, path)
    if (
        not isinstance(found, File)
        and not isinstance(request, pb.LocateRequest)
        and request.expected_checksum
    ):
        raise Refusal(Code.INVALID_ARGUMENT, f"{found} is a folder, which has no checksum. Leave it out.")
    return found


def _file_destination(site: Site, file: File, destination: str) -> str:
    path = clean_path(destination, site.settings.max_path_bytes)
    if not path or destination.endswith("/") or folders.folder_at(site.connection, site.project, path):
        path = f"{path}/{basename(file.path)}"
    elif not (is_note(path) if is_note(file.path) else splitext(path)[1]):
        path += splitext(file.path)[1]
    path = folders.respell(site.connection, site.project, clean_path(path, site.settings.max_path_bytes))
    # A name that came from a disk may stay as it is.
    require_portable(parent_of(path) if basename(path) == basename(file.path) else path)
    if path == file.path:
        raise Refusal(Code.INVALID_ARGUMENT, f"{file.path} is already there. Give another destination.")
    return path


def _folder_destination(site: Site, folder: str, request: pb.MoveRequest | pb.LocateRequest) -> str:
    """`a` to `b/` goes inside b, as a file would. `a` to `b` and `a/` to `b/` are renames."""
    path = clean_path(request.destination, site.settings.max_path_bytes)
    require_portable(path)
    if request.destination.endswith("/") and not request.path.endswith("/"):
        path = f"{path}/{basename(folder)}".lstrip("/")
    path = folders.respell(site.connection, site.project, path)
    if path == folder or fold(path).startswith(f"{fold(folder)}/"):
        raise Refusal(Code.INVALID_ARGUMENT, f"{folder} cannot move into itself. Give another destination.")
    return path


def _folder_plan(site: Site, folder: str, new: str) -> dict[File, str]:
    """Folders that are already at the destination keep their spelling, unless that is all that site."""
    depth, is_respelling = folder.count("/") + 1, fold(new) == fold(folder)
    plan = {}
    for file in files_under(site.connection, site.project, folder):
        path = f"{new}/{file.path.split('/', depth)[depth]}".lstrip("/")
        if not is_respelling:
            path = folders.respell(site.connection, site.project, path)
        plan[file] = clean_path(path, site.settings.max_path_bytes)
    return plan
