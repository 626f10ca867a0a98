"""A graph as the source of a drawing. Titles and relation types stay text in both languages."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from scrubjay.api.graph import NoteGraph
from scrubjay.notes.link_syntax import LINKS_TO

_LONGEST_LABEL = 80
_UNPRINTABLE = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ufffe\uffff]+")
# Graphviz reads entities, and expands `\N` and the like, even in a quoted string.
_DOT_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
# Mermaid finds HTML, Markdown, icons, formulas and directives inside quotes, and drops a line that holds
# `direction TB`. It uses ﬂ°¶ß for its entities.
_MERMAID_SYNTAX = re.compile(r"[!-,./:-@\[-`{-~°¶]|^-|(?<=-)-|(?<=direction) ")


def dot(graph: NoteGraph) -> str:
    nodes = (f'  n{number} [label="{title}"];' for number, title in _titles(graph, _dot_text))
    edges = (
        f"  n{source} -> n{target}" + (f' [label="{_dot_text(label)}"];' if label else ";")
        for source, target, label in _edges(graph)
    )
    return "\n".join(["digraph notes {", "  rankdir=LR;", "  node [shape=box];", *nodes, *edges, "}"])


def mermaid(graph: NoteGraph) -> str:
    nodes = (f'  n{number}["{title}"]' for number, title in _titles(graph, _mermaid_text))
    edges = (
        f"  n{source} -->" + (f'|"{_mermaid_text(label)}"|' if label else "") + f" n{target}"
        for source, target, label in _edges(graph)
    )
    return "\n".join(["flowchart LR", *nodes, *edges])


def _titles(graph: NoteGraph, escaped: Callable[[str], str]) -> Iterator[tuple[int, str]]:
    return ((number, escaped(_label(node.title) or "untitled")) for number, node in enumerate(graph.nodes))


def _edges(graph: NoteGraph) -> Iterator[tuple[int, int, str]]:
    numbers = {node.id: number for number, node in enumerate(graph.nodes)}
    for edge in graph.edges:
        yield numbers[edge.source], numbers[edge.target], "" if edge.type == LINKS_TO else _label(edge.type)


def _label(text: str) -> str:
    line = _UNPRINTABLE.sub(" ", text).strip()
    return line if len(line) <= _LONGEST_LABEL else f"{line[: _LONGEST_LABEL - 1]}…"


def _dot_text(label: str) -> str:
    return label.translate(_DOT_ESCAPES)


def _mermaid_text(label: str) -> str:
    return _MERMAID_SYNTAX.sub(lambda found: f"#{ord(found[0])};", label)
