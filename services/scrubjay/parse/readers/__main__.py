"""The child process: a file on standard input, and its text as JSON lines on standard output."""

import json
import math
import os
import signal
import sys
import threading
import time
from contextlib import suppress
from importlib import import_module

from scrubjay.notes.errors import NoteError
from scrubjay.notes.formats import Format
from scrubjay.notes.lines import storable
from scrubjay.notes.secrets import mask
from scrubjay.parse.readers import ENCRYPTED, Job, Unreadable, out_of_memory

# Office wraps an encrypted file in its old container, as a stream of this name.
_OLD_CONTAINER = b"\xd0\xcf\x11\xe0"
_ENCRYPTED_STREAM = "EncryptedPackage".encode("utf-16-le")


def main() -> None:
    job = Job(**json.loads(sys.argv[1]))
    _limit(job, server=int(sys.argv[2]))
    if problem := _problem_reading(job):
        _say(problem=problem)
    if job.used_ocr:
        _say(used_ocr=True)


def _limit(job: Job, server: int) -> None:
    # In an old web page, each tag that is left open nests all that follows it.
    sys.setrecursionlimit(20_000)
    if sys.platform != "win32":
        import resource

        os.nice(10)
        # A stack counts against the limit on memory.
        threading.stack_size(512 * 1024)
        threading.Thread(target=_end_with, args=[server], daemon=True).start()
        # For native code that never lets that thread run.
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(math.ceil(job.seconds) + 5)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_CPU, (math.ceil(job.seconds) + 5,) * 2)
        # It is refused when the system's own limit is lower, and on macOS.
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_DATA, (job.memory_bytes, job.memory_bytes))


def _end_with(server: int) -> None:
    """A server that is killed cannot end this process, or the Tesseract in its group."""
    while os.getppid() == server:
        time.sleep(0.2)
    os.killpg(os.getpid(), signal.SIGKILL)


def _problem_reading(job: Job) -> str | None:
    try:
        _read(job)
    except (Unreadable, NoteError) as error:
        return str(error)
    except ModuleNotFoundError:
        return (
            "Extra missing: install it on the server with `pip install 'scrubjay[documents]'`, "
            "then run `scrubjay reindex`."
        )
    except MemoryError:
        return out_of_memory(job)
    # Each library has errors of its own for a file that it cannot make sense of.
    except Exception as error:
        detail = " ".join(storable(mask(str(error))).split())[:120].rstrip(".") or type(error).__name__
        return f"Damaged: it is cut short, or is not what its extension says ({detail}). Save it again."
    return None


def _read(job: Job) -> None:
    format, data, room = Format(job.format), sys.stdin.buffer.read(), job.characters
    if format is Format.OTHER:
        raise Unreadable("Unsupported: this format is not read. Save it as .docx, .pptx or PDF.")
    if data.startswith(_OLD_CONTAINER) and _ENCRYPTED_STREAM in data:
        raise Unreadable(ENCRYPTED)
    reader = import_module(f"scrubjay.parse.readers.{'text' if format.is_text else format}")
    for text in reader.read(data, job):
        if len(text) > room:
            # Half a line could be half a secret, which nothing would mask.
            _say(text=storable(text[: max(text.rfind(end, 0, room) for end in "\r\n") + 1]))
            raise Unreadable(
                f"Oversized: it has over {job.characters:,} characters. "
                "Split it, or raise SCRUBJAY_MAX_EXTRACTED_CHARACTERS."
            )
        _say(text=storable(text))
        room -= len(text)


def _say(**message: object) -> None:
    print(json.dumps(message), flush=True)


if __name__ == "__main__":
    main()
