"""Holds a note against a schema."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from scrubjay.notes.paths import fold
from scrubjay.notes.schemas.labels import field_key, type_key
from scrubjay.notes.schemas.picoschema import ANY_NOTE, Field, Schema
from scrubjay.notes.schemas.usage import TargetType, Usage, Value, Values, most_at_once

# Put before the name of a property, which an observation may share.
PROPERTY = "frontmatter."

_PATTERNS = {
    "boolean": re.compile(r"true|false|yes|no", re.IGNORECASE),
    "integer": re.compile(r"[-+]?[0-9]+"),
    "number": re.compile(r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:e[-+]?[0-9]+)?", re.IGNORECASE),
}
_WANTED = {"boolean": "true or false", "integer": "an integer", "number": "a number", "string": "text"}
_MOST_CHOICES = 20
# A long list of objects, times their parts, could fill the memory.
_MOST_FAULTS = 100_000


@dataclass(frozen=True)
class Fault:
    field: str
    # missing, cardinality, type, enum, target or frontmatter; `schema` for a fault in the schema itself.
    kind: str
    message: str
    line: int = 0
    # With `field` and `kind`, these tell a fault that a note already had from a new one.
    value: str = ""
    weight: int = 1


class Check:
    def __init__(self, schema: Schema, usage: Usage, target_type: TargetType) -> None:
        self._usage, self._target_type = usage, target_type
        self.faults: list[Fault] = []
        # Notes are written in any order, so a link may come before its target.
        self.unresolved: list[str] = []
        for field in schema.fields:
            self._check(field, field.name, values_for(field, field.name, usage.fields))
        if usage.head.problem:
            self.faults.append(Fault("frontmatter", "frontmatter", usage.head.problem, 1))
            return
        for field in schema.properties:
            self._check(field, PROPERTY + field.name, usage.properties.get(field_key(field.name), ()))

    def _check(self, field: Field, name: str, values: Sequence[Value], repeats: bool = False) -> None:
        if not values and field.required:
            self.faults.append(Fault(name, "missing", f"{name} is required. {_how_to_add(field, name)}"))
        if not (field.is_array or repeats) and (count := most_at_once(values)) > 1:
            message = f"{name} takes one value, and has {count}."
            self.faults.append(Fault(name, "cardinality", message, values[-1].line, weight=count - 1))
        for value in values:
            if len(self.faults) >= _MOST_FAULTS:
                return
            if field.type == "object" and value.parts is not None:
                # Observations do not say which of several objects each belongs to.
                pooled = (field.is_array or repeats) and not name.startswith(PROPERTY)
                for part in field.parts:
                    self._check(
                        part, f"{name}.{part.name}", value.parts.get(field_key(part.name), ()), pooled
                    )
            elif found := self._objection(field, name, value):
                message = f"{name} {found[1]}"
                self.faults.append(Fault(name, found[0], message, value.line, value.text))

    def _objection(self, field: Field, name: str, value: Value) -> tuple[str, str] | None:
        def instead() -> str:
            return self._usage.quote(value) if value.parts is None else "a map or list"

        if field.type == "object":
            return "type", f"is an object, not {instead()}. {_how_to_add(field, name)}"
        if field.type == "enum":
            if fold(value.text) in field.folded_choices:
                return None
            choices = ", ".join(field.choices[:_MOST_CHOICES]) + (
                ", …" * (len(field.choices) > _MOST_CHOICES)
            )
            return "enum", f"must be one of {choices}, not {instead()}."
        if not field.is_relation:
            return (
                None
                if fits(field.type, value)
                else ("type", f"must be {_WANTED[field.type]}, not {instead()}.")
            )
        if not value.link:
            return "type", f"must be a [[link]] to a note, not {instead()}."
        if field.type == ANY_NOTE:
            return None
        found = self._target_type(value.link)
        if found is None:
            self.unresolved.append(f"{name} leads to {instead()}, which does not exist yet.")
        elif found != type_key(field.type):
            return "target", f"must lead to a note of type {field.type}, and {instead()} has type {found}."
        return None


def fits(scalar_type: str, value: Value) -> bool:
    if scalar_type in _PATTERNS:
        return not value.is_quoted and _PATTERNS[scalar_type].fullmatch(value.text) is not None
    return scalar_type == "any" or value.parts is None


def values_for(field: Field, name: str, fields: Values) -> Sequence[Value]:
    """In the body, an object is the categories and relation types `object.part`."""
    parts = {
        field_key(part.name): values
        for part in field.parts
        if (values := values_for(part, f"{name}.{part.name}", fields))
    }
    own = fields.get(field_key(name), ())
    if not parts:
        return own
    return [*own, Value(name, "", min(values[0].line for values in parts.values()), parts=parts)]


def new_faults(before: Sequence[Fault], after: Sequence[Fault]) -> list[Fault]:
    """Those that a change adds. One that only leaves or lessens a fault is a step of a repair."""
    if any(each.kind == "frontmatter" for each in before):
        # What the block held was not known, so nothing in it is new.
        after = [each for each in after if not each.field.startswith(PROPERTY)]
    allowed: Counter[tuple[str, str, str]] = Counter()
    for fault in before:
        allowed[fault.field, fault.kind, fault.value] += fault.weight
    unusable = tuple({f"{each.field}." for each in before if each.kind in ("missing", "type")})
    added = []
    for fault in after:
        allowed[key := (fault.field, fault.kind, fault.value)] -= fault.weight
        # An object may be filled in a part at a time.
        if allowed[key] < 0 and not (fault.kind == "missing" and fault.field.startswith(unusable)):
            added.append(fault)
    return added


def _how_to_add(field: Field, name: str) -> str:
    if field.parts:
        first = next((part for part in field.parts if part.required), field.parts[0])
        return _how_to_add(first, f"{name}.{first.name}")
    if name.startswith(PROPERTY):
        return f"Set the property {name.removeprefix(PROPERTY)}."
    if field.is_relation:
        token = f'"{name}"' if " " in name else name
        return f"Add `- {token} [[Target]]`."
    return f"Add `- [{name}] …`."
