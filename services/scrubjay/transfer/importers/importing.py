"""The kinds of export, and the import of one."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from scrubjay.api.errors import Code, Refusal
from scrubjay.api.health import RESCAN
from scrubjay.api.projects import Project
from scrubjay.client.remote import Remote
from scrubjay.notes.errors import NoteError, OutsideProject
from scrubjay.notes.link_syntax import fits_wikilink
from scrubjay.notes.paths import clean_path, require_portable
from scrubjay.transfer.importers import chatgpt, claude, claude_projects, mcp_memory, memos
from scrubjay.transfer.importers.conversation import CONVERSATIONS
from scrubjay.transfer.importers.draft import Draft
from scrubjay.transfer.importers.export import Wanted, open_export
from scrubjay.transfer.importers.ledger import Ledger
from scrubjay.transfer.importers.records import BadRecord, Progress, Reader, Record
from scrubjay.transfer.importers.storing import Imported, Storing

_MAX_FOLDER_BYTES = 500

Drafts = Callable[[Reader, Callable[[str, str], str]], Iterator[Draft]]


class Kind(NamedTuple):
    wanted: Wanted
    drafts: Drafts
    # How many folders lie between the import's and a note.
    depth: int = 0


def _one_by_one(drafts_of: Callable[[Record], Iterator[Draft | BadRecord]], list_name: str) -> Drafts:
    def drafts(reader: Reader, _path_of: object) -> Iterator[Draft]:
        for record in reader.records(list_name):
            try:
                for draft in drafts_of(record):
                    if isinstance(draft, BadRecord):
                        reader.skip(record.position, str(draft))
                    else:
                        yield draft
            except BadRecord as error:
                reader.skip(record.position, str(error))

    return drafts


KINDS = {
    "chatgpt": Kind(CONVERSATIONS, _one_by_one(chatgpt.drafts_of, "conversations")),
    "claude conversations": Kind(CONVERSATIONS, _one_by_one(claude.drafts_of, "conversations")),
    "claude projects": Kind(
        claude_projects.PROJECTS, _one_by_one(claude_projects.drafts_of, "projects"), depth=1
    ),
    "memory-json": Kind(mcp_memory.MEMORY_FILE, mcp_memory.drafts),
    "memos": Kind(memos.DUMP, memos.drafts),
}


def import_export(
    remote: Remote,
    project: Project,
    kind: str,
    path: Path,
    folder: str,
    *,
    restore_deleted: bool = False,
    replace: bool = False,
    progress: Progress = lambda _done, _total: None,
) -> Imported:
    """`remote` must call as `ledger.AGENT`, or a later import will take these notes for edited ones."""
    folder, report = _clean_folder(folder), Imported(project=project.name)
    with open_export(path, KINDS[kind].wanted) as members:
        if project.path:
            # An edit that was saved a moment ago must be in the journal.
            remote.call(RESCAN, RESCAN.arguments.parse({"project": project.id}))
        reader, ledger = Reader(members, progress), Ledger(remote, project.id, folder, KINDS[kind].depth)
        storing = Storing(
            remote, project.id, ledger, reader, report, restore=restore_deleted, replace=replace
        )
        for draft in KINDS[kind].drafts(reader, ledger.path_of):
            storing.add(draft)
        storing.flush()
    if not report.notes:
        causes = [f"{each.position}: {each.reason}" for each in reader.skipped[:5]] or ["It has no records."]
        raise Refusal(Code.INVALID_ARGUMENT, "\n".join([f"Nothing in {path} could be imported.", *causes]))
    report.skipped.extend(reader.skipped)
    return report


def _clean_folder(folder: str) -> str:
    try:
        require_portable(folder := clean_path(folder, _MAX_FOLDER_BYTES))
    except NoteError as error:
        code = Code.OUTSIDE_PROJECT if isinstance(error, OutsideProject) else Code.INVALID_ARGUMENT
        raise Refusal(code, str(error)) from None
    if folder and not fits_wikilink(folder):
        raise Refusal(
            Code.INVALID_ARGUMENT, f"No link could name a note in {folder!r}. Choose a plainer folder."
        )
    return folder
