"""Rewrites a note's links as standard Markdown that any reader can follow."""

import posixpath
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple
from urllib.parse import unquote

from scrubjay.notes.body_links import Occurrence, body_links
from scrubjay.notes.head import Head, read_head
from scrubjay.notes.lines import Splice, splice
from scrubjay.notes.link_syntax import (
    RELATION_TITLE,
    Link,
    destination,
    escaped,
    markdown_link_type,
    wiki_target_span,
)
from scrubjay.notes.outline import LinkSpan, Outline
from scrubjay.notes.paths import is_note
from scrubjay.notes.property_links import replace_property_links

# The path from the root that a link leads to, if it leads anywhere.
Resolve = Callable[[Link], str | None]

# A label is Markdown already. Its escapes and its code stay.
_ENDS_LABEL = re.compile(r"(\\.|`[^`]*`)|[\[\]|`\\]", re.DOTALL)
PICTURE = re.compile(r"\.(?:avif|bmp|gif|ico|jpe?g|png|svg|webp)\Z", re.IGNORECASE)
_PICTURE_SIZE = re.compile(r"(?:\A|\\?\|)\s*\d+(?:x\d+)?\Z")
_FILE_EXTENSION = re.compile(r"\.[A-Za-z][A-Za-z0-9]{1,5}\Z")
_NOT_IN_ANCHOR = re.compile(r"[^\w\- ]")
_FRAGMENT = re.compile(rb"#((?:[^\s()]|\([^\s()]*\))*)")
_FRAGMENT_IN_ANGLES = re.compile(rb"#([^>\n]*)")
# These hold words for a reader, where a path would be out of place.
_WORDED_KEYS = ("title", "type", "description", "aliases", "tags")


class Wikilink(NamedTuple):
    target: str
    fragment: str
    label: str

    @classmethod
    def of(cls, inside: str) -> "Wikilink":
        start, end = wiki_target_span(inside)
        fragment, _, label = inside[end:].partition("|")
        return cls(inside[start:end], fragment.removesuffix("\\").strip().lstrip("#"), label.strip())

    @property
    def words(self) -> str:
        """What Obsidian shows for a link with no label."""
        return " > ".join(filter(None, [self.target, *self.fragment.split("#")]))


def with_standard_links(path: str, text: str, resolve: Resolve) -> str:
    r"""`text` ends its lines with \n. Code is left as it is, and so is a Markdown link that leads nowhere."""
    head, rewriter = read_head(path, text), _Rewriter(path, resolve)
    outline = Outline(text, head)
    in_body = list(rewriter.body_splices(outline))
    offsets = outline.body.file_offsets(position for change in in_body for position in change[:2])
    changes = [(offsets[start], offsets[end], new) for start, end, new in in_body]
    changes += replace_property_links(text, head, rewriter.property_value)
    return _with_list(path, splice(text, changes), rewriter.from_properties)


class _Rewriter:
    def __init__(self, path: str, resolve: Resolve) -> None:
        self._path, self._resolve = path, resolve
        # Other readers look for links only in the body, so these are repeated there.
        self.from_properties: list[str] = []

    def body_splices(self, outline: Outline) -> Iterator[Splice]:
        occurrences = body_links(outline)
        wikilinks = {each.position: each.link for each in occurrences if not each.link.markdown}
        replaced = range(0)
        found: list[tuple[int, LinkSpan | Occurrence]] = [
            *((span.start, span) for span in outline.links if span.style == "WikiLink"),
            *((each.position, each) for each in occurrences if each.link.markdown),
        ]
        for position, each in sorted(found, key=lambda pair: pair[0]):
            if position in replaced:
                continue
            if isinstance(each, Occurrence):
                yield from self._retargeted(outline.body.source, each)
                continue
            written = Wikilink.of(outline.body.slice(each.start + each.embed + 2, each.end - 2))
            link = wikilinks.get(position)
            if link or (written.fragment and not written.target):
                replaced = range(each.start, each.end)
                yield each.start, each.end, self._markdown(written, link, each.embed)

    def property_value(self, link: Link, inside: str, is_whole_value: bool) -> str:
        written = Wikilink.of(inside)
        if link.type:
            self.from_properties.append(f"- {escaped(link.type)}: {self._markdown(written, link, False)}")
        target = self._resolve(link)
        is_path = target and is_whole_value and link.type not in _WORDED_KEYS
        return f"/{target}" if is_path else written.label or written.words

    def _retargeted(self, source: bytes, occurrence: Occurrence) -> Iterator[Splice]:
        if occurrence.target_span and (target := self._resolve(occurrence.link)):
            start, end = occurrence.target_span
            yield start, end, f"/{destination(target)}"
            fragment = (_FRAGMENT_IN_ANGLES if occurrence.in_angles else _FRAGMENT).match(source, end)
            if fragment and is_note(target):
                yield *fragment.span(), _anchor(unquote(fragment[1].decode()))

    def _markdown(self, written: Wikilink, link: Link | None, embed: bool) -> str:
        """Without `link`, it points at a place in the same note."""
        target = (self._resolve(link) or self._wished_for(link.target)) if link else ""
        is_picture = embed and bool(PICTURE.search(target or ""))
        typed = _PICTURE_SIZE.sub("", written.label) if is_picture else written.label
        label = _ENDS_LABEL.sub(lambda found: found[1] or f"\\{found[0]}", typed) or escaped(written.words)
        # `[^1]` would be a footnote.
        label = f"\\{label}" if label.startswith("^") else label
        if target is None:
            return label
        address = f"/{destination(target)}" if target else ""
        if written.fragment:
            is_heading = not target or is_note(target)
            address += _anchor(written.fragment) if is_heading else f"#{destination(written.fragment)}"
        if link and link.type and link.type != markdown_link_type(f"/{target}", embed=is_picture):
            address += ' "{}{}"'.format(RELATION_TITLE, escaped(link.type).replace('"', r"\""))
        return f"{'!' * is_picture}[{label}]({address})"

    def _wished_for(self, target: str) -> str | None:
        """Where the file would be, had it been written. None if that is outside the project."""
        folder = posixpath.dirname(self._path) if target.startswith(("./", "../")) else ""
        path = posixpath.normpath(posixpath.join(folder, target.lstrip("/")))
        if path.partition("/")[0] == "..":
            return None
        return path if is_note(path) or _FILE_EXTENSION.search(path) else f"{path}.md"


def _anchor(fragment: str) -> str:
    """A heading's, as GitHub and most site builders make it. A block id has no such form, and is kept."""
    last = fragment.rpartition("#")[2].strip()
    if last.startswith("^"):
        return f"#{destination(last)}"
    return f"#{_NOT_IN_ANCHOR.sub('', last.lower()).replace(' ', '-')}"


def _with_list(path: str, text: str, items: list[str]) -> str:
    if not items:
        return text
    section = "\n".join(["## Relations", "", *dict.fromkeys(items), ""])
    head, appended = read_head(path, text), f"{text.rstrip()}\n\n{section}"
    if _link_count(appended, head) > _link_count(text, head):
        return appended
    # The note ends inside a code block or a comment that it never closes.
    return f"{text[: head.body_offset]}{section}\n{text[head.body_offset :]}"


def _link_count(text: str, head: Head) -> int:
    return len(Outline(text, head).links)
