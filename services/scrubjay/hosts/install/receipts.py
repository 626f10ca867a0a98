"""What an install replaced. It is kept in the home, in private, since a replaced entry may hold a key."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass
from hashlib import sha256
from os import fsencode
from os.path import commonprefix, realpath
from pathlib import Path
from typing import Any, NamedTuple

from scrubjay.api.errors import Code, Refusal
from scrubjay.client.home import Home, replace_privately
from scrubjay.transfer.disk import using


class Splice(NamedTuple):
    start: int
    old: str
    new: str

    @classmethod
    def between(cls, old: str, new: str) -> Splice:
        start = _shared_length(old, new)
        same_end = _shared_length(old[start:][::-1], new[start:][::-1])
        return cls(start, old[start : len(old) - same_end], new[start : len(new) - same_end])

    def reverted(self, text: str) -> str:
        """Other edits may have moved the new text, or left none of it."""
        start = self.start if text.startswith(self.new, self.start) else text.find(self.new)
        return text if start < 0 else text[:start] + self.old + text[start + len(self.new) :]


def _shared_length(first: str, second: str) -> int:
    return len(commonprefix([first, second]))  # noqa: RUF071 (these are no paths)


@dataclass(frozen=True)
class Receipt:
    written: Any
    replaced: Any
    splice: Splice
    had_servers: bool
    # The file and its folders, innermost first, as far as they were missing.
    created: list[str]


class Receipts:
    """One settings file's, oldest first. There are several if the user changed the entry between installs."""

    def __init__(self, home: Home, settings: Path) -> None:
        self._home = home
        self._path = home.root / "installs" / f"{sha256(fsencode(realpath(settings))).hexdigest()[:16]}.json"

    def read(self) -> list[Receipt]:
        with using(self._path):
            try:
                saved = json.loads(self._path.read_text()) if self._path.exists() else []
                return [Receipt(**each | {"splice": Splice(*each["splice"])}) for each in saved]
            except (ValueError, TypeError, LookupError):
                raise Refusal(Code.INVALID_ARGUMENT, f"{self._path} is damaged. Delete it.") from None

    def write(self, receipts: list[Receipt]) -> None:
        self._home.create()
        with using(self._path):
            if receipts:
                self._path.parent.mkdir(mode=0o700, exist_ok=True)
                replace_privately(self._path, json.dumps([asdict(each) for each in receipts], default=str))
            else:
                self._path.unlink(missing_ok=True)
