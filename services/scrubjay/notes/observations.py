"""List items that state a fact: `- [category] @time text #tag (context) [field:: value] ^id`."""

import re
from dataclasses import dataclass

from scrubjay.notes.body import Body
from scrubjay.notes.lines import splice
from scrubjay.notes.outline import Item
from scrubjay.notes.plain import BLOCK_ID
from scrubjay.notes.times import TimeQualifier, leading_qualifiers

_WRAP = re.compile(r"(?<![ \t])[ \t]*\n[ \t>]*")
_CATEGORY = re.compile(r"\[([^\[\]\0]{1,100})\](?![(\[:])\s*")
# A task box, clock time, footnote, callout, inline field, or a date or number.
_NOT_CATEGORY = re.compile(r"[ -~]\Z|\d{1,2}:\d\d|[\^!]|.*::|[\W\d_]*\Z")
_DIRECTIVE = re.compile(r"(?<!\S)#bm:links_to(?!\S)")
_FIELD = re.compile(r"(?<!\S)(?:\[([^\[\]:\0]+)::([^\[\]]*)\]|\(([^():\0]+):: ([^()]*)\))")
# Obsidian's rule: anything but white space and punctuation, though `_`, `-`, `/` and emoji joiners are fine.
_TAG = re.compile(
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


def read_observation(body: Body, item: Item) -> Observation | None:
    source = body.source
    if not source.startswith(b"[", item.start) and source.find(b"#", item.start, item.end) < 0:
        return None
    text, masked = _item_text(body, item)
    category, start = None, 0
    if (match := _CATEGORY.match(masked)) and not _NOT_CATEGORY.match(match[1].strip()):
        category, start = match[1].strip(), match.end()
    times, start = leading_qualifiers(text, start)
    block_id = BLOCK_ID.search(masked, start)
    end = block_id.start() if block_id else len(text)
    text, masked = text[start:end], masked[start:end]

    field_matches = list(_FIELD.finditer(masked))
    fields = dict(_field(text, match) for match in field_matches)
    text, masked = _without(field_matches, text, masked)
    text, masked = _without(list(_DIRECTIVE.finditer(masked)), text, masked)
    names = (name.rstrip("/-") for name in _TAG.findall(masked))
    tags = list(dict.fromkeys(name for name in names if name and not name.isdigit()))
    if not text or not (category or tags):
        return None
    context = None
    if opening := context_start(masked):
        text, context = text[:opening].rstrip(), text[opening + 1 : -1].strip()
    line = body.line_at(item.start)
    return Observation(category or "note", text, tags, context, line, block_id and block_id[1], fields, times)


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
