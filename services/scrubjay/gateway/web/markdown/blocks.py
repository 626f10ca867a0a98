"""Paragraphs, lists, tables, code and callouts. The smallest block that can be cited carries its lines."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from html import escape
from typing import NamedTuple

from scrubjay.gateway.web.markdown.inline import Inline
from scrubjay.gateway.web.markdown.links import heading_id
from scrubjay.gateway.web.markdown.sanitising import typed_html
from scrubjay.gateway.web.markdown.tree import Node
from scrubjay.notes.observations import category_at_start

_TASK = re.compile(r"\[([ -~])\](?:\s+|\Z)")
_CALLOUT = re.compile(r"\[!([\w-]+)(?:\|[^\]]*)?\]([+-]?)\s*")
_TONES = {
    **dict.fromkeys(["tip", "hint", "important", "success", "check", "done"], "good"),
    **dict.fromkeys(["question", "help", "faq", "warning", "caution", "attention"], "warn"),
    **dict.fromkeys(["failure", "fail", "missing", "danger", "error", "bug"], "bad"),
    **dict.fromkeys(["quote", "cite", "example"], "neutral"),
}


class Heading(NamedTuple):
    level: int
    id: str
    words: str


@dataclass
class Blocks:
    inline: Inline
    headings: list[Heading] = field(default_factory=list)
    _ids: Counter[str] = field(default_factory=Counter)

    def html(self, nodes: list[Node]) -> str:
        return "\n".join(map(self._block, nodes))

    def _block(self, node: Node) -> str:
        tag = self.inline.seal.tag
        match node.kind:
            case "Paragraph":
                return self._paragraph(self.inline.html(node.children), node)
            case "Heading":
                return self._heading(node)
            case "List":
                name = "ul" if node.detail is None else "ol"
                return tag(name, self.html(node.children), start=node.detail, id=self._id(node), dir="auto")
            case "Item":
                return self._item(node)
            case "BlockQuote":
                return self._callout(node) or tag("blockquote", self.html(node.children), id=self._id(node))
            case "CodeBlock":
                return self._code(node)
            case "Table":
                return self._table(node)
            case "FootnoteDefinition":
                number = self.inline.footnote_number(node.detail)
                content = f"<span>{number}.</span><div>{self.html(node.children)}</div>"
                return tag(
                    "div", content, class_="footnote", id=f"fn-{number}" if self.inline.is_own else None
                )
            case "HtmlBlock":
                # It may open what a later block closes, so nothing can be put around it.
                return self._cited("span", "", node) + typed_html(node.words)
        return self._cited("hr", None, node)

    def _cited(self, name: str, content: str | None, node: Node, **attributes: object) -> str:
        lines = f"{node.first}-{node.last}" if self.inline.is_own else None
        return self.inline.seal.tag(
            name, content, data_lines=lines, id=self._id(node), dir="auto", **attributes
        )

    def _paragraph(self, content: str, node: Node) -> str:
        """A <p> cannot hold an embedded note."""
        return self._cited("div" if "<figure>" in content else "p", content, node)

    def _id(self, node: Node) -> str | None:
        """Repeats are numbered as GitHub numbers them."""
        if not (node.block_id and self.inline.is_own):
            return None
        earlier = self._ids[node.block_id]
        self._ids[node.block_id] += 1
        return f"{node.block_id}-{earlier}" if earlier else node.block_id

    def _heading(self, node: Node) -> str:
        name = heading_id(node.words)
        earlier = self._ids[name]
        self.headings.append(
            Heading(int(node.detail["level"][1]), f"{name}-{earlier}" if earlier else name, node.words)
        )
        content = self.inline.html(node.children)
        return self._cited(node.detail["level"].lower(), content, replace(node, block_id=name))

    def _item(self, node: Node) -> str:
        tag, text = self.inline.seal.tag, _opening_text(node)
        if box := _TASK.match(text):
            state = "open" if box[1] == " " else "done" if box[1] in "xX" else "other"
            label = {"open": "To do", "done": "Done"}.get(state, f"Marked {box[1]}")
            sign = escape(box[1]) if state == "other" else ""
            lead, length = tag("span", sign, class_="box", role="img", aria_label=label), box.end()
            kind = f"task {state}"
        elif category := category_at_start(text):
            lead, length = tag("span", escape(category[0]), class_="chip category") + " ", category[1]
            kind = None
        else:
            return tag("li", self.html(node.children))
        first, *rest = node.children
        opening = self._paragraph(lead + self.inline.html(_after(first, length)), first)
        return tag("li", opening + self.html(rest), class_=kind)

    def _callout(self, node: Node) -> str | None:
        if not (opening := _CALLOUT.match(_opening_text(node))):
            return None
        first, *rest = node.children
        words = _after(first, opening.end())
        end = next((at for at, each in enumerate(words) if each.kind.endswith("Break")), len(words))
        if below := words[end + 1 :]:
            rest.insert(0, replace(first, first=below[0].first, children=below))
        title = self.inline.html(words[:end]) or escape(opening[1].capitalize())
        line = Node("Paragraph", None, first.first, first.first)
        return self.inline.seal.tag(
            "details" if opening[2] else "div",
            self._cited("summary" if opening[2] else "p", title, line, class_="callout-title")
            + self.html(rest),
            class_=f"callout {_TONES.get(opening[1].lower(), 'accent')}",
            open="" if opening[2] == "+" else None,
            id=self._id(node),
        )

    def _code(self, node: Node) -> str:
        first = node.first + (node.detail != "Indented")
        lines = "".join(
            self._cited("span", f"{escape(line)}\n", Node("Text", None, number, number))
            for number, line in enumerate(node.words.removesuffix("\n").split("\n"), first)
        )
        return self.inline.seal.tag("pre", f"<code>{lines}</code>", tabindex=0, id=self._id(node))

    def _table(self, node: Node) -> str:
        tag = self.inline.seal.tag

        def row(line: Node, name: str) -> str:
            cells = (
                tag(
                    name,
                    self.inline.html(cell.children),
                    class_=side.lower() if side in ("Center", "Right") else None,
                )
                for cell, side in zip(line.children, node.detail, strict=False)
            )
            return self._cited("tr", "".join(cells), line)

        head, *rows = node.children
        content = (
            f"<thead>{row(head, 'th')}</thead><tbody>{''.join(row(each, 'td') for each in rows)}</tbody>"
        )
        return tag("div", f"<table>{content}</table>", class_="scrolls", tabindex=0, id=self._id(node))


def _opening_text(node: Node) -> str:
    words = node.children[0].children if node.children and node.children[0].kind == "Paragraph" else []
    return str(words[0].detail) if words and words[0].kind == "Text" else ""


def _after(paragraph: Node, length: int) -> list[Node]:
    first, *rest = paragraph.children
    return [replace(first, detail=first.detail[length:]), *rest]
