"""Turns ranked passages into the kind of result that was asked for."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from scrubjay.rpc.v1 import search_pb2 as pb
from scrubjay.search.citing import Citer, Result
from scrubjay.search.entries import file_of
from scrubjay.search.excerpts import matching_lines
from scrubjay.search.items import Item
from scrubjay.search.narrowing import Narrowed
from scrubjay.search.ranking import Found
from scrubjay.search.words import Word


def as_items(
    passages: Iterable[Found], narrowed: Narrowed, words: Sequence[Word], request: pb.SearchRequest
) -> Iterator[Result]:
    seen: set[tuple[str, int]] = set()
    for found in passages:
        if request.items in ("notes", "passages"):
            yield Result(found)
            continue
        inside = narrowed.items_in(file_of(found.key), found.start_line, found.end_line)
        if request.items == "tasks" and found.signals:
            inside = _matching_tasks(inside, words, request)
        for item in inside:
            if (file_of(found.key), item.line) not in seen:
                seen.add((file_of(found.key), item.line))
                yield Result(
                    found, (item.line, item.line) if request.items == "tasks" else None, item.details
                )


def _matching_tasks(tasks: list[Item], words: Sequence[Word], request: pb.SearchRequest) -> list[Item]:
    """A list is ranked as one passage. Its tasks that hold the words are the results, or else all of them."""
    matching = [task for task in tasks if task.share_of(words) > (0.999 if request.strict else 0)]
    by_meaning = request.mode != "text" and not request.strict
    return sorted(matching, key=lambda task: -task.share_of(words)) or (tasks if by_meaning else [])


def relations(narrowed: Narrowed, strict: bool) -> Iterator[Result]:
    """A relation is three names, some of them in frontmatter, so it is matched by keyword in every mode."""
    chosen = (
        (file_id, item)
        for file_id, items in (narrowed.items.everything() if narrowed.items else {}).items()
        for item in items
        if narrowed.files.has(file_id) and all(each.admits(file_id, item.line) for each in narrowed.verdicts)
    )
    shares = [(item.share_of(narrowed.query.words), file_id, item) for file_id, item in chosen]
    for share, file_id, item in sorted(shares, key=lambda each: -each[0]):
        if share > (0.999 if strict else 0):
            yield Result(Found(file_id, item.line, item.line, share), (item.line, item.line), item.details)


def as_lines(
    results: Iterable[Result], citer: Citer, words: Sequence[Word], request: pb.SearchRequest
) -> Iterator[Result]:
    """Each note's matching lines. One that was found by meaning alone has its best passage instead."""
    for found, *_ in results:
        lines, around = citer.lines_of(file_of(found.key)), request.lines
        stretches = list(matching_lines(lines, words, around, request.max_matches, request.strict))
        for stretch in stretches or [
            (max(1, found.start_line - around), min(len(lines), found.end_line + around))
        ]:
            yield Result(found, stretch)
