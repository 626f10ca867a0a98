"""A note that an importer wants to exist, and the parts that a long one is stored in."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime

from scrubjay.notes.paths import file_name_for, without_note_extension
from scrubjay.notes.yaml_writer import Unquoted, entry_text

# A tenth of the default note limit.
PART_BYTES = 1_000_000
# Even in four-byte characters, a piece fits in a part.
_PIECE_CHARACTERS = 200_000
_TITLE_CHARACTERS = 300
_NAME_CHARACTERS = 60


@dataclass(frozen=True)
class Draft:
    position: str
    # The record's lasting identity: the same in every export, whatever it is renamed to.
    key: str
    name: str
    properties: dict[str, object]
    # Markdown with its own line ends. A part ends only between two of them.
    blocks: Iterable[str]
    subfolder: str = ""
    modified: datetime | None = None
    # YAML that came with the text, and so is kept as typed.
    own_frontmatter: str = field(default="", repr=False)
    # For a record whose key another one may share: what a note's text states, which an update must keep.
    facts: Callable[[str], set[str]] | None = None

    def parts(self, path_of: Callable[[str, str], str]) -> Iterator[tuple[str, bytes]]:
        """Each part's key and bytes. A later part links to the one before it."""
        keys = [self.key]
        for number, body in enumerate(_bodies(self.blocks), 1):
            lines = _plain(self.properties | {"modified": self.modified})
            if number > 1:
                keys.append(f"{self.key}\0{number}")
                before = without_note_extension(path_of(keys[-2], self.name))
                lines |= {
                    "title": f"{lines.get('title', self.name)}, part {number}",
                    "follows": f"[[{before}]]",
                }
            own = self.own_frontmatter if number == 1 else ""
            head = "".join(f"{entry_text(key, value, '')}\n" for key, value in lines.items())
            yield keys[-1], f"---\n{head}{own}---\n\n".encode() + body.rstrip(b"\n") + b"\n"


def safe_name(name: str) -> str:
    """One short, portable segment of a path, which sync does not take for a hidden or temporary one."""
    stem = without_note_extension(file_name_for(name[:_NAME_CHARACTERS]))
    return stem.lstrip("~$-. ").rstrip("~") or "Untitled"


def pieces(text: str) -> Iterator[str]:
    """A long text is cut at a paragraph, line or word. Nothing is dropped."""
    start = 0
    while len(text) - start > _PIECE_CHARACTERS:
        middle, limit = start + _PIECE_CHARACTERS // 2, start + _PIECE_CHARACTERS
        gaps = (at + len(gap) for gap in ("\n\n", "\n", " ") if (at := text.rfind(gap, middle, limit)) >= 0)
        end = next(gaps, limit)
        yield text[start:end]
        start = end
    yield text[start:]


def _bodies(blocks: Iterable[str]) -> Iterator[bytes]:
    body = bytearray()
    for block in map(str.encode, blocks):
        if body and len(body) + len(block) > PART_BYTES:
            yield bytes(body)
            body.clear()
        body += block
    yield bytes(body)


def _plain(properties: dict[str, object]) -> dict[str, object]:
    return {key: _plain_value(value) for key, value in properties.items() if value not in (None, "", [])}


def _plain_value(value: object) -> object:
    if isinstance(value, datetime):
        return Unquoted(value.isoformat(timespec="seconds").replace("+00:00", "Z"))
    if isinstance(value, list):
        return [_plain_value(item) for item in value]
    # A wikilink in a property would be a relation.
    return re.sub(r"\[(?=\[)", "[ ", value[:_TITLE_CHARACTERS]) if isinstance(value, str) else value
