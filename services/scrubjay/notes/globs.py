"""Globs over paths: `*` stays within a name, and `**` crosses any number of folders."""

from __future__ import annotations

from fnmatch import fnmatchcase

_ANY_FOLDERS = "**"


class PathGlob:
    def __init__(self, glob: str) -> None:
        self._parts: list[str] = []
        for part in glob.split("/"):
            # `**.md` is a common way to write `**/*.md`.
            is_both = part.startswith(_ANY_FOLDERS) and part != _ANY_FOLDERS
            self._parts += [] if part in ("", ".") else [_ANY_FOLDERS, part] if is_both else [part]

    def matches(self, path: str) -> bool:
        names = path.split("/")
        # How many names the parts so far can have used up. Keeping them all avoids backtracking.
        used = {0}
        for part in self._parts:
            if part == _ANY_FOLDERS:
                used = set(range(min(used), len(names) + 1))
            else:
                used = {count + 1 for count in used if count < len(names) and fnmatchcase(names[count], part)}
            if not used:
                return False
        return len(names) in used
