"""The values that a note gives to fields: its observations and relations, and its properties."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import accumulate

from scrubjay.notes.head import Head
from scrubjay.notes.lines import line_offsets
from scrubjay.notes.link_syntax import LINKS_TO, Link, wiki_target_span
from scrubjay.notes.links import find_links
from scrubjay.notes.observations import Observation, read_observation
from scrubjay.notes.outline import Outline
from scrubjay.notes.paths import fold
from scrubjay.notes.schemas.labels import SCHEMA, field_key
from scrubjay.notes.secrets import MASK, find_secrets, mask
from scrubjay.notes.yaml_tree import Node
from scrubjay.notes.yaml_values import members, scalar_value

_ONLY_A_WIKILINK = re.compile(r"\[\[((?:[^\[\]]|\[(?!\[)|\](?!\]))*+)\]\]")
_LONGEST_QUOTE = 60

# The type key of the note that a link leads to, or None while there is no such note.
TargetType = Callable[[Link], str | None]


@dataclass(frozen=True)
class Value:
    # The field, as the note spells it.
    name: str
    text: str
    line: int
    link: Link | None = None
    # In quotes, a property is text whatever it looks like.
    is_quoted: bool = False
    # Of a property that is a map or a nested list.
    parts: "Values | None" = None
    # It holds from `start` until the day before `end`.
    start: date = date.min
    end: date = date.max


Values = Mapping[str, Sequence[Value]]


class Usage:
    """By field key. An observation that has ended by `today` is history, and is left out."""

    def __init__(self, text: str, head: Head, today: date) -> None:
        self.head, self._text = head, text
        outline = Outline(text, head)
        observed = (read_observation(outline.body, item) for item in outline.items)
        stated = [value for each in observed if each and (value := _stated(each, today)).end > value.start]
        linked = [
            Value(link.type, f"[[{link.target}]]", link.line, link, start=today)
            for link in find_links(text, head, outline)
            if link.type and link.type not in (LINKS_TO, SCHEMA)
        ]
        fields: dict[str, list[Value]] = defaultdict(list)
        for value in [*stated, *linked]:
            fields[field_key(value.name)].append(value)
        self.fields: Values = dict(fields)

    @cached_property
    def properties(self) -> Values:
        return self._members(self.head.frontmatter.mapping) if self.head.frontmatter else {}

    def quote(self, value: Value) -> str:
        """Only the note around it may show that a value is a secret."""
        if value.line in self._secret_lines:
            return MASK
        text = mask(" ".join(value.text.split()))
        text = text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}…"
        return text if value.link else f'"{text}"'

    @cached_property
    def _secret_lines(self) -> set[int]:
        return {
            each.line + offset
            for each in find_secrets(self._text)
            for offset in range(len(self._text[each.start : each.end].splitlines()))
        }

    @cached_property
    def _line_starts(self) -> list[int]:
        return line_offsets(self._text[: self.head.body_offset])

    def _members(self, mapping: Node) -> Values:
        found = {field_key(name): list(self._values(name, node)) for name, node in members(mapping).items()}
        return {key: values for key, values in found.items() if values}

    def _values(self, name: str, node: Node) -> Iterator[Value]:
        node = node.resolved
        is_list = node.kind == "list" and not self._unquoted_link(node)
        for item in (child.resolved for child in node.children) if is_list else [node]:
            line = bisect_right(self._line_starts, item.start)
            if typed := self._unquoted_link(item):
                yield Value(name, typed, line, _link_in(typed, line))
            elif item.kind != "scalar":
                yield Value(name, "", line, parts=self._members(item) if item.kind == "mapping" else {})
            elif (text := item.text.strip()) and scalar_value(item) is not None:
                yield Value(name, text, line, _link_in(text, line), is_quoted=bool(item.style))

    def _unquoted_link(self, node: Node) -> str | None:
        """To YAML, `[[Link]]` is a list in a list."""
        found = node.kind == "list" and _ONLY_A_WIKILINK.fullmatch(self._text, node.start, node.end)
        return found[0] if found and self._text[node.start + 2] != "[" else None


def most_at_once(values: Sequence[Value]) -> int:
    """A fact that takes over from another next month is no second value, nor is a link that is repeated."""
    distinct = {
        (fold(value.link.target), value.start, value.end) if value.link else index: value
        for index, value in enumerate(values)
    }.values()
    steps = sorted([*((each.start, 1) for each in distinct), *((each.end, -1) for each in distinct)])
    return max(accumulate(step for _, step in steps), default=0)


def _stated(observation: Observation, today: date) -> Value:
    ranges = [each for each in observation.times if each.is_lasting]
    start = max([today, *(each.start for each in ranges if each.start)])
    end = min([date.max, *(each.end for each in ranges if each.end)])
    words, tags = observation.text.split(" "), {f"#{tag}" for tag in observation.tags}
    while len(words) > 1 and (words[-1] in tags or not words[-1]):
        words.pop()
    text, line = " ".join(words), observation.line
    return Value(observation.category, text, line, _link_in(text, line), start=start, end=end)


def _link_in(text: str, line: int) -> Link | None:
    found = _ONLY_A_WIKILINK.fullmatch(text)
    target = found[1][slice(*wiki_target_span(found[1]))] if found else ""
    return Link(target, LINKS_TO, False, line) if target else None
