"""What became of earlier imports. The project's journal is the only record, so any machine can repeat one."""

from __future__ import annotations

import re
from itertools import chain
from typing import NamedTuple

from scrubjay.client.remote import Remote
from scrubjay.notes.paths import digest, fold
from scrubjay.transfer.current import journal_pages
from scrubjay.transfer.importers.draft import safe_name

# The agent that imported notes are recorded under.
AGENT = "importer"
_MARK_LENGTH = 12
_MARK = re.compile(rf" \(([0-9a-f]{{{_MARK_LENGTH}}})\)\.md\Z")


class Known(NamedTuple):
    path: str
    checksum: str
    is_deleted: bool
    # Of the bytes that an import last wrote.
    imported: str | None


class Ledger:
    """A note's first name ends in a digest of its record's key, which the journal keeps after a move."""

    def __init__(self, remote: Remote, project_id: str, folder: str, depth: int) -> None:
        self._folder = folder
        self._files: dict[str, Known] = {}
        self._ids: dict[str, str] = {}
        inside = fold(f"{folder}/") if folder else ""
        for each in chain.from_iterable(page.revisions for page in journal_pages(remote, project_id)):
            before = self._files.get(each.id)
            mark = _MARK.search(each.file_path)
            imported = each.checksum if each.agent == AGENT else before.imported if before else None
            # What was imported at another depth belongs to the import of a folder inside or above this one.
            is_ours = not imported or each.file_path.count("/") == inside.count("/") + depth
            if mark and is_ours and fold(each.file_path).startswith(inside):
                self._claim(mark[1], each.id)
            if mark or before:
                self._files[each.id] = Known(
                    each.file_path, each.checksum, each.action == "deleted", imported
                )

    def _claim(self, mark: str, file_id: str) -> None:
        """A copy does not take the place of a note that still exists."""
        holder = self._files.get(self._ids.get(mark, ""))
        if not holder or holder.is_deleted:
            self._ids[mark] = file_id

    def known(self, key: str) -> Known | None:
        return self._files.get(self._ids.get(digest(key, _MARK_LENGTH), ""))

    def path_of(self, key: str, name: str, subfolder: str = "") -> str:
        if (known := self.known(key)) and not known.is_deleted:
            return known.path
        file_name = f"{safe_name(name)} ({digest(key, _MARK_LENGTH)}).md"
        return "/".join(filter(None, [self._folder, subfolder, file_name]))
