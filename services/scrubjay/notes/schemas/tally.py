"""How a set of notes uses each field. It keeps counts, never values."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from scrubjay.notes.schemas.checking import fits
from scrubjay.notes.schemas.labels import type_key
from scrubjay.notes.schemas.picoschema import ANY_NOTE, is_relation_type
from scrubjay.notes.schemas.usage import TargetType, Usage, Value, most_at_once

REQUIRED_SHARE = 0.95

# Scrubjay's own properties say nothing about a type.
_BUILT_IN = {"title", "type", "permalink", "tags", "aliases", "created", "modified", "locked", "schema"}
_NARROWEST_FIRST = ("boolean", "integer", "number", "string", "any")


@dataclass
class Use:
    name: str
    is_property: bool
    notes: int = 0
    # The notes that give it several values.
    several: int = 0
    _fitting: Sequence[str] = _NARROWEST_FIRST
    _only_links: bool = True
    _target_types: set[str] = field(default_factory=set)

    def add(self, values: Sequence[Value], target_type: TargetType) -> None:
        self.notes += 1
        self.several += most_at_once(values) > 1
        self._fitting = [kind for kind in self._fitting if all(fits(kind, value) for value in values)]
        self._only_links &= all(value.link for value in values)
        self._target_types |= {found for each in values if each.link and (found := target_type(each.link))}

    @property
    def type(self) -> str:
        """The narrowest that every value fits."""
        if not self._only_links:
            return self._fitting[0]
        key, *others = self._target_types or [""]
        name = key[:1].upper() + key[1:]
        return name if not others and is_relation_type(name) and type_key(name) == key else ANY_NOTE


class Tally:
    def __init__(self) -> None:
        self.notes = 0
        # By whether it is a property, and its field key.
        self.uses: dict[tuple[bool, str], Use] = {}

    def add(self, usage: Usage, target_type: TargetType) -> None:
        self.notes += 1
        for is_property, found in ((False, usage.fields), (True, usage.properties)):
            for key, values in found.items():
                use = self.uses.setdefault((is_property, key), Use(values[0].name, is_property))
                use.add(values, target_type)

    def share(self, use: Use) -> float:
        return use.notes / self.notes

    def common(self, threshold: float) -> dict[tuple[bool, str], Use]:
        """The fields worth declaring, commonest first. A property that holds links is there as a relation."""
        ranked = sorted(self.uses.items(), key=lambda item: (-item[1].notes, item[0]))
        return {
            (is_property, key): use
            for (is_property, key), use in ranked
            if self.share(use) >= threshold
            and not (is_property and (key in _BUILT_IN or is_relation_type(use.type)))
        }
