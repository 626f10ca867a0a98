"""The text of a note that is written whole."""

from collections.abc import Mapping, Sequence
from typing import Any

from scrubjay.notes.frontmatter import (
    DEFAULT_LIMITS,
    Frontmatter,
    FrontmatterLimits,
    read_frontmatter,
    require_readable,
)
from scrubjay.notes.head import clean_tags
from scrubjay.notes.lines import BOM, LINE_END, after_bom, newline_of, start_of_next_line, with_newline
from scrubjay.notes.properties import set_properties
from scrubjay.notes.seams import terminated
from scrubjay.notes.yaml_tree import Node
from scrubjay.notes.yaml_values import members, scalar_value, texts_of, value_of
from scrubjay.notes.yaml_writer import Unquoted

_KEY_ORDER = {"title": -3, "type": -2, "permalink": -1, "tags": 1}


def new_note(
    content: str,
    *,
    title: str,
    note_type: str | None,
    permalink: str,
    tags: Sequence[str] | None,
    metadata: Mapping[str, Any],
    limits: FrontmatterLimits = DEFAULT_LIMITS,
) -> str:
    """`note_type`, `tags` and `metadata` win over the content's own block, which wins over the rest."""
    content = _as_lines(content)
    own = _own_keys(_own_block(content, limits))
    given = _given(own, note_type, tags, metadata)
    for key, default in {"title": title, "type": "note", "permalink": permalink}.items():
        if given.get(key) is None:
            given.pop(key, None)
            if not texts_of(own.get(key)):
                given[key] = default
    return _in_key_order(set_properties(content, given, limits), limits)


def overwrite_note(
    old_text: str,
    content: str,
    *,
    title: str | None,
    note_type: str | None,
    tags: Sequence[str] | None,
    metadata: Mapping[str, Any],
    limits: FrontmatterLimits = DEFAULT_LIMITS,
) -> str:
    """Replace the body and the keys given. An old block that does not parse is body, and is replaced too."""
    content = _as_lines(content)
    if LINE_END.search(old_text):
        content = with_newline(content, newline_of(old_text))
    own_block = _own_block(content, limits)
    own = _own_keys(own_block)
    given = _given(own, note_type, tags, metadata)
    if title is not None and not texts_of(own.get("title")):
        given = {"title": title} | given
    old_block = read_frontmatter(old_text, limits)
    if old_block is None or old_block.problem:
        return set_properties(old_text[: after_bom(old_text)] + content, given, limits)
    old = value_of(old_block.mapping)
    changed = {
        key: value_of(node, _as_typed)
        for key, node in own.items()
        if key not in old or repr(old[key]) != repr(value_of(node))
    }
    kept = terminated(old_text[: old_block.body_offset], newline_of(old_text))
    return set_properties(
        kept + content[own_block.body_offset if own_block else 0 :], changed | given, limits
    )


def _as_lines(content: str) -> str:
    return terminated(content.removeprefix(BOM), newline_of(content))


def _own_block(content: str, limits: FrontmatterLimits) -> Frontmatter | None:
    return require_readable(content, limits, "Correct the block at the top of the content, or leave it out.")


def _own_keys(block: Frontmatter | None) -> dict[str, Node]:
    return members(block.mapping) if block else {}


def _given(
    own: dict[str, Node], note_type: str | None, tags: Sequence[str] | None, metadata: Mapping[str, Any]
) -> dict[str, Any]:
    given = ({"type": note_type} if note_type else {}) | dict(metadata)
    if note_type:
        given["type"] = note_type
    own_tags = texts_of(own.get("tags"))
    if tags is None and "tags" in metadata:
        listed = metadata["tags"] if isinstance(metadata["tags"], list | tuple) else [metadata["tags"]]
        tags = [str(tag) for tag in listed if tag is not None]
    elif tags is None and any(tag.startswith("#") for tag in own_tags):
        tags = own_tags
    if tags is not None:
        given["tags"] = clean_tags(tags) or None
    return given


def _as_typed(node: Node) -> Any:
    """Keeps a date unquoted, and a null from removing its key."""
    value = scalar_value(node)
    if value is None:
        return Unquoted("null")
    return Unquoted(value) if isinstance(value, str) and not (node.style or node.is_tagged_text) else value


def _in_key_order(text: str, limits: FrontmatterLimits) -> str:
    """Each key moves with the comments above it. JSON, and YAML whose order matters, is left alone."""
    block = read_frontmatter(text, limits)
    if block is None or block.mapping.style:
        return text
    entries = []
    start = block.start
    for key, value in block.mapping.entries():
        end = start_of_next_line(text, value.end)
        entries.append((_KEY_ORDER.get(key.text, 0), start, text[start:end]))
        start = end
    ordered = text[: block.start] + "".join(lines for _, _, lines in sorted(entries)) + text[start:]
    reread = read_frontmatter(ordered, limits)
    return ordered if reread and value_of(reread.mapping) == value_of(block.mapping) else text
