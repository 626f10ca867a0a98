"""Everything that a note holds, from one parse."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from scrubjay.notes.body import Body
from scrubjay.notes.extracted import document_passages
from scrubjay.notes.formats import Format
from scrubjay.notes.frontmatter import DEFAULT_LIMITS, FrontmatterLimits
from scrubjay.notes.head import Head, read_head
from scrubjay.notes.lines import LINE_END, after_bom, line_at, storable
from scrubjay.notes.links import find_links
from scrubjay.notes.names import link_keys
from scrubjay.notes.observations import Observation, read_observation, without_bookkeeping
from scrubjay.notes.outline import Outline
from scrubjay.notes.passages import MAX_WHOLE_CHARS, Passage, passages_of, plain_passages
from scrubjay.notes.paths import is_note
from scrubjay.notes.times import TimeQualifier
from scrubjay.notes.yaml_values import members

__all__ = ["Note", "Observation", "Passage", "Relation", "Task", "TimeQualifier", "parse_note"]

# Each is encoded and indexed, and 10 MB of short lines would make millions.
MOST_PASSAGES = 20_000

_TASK_BOX = re.compile(rb"\[([ -~])\][ \t]+")


@dataclass(frozen=True)
class Relation:
    type: str
    target: str


@dataclass(frozen=True)
class Task:
    # The character between the brackets.
    status: str
    text: str
    line: int


@dataclass(frozen=True)
class Note:
    head: Head
    observations: list[Observation]
    relations: list[Relation]
    passages: list[Passage]
    tasks: list[Task]


def parse_note(
    path: str, text: str, limits: FrontmatterLimits = DEFAULT_LIMITS, format: Format | None = None
) -> Note:
    """Never raises, and always gives at least one passage. A file that is no note has only passages."""
    head = read_head(path, text, limits)
    if not is_note(path):
        return Note(head, [], [], document_passages(format, text, head) or [_title_passage(text, head)], [])
    outline = Outline(text, head)
    observed = [(item, found) for item in outline.items if (found := read_observation(outline.body, item))]
    kept_books = {fact.line for _, fact in observed if fact.times or fact.fields}
    relations = (
        Relation(link.type, link.target)
        for link in find_links(text, head, outline)
        if link.type and link_keys(path, link)
    )
    passages = [
        replace(each, plain=without_bookkeeping(each.plain)) if each.start_line in kept_books else each
        for each in islice(passages_of(outline, [item for item, _ in observed]), MOST_PASSAGES + 1)
    ]
    note = Note(
        head,
        [observation for _, observation in observed],
        list(dict.fromkeys(relations)),
        passages or [_title_passage(text, head)],
        list(_tasks(outline)),
    )
    return _with_plain_end(note, outline.body) if len(passages) > MOST_PASSAGES else note


def _with_plain_end(note: Note, body: Body) -> Note:
    line = note.passages[-1].start_line
    problem = (
        f"It has over {MOST_PASSAGES:,} passages, so from line {line:,} it is searched as plain text, "
        "without headings or observations, and so without their dates, sources or successors. Split it."
    )
    return replace(
        note,
        head=replace(note.head, problem=note.head.problem or problem),
        observations=[fact for fact in note.observations if fact.line < line],
        passages=[each for each in note.passages if each.start_line < line]
        + plain_passages(body, (line, body.last_line)),
    )


def _tasks(outline: Outline) -> Iterator[Task]:
    for item in outline.items:
        if box := _TASK_BOX.match(outline.body.source, item.start, item.end):
            text = outline.plain.between(box.end(), item.end)
            yield Task(box[1].decode(), text, outline.body.line_at(item.start))


def _title_passage(text: str, head: Head) -> Passage:
    """Lets a note with no body be found by its title."""
    title = members(head.frontmatter.mapping).get("title") if head.frontmatter else None
    line = line_at(text, title.start) if title else 1
    typed = LINE_END.split(text[after_bom(text) :], maxsplit=line)[line - 1]
    return Passage((), line, line, storable(typed[:MAX_WHOLE_CHARS]), head.title[:MAX_WHOLE_CHARS])
