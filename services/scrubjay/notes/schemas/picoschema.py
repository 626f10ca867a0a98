"""Reads a Picoschema. A part that is malformed is left out, and named in `problems`."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from scrubjay.notes.head import Head
from scrubjay.notes.paths import fold
from scrubjay.notes.schemas.labels import SCHEMA, field_key

SCALARS = ("string", "integer", "number", "boolean", "any")
MODES = ("warn", "strict", "off")
# As the type of a relation, it allows every target.
ANY_NOTE = "Note"

_MOST_FIELDS = 200
_KEY = re.compile(r"(?P<name>[^?()]+)(?P<optional>\?)?\s*(?:\((?P<form>[^,()]*+)(?:,.*)?\))?", re.DOTALL)
_TYPE_NAME = re.compile(r"[^\W\d_][\w-]*")
_LISTED = re.compile(r"\[([^\]]*)\]\s*(?:,.*)?", re.DOTALL)
_VERSION = re.compile(r"v?(\d{1,9}(?:\.\d{1,9})*)")


@dataclass(frozen=True)
class Field:
    name: str
    # One of SCALARS, `enum`, `object`, or the type of a relation's target.
    type: str
    required: bool = True
    is_array: bool = False
    choices: tuple[str, ...] = ()
    parts: tuple["Field", ...] = ()

    @property
    def is_relation(self) -> bool:
        return self.type not in (*SCALARS, "enum", "object")

    @cached_property
    def folded_choices(self) -> frozenset[str]:
        return frozenset(map(fold, self.choices))


@dataclass(frozen=True)
class Problem:
    field: str
    message: str


@dataclass(frozen=True)
class Schema:
    fields: tuple[Field, ...] = ()
    properties: tuple[Field, ...] = ()
    validation: str = "warn"
    version: tuple[int, ...] = (1,)
    problems: tuple[Problem, ...] = ()

    @property
    def refuses(self) -> bool:
        """A malformed schema may not say what its author meant, so it only warns."""
        return self.validation == "strict" and not self.problems


def read_schema(head: Head, *, inline: bool = False) -> Schema:
    """Never raises. In a note with an inline schema, `version` and other settings are the note's own."""
    if head.problem:
        return Schema(problems=(Problem("frontmatter", head.problem),))
    given, reader = head.properties, _Reader()
    settings = given.get("settings") or {}
    if not isinstance(settings, dict):
        if not inline:
            reader.object_to("settings", "is no map. It holds `validation` and `frontmatter`")
        settings = {}
    version = _VERSION.fullmatch(str(given.get("version") or 1))
    if not inline:
        for key in sorted(settings.keys() - {"validation", "frontmatter"}):
            reader.object_to(f"settings.{key}", "is no setting. They are `validation` and `frontmatter`")
        if not version:
            reader.object_to("version", "is no number")
        if not isinstance(given.get("entity") or "", str | int):
            reader.object_to("entity", "must be one type, such as `person`")
        if given.get("entity") and SCHEMA not in given and "frontmatter" not in settings:
            reader.object_to(SCHEMA, "is missing. It maps each field to its type")
    return Schema(
        reader.fields(given.get(SCHEMA), SCHEMA),
        reader.fields(settings.get("frontmatter"), "settings.frontmatter"),
        reader.mode(settings.get("validation")),
        tuple(map(int, version[1].split("."))) if version else (1,),
        tuple(reader.problems),
    )


def is_field_name(name: str) -> bool:
    key = _KEY.fullmatch(name)
    return bool(key and key["name"] == name.strip() and name != "<<")


def is_relation_type(name: str) -> bool:
    """Capitalised, or in a script that has no capitals."""
    return bool(_TYPE_NAME.fullmatch(name)) and not name[0].islower()


class _Malformed(Exception):
    pass


class _Reader:
    def __init__(self) -> None:
        self.problems: list[Problem] = []

    def object_to(self, field: str, cause: str) -> None:
        self.problems.append(Problem(field, f"{field} {cause}."))

    def mode(self, given: object) -> str:
        # An editor that reads YAML 1.1 saves `off` as `false`.
        mode = "off" if given is False else str(given or "warn").lower()
        if mode in MODES:
            return mode
        self.object_to("settings.validation", "must be warn, strict or off")
        return "warn"

    def fields(self, given: object, place: str) -> tuple[Field, ...]:
        if not isinstance(given, dict):
            if given is not None:
                self.object_to(place, "must map each field to its type, as in `name: string`")
            return ()
        if len(given) > _MOST_FIELDS:
            self.object_to(place, f"has {len(given):,} fields, and may have {_MOST_FIELDS}")
            return ()
        found: dict[str, Field] = {}
        for typed, value in given.items():
            key = _KEY.fullmatch(typed.strip())
            name = key["name"].strip() if key else typed
            try:
                if not key:
                    raise _Malformed("is no field. Write `name`, `name?`, `name(array)` or `name?(enum)`")
                if field_key(name) in found:
                    raise _Malformed("is declared twice")
                found[field_key(name)] = self._field(key, value, f"{place}.{name}")
            except _Malformed as cause:
                self.object_to(f"{place}.{name}", str(cause))
        return tuple(found.values())

    def _field(self, key: re.Match[str], value: Any, place: str) -> Field:
        name, required, form = key["name"].strip(), not key["optional"], (key["form"] or "").strip()
        is_array = form == "array"
        if form not in ("", "array", "enum", "object"):
            raise _Malformed(f"has the unknown form ({form}). The forms are (array), (enum) and (object)")
        if form == "enum" or (is_array and isinstance(value, list)):
            return Field(name, "enum", required, is_array, choices=_choices(value))
        if isinstance(value, dict) and value:
            return Field(name, "object", required, is_array, parts=self.fields(value, place))
        if form == "object":
            raise _Malformed("is an object, and needs fields of its own")
        if isinstance(value, list):
            raise _Malformed(f"has a list for a type. Write `{name}(enum)` for a choice of values")
        kind = value.partition(",")[0].strip() if isinstance(value, str) else ""
        if kind in SCALARS or is_relation_type(kind):
            return Field(name, kind, required, is_array)
        cause = f"has the unknown type `{kind}`" if kind else "has no type"
        raise _Malformed(f"{cause}. Give {', '.join(SCALARS)}, or a capitalised type for a relation")


def _choices(value: object) -> tuple[str, ...]:
    # In quotes, a list can be followed by a description.
    if isinstance(value, str) and (listed := _LISTED.fullmatch(value.strip())):
        value = [each.strip().strip("'\"") for each in listed[1].split(",") if each.strip()]
    if not isinstance(value, list) or not value or any(isinstance(each, list | dict) for each in value):
        raise _Malformed("is an enum, and needs a list of values, such as [low, high]")
    return tuple(
        str(each).lower() if isinstance(each, bool) else str(each) for each in value if each is not None
    )
