"""The globs that choose which of a folder's files a project takes."""

from __future__ import annotations

import re
import shlex
from collections.abc import Sequence
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

_FAULTS = {
    r"\A[./ ]*\Z": "names nothing",
    r"\A[!#]": "starts with ! or #; escape that with a backslash, or exclude the files",
    r"\{.*,.*\}": "has a {a,b} list; give each as a glob of its own",
    r"(\A|/)\.\.(/|\Z)|\A~/": "leaves the folder; give it relative to the folder",
    r"\\[\w/]|\\\Z": "has a backslash; separate folders with /",
}


def _checked(glob: str) -> str:
    """One that could match nothing must not pass: what it was meant to exclude would be indexed."""
    from pathspec import GitIgnoreSpec

    glob = re.sub(r"\A\./", "/", glob.strip())
    if fault := next((why for pattern, why in _FAULTS.items() if re.search(pattern, glob)), None):
        raise ValueError(f"{glob!r} {fault}")
    try:
        is_sound = glob.isprintable() and GitIgnoreSpec.from_lines([glob], backend="simple").patterns[0].regex
    except (ValueError, re.error):
        is_sound = False
    if not is_sound:
        raise ValueError(f"{glob!r} is no glob")
    return glob


Globs = Annotated[
    list[Annotated[str, Field(max_length=256), AfterValidator(_checked)]],
    Field(max_length=100),
    BeforeValidator(lambda value: [value] if isinstance(value, str) else value),
]


def describe_choice(read_only: bool, include: Sequence[str], exclude: Sequence[str]) -> str:
    globs = {"include": include, "exclude": exclude}
    parts = ["read-only"] * read_only + [f"{name} {shlex.join(each)}" for name, each in globs.items() if each]
    return ", ".join(parts)
