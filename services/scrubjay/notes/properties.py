"""Set and remove frontmatter keys, leaving every other byte as it was."""

from collections.abc import Iterator, Mapping
from typing import Any

from scrubjay.notes.errors import NoteError, TooLarge
from scrubjay.notes.frontmatter import DEFAULT_LIMITS, Frontmatter, FrontmatterLimits, require_readable
from scrubjay.notes.lines import (
    Splice,
    after_bom,
    newline_of,
    splice,
    start_of_line,
    start_of_next_line,
    storable,
    with_newline,
)
from scrubjay.notes.yaml_tree import Node
from scrubjay.notes.yaml_values import value_of
from scrubjay.notes.yaml_writer import block_text, entry_text, flow_text


def set_properties(text: str, values: Mapping[str, Any], limits: FrontmatterLimits = DEFAULT_LIMITS) -> str:
    """None removes a key. New keys go last, in a new block if there is none."""
    if not values:
        return text
    _check_depth(values, limits.max_depth, limits.max_depth)
    block = require_readable(text, limits, "Correct it, by find_replace or by hand, and try again.")
    old = value_of(block.mapping) if block else {}
    changes = {
        key: value
        for key, value in ((storable(str(key)), value) for key, value in values.items())
        # `repr` tells 1 from 1.0 and True, at any depth.
        if (key in old if value is None else repr(value) != repr(old.get(key)))
    }
    if not changes:
        return text
    newline = newline_of(text)
    if block is None:
        entries = "".join(entry_text(key, value, "") + "\n" for key, value in changes.items())
        splices = [(after_bom(text), after_bom(text), f"---\n{entries}---\n")]
    else:
        splices = list((_flow_splices if block.mapping.style else _block_splices)(text, block, changes))
    edited = splice(text, [(start, end, with_newline(new, newline)) for start, end, new in splices])
    _check_outcome(edited, old, changes, limits)
    return edited


def _block_splices(text: str, block: Frontmatter, changes: dict[str, Any]) -> Iterator[Splice]:
    entries = block.mapping.entries()
    first_line = text[start_of_line(text, entries[0][0].start) : entries[0][0].start] if entries else ""
    indent = first_line[: len(first_line) - len(first_line.lstrip(" "))]
    last_of = {key.resolved.text: key for key, _ in entries}
    removed = []
    for key, old in entries:
        name = key.resolved.text
        if name in changes and changes[name] is None:
            removed.append((start_of_line(text, key.start), start_of_next_line(text, old.end), ""))
        elif name in changes and last_of[name] is key:
            yield _value_splice(text, key, old, changes[name], indent)
    yield from removed
    added = [(key, value) for key, value in changes.items() if key not in last_of and value is not None]
    new_lines = "".join(entry_text(key, value, indent) + "\n" for key, value in added)
    if not added and len(removed) == len(entries) and "#" in splice(text[: block.end], removed):
        # Comments alone are no mapping, and would become headings in the body.
        new_lines = "{}\n"
    yield block.end, block.end, new_lines


def _value_splice(text: str, key: Node, old: Node, value: Any, indent: str) -> Splice:
    in_brackets = old.style == "[" and isinstance(value, list | tuple)
    new = " " + flow_text(value, as_json=False) if in_brackets else block_text(value, indent)
    is_on_key_line = old.start < old.end and start_of_line(text, old.start) <= key.start
    if is_on_key_line and new.startswith(" ") and not old.is_tagged_text:
        return old.start, old.end, new[1:]
    return key.end, old.end, ":" + new


def _flow_splices(text: str, block: Frontmatter, changes: dict[str, Any]) -> Iterator[Splice]:
    """For a block written as `{...}`. What is written is JSON, so that JSON stays JSON."""
    mapping = block.mapping
    entries = mapping.entries()
    start, end = (entries[0][0].start, entries[-1][1].end) if entries else (mapping.end - 1,) * 2
    lead = text[start_of_line(text, start) : start]
    separator = f",\n{lead}" if not lead.strip() else ", "
    kept: list[tuple[str, str]] = []
    previous_end = start
    for key, old in entries:
        name = key.resolved.text
        gap, previous_end = text[previous_end : key.start], old.end
        if name not in changes:
            kept.append((gap, text[key.start : old.end]))
        elif changes[name] is not None:
            label = text[key.start : old.start] if old.start < old.end else text[key.start : key.end] + ": "
            kept.append((gap, label + flow_text(changes[name], as_json=True)))
    present = {key.resolved.text for key, _ in entries}
    for name, value in changes.items():
        if name not in present and value is not None:
            kept.append((separator, flow_text({name: value}, as_json=True)[1:-1]))
    if kept:
        yield start, end, "".join([kept[0][1], *(gap + entry for gap, entry in kept[1:])])
    else:
        yield mapping.start, mapping.end, "{}"


def _check_depth(value: Any, left: int, max_depth: int) -> None:
    if isinstance(value, Mapping | list | tuple):
        if left == 0:
            raise TooLarge(f"The properties nest past the limit of {max_depth} levels. Flatten them.")
        for item in value.values() if isinstance(value, Mapping) else value:
            _check_depth(item, left - 1, max_depth)


def _check_outcome(
    text: str, old: dict[str, Any], changes: dict[str, Any], limits: FrontmatterLimits
) -> None:
    """Anchors, merges and explicit keys can make a local change reach further than it looks."""
    next_step = "That would be the result of this change; give less, or make it with find_replace."
    block = require_readable(text, limits, next_step)
    new = value_of(block.mapping) if block else {}
    expected_keys = {key for key in [*old, *changes] if key not in changes or changes[key] is not None}
    if set(new) != expected_keys or any(new[key] != old[key] for key in old if key not in changes):
        raise NoteError("These keys cannot be set without changing others. Use find_replace on their lines.")
