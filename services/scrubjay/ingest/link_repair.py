"""Keeps every link on the file it pointed at before a move.

That covers links to the moved files, links from them, and links to other files that the new
names would capture. Files out of the caller's reach are neither looked at nor changed.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Select, case, select

from scrubjay.catalog.files import File, files_with_ids
from scrubjay.catalog.links import best_named, leads_to, link_target
from scrubjay.catalog.reach import Reach
from scrubjay.catalog.tables import files, links, names
from scrubjay.catalog.values import batches
from scrubjay.ingest.changeset import Changeset
from scrubjay.ingest.content import Content, describe
from scrubjay.ingest.saving import require_within_limits
from scrubjay.notes.encoding import decode, encode_like
from scrubjay.notes.head import read_head
from scrubjay.notes.links import Link, find_links, retarget
from scrubjay.notes.names import Rank, names_of, spellings


class _Written(NamedTuple):
    file_id: str
    target: str
    markdown: bool


class _Resolution(NamedTuple):
    file_id: str | None
    # By where the file is, as any editor finds it, rather than by a title or an alias.
    by_place: bool


@lru_cache
def _resolved(reach: Reach) -> Select[*tuple[Any, ...]]:
    by_place = case(
        (links.c.markdown, best_named(reach, links.c.project_id, links.c.near_key, Rank.PATH)),
        else_=link_target(reach, Rank.FILE_NAME),
    )
    written = select(*(links.c[name] for name in _Written._fields))
    resolved = written.add_columns(link_target(reach), by_place.is_not(None))
    return reach.narrow(resolved.join(files, files.c.id == links.c.file_id))


class LinkRepair:
    """Make it before the files move, and apply it after."""

    def __init__(self, changes: Changeset, moves: Mapping[File, Content]) -> None:
        self._changes, self._reach = changes, changes.project.reach
        moved_ids = [file.id for file in moves]
        keys = {
            key for new in moves.values() for key, _ in names_of(changes.project.slug, new.path, new.head)
        }
        for batch in batches(moved_ids):
            keys.update(changes.connection.scalars(select(names.c.key).where(names.c.file_id.in_(batch))))
        in_project = links.c.project_id == changes.project.id
        self._affected: list[ColumnElement[bool]] = [
            *(links.c.file_id.in_(batch) for batch in batches(moved_ids)),
            *(
                in_project & column.in_(batch)
                for batch in batches(keys)
                for column in (links.c.key, links.c.near_key)
            ),
        ]
        self._before = self._resolve()

    def apply(self, warnings: list[str]) -> list[str]:
        """Rewrite the links that went astray, and return the paths of the notes that changed."""
        after = self._resolve()
        astray: defaultdict[str, dict[_Written, str]] = defaultdict(dict)
        for link, before in self._before.items():
            # A relative link that now leads out of the project has no row at all.
            now = after.get(link, _Resolution(None, False))
            if before.file_id and (now.file_id != before.file_id or before.by_place > now.by_place):
                astray[link.file_id][link] = before.file_id
        involved = {*astray, *(target for wanted in astray.values() for target in wanted.values())}
        by_id = files_with_ids(self._changes.connection, involved)
        rewritten = []
        for source in sorted((by_id[file_id] for file_id in astray), key=lambda file: file.path):
            wanted = {link: by_id[target_id] for link, target_id in astray[source.id].items()}
            if source.locked:
                warnings.append(f"{source.path} is locked, so its links were not repaired.")
            elif self._rewrite(source, wanted, warnings):
                rewritten.append(source.path)
        return rewritten

    def _rewrite(self, source: File, wanted: Mapping[_Written, File], warnings: list[str]) -> bool:
        """Nobody asked to edit this note, and its encoding may be a wrong guess, so all other bytes stay."""
        original = self._changes.read(source.checksum)
        old = decode(original)
        text = self._repaired(source, wanted, warnings, old.text)
        if text == old.text:
            return False
        data = text.encode() if old.is_utf8 else encode_like(original, text)
        if data is None:
            warnings.append(
                f"{source.path} is not in UTF-8 and cannot hold the new name, so its links were not repaired."
            )
            return False
        content = describe(source.path, data, self._changes.settings)
        require_within_limits(content, old.text, self._changes.settings)
        self._changes.update(source, content)
        return True

    def _resolve(self) -> dict[_Written, _Resolution]:
        return {
            _Written(*row[:3]): _Resolution(*row[3:])
            for condition in self._affected
            for row in self._changes.connection.execute(_resolved(self._reach).where(condition))
        }

    def _repaired(self, source: File, wanted: Mapping[_Written, File], warnings: list[str], text: str) -> str:
        @cache
        def new_target(link: Link) -> str | None:
            target = wanted.get(_Written(source.id, link.target, link.markdown))
            candidates = spellings(source.path, target.path, link) if target else []
            return next(
                (name for name in candidates if self._finds(source, replace(link, target=name), target)), None
            )

        limits = self._changes.settings.frontmatter_limits
        head = read_head(source.path, text, limits)
        repaired = retarget(text, head, new_target)
        links_now = find_links(repaired, read_head(source.path, repaired, limits))
        spelled = {(link.target, link.markdown) for link in links_now}
        for link in find_links(text, head):
            target = wanted.get(_Written(source.id, link.target, link.markdown))
            if target and (new_target(link), link.markdown) not in spelled:
                warnings.append(
                    f"{source.path}, line {link.line}: this kind of link cannot spell {target.path}."
                )
        return repaired

    def _finds(self, source: File, link: Link, target: File | None) -> bool:
        changes = self._changes
        return (
            target is not None
            and leads_to(changes.connection, changes.project, source.path, link) == target.id
        )
