"""Find a note's links, and point them somewhere else."""

from collections.abc import Callable

from scrubjay.notes.body_links import body_links
from scrubjay.notes.head import Head
from scrubjay.notes.lines import splice
from scrubjay.notes.link_syntax import Link, encode_destination, fits_wikilink
from scrubjay.notes.outline import Outline
from scrubjay.notes.property_links import property_links, property_splices

__all__ = ["Link", "find_links", "retarget"]


def find_links(text: str, head: Head, outline: Outline | None = None) -> list[Link]:
    """In document order, each (type, target, markdown) once. Pass `outline` if the body is parsed already."""
    if head.generated:
        return []
    links = property_links(text, head)
    if "[" in text:
        links += [occurrence.link for occurrence in body_links(outline or Outline(text, head))]
    unique: dict[tuple[str | None, str, bool], Link] = {}
    for link in links:
        unique.setdefault((link.type, link.target, link.markdown), link)
    return list(unique.values())


def retarget(text: str, head: Head, new_target: Callable[[Link], str | None]) -> str:
    """Ask for every occurrence's new target (None keeps it), and change only the targets' bytes.

    A wikilink stays as it is when the new target cannot be written in one.
    """
    in_properties = list(property_splices(text, head, new_target))
    outline = Outline(text, head)
    changes = []
    for occurrence in body_links(outline):
        target = new_target(occurrence.link)
        if not target or target == occurrence.link.target or not occurrence.target_span:
            continue
        start, end = occurrence.target_span
        if occurrence.link.markdown:
            old = outline.body.slice(start, end)
            changes.append((start, end, encode_destination(target, old, in_angles=occurrence.in_angles)))
        elif fits_wikilink(target):
            changes.append((start, end, target))
    offsets = outline.body.file_offsets(position for change in changes for position in change[:2])
    return splice(text, in_properties + [(offsets[start], offsets[end], new) for start, end, new in changes])
