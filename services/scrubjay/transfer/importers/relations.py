"""A graph's edge as the line of a note."""

from __future__ import annotations

import re

from scrubjay.notes.paths import without_note_extension

_BARE_TYPE = re.compile(r"[^\W\d_][\w-]*")
_NOT_IN_TYPE = re.compile(r"[\[\]`<>#\\]")
_NOT_IN_LINK = str.maketrans("[]|#`\\<>", "()-＃'-()")


def relation(type: str, name: str, path: str | None) -> str:
    """A link names the path, since two titles may differ only in case. Without one it waits for a note."""
    type = _NOT_IN_TYPE.sub("", type).replace('"', "'")[:200].strip() or "relates_to"
    label = " ".join(name.translate(_NOT_IN_LINK).split())[:200].lstrip("./ ") or "unnamed"
    target = f"{without_note_extension(path)}|{label}" if path else label
    return f"- {type} [[{target}]]\n" if _BARE_TYPE.fullmatch(type) else f'- "{type}" [[{target}]]\n'
