"""From the way that notes use fields to a schema note that they pass."""

from collections.abc import Sequence

from scrubjay.notes.schemas.labels import SCHEMA
from scrubjay.notes.schemas.picoschema import is_field_name
from scrubjay.notes.schemas.tally import REQUIRED_SHARE, Tally, Use
from scrubjay.notes.secrets import mask
from scrubjay.notes.yaml_writer import entry_text

_LONGEST_NAME = 100


def can_declare(use: Use) -> bool:
    return len(use.name) <= _LONGEST_NAME and is_field_name(use.name) and mask(use.name) == use.name


def is_required(tally: Tally, use: Use) -> bool:
    return tally.share(use) >= REQUIRED_SHARE


def declaration(tally: Tally, use: Use) -> tuple[str, str]:
    key = use.name + ("" if is_required(tally, use) else "?") + ("(array)" if use.several else "")
    return key, use.type


def schema_note(entity: str, version: int, tally: Tally, uses: Sequence[Use]) -> str:
    settings: dict[str, object] = {"validation": "warn"}
    if properties := dict(declaration(tally, use) for use in uses if use.is_property):
        settings["frontmatter"] = properties
    fields = dict(declaration(tally, use) for use in uses if not use.is_property)
    block = {"type": SCHEMA, "entity": entity, "version": version, SCHEMA: fields, "settings": settings}
    return "\n".join(["---", *(entry_text(key, value, "") for key, value in block.items()), "---", ""])
