"""From a file's bytes to its text: UTF-8, UTF-16 or UTF-32 with a byte-order mark, or Windows-1252."""

import re
from contextlib import suppress
from dataclasses import dataclass

from charset_normalizer import from_bytes

from scrubjay.notes.errors import NoteError

# A short note says too little to tell one legacy code page from another, so only one is on offer.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_MAX_SAMPLES = 64
# As a sample of one character, a symbol scores 2 at most and a control character 4.
_MESS_THRESHOLD = 2.5
# A larger file that is no note is a log, a dump or generated, and would crowd out what people wrote.
MAX_PLAIN_TEXT_BYTES = 1_000_000
_UTF8_MARKS = re.compile(rb"\A(?:\xef\xbb\xbf)+")


@dataclass(frozen=True)
class Decoded:
    text: str
    encoding: str

    @property
    def is_utf8(self) -> bool:
        return self.encoding == "utf-8"


def decode(data: bytes) -> Decoded:
    """Valid UTF-8 always decodes as UTF-8, and keeps its byte-order mark as U+FEFF."""
    # With the mark, UTF-8 would be sampled at other offsets than its rivals.
    payload = _UTF8_MARKS.sub(b"", data)
    match = from_bytes(
        payload,
        # In samples of one byte, UTF-8 never looks messier than Windows-1252, and it wins a tie.
        # Longer samples let a note full of emoji or box drawing lose to its own mojibake.
        chunk_size=1,
        steps=_sample_count(len(payload)),
        threshold=_MESS_THRESHOLD,
        cp_isolation=_ENCODINGS,
        # A note that mentions `charset=latin1` is not declaring anything.
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise NoteError(
            "The file is not text in UTF-8, Windows-1252, or UTF-16 with a byte-order mark. Save it as UTF-8."
        )
    encoding = match.encoding.replace("_", "-")
    return Decoded(data.decode(encoding) if encoding == "utf-8" else str(match), encoding)


def decode_text_file(data: bytes) -> str:
    if "\0" in (text := decode(data).text):
        raise NoteError("The file is binary, or UTF-16 with no byte-order mark. Save it as UTF-8.")
    return text


def plain_text(data: bytes) -> str:
    """The text of a file that is no note. A binary one has none."""
    with suppress(NoteError):
        return decode_text_file(data)
    return ""


def encode_like(original: bytes, text: str) -> bytes | None:
    """`text` in the encoding and byte-order mark of `original`. None unless both survive it exactly."""
    old = decode(original)
    has_byte_order = old.encoding in ("utf-16", "utf-32")
    for codec in [f"{old.encoding}-le", f"{old.encoding}-be"] if has_byte_order else [old.encoding]:
        with suppress(UnicodeError, NoteError):
            if original.endswith(body := old.text.encode(codec)):
                data = original.removesuffix(body) + text.encode(codec)
                if decode(data).text == text:
                    return data
    return None


def _sample_count(length: int) -> int:
    """Fewer than `length`, or the library takes one long sample. An odd stride meets the NULs of UTF-16."""
    most = max(1, min(length - 1, _MAX_SAMPLES))
    return next((count for count in range(most, 1, -1) if length // count % 2), most)
