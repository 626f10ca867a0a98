"""Every file and link that a caller may see in a project, read in three queries."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from sqlalchemy import Connection, select

from scrubjay.catalog.files import IN_PROJECT, IS_GENERATED, File
from scrubjay.catalog.links import link_target
from scrubjay.catalog.tables import files, links
from scrubjay.notes.link_syntax import Link
from scrubjay.notes.paths import is_note
from scrubjay.search.selection import Area

_LINK = ("target", "type", "markdown", "line")


class PlacedLink(NamedTuple):
    source: File
    link: Link
    # None when it resolves to nothing.
    target: File | None


class LinkMap:
    """`notes` are those in the area's folder. A link from elsewhere still counts for them.

    A generated page is among the files, but is no note.
    """

    def __init__(self, connection: Connection, area: Area) -> None:
        [self.project] = area.projects
        reach = self.project.reach
        in_order = reach.narrow(IN_PROJECT).order_by(files.c.path_key)
        rows = connection.execute(in_order, {"project_id": self.project.id})
        self.files = {row.id: File(*row) for row in rows}
        pages = select(files.c.id).where(files.c.project_id == self.project.id, IS_GENERATED)
        generated = set(connection.scalars(pages))
        self.all_notes = {
            file.id: file for file in self.files.values() if is_note(file.path) and file.id not in generated
        }
        self.notes = {file.id: file for file in self.all_notes.values() if area.covered.has(file.path_key)}
        written = select(links.c.file_id, link_target(reach), *(links.c[name] for name in _LINK))
        written = written.join(files, files.c.id == links.c.file_id)
        written = written.where(files.c.project_id == self.project.id)
        rows = connection.execute(reach.narrow(written).order_by(files.c.path_key, links.c.position))
        self.links = [
            PlacedLink(self.files[source_id], Link(*link), self.files.get(target_id))
            for source_id, target_id, *link in rows
        ]

    def edges(self) -> Iterator[tuple[str, str, str]]:
        """Source, target and type of each relation between two notes."""
        for source, link, target in self.links:
            if link.type and target and target is not source and target.id in self.all_notes:
                yield source.id, target.id, link.type

    def orphans(self) -> list[File]:
        linked = {end for edge in self.edges() for end in edge[:2]}
        return [note for note in self.notes.values() if note.id not in linked]
