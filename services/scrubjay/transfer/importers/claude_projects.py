"""Claude's projects: a folder for each, with a note for its instructions and one for each document."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from scrubjay.notes.frontmatter import read_frontmatter
from scrubjay.notes.lines import normalised
from scrubjay.notes.paths import digest, is_note, without_note_extension
from scrubjay.notes.yaml_values import members
from scrubjay.transfer.importers.draft import Draft, pieces, safe_name
from scrubjay.transfer.importers.export import Wanted
from scrubjay.transfer.importers.inert import fenced, inert
from scrubjay.transfer.importers.records import (
    BadRecord,
    Fields,
    Record,
    fields_of,
    line_of,
    list_of,
    text_of,
    time_of,
)

PROJECTS = Wanted(r"projects\.json|projects/[^/]+\.json", "projects.json or projects folder")
# Any other extension is taken for code or data.
_PROSE = re.compile(r"(?:\A[^.]*|\.(?:txt|text|pdf|docx?|odt|rtf|epub)|\.[^.]* [^.]*)\Z", re.IGNORECASE)


def drafts_of(record: Record) -> Iterator[Draft | BadRecord]:
    fields = record.fields
    if not fields.keys() & {"docs", "prompt_template"}:
        hint = " Try `import claude conversations`." * ("chat_messages" in fields)
        raise BadRecord(f"It has no `docs` or `prompt_template`, so it is no Claude project.{hint}")
    name = line_of(fields.get("name")) or "Untitled project"
    key = f"claude project {line_of(fields.get('uuid')) or name}"
    project = Draft(record.position, key, name, {}, [], subfolder=safe_name(name))
    sections = {"Description": fields.get("description"), "Instructions": fields.get("prompt_template")}
    blocks = [
        f"## {heading}\n\n" * (index == 0) + f"{inert(piece)}\n\n"
        for heading, text in sections.items()
        if text_of(text).strip()
        for index, piece in enumerate(pieces(text_of(text)))
    ]
    documents = list_of(fields.get("docs"))
    if not blocks and not documents:
        raise BadRecord(f"The project {name[:80]!r} is empty.")
    if blocks:
        properties = _properties(f"{name}: instructions", "instructions", name, fields)
        modified = time_of(fields.get("updated_at"))
        yield replace(project, name="Instructions", properties=properties, blocks=blocks, modified=modified)
    for number, document in enumerate(map(fields_of, documents), 1):
        if text_of(document.get("content")).strip():
            yield _document(replace(project, position=f"{record.position}, document {number}"), document)
        else:
            yield BadRecord(
                f"Its document {number}, {line_of(document.get('filename'))[:80]!r}, has no text."
            )


def _document(project: Draft, document: Fields) -> Draft:
    """A Markdown file is the user's own note, so its frontmatter, observations and links stay live."""
    file_name = line_of(document.get("filename")) or "Untitled"
    text = normalised(text_of(document["content"]))
    title = without_note_extension(file_name)
    properties, own = _properties(title, "document", project.name, document), ""
    key = f"{project.key} {line_of(document.get('uuid')) or (file_name, digest(text))}"
    if not is_note(file_name):
        as_markdown = inert if _PROSE.search(file_name) else fenced
        blocks = [f"{as_markdown(piece)}\n\n" for piece in pieces(text)]
    else:
        block = read_frontmatter(text)
        if block and not block.problem:
            own, text = text[block.start : block.end], text[block.body_offset :].lstrip("\n")
            # Our keys can stand above its own only in a plain block that starts at the margin.
            is_plain = not block.mapping.style and not own.startswith(" ")
            taken = members(block.mapping) if is_plain else properties
            properties = {name: value for name, value in properties.items() if name not in taken}
        blocks = list(pieces(text))
    return replace(project, key=key, name=title, properties=properties, blocks=blocks, own_frontmatter=own)


def _properties(title: str, type: str, project: str, fields: Fields) -> dict[str, object]:
    return {
        "title": title,
        "type": type,
        "imported_from": "claude",
        "imported_id": line_of(fields.get("uuid")),
        "claude_project": project,
        "created": time_of(fields.get("created_at")),
    }
