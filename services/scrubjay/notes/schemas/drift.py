"""Where a schema and the notes under it have grown apart."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from scrubjay.notes.schemas.checking import PROPERTY, Check, values_for
from scrubjay.notes.schemas.inference import can_declare, declaration
from scrubjay.notes.schemas.labels import field_key
from scrubjay.notes.schemas.picoschema import Field, Schema
from scrubjay.notes.schemas.tally import REQUIRED_SHARE, Tally
from scrubjay.notes.schemas.usage import TargetType, Usage

_BROKEN = {
    "cardinality": "takes one value, and has several",
    "type": "has a value of another type",
    "enum": "has a value that its enum lacks",
    "target": "leads to a note of another type",
}


@dataclass(frozen=True)
class Drift:
    field: str
    # new, unused, optional, required, or a key of _BROKEN.
    change: str
    # How many notes use the field, or break its rule.
    count: int
    message: str


class Comparison:
    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self.tally = Tally()
        self._using: Counter[str] = Counter()
        self._breaking: Counter[tuple[str, str]] = Counter()

    def add(self, usage: Usage, target_type: TargetType) -> None:
        schema = self.schema
        self.tally.add(usage, target_type)
        self._using.update(each.name for each in schema.fields if values_for(each, each.name, usage.fields))
        self._using.update(
            PROPERTY + each.name for each in schema.properties if field_key(each.name) in usage.properties
        )
        faults = Check(schema, usage, target_type).faults
        self._breaking.update({(fault.field, fault.kind) for fault in faults if fault.kind in _BROKEN})

    def drift(self, threshold: float) -> Iterator[Drift]:
        """Once a note has been added."""
        yield from self._undeclared(threshold)
        for prefix, fields in (("", self.schema.fields), (PROPERTY, self.schema.properties)):
            for field in fields:
                yield from self._presence(prefix + field.name, field.required, threshold)
        for (name, kind), count in sorted(self._breaking.items()):
            yield Drift(name, kind, count, f"{name} {_BROKEN[kind]} in {self._of(count)}.")

    def _undeclared(self, threshold: float) -> Iterator[Drift]:
        declared = {(False, key) for key in _keys(self.schema.fields)}
        # A link in a declared property is also a relation of that name.
        declared |= {(either, key) for key in _keys(self.schema.properties) for either in (True, False)}
        for key, use in self.tally.common(threshold).items():
            if key not in declared and can_declare(use):
                name = PROPERTY * use.is_property + use.name
                line = ": ".join(declaration(self.tally, use))
                message = f"{name} is in {self._of(use.notes)}, and not in the schema. Add `{line}`."
                yield Drift(name, "new", use.notes, message)

    def _presence(self, name: str, required: bool, threshold: float) -> Iterator[Drift]:
        count = self._using[name]
        share, seen = count / self.tally.notes, f"{name} is in {self._of(count)}"
        if required and share < REQUIRED_SHARE and count and share >= threshold:
            yield Drift(name, "optional", count, f"{seen}, but required. It could be optional.")
        elif not required and share >= REQUIRED_SHARE:
            yield Drift(name, "required", count, f"{seen}, but optional. It could be required.")
        elif not count or share < min(threshold, REQUIRED_SHARE):
            yield Drift(name, "unused", count, f"{seen}. It could be dropped.")

    def _of(self, count: int) -> str:
        return f"{count:,} of {self.tally.notes:,} notes"


def _keys(fields: Sequence[Field], prefix: str = "") -> Iterator[str]:
    for field in fields:
        yield field_key(prefix + field.name)
        yield from _keys(field.parts, f"{prefix}{field.name}.")
