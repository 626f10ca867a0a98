"""List items that state a fact: `- [category] @time text #tag (context) [field:: value] ^id`."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from scrubjay.notes.body import Body
from scrubjay.notes.days import Days
from scrubjay.notes.lines import splice
from scrubjay.notes.outline import Item
from scrubjay.notes.plain import BLOCK_ID
from scrubjay.notes.times import TimeQualifier, leading_qualifiers

# The inline fields that Scrubjay writes and reads.
OWN_FIELDS = ("source", "trust", "confirmed", "superseded_by")

BOOKKEEPING = re.compile(
    r"(?<!\S)(?:@(?:effective|valid):?[\[(][\d -]*,[\d -]*[\])]"
    rf"|\[(?:source:: ?(?:user|agent|external|system)|(?:{'|'.join(OWN_FIELDS[1:])})::[^\[\]]*)\])"
)
_WRAP = re.compile(r"(?<![ \t])[ \t]*\n[ \t>]*")
_CATEGORY = re.compile(r"\[([^\[\]\0]{1,100})\](?![(\[:])\s*")
# A task box, clock time, footnote, callout, inline field, or a date or number.
_NOT_CATEGORY = re.compile(r"[ -~]\Z|\d{1,2}:\d\d|[\^!]|.*::|[\W\d_]*\Z")
_GENERAL_CATEGORIES = ("fact", "note", "decision", "preference")
_CLOSING_TAG = re.compile(r"#[^#\d][^#]*")
_DIRECTIVE = re.compile(r"(?<!\S)#bm:links_to(?!\S)")
_FIELD = re.compile(r"(?<!\S)(?:\[([^\[\]:\0]+)::([^\[\]]*)\]|\(([^():\0]+):: ([^()]*)\))")
# Obsidian's rule: anything but white space and punctuation, though `_`, `-`, `/` and emoji joiners are fine.
TAG = re.compile(
    r"(?<!\S)#([^\s\0-,.:-@\[-^`{-~¡«»¿\u2010-\u206f\u2e00-\u2e7f\u3001-\u3003\u3008-\u301f！（），：；？]+)"
)


@dataclass(frozen=True)
class Observation:
    category: str
    text: str
    tags: list[str]
    context: str | None
    line: int
    block_id: str | None
    fields: dict[str, str]
    times: list[TimeQualifier]


@dataclass(frozen=True)
class Parts:
    """An item on one line, cut so that any part can be replaced and the others stay as typed."""

    category: str | None
    qualifiers: tuple[str, ...]
    # With its tags, its context and any fields that are not ours.
    words: str
    # Of the same length, with NUL in place of code, links and HTML.
    masked: str
    own_fields: Mapping[str, str]
    block_id: str | None

    @property
    def times(self) -> list[TimeQualifier]:
        return [time for _, time in leading_qualifiers(" ".join(self.qualifiers), 0)[0]]

    @property
    def periods(self) -> list[Days]:
        """When it holds, by its own word."""
        return [time.days for time in self.times if time.is_lasting] or [Days()]

    def __str__(self) -> str:
        fields = (f"[{name}:: {value}]" for name, value in self.own_fields.items())
        category, block_id = self.category and f"[{self.category}]", self.block_id and f"^{self.block_id}"
        return " ".join(filter(None, [category, *self.qualifiers, self.words, *fields, block_id]))


def read_observation(body: Body, item: Item) -> Observation | None:
    parts = parts_of(body, item)
    return observation_of(parts, body.line_at(item.start)) if parts else None


def parts_of(body: Body, item: Item) -> Parts | None:
    """None for most items that are no observation."""
    source = body.source
    if not source.startswith(b"[", item.start) and source.find(b"#", item.start, item.end) < 0:
        return None
    text, masked = _item_text(body, item)
    category, start = category_at_start(masked) or (None, 0)
    qualifiers, start = leading_qualifiers(text, start)
    block_id = BLOCK_ID.search(masked, start)
    end = block_id.start() if block_id else len(text)
    text, masked = text[start:end], masked[start:end]
    own = [match for match in _FIELD.finditer(masked) if _field(text, match)[0] in OWN_FIELDS]
    return Parts(
        category,
        tuple(typed for typed, _ in qualifiers),
        *_without(own, text, masked),
        dict(_field(text, match) for match in own),
        block_id and block_id[1],
    )


def category_at_start(text: str) -> tuple[str, int] | None:
    """Its name, and where the rest begins."""
    match = _CATEGORY.match(text)
    return (match[1].strip(), match.end()) if match and not _NOT_CATEGORY.match(match[1].strip()) else None


def observation_of(parts: Parts, line: int) -> Observation | None:
    field_matches = list(_FIELD.finditer(parts.masked))
    fields = {**dict(_field(parts.words, match) for match in field_matches), **parts.own_fields}
    text, masked = _without(field_matches, parts.words, parts.masked)
    text, masked = _without(list(_DIRECTIVE.finditer(masked)), text, masked)
    names = (name.rstrip("/-") for name in TAG.findall(masked))
    tags = list(dict.fromkeys(name for name in names if name and not name.isdigit()))
    if not text or not (parts.category or tags):
        return None
    context = None
    if opening := context_start(masked):
        text, context = text[:opening].rstrip(), text[opening + 1 : -1].strip()
    times = parts.times if parts.qualifiers else []
    return Observation(parts.category or "note", text, tags, context, line, parts.block_id, fields, times)


def without_bookkeeping(plain: str) -> str:
    """A fact's words for the indexes. Otherwise every fact would match `agent`, and change when confirmed."""
    return " ".join(BOOKKEEPING.sub("", plain).split())


def without_closing_tags(text: str) -> str:
    words = text.split()
    while len(words) > 1 and _CLOSING_TAG.fullmatch(words[-1]):
        words.pop()
    return " ".join(words)


def categories_agree(one: str | None, other: str | None) -> bool:
    """`[likes] nuts` is not `[avoids] nuts`, but a decision may be said again as a fact."""
    names = {(name or "fact").casefold() for name in (one, other)}
    return len(names) == 1 or not names.isdisjoint(_GENERAL_CATEGORIES)


def context_start(text: str) -> int | None:
    """Where the final, balanced parenthesis opens, if white space comes before it and it holds something."""
    if not text.endswith(")"):
        return None
    depth = 0
    for index in range(len(text) - 1, 0, -1):
        depth += (text[index] == ")") - (text[index] == "(")
        if depth == 0:
            return index if text[index - 1].isspace() and text[index + 1 : -1].strip() else None
    return None


def _item_text(body: Body, item: Item) -> tuple[str, str]:
    """The item on one line, and a copy of equal length with NUL in place of code, links and HTML."""
    text, masked = [], []
    position = item.start
    for start, end in [*item.opaque, (item.end, item.end)]:
        prose, opaque = _WRAP.sub(" ", body.slice(position, start)), _WRAP.sub(" ", body.slice(start, end))
        text += [prose, opaque]
        masked += [prose, "\0" * len(opaque)]
        position = end
    return "".join(text), "".join(masked)


def _field(text: str, match: re.Match[str]) -> tuple[str, str]:
    key = 1 if match[1] else 3
    return match[key].strip(), text[match.start(key + 1) : match.end(key + 1)].strip()


def _without(matches: list[re.Match[str]], text: str, masked: str) -> tuple[str, str]:
    """Each match takes the space before it along."""
    cuts = [(max(match.start() - 1, 0), match.end(), "") for match in matches]
    return splice(text, cuts).strip(), splice(masked, cuts).strip()
