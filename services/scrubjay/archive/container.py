"""A gzipped tar of plain files, written and read as a stream of chunks.

`tarfile` does the headers only: its streams remember every member, skip gzip's checksum, and load an
extended header of any size.
"""

from __future__ import annotations

import json
import tarfile
import zlib
from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from scrubjay.api.errors import Refusal
from scrubjay.archive.errors import Damaged, Foreign, Unfinished

CHUNK_BYTES = 1 << 20
_BLOCK = tarfile.BLOCKSIZE
_GZIP = 16 + zlib.MAX_WBITS
# Attachments rarely shrink, and a higher level would spend most of a backup on them.
_LEVEL = 3
_FAILURE = "failure.json"


class Member(NamedTuple):
    name: str
    size: int
    chunks: Iterable[bytes]

    @classmethod
    def of(cls, name: str, data: bytes) -> Member:
        return cls(name, len(data), [data])


class Tape:
    """Cuts a stream of chunks at other places."""

    def __init__(self, chunks: Iterable[bytes]) -> None:
        self._chunks = filter(None, chunks)
        self._rest = memoryview(b"")

    def take(self, size: int) -> Iterator[bytes]:
        while size:
            self._rest = self._rest or memoryview(next(self._chunks, b""))
            if not self._rest:
                raise Damaged("it ends too early")
            piece, self._rest = self._rest[:size], self._rest[size:]
            size -= len(piece)
            yield bytes(piece)

    def rest(self) -> Iterator[bytes]:
        yield bytes(self._rest)
        yield from self._chunks


def pack(members: Iterable[Member], report_failure: bool = False) -> Iterator[bytes]:
    """A reply's status has gone out long before its last member. With `report_failure`, a refusal
    becomes the last member, and the missing end of the gzip stream makes any other tool fail too.
    """
    gzip, owed = zlib.compressobj(_LEVEL, wbits=_GZIP), 0

    def blocks(member: Member) -> Iterator[bytes]:
        nonlocal owed
        header = tarfile.TarInfo(member.name)
        header.size, header.mode = member.size, 0o600
        yield header.tobuf(tarfile.GNU_FORMAT)
        owed = member.size + -member.size % _BLOCK
        for chunk in member.chunks:
            owed -= len(chunk)
            yield chunk
        yield bytes(owed)
        owed = 0

    try:
        for member in members:
            yield from filter(None, map(gzip.compress, blocks(member)))
    except Refusal as failure:
        if not report_failure:
            raise
        for start in range(0, owed, CHUNK_BYTES):
            yield gzip.compress(bytes(min(CHUNK_BYTES, owed - start)))
        last = Member.of(_FAILURE, json.dumps(failure.as_dict()).encode())
        yield gzip.compress(b"".join(blocks(last))) + gzip.flush(zlib.Z_SYNC_FLUSH)
    else:
        yield gzip.compress(bytes(2 * _BLOCK)) + gzip.flush()


def unpack(chunks: Iterable[bytes]) -> Iterator[Member]:
    """A member's chunks can be read until the next member is taken. The last one's end only once gzip's
    checksum has vouched for every byte.
    """
    tape = Tape(_inflated(chunks))
    header = _next_header(tape, is_first=True)

    def content(size: int) -> Iterator[bytes]:
        nonlocal header
        yield from tape.take(size)
        deque(tape.take(-size % _BLOCK), 0)
        header = _next_header(tape)

    while header:
        member = Member(header.name, header.size, content(header.size))
        yield member
        deque(member.chunks, 0)


def _next_header(tape: Tape, is_first: bool = False) -> tarfile.TarInfo | None:
    block = b"".join(tape.take(_BLOCK))
    if not any(block):
        if any(chunk.strip(b"\0") for chunk in tape.rest()):
            raise Damaged("something follows its end")
        return None
    try:
        header = tarfile.TarInfo.frombuf(block, "ascii", "replace")
    except tarfile.HeaderError:
        raise Foreign() if is_first else Damaged("a member's header cannot be read") from None
    if header.type != tarfile.REGTYPE or header.size < 0:
        raise Foreign() if is_first else Damaged(f"{header.name!r} is not a plain file")
    if header.name == _FAILURE and header.size < CHUNK_BYTES:
        try:
            failure = Refusal.from_dict(json.loads(b"".join(tape.take(header.size))))
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise Damaged(f"{_FAILURE} cannot be read") from None
        raise Unfinished(failure)
    return header


def _inflated(chunks: Iterable[bytes]) -> Iterator[bytes]:
    gzip, start = zlib.decompressobj(_GZIP), b""
    for chunk in chunks:
        start += chunk[: 2 - len(start)]
        if not b"\x1f\x8b".startswith(start):
            raise Foreign
        try:
            while data := gzip.decompress(chunk, CHUNK_BYTES):
                yield data
                chunk = b"" if gzip.eof else gzip.unconsumed_tail
        except zlib.error:
            raise Damaged("its bytes do not match their checksum") from None
        if gzip.unused_data:
            raise Damaged("something follows its end")
    if not gzip.eof:
        raise Damaged("it ends too early") if start else Foreign()
