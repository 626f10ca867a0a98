"""One pass of the Markdown parser, boiled down to the spans that the rest of the package needs."""

from dataclasses import dataclass, field
from typing import Any

import pyromark

from scrubjay.notes.body import Body
from scrubjay.notes.head import Head
from scrubjay.notes.plain import PlainText

OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_WIKILINKS
)
_PARSER = pyromark.Markdown(options=OPTIONS)
_EMPHASIS = {"Emphasis", "Strong", "Strikethrough"}
_LINKS = {"Link", "Image"}


@dataclass(slots=True)
class Block:
    """A top-level block. `kind` is the parser's name for it; only a heading has a level."""

    kind: str
    start: int
    end: int
    level: int = 0


@dataclass(slots=True)
class LinkSpan:
    # "WikiLink", "Inline", "Autolink", "Email", or one of the reference styles.
    style: str
    destination: str
    embed: bool
    start: int
    end: int
    title: str = ""
    label_end: int = 0


@dataclass(slots=True)
class Item:
    """A list item's first paragraph. `opaque` spans (code, links, HTML) hold no tags or fields."""

    start: int
    end: int
    opaque: list[tuple[int, int]] = field(default_factory=list)
    first_link: LinkSpan | None = None


class Outline:
    def __init__(self, text: str, head: Head) -> None:
        self.body = Body(text, head)
        self.blocks: list[Block] = []
        self.items: list[Item] = []
        self.links: list[LinkSpan] = []
        self.plain = PlainText(self.body.source)
        # Where an item or a paragraph starts: the places to split a long list or quote.
        self.breaks: list[int] = []
        self._open_blocks: list[str] = []
        self._open_links: list[LinkSpan] = []
        self._item: Item | None = None
        self._awaiting_item_text = False
        self._read(self.body.for_parser())

    def _read(self, markdown: str) -> None:
        events: Any = _PARSER.events_with_range(markdown, merge_text=True)
        previous_end = 0
        for event, span in events:
            start, end = span["start"], span["end"]
            if type(event) is str:
                if event == "Rule":
                    self._start_block("Rule", None, start, end)
                    self._end_block(end)
                continue
            ((kind, value),) = event.items()
            if kind != "Start" and kind != "End":
                self._leaf(kind, value, start, end)
                previous_end = end
                continue
            ((tag, detail),) = ((value, None),) if type(value) is str else value.items()
            if kind == "End":
                if tag in _LINKS:
                    self._open_links.pop().label_end = previous_end
                elif tag not in _EMPHASIS:
                    self._end_block(end)
            elif tag in _LINKS:
                self._start_link(detail, tag == "Image", start, end)
            elif tag in _EMPHASIS:
                self._extend_item(start, end)
            else:
                self._start_block(tag, detail, start, end)
            previous_end = end if kind == "End" else start

    def _start_block(self, tag: str, detail: Any, start: int, end: int) -> None:
        if not self._open_blocks:
            self.blocks.append(Block(tag, start, end, int(detail["level"][1]) if tag == "Heading" else 0))
        elif tag in ("Item", "Paragraph", "CodeBlock", "Table"):
            self.breaks.append(start)
        if tag == "HtmlBlock":
            self.plain.add_html(start, end, is_block=True)
        self._open_blocks.append(tag)
        self._awaiting_item_text = tag == "Item" or (tag == "Paragraph" and self._awaiting_item_text)
        self._item = None

    def _end_block(self, end: int) -> None:
        if self._open_blocks.pop() == "TableCell":
            self.plain.add(end, end, " ")
        self._awaiting_item_text = False
        self._item = None

    def _leaf(self, kind: str, value: str, start: int, end: int) -> None:
        item = self._extend_item(start, end)
        if kind == "Text" and self._open_blocks[-1] not in ("CodeBlock", "HtmlBlock"):
            self.plain.add_prose(start, end, value)
        elif kind == "Code" or (kind == "Text" and self._open_blocks[-1] == "CodeBlock"):
            self.plain.add(start, end, value)
        elif kind == "InlineHtml":
            self.plain.add_html(start, end, is_block=False)
        if item and kind != "Text" and not self._open_links:
            item.opaque.append((start, end))

    def _start_link(self, detail: Any, embed: bool, start: int, end: int) -> None:
        style = detail["link_type"]
        name = style if type(style) is str else "WikiLink"
        link = LinkSpan(name, detail["dest_url"], embed, start, end, detail["title"])
        if link.style == "WikiLink" and style["WikiLink"]["has_pothole"]:
            self.plain.add_link_target(start, link.destination)
        item = self._extend_item(start, end)
        if item and not self._open_links:
            item.opaque.append((start, end))
            item.first_link = item.first_link or link
        self.links.append(link)
        self._open_links.append(link)

    def _extend_item(self, start: int, end: int) -> Item | None:
        if self._awaiting_item_text:
            # The span of an escaped character leaves out its backslash.
            self._item = Item(start - self.body.source.endswith(b"\\", 0, start), end)
            self.items.append(self._item)
            self._awaiting_item_text = False
        elif self._item and end > self._item.end:
            self._item.end = end
        return self._item
