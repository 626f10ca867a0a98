"""What a link is, and how its target is read from and written into each form."""

import re
from dataclasses import dataclass
from urllib.parse import quote, unquote

from scrubjay.notes.lines import storable
from scrubjay.notes.paths import is_note

LINKS_TO = "links_to"
# How a Markdown link names its type: `[Orders](/Orders.md "relation: depends_on")`.
RELATION_TITLE = "relation: "

_MEDIA = re.compile(
    r"\.(?:avif|bmp|gif|heic|ico|jpe?g|png|svg|tiff?|webp|pdf"
    r"|3gp|aac|flac|m4a|mp3|ogg|opus|wav|avi|mkv|mov|mp4|ogv|webm)\Z",
    re.IGNORECASE,
)
_EXTERNAL = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//")
_EXTENSION = re.compile(r"\.[A-Za-z0-9]{1,12}\Z")
_END_OF_WIKI_TARGET = re.compile(r"#|\\?\|")
_BREAKS_WIKILINK = re.compile(r"[#|\r\n]|\[\[|\]\]|\A[\s\[]|[\s\]\\]\Z")
_NEEDS_ESCAPE = re.compile(r"""[\s\x00-\x1f\x7f%#?&:<>()\[\]|\\"`]""")
_NEEDS_ESCAPE_IN_ANGLES = re.compile(r"\A | \Z|[\x00-\x1f\x7f%#?:<>|\\`]|&(?=#?\w+;)")
_MARKUP = re.compile(
    r"[\\`*\[\]<>|~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)"
    # Mathematics, comments, highlights, tags, footnotes and block ids, as Obsidian has them.
    r"|\$|%(?=%)|(?<=%)%|=(?==)|(?<==)=|(?<!\S)[#^]"
)
_ESCAPED_NON_ASCII = re.compile(r"%[89A-Fa-f][0-9A-Fa-f]")


@dataclass(frozen=True)
class Link:
    """`type` is None for a link that is no relation, but that a move must still repair."""

    target: str
    type: str | None
    markdown: bool
    line: int = 1


def wiki_target_span(inside: str) -> tuple[int, int]:
    """Where the target lies in the text between `[[` and `]]`."""
    end = _END_OF_WIKI_TARGET.search(inside)
    target = inside[: end.start() if end else None].rstrip()
    return len(target) - len(target.lstrip()), len(target)


def wikilink_type(target: str, relation: str, *, embed: bool) -> str | None:
    return None if embed and _MEDIA.search(target) else relation


def fits_wikilink(target: str) -> bool:
    # A lone backtick could pair with another in the paragraph and turn the link into code.
    return bool(target) and not _BREAKS_WIKILINK.search(target) and target.count("`") % 2 == 0


def markdown_target(destination: str) -> str | None:
    """None for an address outside the project or a place in the same note."""
    path = destination.partition("#")[0]
    return storable(unquote(path)) if path.strip() and not _EXTERNAL.match(path) else None


def markdown_link_type(target: str, *, embed: bool) -> str | None:
    # `[x](Other)` names a note, as in Obsidian. `/about` and `docs/` are a web site's paths.
    is_bare_name = not (embed or target.startswith("/") or target.endswith(("/", ".")))
    return LINKS_TO if is_note(target) or (is_bare_name and not _EXTENSION.search(target)) else None


def titled_type(title: str) -> str | None:
    name = storable(title.removeprefix(RELATION_TITLE)).strip()
    return name if title.startswith(RELATION_TITLE) and 0 < len(name) <= 200 else None


def encode_destination(target: str, old: str, *, in_angles: bool) -> str:
    """Escape what would break the link, and letters outside ASCII too if `old` had them escaped."""
    if _ESCAPED_NON_ASCII.search(old):
        return quote(target)
    unsafe = _NEEDS_ESCAPE_IN_ANGLES if in_angles else _NEEDS_ESCAPE
    return unsafe.sub(lambda found: quote(found[0]), target)


def escaped(words: str) -> str:
    """On one line, and read as nothing but text."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(words.split()))


def destination(path: str) -> str:
    return encode_destination(path, "", in_angles=False)


def markdown_link(words: str, path: str) -> str:
    return f"[{escaped(words)}]({destination(path)})"
