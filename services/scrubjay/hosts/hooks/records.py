"""What hooks keep in the home. Each record is a file of its own, so hooks that run together need no lock."""

from __future__ import annotations

import hashlib
import json
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from scrubjay.client.home import Home


def key_of(*parts: object) -> str:
    return hashlib.sha256(json.dumps(list(map(str, parts))).encode()).hexdigest()[:24]


def _read(file: Path) -> dict[str, Any]:
    """Empty when it is missing or damaged."""
    with suppress(OSError, ValueError):
        if isinstance(saved := json.loads(file.read_bytes()), dict):
            return saved
    return {}


class Record:
    def __init__(self, kind: str, *about: object) -> None:
        self._home = Home.from_environment()
        self._file: Path = self._home.root / "hooks" / kind / f"{key_of(*about)}.json"

    def read(self) -> dict[str, Any]:
        return _read(self._file)

    def write(self, fields: dict[str, Any]) -> None:
        self._home.create()
        draft = self._file.with_suffix(f".{os.getpid()}")
        try:
            self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            draft.write_text(json.dumps(fields))
            draft.replace(self._file)
        except OSError as error:
            raise self._home.unusable(error) from None

    def delete(self) -> bool:
        try:
            self._file.unlink()
        except FileNotFoundError:
            return False
        except OSError as error:
            raise self._home.unusable(error) from None
        return True

    def all_of_its_kind(self) -> list[dict[str, Any]]:
        return [fields for file in self._file.parent.glob("*.json") if (fields := _read(file))]

    def drop_others_older_than(self, days: int) -> None:
        for file in self._file.parent.glob("*"):
            with suppress(OSError):
                if file.stat().st_mtime < time.time() - days * 86_400:
                    file.unlink()
