"""What lies within a paragraph: words, links, pictures, tags and highlights."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from html import escape

from scrubjay.gateway.markup import WEB_ADDRESS
from scrubjay.gateway.web import addresses
from scrubjay.gateway.web.markdown.links import Links, Target, target_of
from scrubjay.gateway.web.markdown.sanitising import Seal, typed_html
from scrubjay.gateway.web.markdown.tree import ESCAPED, Node
from scrubjay.notes.observations import BOOKKEEPING, TAG
from scrubjay.notes.standard_links import PICTURE

_STYLES = {"Emphasis": "em", "Strong": "strong", "Strikethrough": "del"}
_IN_WORDS = re.compile(
    rf"(?P<field>{BOOKKEEPING.pattern})|(?P<tag>{TAG.pattern})"
    r"|(?P<address>\bhttps?://(?:[^\s<>()\0]|\([^\s<>()]*+\))*(?:[\w/=#&%~+-]|\([^\s<>()]*+\)))"
)
_HIGHLIGHT_MARK = re.compile(r"(?<![=\0])==(?!=)")
_WIDTH = re.compile(r"(?:\A|\|)\s*(\d{1,4})(?:x\d+)?\Z")


@dataclass
class Inline:
    seal: Seal
    links: Links
    # The HTML of an embedded note, or None if it is only to be linked.
    embedded: Callable[[Target], str | None]
    # Only the page's own note has ids and lines.
    is_own: bool = True
    footnotes: dict[str, int] = field(default_factory=dict)
    unresolved: dict[str, str | None] = field(default_factory=dict)

    def html(self, nodes: list[Node], in_link: bool = False) -> str:
        return "".join(self._node(node, in_link) for node in _with_highlights(nodes))

    def link(self, target: Target, label: str) -> str:
        if not self.links.is_unresolved(target):
            return self.seal.tag("a", label, href=self.links.address(target))
        address = self.unresolved[target.name] = self.links.where_to_create(target)
        title = f"Create {target.name}" if address else f"Nothing is named {target.name}"
        return self.seal.tag(
            "a" if address else "span", label, href=address, class_="unresolved", title=title
        )

    def tag(self, name: str) -> str:
        return self.seal.tag("a", escape(f"#{name}"), class_="tag", href=self.links.tagged(name.rstrip("/-")))

    def footnote_number(self, label: str) -> int:
        return self.footnotes.setdefault(label.casefold(), len(self.footnotes) + 1)

    def _node(self, node: Node, in_link: bool) -> str:
        match node.kind:
            case "Text":
                return (escape(node.detail) if in_link else self._words(node.detail)).replace(ESCAPED, "")
            case "Code":
                return f"<code>{escape(node.detail)}</code>"
            case "InlineHtml":
                return typed_html(node.detail)
            case "SoftBreak" | "HardBreak":
                return "<br>" if node.kind == "HardBreak" else "\n"
            case "FootnoteReference":
                number = self.footnote_number(node.detail)
                address = f"#fn-{number}" if self.is_own else None
                return f"<sup>{self.seal.tag('a', str(number), href=address)}</sup>"
            case "Link" | "WikiLink":
                return self._link(node)
            case "Image" | "WikiImage":
                return self._embed(node, in_link)
        style = _STYLES.get(node.kind, "span")
        return f"<{style}>{self.html(node.children, in_link)}</{style}>"

    def _words(self, text: str) -> str:
        parts, reached = [], 0
        for found in _IN_WORDS.finditer(text):
            shown = escape(found[0])
            if found["address"]:
                shown = self.web_link(found[0], shown)
            elif found["field"]:
                shown = self.seal.tag("span", shown, class_="bookkeeping")
            elif not found[0][1:].isdigit():
                shown = self.tag(found[0][1:])
            parts += [escape(text[reached : found.start()]), shown]
            reached = found.end()
        return "".join([*parts, escape(text[reached:])])

    def _link(self, node: Node) -> str:
        is_bare = node.kind == "WikiLink" and not node.detail.label
        label = escape(node.detail.words) if is_bare else self.html(node.children, in_link=True)
        if target := target_of(node):
            return self.link(target, label or escape(target.name))
        address = "mailto:" * (node.detail["link_type"] == "Email") + node.detail["dest_url"]
        return self.web_link(address, label or escape(address))

    def web_link(self, address: str, label: str, kind: str = "external") -> str:
        return self.seal.tag("a", label, href=address, class_=kind) if WEB_ADDRESS.match(address) else label

    def _embed(self, node: Node, in_link: bool) -> str:
        target = target_of(node)
        typed = node.detail.label if node.kind == "WikiImage" else node.words
        width, words = _WIDTH.search(typed), _WIDTH.sub("", typed)
        if not target:
            # Fetching it would tell another site who reads the note.
            label = escape(words or "Image")
            return label if in_link else self.web_link(node.detail["dest_url"], label, "external picture")
        file = self.links.file(target)
        if file and PICTURE.search(file.file_path or ""):
            source = addresses.note(file.id or "", "raw")
            return self.seal.tag(
                "img", None, src=source, alt=words or file.title, width=width and width[1], loading="lazy"
            )
        label = escape(words or (node.detail.words if node.kind == "WikiImage" else target.name))
        return label if in_link else self.embedded(target) or self.link(target, label)


def _with_highlights(nodes: list[Node]) -> list[Node]:
    """`==` opens before a word and closes after one, with any other markup between."""
    pieces: list[Node] = []
    opening = None
    for index, node in enumerate(nodes):
        if node.kind != "Text" or "==" not in node.detail:
            pieces.append(node)
            continue
        text, reached = node.detail, 0
        padded = f"{'x' if index else ' '}{text}{'x' if index < len(nodes) - 1 else ' '}"
        for mark in _HIGHLIGHT_MARK.finditer(text):
            before, after = padded[mark.start()], padded[mark.end() + 1]
            closes = opening is not None and not before.isspace()
            if closes or not (after.isspace() or (before.isascii() and before.isalnum() and mark.start())):
                pieces += [Node("Text", text[reached : mark.start()]), Node("Text", "==")]
                reached = mark.end()
                if opening is not None and closes:
                    pieces[opening], pieces[-1] = Node("InlineHtml", "<mark>"), Node("InlineHtml", "</mark>")
                opening = None if closes else len(pieces) - 1
        pieces.append(Node("Text", text[reached:]))
    return pieces
