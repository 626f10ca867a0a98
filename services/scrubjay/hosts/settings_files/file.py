"""A settings file as it was read, and the edits that are not saved yet."""

from __future__ import annotations

import os
import re
import stat
from collections.abc import Callable, Sequence
from contextlib import suppress
from difflib import unified_diff
from pathlib import Path
from typing import Any

from scrubjay.api.errors import Code, Refusal
from scrubjay.hosts.settings_files import jsonc, toml
from scrubjay.notes.encoding import decode, encode_like
from scrubjay.notes.errors import NoteError
from scrubjay.transfer.disk import using, written_aside

Keys = Sequence[str | int]

_MARK = "\ufeff"


class SettingsFile:
    """A file that is missing reads as empty, and one that is broken is refused. Only `save` writes."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._syntax = toml if path.suffix == ".toml" else jsonc
        self._bytes = self._read()
        self.existed = self._bytes is not None
        try:
            decoded = decode(self._bytes or b"").text
            self._mark = _MARK if decoded.startswith(_MARK) else ""
            self.original = self.text = decoded.removeprefix(_MARK)
            settings = self._syntax.loads(self.text)
        except (NoteError, ValueError, RecursionError) as error:
            kind = "TOML" if self._syntax is toml else "JSON"
            raise self._refusal(f"is not valid {kind}: {str(error).rstrip('.')}") from None
        if not isinstance(settings, dict):
            raise self._refusal("does not hold an object of settings")

    @property
    def is_changed(self) -> bool:
        return self.text != self.original

    def get(self, keys: Keys) -> Any:
        """None if there is no such value. A number among the keys is a position in a list."""
        value: Any = self._syntax.loads(self.text)
        for depth, key in enumerate(keys):
            if value is None:
                break
            if not isinstance(value, dict if isinstance(key, str) else list):
                name, kind = (
                    ".".join(map(str, keys[:depth])),
                    "an object" if isinstance(key, str) else "a list",
                )
                raise self._refusal(f"has a `{name}` that is not {kind}")
            value = (value if isinstance(value, dict) else dict(enumerate(value))).get(key)
        return value

    def set(self, keys: Keys, value: Any) -> None:
        """Makes the parents that are missing. The position after a list's last appends to it."""
        if self.get(keys) == value:
            return
        if self.get(keys[:-1]) is None:
            self.set(keys[:-1], {keys[-1]: value} if isinstance(keys[-1], str) else [value])
        else:
            self._edit(self._syntax.with_value, keys, value)

    def remove(self, keys: Keys) -> None:
        if self.get(keys) is not None:
            self._edit(self._syntax.without, keys)

    def restyle(self, text: str) -> None:
        """Takes this text in place of its own, if the two hold the same settings."""
        with suppress(ValueError):
            new, old = self._syntax.loads(text), self.get([])
            if isinstance(new, dict) and all(new.get(name) == old.get(name) for name in new | old):
                self.text = text

    def diff(self) -> str:
        old, new = (re.findall(r"[^\n]*\n|[^\n]+", text) for text in (self.original, self.text))
        lines = unified_diff(old, new, str(self.path) if self.existed else os.devnull, str(self.path), n=2)
        return "\n".join(line.rstrip("\r\n") for line in lines)

    def save(self, new_mode: int = 0o666) -> None:
        """All or nothing. A link stays a link, and an old file keeps its mode, owner and encoding."""
        if not self.is_changed:
            return
        data = self._encoded()
        self._require_unchanged()
        with using(self.path):
            target = self.path.resolve()
            old = target.stat() if self.existed else None
            # Root has access to any file, whatever its mode says.
            if old and not (old.st_mode & 0o222 and os.access(target, os.W_OK)):
                raise Refusal(Code.FORBIDDEN, f"{target} is read-only, so it was not changed.")
            target.parent.mkdir(parents=True, exist_ok=True)
            with written_aside(target, overwrite=True, mode=0o600 if old else new_mode) as draft:
                draft.write(data)
                if old and os.name == "posix":
                    with suppress(PermissionError):
                        os.fchown(draft.fileno(), old.st_uid, old.st_gid)
                    os.fchmod(draft.fileno(), stat.S_IMODE(old.st_mode))
        self._bytes, self.original, self.existed = data, self.text, True

    def delete(self) -> None:
        self._require_unchanged()
        with using(self.path):
            self.path.resolve().unlink(missing_ok=True)
        self._bytes, self.original, self.text, self.existed = None, "", "", False

    def _edit(self, edit: Callable[..., str], *arguments: Any) -> None:
        try:
            self.text = edit(self.text, *arguments)
        except ValueError as error:
            raise self._refusal(f"cannot take the change: {error}") from None

    def _encoded(self) -> bytes:
        with suppress(UnicodeError):
            if data := encode_like(self._bytes or b"", self._mark + self.text):
                return data
            if not self.text:
                return b""
        raise self._refusal("has an encoding that cannot hold the new settings, where UTF-8 can")

    def _read(self) -> bytes | None:
        with using(self.path), suppress(FileNotFoundError):
            if not stat.S_ISREG(self.path.stat().st_mode):
                raise self._refusal("is not a plain file")
            return self.path.read_bytes()
        return None

    def _require_unchanged(self) -> None:
        # A running host writes its own settings, perhaps while the user reads the diff.
        if self._read() != self._bytes:
            raise Refusal(Code.REVISION_CONFLICT, f"{self.path} has just changed. Run the command again.")

    def _refusal(self, fault: str) -> Refusal:
        return Refusal(Code.INVALID_ARGUMENT, f"{self.path} {fault}. It was not changed: correct it first.")
