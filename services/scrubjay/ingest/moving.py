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
            plan = _folder_plan(changes, source, request.destination)
        for file in plan:
            targets.require_changeable(file, request.expected_checksum)
        moves = {file: changes.stored(path, file.checksum, file.size) for file, path in plan.items()}
        repair = LinkRepair(changes, moves)
        for file, content in moves.items():
            changes.update(file, content)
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
        return identifiers.resolve(connection, project, request.identifier)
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


def _folder_plan(changes: Changeset, folder: str, destination: str) -> dict[File, str]:
    limit = changes.settings.max_path_bytes
    new = clean_path(destination, limit)
    if fold(new) != fold(folder):
        new = folders.respell(changes.connection, changes.project, f"{new}/").rstrip("/")
    if new == folder or fold(new).startswith(f"{fold(folder)}/"):
        raise Refusal(Code.INVALID_ARGUMENT, f"{folder} cannot move into itself. Give another destination.")
    require_portable(new)
    depth = folder.count("/") + 1
    beneath = files_under(changes.connection, changes.project, folder)
    return {file: clean_path(f"{new}/{file.path.split('/', depth)[depth]}", limit) for file in beneath}
