"""Reads a query that is still being typed as what it says so far."""

from __future__ import annotations

import re

_PIECE = re.compile(r"""["“][^"“”]*["”]|[()]|[^\s()"“”]+""")
_NEEDS_MORE = {"AND", "OR", "NOT", "(", "tag:"}


def so_far(query: str) -> str:
    """Drops an operator that nothing follows yet, and closes brackets. Search ignores an open quote."""
    pieces = list(_PIECE.finditer(query))
    while pieces and pieces[-1][0] in _NEEDS_MORE:
        query = query[: pieces.pop().start()]
    texts = [piece[0] for piece in pieces]
    has_operators = not {"AND", "OR", "NOT"}.isdisjoint(texts)
    return query.strip() + ")" * (texts.count("(") - texts.count(")")) * has_operators
