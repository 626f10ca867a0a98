"""A key-value store's item as a note: where it lives, and Markdown that gives its value back exactly."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import quote, unquote

from scrubjay.api.errors import Code, Refusal
from scrubjay.notes.lines import LINE_END
from scrubjay.notes.paths import digest, slugify, windows_objection

_OWN_NAME = re.compile(r"[a-z0-9]{1,48}")
_PLAIN_FIELD = re.compile(r"\w+(?:[ .-]\w+)*")
_FIELD = re.compile(r"- (?P<name>`[^`]*`|[^:`]+):(?P<value>.*)")
# Moving a note rewrites the links to it, but not those in code.
_LINK = re.compile(r"\[\[|\][(:]")
_LONGEST_INLINE = 100


def name_for(text: str) -> str:
    """A file or folder name. Paths ignore case, accents and hyphens, so a digest keeps such texts apart."""
    if _OWN_NAME.fullmatch(text) and not windows_objection(text):
        return text
    readable = slugify(text[:200].encode(errors="replace").decode().replace("/", " ").replace(".", " "))
    return f"{readable[:48]}~{digest(text, 16)}"


def to_property(text: str) -> str:
    """Frontmatter cannot hold every character, and takes brackets for a link."""
    return _escaped(text, "%[", lambda character: quote(character, errors="surrogatepass"))


def from_property(value: object) -> str:
    return unquote(str(value), errors="surrogatepass")


def to_markdown(value: Mapping[str, Any]) -> str:
    """A list item for each field. Text is written as it is, and anything else as JSON in a code span."""
    try:
        if json.loads(json.dumps(dict(value), allow_nan=False)) != dict(value):
            raise ValueError("a tuple, or a key that is not text, would come back changed")
    except (TypeError, ValueError) as error:
        raise Refusal(Code.INVALID_ARGUMENT, f"A value must be plain JSON: {error}.") from None
    lines = []
    for name, field in value.items():
        first, *rest = (field if _is_prose(field) else _as_code(field)).split("\n")
        lines.append(f"- {name if _PLAIN_FIELD.fullmatch(name) else _as_code(name)}: {first}")
        lines += [line and f"  {line}" for line in rest]
    return "".join(f"{line}\n" for line in lines)


def from_markdown(body: str) -> dict[str, Any]:
    """Raises ValueError if an edit has left something that is no field."""
    fields: dict[str, list[str]] = {}
    lines: list[str] = []
    for line in LINE_END.split(body):
        if start := _FIELD.fullmatch(line):
            lines = fields[_read(start["name"])] = [start["value"]]
        elif not line.strip() or (lines and line.startswith("  ")):
            lines.append(line[2:])
        else:
            raise ValueError(f"{line[:60]!r} is neither `- name: value` nor indented under one")
    return {name: _read("\n".join(lines).strip()) for name, lines in fields.items()}


def _is_prose(field: object) -> bool:
    return (
        isinstance(field, str)
        and field == field.strip() != ""
        and field.replace("\n", "").isprintable()
        and not (field.startswith("`") or _LINK.search(field))
    )


def _as_code(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False)
    if len(text) > _LONGEST_INLINE:
        text = json.dumps(value, ensure_ascii=False, indent=2)
    lines = (_escaped(line, "`", _json_escape) for line in text.split("\n"))
    return "`" + "\n".join(lines) + "`"


def _json_escape(character: str) -> str:
    return f"\\u{ord(character):04x}" if character.isascii() else json.dumps(character)[1:-1]


def _read(text: str) -> Any:
    return json.loads(text.strip("`")) if text.startswith("`") else text


def _escaped(text: str, special: str, escape: Callable[[str], str]) -> str:
    return "".join(escape(each) if each in special or not each.isprintable() else each for each in text)
