"""A note as a concept: the path that it gets in a bundle, and its text there."""

from __future__ import annotations

from collections.abc import Collection
from itertools import chain, count
from typing import Any

from scrubjay.client.sync.names import join, name_of
from scrubjay.notes.errors import NoteError
from scrubjay.notes.generated import has_page_name
from scrubjay.notes.head import read_head
from scrubjay.notes.lines import normalised, splice
from scrubjay.notes.paths import fold, is_note, parent_of, without_note_extension
from scrubjay.notes.properties import set_properties
from scrubjay.notes.standard_links import Resolve, with_standard_links
from scrubjay.transfer.pages import folder_spellings


def bundle_paths(paths: Collection[str]) -> dict[str, str]:
    """A concept ends in `.md`, and is called neither index nor log. No new name is another file's."""
    folders = folder_spellings(paths)
    taken, placed = {*folders, *map(fold, paths)}, {}
    for path in sorted(paths):
        folder, name = folders[fold(parent_of(path))], name_of(path)
        if is_note(name) and (has_page_name(name) or not name.endswith(".md")):
            stem = without_note_extension(name)
            names = chain([f"{stem}.md", f"{stem}-note.md"], (f"{stem}-note-{n}.md" for n in count(2)))
            taken.discard(fold(path))
            free = (each for each in names if fold(join(folder, each)) not in taken)
            name = next(each for each in free if not has_page_name(each))
        placed[path] = join(folder, name)
        taken.add(fold(placed[path]))
    return placed


def concept_text(path: str, text: str, resolve: Resolve) -> tuple[str, str | None]:
    """With a `type` and a `title`, and why its frontmatter became part of its body, if it did."""
    text = with_standard_links(path, normalised(text), resolve)
    head = read_head(path, text)
    needed: dict[str, Any] = {"title": head.title} if head.properties.get("title") is None else {}
    own_type = head.properties.get("type")
    if not (isinstance(own_type, str) and own_type.strip()):
        needed["type"] = head.type
        if isinstance(own_type, list | dict) and own_type and "original_type" not in head.properties:
            needed["original_type"] = own_type
    if head.frontmatter and not head.problem:
        # YAML may also end a block with three dots.
        text = splice(text, [(head.frontmatter.end, head.frontmatter.end + 3, "---")])
    try:
        if not head.problem:
            return set_properties(text, needed), None
        problem = head.problem
    except NoteError:
        problem = "Its frontmatter cannot take a type and a title without other keys changing."
    return f"{set_properties('', {'title': head.title, 'type': head.type})}\n{text}", problem
