"""Checks a folder against the three rules of conformance. It needs no server."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from pathlib import Path

from pydantic import Field

from scrubjay.api.base import Reply
from scrubjay.api.errors import Code, Refusal
from scrubjay.client.sync.names import name_of, printable
from scrubjay.notes.body_links import body_links
from scrubjay.notes.frontmatter import FrontmatterLimits
from scrubjay.notes.generated import INDEX, LOG
from scrubjay.notes.head import Head, read_head
from scrubjay.notes.lines import line_at
from scrubjay.notes.outline import Outline
from scrubjay.notes.yaml_values import members
from scrubjay.transfer.disk import using

VERSION = "0.2"

# The format sets no limit. These only keep a hostile file from using up the memory.
_LIMITS = FrontmatterLimits(max_bytes=10_000_000, max_depth=64)
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_AT_LINE = re.compile(r" at line (\d+)")

# A line, and what is wrong there.
_Faults = Iterator[tuple[int, str]]


class Violation(Reply):
    file_path: str
    line: int
    message: str

    def as_text(self) -> str:
        return f"{self.file_path}:{self.line}: {self.message}"


class Checked(Reply):
    path: str
    okf_version: str = Field(default=VERSION, description="The version that it was checked against.")
    conformant: bool = True
    concepts: int = 0
    links: int = Field(default=0, description="From concepts to other files of the bundle.")
    broken_links: int = Field(default=0, description="Of those. The format allows them.")
    violations: list[Violation] = []

    def as_text(self) -> str:
        verdict = "conforms" if self.conformant else "does not conform"
        counts = f"Concepts: {self.concepts:,}. Links: {self.links:,}, broken: {self.broken_links:,}."
        summary = f"{self.path} {verdict} to OKF {VERSION}. Violations: {len(self.violations):,}. {counts}"
        return "\n".join([*(each.as_text() for each in self.violations), summary])


def check_bundle(folder: Path) -> Checked:
    if folder.exists() and not folder.is_dir():
        raise Refusal(Code.INVALID_ARGUMENT, printable(f"{folder} is not a folder. Give a bundle's folder."))
    checked = Checked(path=printable(str(folder)))
    for path in (path for path in files_in(folder) if path.endswith(".md")):
        checked.concepts += name_of(path) not in (INDEX, LOG)
        checked.violations += [
            Violation(file_path=printable(path), line=line, message=message)
            for line, message in sorted(_faults(folder, path, checked))
        ]
    checked.conformant = not checked.violations
    return checked


def is_hidden(path: str) -> bool:
    """What starts with a dot at the top, as `.git` does, belongs to the folder and not to the bundle."""
    return path.startswith(".")


def files_in(folder: Path) -> list[str]:
    """Sorted paths, without hidden ones. A link to a folder is listed, and not entered."""

    def refuse(error: OSError) -> None:
        with using(Path(error.filename)):
            raise error

    found = []
    for parent, folders, names in os.walk(folder, onerror=refuse):
        if Path(parent) == folder:
            folders[:] = [name for name in folders if not is_hidden(name)]
        names += [name for name in folders if Path(parent, name).is_symlink()]
        found += [Path(parent, name).relative_to(folder).as_posix() for name in names]
    return sorted(path for path in found if not is_hidden(path))


def _faults(folder: Path, path: str, checked: Checked) -> _Faults:
    if not (folder / path).is_file():
        yield 1, "It is not a file that can be read."
        return
    with using(folder / path):
        data = (folder / path).read_bytes()
    try:
        text = data.decode()
    except UnicodeDecodeError as error:
        yield data.count(b"\n", 0, error.start) + 1, "The file is not UTF-8. Save it as UTF-8."
        return
    head = read_head(path, text, _LIMITS)
    outline = Outline(text, head)
    if head.problem:
        yield int(found[1]) if (found := _AT_LINE.search(head.problem)) else 1, head.problem
    elif name_of(path) == INDEX:
        yield from _index_faults(path, text, head, outline)
    elif name_of(path) == LOG:
        yield from _log_faults(outline)
    else:
        yield from _concept_faults(text, head)
        targets = [
            each.link.target for each in body_links(outline) if each.link.markdown and each.target_span
        ]
        places = (posixpath.normpath(posixpath.join("/", posixpath.dirname(path), each)) for each in targets)
        checked.links += len(targets)
        checked.broken_links += sum(not os.path.lexists(folder / place.lstrip("/")) for place in places)


def _concept_faults(text: str, head: Head) -> _Faults:
    if not (block := head.frontmatter):
        yield 1, "A concept must start with a YAML mapping between two `---` lines, which gives its `type`."
        return
    if not text.startswith("---", block.end):
        yield line_at(text, block.end), "The frontmatter must end with `---`."
    value, node = head.properties.get("type"), members(block.mapping).get("type")
    if node is None:
        yield 1, "The frontmatter has no `type`."
    elif not (isinstance(value, str) and value.strip()):
        yield line_at(text, node.start), "`type` must be text, and not empty."


def _index_faults(path: str, text: str, head: Head, outline: Outline) -> _Faults:
    if head.frontmatter and path != INDEX:
        yield 1, "Only the index at the root may have frontmatter. If this is a concept, rename it."
    elif head.frontmatter:
        for key, _ in head.frontmatter.mapping.entries():
            if key.text != "okf_version":
                yield line_at(text, key.start), "An index's frontmatter may hold only `okf_version`."
    heading = next((block.start for block in outline.blocks if block.level), None)
    if heading is None:
        yield head.body_line, "An index groups its entries under headings, and this has none."
    for item in outline.items:
        if heading is not None and item.start < heading:
            yield outline.body.line_at(item.start), "An entry must be under a heading."
        if not item.first_link or item.first_link.style == "WikiLink":
            yield outline.body.line_at(item.start), "An entry must hold a Markdown link: `* [Title](path)`."


def _log_faults(outline: Outline) -> _Faults:
    newer, is_in_group = date.max, False
    for block in outline.blocks:
        line = outline.body.line_at(block.start)
        if block.level == 2:
            day, is_in_group = _day(outline.plain.between(block.start, block.end).strip()), True
            if day is None:
                yield line, "A log's second-level heading must be a date, as YYYY-MM-DD."
            elif day > newer:
                yield line, f"The newest date comes first, but {day} follows {newer}."
            newer = day or newer
        elif block.kind == "List" and not is_in_group:
            yield line, "An entry must be under a date heading: `## YYYY-MM-DD`."


def _day(text: str) -> date | None:
    with suppress(ValueError):
        return date.fromisoformat(text) if _DAY.fullmatch(text) else None
    return None
