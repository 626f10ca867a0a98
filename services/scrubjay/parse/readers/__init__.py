"""One reader for each format. Its `read(data, job)` yields the text, a page or so at a time.

They run only in the child process, and each imports its own library.
"""

from dataclasses import dataclass


@dataclass
class Job:
    format: str
    seconds: float
    memory_bytes: int
    characters: int
    # Its path, or nothing.
    tesseract: str
    languages: str
    used_ocr: bool = False


class Unreadable(Exception):
    """The message starts with the cause, and is shown in `status` as it is."""


ENCRYPTED = "Encrypted: it needs a password. Store a copy without one."


def out_of_memory(job: Job) -> str:
    return (
        f"Oversized: reading it takes over {job.memory_bytes:,} bytes of memory. "
        "Split it, or raise SCRUBJAY_EXTRACTION_MEMORY_BYTES."
    )
