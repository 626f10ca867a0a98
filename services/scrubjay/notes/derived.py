"""The note that holds a document's text. Its own checksum shows whether anyone edited it."""

import re

from scrubjay.notes.head import read_head
from scrubjay.notes.lines import normalised
from scrubjay.notes.link_syntax import fits_wikilink
from scrubjay.notes.paths import digest
from scrubjay.notes.yaml_writer import quoted

_SEAL = re.compile(r'^text_checksum: "(\w*)"\n', re.MULTILINE)
# What would open a link, a category, a task or a tag. A heading's marks are followed by a space.
_STRUCTURE = re.compile(r"(?<!\\)(\\*+)(\[|(?<![\w#])#(?![#\s]))")


def derived_note(path: str, permalink: str, checksum: str, text: str) -> str:
    """`path`, `permalink` and `checksum` are the document's. Its text yields no fact, task or link."""
    properties = {
        "title": f"{path.rpartition('/')[2]} (text)",
        "type": "document",
        # By default it would have the document's own.
        "permalink": f"{permalink}-text",
        "source_checksum": checksum,
    }
    head = "---\n" + "".join(f"{key}: {quoted(value)}\n" for key, value in properties.items())
    inert = _STRUCTURE.sub(lambda found: found[0] if len(found[1]) % 2 else f"{found[1]}\\{found[2]}", text)
    # The rule ends the list, so that indented text stays code.
    rest = f"---\n\n- derived_from [[{path if fits_wikilink(path) else permalink}]]\n\n***\n\n{inert}"
    return f'{head}text_checksum: "{digest(head + rest, 32)}"\n{rest}'


def source_checksum(note: str) -> object:
    return read_head("note.md", note).properties.get("source_checksum")


def is_as_written(note: str) -> bool:
    note = normalised(note)
    seal = _SEAL.search(note)
    return seal is not None and seal[1] == digest(_SEAL.sub("", note, count=1), 32)
