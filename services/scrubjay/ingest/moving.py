"""bm_move and bm_delete, for one file or a whole folder."""

from __future__ import annotations

from posixpath import basename, splitext

from scrubjay.api.errors import Code, Refusal
from scrubjay.catalog import identifiers
from scrubjay.catalog.files import File, file_at, files_under, files_with_ids
from scrubjay.ingest import folders, targets
from scrubjay.ingest.changeset import Changeset
from scrubjay.ingest.link_repair import LinkRepair
from scrubjay.ingest.store import Store
from scrubjay.notes.paths import clean_path, fold, is_note, require_portable
from scrubjay.rpc.v1 import ingest_pb2 as pb


def move(store: Store, request: pb.MoveRequest) -> pb.MoveResponse:
    def apply(changes: Changeset) -> pb.MoveResponse:
        source = _file_or_folder(changes, request)
        if isinstance(source, File):
            plan = {source: _file_destination(changes, source, request.destination)}
        else:
            plan = _folder_plan(changes, source, _folder_destination(changes, source, request))
        for file in plan:
            targets.require_changeable(file, request.expected_checksum)
        moves = {file: changes.stored(path, file.checksum, file.size) for file, path in plan.items()}
        repair = LinkRepair(changes, moves)
        # When a folder moves up, a deeper file may take the path that a shallower one leaves.
        for file in sorted(moves, key=lambda file: file.path.count("/")):
            changes.update(file, moves[file])
        warnings: list[str] = []
        response = pb.MoveResponse(moved=plan.values(), rewritten=repair.apply(warnings), warnings=warnings)
        if isinstance(source, File):
            response.note.CopyFrom(
                files_with_ids(changes.connection, [source.id])[source.id].keys(changes.project)
            )
        return response

    return store.commit(request, pb.MoveResponse, apply)


def delete(store: Store, request: pb.DeleteRequest) -> pb.DeleteResponse:
    def apply(changes: Changeset) -> pb.DeleteResponse:
        source = _file_or_folder(changes, request)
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


def _file_or_folder(changes: Changeset, request: pb.MoveRequest | pb.DeleteRequest) -> File | str:
    connection, project = changes.connection, changes.project
    path = clean_path(request.path, changes.settings.max_path_bytes)
    if request.identifier.strip("/. "):
        if file := identifiers.find(connection, project, request.identifier):
            return file
        if folder := folders.folder_at(connection, project, request.identifier.strip("/")):
            raise Refusal(Code.NOT_FOUND, f"{folder} is a folder, not a note. Give it as path instead.")
        raise identifiers.not_found(connection, project, request.identifier)
    if not path:
        raise Refusal(Code.INVALID_ARGUMENT, "That is the project's root. Name a note or a folder inside it.")
    found = file_at(connection, project, path) or folders.folder_at(connection, project, path)
    if found is None:
        raise identifiers.not_found(connection, project, path)
    if request.expected_checksum and not isinstance(found, File):
        raise Refusal(Code.INVALID_ARGUMENT, f"{found} is a folder, which has no checksum. Leave it out.")
    return found


def _file_destination(changes: Changeset, file: File, destination: str) -> str:
    path = clean_path(destination, changes.settings.max_path_bytes)
    if not path or destination.endswith("/") or folders.folder_at(changes.connection, changes.project, path):
        path = f"{path}/{basename(file.path)}"
    elif not (is_note(path) if is_note(file.path) else splitext(path)[1]):
        path += splitext(file.path)[1]
    path = folders.respell(
        changes.connection, changes.project, clean_path(path, changes.settings.max_path_bytes)
    )
    # A name that came from a disk may stay as it is.
    require_portable(folders.parent_of(path) if basename(path) == basename(file.path) else path)
    if path == file.path:
        raise Refusal(Code.INVALID_ARGUMENT, f"{file.path} is already there. Give another destination.")
    return path


def _folder_destination(changes: Changeset, folder: str, request: pb.MoveRequest) -> str:
    """`a` to `b/` goes inside b, as a file would. `a` to `b` and `a/` to `b/` are renames."""
    path = clean_path(request.destination, changes.settings.max_path_bytes)
    require_portable(path)
    if request.destination.endswith("/") and not request.path.endswith("/"):
        path = f"{path}/{basename(folder)}".lstrip("/")
    path = folders.respell(changes.connection, changes.project, path)
    if path == folder or fold(path).startswith(f"{fold(folder)}/"):
        raise Refusal(Code.INVALID_ARGUMENT, f"{folder} cannot move into itself. Give another destination.")
    return path


def _folder_plan(changes: Changeset, folder: str, new: str) -> dict[File, str]:
    """Folders that are already at the destination keep their spelling, unless that is all that changes."""
    depth, is_respelling = folder.count("/") + 1, fold(new) == fold(folder)
    plan = {}
    for file in files_under(changes.connection, changes.project, folder):
        path = f"{new}/{file.path.split('/', depth)[depth]}".lstrip("/")
        if not is_respelling:
            path = folders.respell(changes.connection, changes.project, path)
        plan[file] = clean_path(path, changes.settings.max_path_bytes)
    return plan
