"""Brings a search's filters and its query's condition together, into what ranking may look at."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from scrubjay.rpc.v1 import search_pb2 as pb
from scrubjay.search.conditions import EVERY_FILE, FileSet, meeting
from scrubjay.search.eligibility import Verdicts
from scrubjay.search.items import Item, Items
from scrubjay.search.query import Query, Tag
from scrubjay.search.retrieval import Retrieval
from scrubjay.search.selection import selected, tagged
from scrubjay.search.words import Word


@dataclass(frozen=True)
class Narrowed:
    query: Query
    files: FileSet
    items: Items | None
    # None when no file is left.
    retrieval: Retrieval | None
    verdicts: Sequence[Verdicts] = ()

    def items_in(self, file_id: str, start_line: int, end_line: int) -> list[Item]:
        items = self.items.of(file_id) if self.items else []
        return [item for item in items if start_line <= item.line <= end_line]

    def admits(self, file_id: str, start_line: int, end_line: int) -> bool:
        return (
            self.files.has(file_id)
            and (self.items is None or bool(self.items_in(file_id, start_line, end_line)))
            and all(each.admits(file_id, start_line) for each in self.verdicts)
        )


def narrow(
    retrieval: Retrieval,
    request: pb.SearchRequest,
    query: Query,
    verdicts: Sequence[Verdicts],
    warnings: list[str],
) -> Narrowed:
    area, connection = retrieval.area, retrieval.connection

    @cache
    def holding(leaf: Word | Tag) -> frozenset[str]:
        if isinstance(leaf, Word):
            return retrieval.files_holding(leaf)
        return tagged(connection, area, leaf.name)

    # A title search tests the condition on titles, and a permalink is not made of words.
    condition = {"title": None, "permalink": query.tags_only}.get(request.mode, query.condition)
    chosen = meeting(condition, holding) if condition else EVERY_FILE
    if query.loosened and not chosen.ids and request.mode in ("hybrid", "semantic") and not request.strict:
        warnings.append("No note has what is in quotes, so its words were searched for one by one.")
        return narrow(retrieval, request, query.loosened, verdicts, warnings)
    warnings += [query.warning] if query.warning else []

    chosen = chosen.both(selected(connection, area, request))
    tags = [*request.tags, *(tag.name for tag in query.tags)]
    items = Items(connection, area, request, tags) if Items.are_asked_for(request) else None
    # A plain listing reads only the items of the notes that it reaches.
    if items and request.query:
        chosen = chosen.both(FileSet(frozenset(items.everything())))
    for each in verdicts:
        chosen = chosen.both(FileSet(each.file_ids))
    if not chosen.inverted and not chosen.ids:
        return Narrowed(query, chosen, items, None)
    direct = [file_id for file_id in retrieval.direct if chosen.has(file_id)]
    within = area.within(None if chosen.inverted else sorted(chosen.ids))
    return Narrowed(query, chosen, items, replace(retrieval, within=within, direct=direct), verdicts)
