"""A note's text as safe HTML, with the notes that it embeds."""

from __future__ import annotations

from dataclasses import dataclass, field
from html import escape
from itertools import takewhile

from markupsafe import Markup

from scrubjay.api.errors import Code, Refusal
from scrubjay.api.reading import READ
from scrubjay.gateway.web.markdown.blocks import Blocks, Heading
from scrubjay.gateway.web.markdown.inline import Inline
from scrubjay.gateway.web.markdown.links import Links, Target, heading_id, place_id, target_of
from scrubjay.gateway.web.markdown.parts import PART_CHARACTERS, Part, parts_of
from scrubjay.gateway.web.markdown.sanitising import Seal
from scrubjay.gateway.web.markdown.tree import Node, TooDeep, parse
from scrubjay.gateway.web.visit import Visit
from scrubjay.notes.head import read_head
from scrubjay.notes.paths import is_note
from scrubjay.notes.sections import split_heading

# An embed past any of these is shown as a link. Each costs two calls.
MOST_EMBEDS = 20
_DEEPEST_EMBED = 3
_EMBEDDED_CHARACTERS = 400_000
_TOKENS_OF_AN_EMBED = 30_000


@dataclass
class Rendered:
    html: Markup
    headings: list[Heading] = field(default_factory=list)
    # Each name, with the page that would create it.
    unresolved: dict[str, str | None] = field(default_factory=dict)


def render_note(visit: Visit, path: str, text: str) -> Markup:
    """`text` is the whole file, saved or not. The page needs prose.css, and an element of class `prose`."""
    head = read_head(path, text, visit.settings.frontmatter_limits)
    first, *others = parts_of(text[head.body_offset :], head.body_line)
    rest = Markup('<p class="notice">This note is long. Lines after {:,} are not shown here.</p>')
    return render_part(visit, path, first).html + (rest.format(first.last) if others else "")


def render_part(visit: Visit, path: str, part: Part, title: str | None = None) -> Rendered:
    """An opening heading that only repeats `title` is left out."""
    text = "\n".join([part.fence, *part.lines, ""])
    if len(text) > 3 * PART_CHARACTERS:
        return _as_typed(part, "has very long lines")
    page = _Page(visit)
    try:
        nodes = _without_title(parse(text, part.first - 1).children, title)
        blocks = page.blocks(path, nodes, ((path, ""),))
        return Rendered(page.seal.clean(blocks.html(nodes)), blocks.headings, blocks.inline.unresolved)
    except TooDeep:
        return _as_typed(part, "is nested too deeply")


def render_lines(part: Part, has_headings: bool = False) -> Rendered:
    """Text that is no Markdown. What was extracted from a document has a heading for each page or sheet."""
    lines, headings = [], []
    for number, line in enumerate(part.lines, part.first):
        if has_headings and line.startswith("#") and (heading := split_heading(line))[0]:
            headings.append(Heading(2, f"h-line-{number}", heading[1].replace("\\", "")))
            name, words = f'h2 id="{headings[-1].id}"', headings[-1].words
        else:
            name, words = "div", line
        lines.append(f'<{name} data-lines="{number}-{number}" dir="auto">{escape(words)}</{name.split()[0]}>')
    return Rendered(Markup(f'<div class="lines">{"".join(lines)}</div>'), headings)


def _as_typed(part: Part, reason: str) -> Rendered:
    notice = Markup('<p class="notice warn">This note {}, so it is shown as it was typed.</p>').format(reason)
    return Rendered(notice + render_lines(part).html)


class _Page:
    """What a note and all that it embeds share: one seal, and one budget."""

    def __init__(self, visit: Visit) -> None:
        self._visit, self.seal = visit, Seal()
        self._embeds_left, self._characters_left = MOST_EMBEDS, _EMBEDDED_CHARACTERS

    def blocks(self, path: str, nodes: list[Node], within: tuple[tuple[str, str], ...]) -> Blocks:
        """`within` has the path and place of each note that is open, the page's own first."""
        links = Links(self._visit, path, (target_of(each) for node in nodes for each in node.walk()))
        return Blocks(
            Inline(self.seal, links, lambda target: self._embed(links, target, within), len(within) == 1)
        )

    def _embed(self, links: Links, target: Target, within: tuple[tuple[str, str], ...]) -> str | None:
        file = links.file(target)
        path = (file and file.file_path) if target.name else links.path
        place = place_id(target.fragment)
        if not path or not is_note(path) or (path, place) in within or len(within) > _DEEPEST_EMBED:
            return None
        if self._embeds_left <= 0 or self._characters_left <= 0:
            return None
        self._embeds_left -= 1
        try:
            note = self._visit.ask_here(
                READ,
                identifier=file.id if file else path,
                include_frontmatter=False,
                max_tokens=_TOKENS_OF_AN_EMBED,
            )
            self._characters_left -= len(note.content)
            whole = parse(note.content, note.start_line)
        except TooDeep:
            return None
        except Refusal as refusal:
            if refusal.code != Code.NOT_FOUND:
                raise
            return None
        nodes = _at(whole, place) if place else _without_title(whole.children, note.title)
        if not nodes:
            return None
        name = " > ".join(filter(None, [note.title, "" if place.startswith("^") else target.fragment]))
        source = self.seal.tag("a", escape(name), href=links.address(target))
        caption = (
            f"<figcaption>{source}{' (only its beginning)' * (note.truncated and not place)}</figcaption>"
        )
        return f"<figure>{caption}{self.blocks(path, nodes, (*within, (path, place))).html(nodes)}</figure>"


def _without_title(nodes: list[Node], title: str | None) -> list[Node]:
    return nodes[1:] if nodes and nodes[0].kind == "Heading" and nodes[0].words == title else nodes


def _at(note: Node, place: str) -> list[Node]:
    """The block with that id, or what is under that heading."""
    below = iter(note.children)
    if heading := next(
        (each for each in below if each.kind == "Heading" and heading_id(each.words) == place), None
    ):
        level = heading.detail["level"]
        return list(takewhile(lambda each: each.kind != "Heading" or each.detail["level"] > level, below))
    for node in note.walk():
        if node.kind == "Item" and node.children and node.children[0].block_id == place:
            return [Node("List", children=[node])]
        if node.block_id == place:
            return [node]
    return []
