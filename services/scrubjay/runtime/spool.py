"""Room on the local disk for what may not fit in memory. It has no name, so a kill leaves nothing."""

from __future__ import annotations

import json
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from scrubjay.runtime.errors import Unavailable

_CHUNK_BYTES = 1 << 20


class Spool:
    """Write all of it, then read."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(_CHUNK_BYTES)  # noqa: SIM115
        self.size = 0

    def write(self, data: bytes) -> None:
        try:
            self.size += self._file.write(data)
            self._file.flush()
        except OSError as error:
            raise Unavailable(f"The temporary folder cannot be written: {error.strerror}") from error

    def chunks(self, start: int, end: int) -> Iterator[bytes]:
        for place in range(start, end, _CHUNK_BYTES):
            self._file.seek(place)
            yield self._file.read(min(_CHUNK_BYTES, end - place))

    def add_rows(self, rows: Iterable[Any]) -> None:
        self.write(b"".join(json.dumps(row).encode() + b"\n" for row in rows))

    def rows(self) -> Iterator[Any]:
        self._file.seek(0)
        return map(json.loads, self._file)

    def close(self) -> None:
        with suppress(OSError):  # on a full disk, closing fails as the write did
            self._file.close()
