"""Folds a fact that one list states twice, word for word, into one line that counts both."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import pairwise

from scrubjay.notes.facts import Fact, facts_in, with_fields
from scrubjay.notes.lines import BOM, Splice, line_offsets, splice

# Not a numbered list, whose items are steps, nor a quotation.
_BULLET = re.compile(r"[ \t]*[-*+][ \t]+")


@dataclass(frozen=True)
class Fold:
    kept: int
    dropped: list[int]
    confirmed: int


def fold_repeats(text: str) -> tuple[str, list[Fold]]:
    """The folds name lines of the given text.

    A line with a block id of its own, or with anything nested under it, is never dropped. Otherwise the
    last copy stays, since in a log the last word is the one that holds.
    """
    offsets = line_offsets(text)
    lines = [text[start:end].removeprefix(BOM) for start, end in pairwise(offsets)]
    beginnings, with_children = _lists(lines)
    copies: defaultdict[tuple[int, str], list[Fact]] = defaultdict(list)
    for fact in facts_in(text):
        line = fact.observation.line
        bullet = text[offsets[line - 1] : fact.start].removeprefix(BOM)
        counts = [name for name in fact.observation.fields if name.lower() == "confirmed"]
        is_countable = counts == (["confirmed"] if fact.claims.confirmed else [])
        if _BULLET.fullmatch(bullet) and fact.end <= offsets[line] and is_countable:
            copies[beginnings[line], _wording(fact)].append(fact)

    splices: list[Splice] = []
    folds = []
    for facts in (each for each in copies.values() if len(each) > 1):
        needed = (each for each in facts if each.parts.block_id or each.observation.line in with_children)
        kept = next(needed, facts[-1])
        dropped = [
            fact
            for fact in facts
            if fact is not kept
            and fact.observation.line not in with_children
            and fact.parts.block_id in (None, kept.parts.block_id)
        ]
        if dropped:
            confirmed = sum(fact.claims.confirmed or 1 for fact in [kept, *dropped])
            splices.append((kept.start, kept.end, str(with_fields(kept.parts, {"confirmed": confirmed}))))
            folds.append(Fold(kept.observation.line, [fact.observation.line for fact in dropped], confirmed))
    for line in (line for fold in folds for line in fold.dropped):
        # In a list with blank lines between its items, one of those goes too.
        is_spaced = 1 < line < len(lines) and not (lines[line - 2] + lines[line]).strip()
        start = offsets[line - 1] + text.startswith(BOM, offsets[line - 1])
        splices.append((start, offsets[line + is_spaced], ""))
    return splice(text, splices), folds


def _wording(fact: Fact) -> str:
    """With its category, times, tags, source and trust."""
    fields = {name: value for name, value in sorted(fact.parts.own_fields.items()) if name != "confirmed"}
    words = fact.parts.words.removesuffix(".")
    return str(replace(fact.parts, words=words, own_fields=fields, block_id=None))


def _lists(lines: list[str]) -> tuple[dict[int, int], set[int]]:
    """The line on which each item's list begins, and the lines with something nested under them.

    `[status] done` under one heading, paragraph or item says another thing than it does under the next.
    """
    beginnings, with_children = dict[int, int](), set[int]()
    # The indent and number of each line that the next may be nested under.
    outer: list[tuple[int, int]] = []
    for number, line in ((number, line) for number, line in enumerate(lines, 1) if line.strip()):
        indent, sibling = len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip()), 0
        while outer and outer[-1][0] >= indent:
            depth, above = outer.pop()
            sibling = above if depth == indent else 0
        if outer:
            with_children.add(outer[-1][1])
        if _BULLET.match(line) and line.strip(" \t\r\n-*_"):
            beginnings[number] = beginnings.get(sibling, number)
        outer.append((indent, number))
    return beginnings, with_children
