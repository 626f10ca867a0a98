"""What a file says about itself: title, type, permalink, tags and the other properties."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from scrubjay.notes.frontmatter import DEFAULT_LIMITS, Frontmatter, FrontmatterLimits, read_frontmatter
from scrubjay.notes.generated import GENERATED, is_generated
from scrubjay.notes.lines import after_bom, line_at, storable
from scrubjay.notes.paths import is_note, without_note_extension
from scrubjay.notes.yaml_values import members, texts_of, value_of

_TAG_SEPARATOR = re.compile(r",|\s#")
_LOCK_LINE = re.compile(r"""(?:\A|[\r\n{,])[ \t]*["']?locked["']?[ \t]*:[ \t]*["']?(?i:true|yes|on)\b""")


@dataclass(frozen=True)
class Head:
    title: str
    type: str
    permalink: str | None = None
    tags: list[str] = field(default_factory=list)
    aliases: list[str] = field(default_factory=list)
    locked: bool = False
    properties: dict[str, Any] = field(default_factory=dict)
    # Where the body starts, in characters and as a line. A block that was not read is part of the body.
    body_offset: int = 0
    body_line: int = 1
    problem: str | None = None
    over_limit: bool = False
    # An index or log page that nobody has edited.
    generated: bool = False
    # Kept so that finding the links in it does not parse the YAML again.
    frontmatter: Frontmatter | None = field(default=None, repr=False, compare=False)


def read_head(path: str, text: str, limits: FrontmatterLimits = DEFAULT_LIMITS) -> Head:
    """Never raises: whatever is missing or unreadable falls back to a default."""
    head = _declared(path, text, limits)
    return replace(head, type=GENERATED, generated=True) if is_generated(path, text) else head


def _declared(path: str, text: str, limits: FrontmatterLimits) -> Head:
    file_name = storable(path.rpartition("/")[2])
    if not is_note(path):
        return Head(file_name, "file")
    title = without_note_extension(file_name) or file_name
    block = read_frontmatter(text, limits)
    if block is None:
        return Head(title, "note", body_offset=after_bom(text))
    if block.problem:
        return Head(
            title,
            "note",
            # A typo elsewhere in the block must not unlock the note.
            locked=_LOCK_LINE.search(text[block.start : block.end]) is not None,
            body_offset=after_bom(text),
            problem=block.problem,
            over_limit=block.over_limit,
            frontmatter=block,
        )
    nodes = members(block.mapping)

    def first(key: str) -> str:
        return next(iter(texts_of(nodes.get(key))), "")

    return Head(
        title=first("title").rstrip("\n") or title,
        type=first("type").strip() or "note",
        permalink=first("permalink").strip() or None,
        tags=clean_tags(texts_of(nodes.get("tags"))),
        aliases=list(dict.fromkeys(alias.strip() for alias in texts_of(nodes.get("aliases")))),
        locked=first("locked").lower() in ("true", "yes", "on"),
        properties=value_of(block.mapping),
        body_offset=block.body_offset,
        body_line=line_at(text, block.end) + 1,
        frontmatter=block,
    )


def clean_tags(typed: Iterable[str]) -> list[str]:
    """Split at commas, and drop `#`, blanks and repeats."""
    tags = (part.strip().lstrip("#").strip() for text in typed for part in _TAG_SEPARATOR.split(text))
    return list(dict.fromkeys(tag for tag in tags if tag))
