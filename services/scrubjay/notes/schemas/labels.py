"""What ties a note to a schema. The catalog keeps it, so that a write finds its schema without parse."""

import re
from typing import NamedTuple

from scrubjay.notes.generated import GENERATED
from scrubjay.notes.head import Head
from scrubjay.notes.names import name_key

SCHEMA = "schema"

_SEPARATORS = re.compile(r"[\s_-]+")
# Both keys share one entry of an index.
_LONGEST_KEY = 200


class Label(NamedTuple):
    type_key: str
    # Of a schema note: the type that it describes.
    entity_key: str | None
    # It names or inlines a schema of its own.
    has_schema: bool


def type_key(name: str) -> str:
    """`TeamMember`, as a relation spells it, is the type `team-member`."""
    return _SEPARATORS.sub("", name_key(name))[:_LONGEST_KEY]


def field_key(name: str) -> str:
    return _SEPARATORS.sub("_", name_key(name))


def label_of(text: str, head: Head) -> Label:
    if head.generated:
        return Label(GENERATED, None, False)
    if head.problem:
        # A typo elsewhere in the block must not hide a schema, or take a note out from under one.
        return label_from(_typed(text, head, "type") or head.type, {"entity": _typed(text, head, "entity")})
    return label_from(head.type, head.properties)


def label_from(note_type: str, properties: dict[str, object]) -> Label:
    key, entity = type_key(note_type), properties.get("entity")
    if key != SCHEMA:
        return Label(key, None, bool(properties.get(SCHEMA)))
    return Label(key, type_key(str(entity)) or None if isinstance(entity, str | int) else None, False)


def _typed(text: str, head: Head, key: str) -> str:
    block = text[head.frontmatter.start : head.frontmatter.end] if head.frontmatter else ""
    found = re.search(rf"""(?:\A|[\r\n]){key}:[ \t]+["']?([^\r\n"'#]+)""", block)
    return found[1].strip() if found else ""
