"""A text or CSV file that is too large for parse to take as it is."""

from collections.abc import Iterator

from scrubjay.notes.encoding import decode_text_file
from scrubjay.parse.readers import Job


def read(data: bytes, _job: Job) -> Iterator[str]:
    yield decode_text_file(data)
