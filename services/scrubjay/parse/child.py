"""Runs a reader in a process of its own, which may hang, crash or run out of memory harmlessly."""

from __future__ import annotations

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict
from importlib.util import find_spec
from tempfile import TemporaryFile
from typing import IO

from scrubjay.catalog.extractions import Extraction
from scrubjay.notes.formats import Format
from scrubjay.parse.readers import Job, out_of_memory
from scrubjay.runtime.background import Background
from scrubjay.runtime.errors import Unavailable
from scrubjay.runtime.settings import Settings

_LIBRARIES = ("pypdfium2", "mammoth", "markdownify", "pptx", "python_calamine")
# No key or password reaches a process that opens other people's files.
_INHERITED = re.compile(
    r"PATH|HOME|LANG|LC_(ALL|CTYPE)|(DY)?LD_(FALLBACK_)?LIBRARY_PATH|SYSTEMROOT|APPDATA|TESSDATA_PREFIX"
    r"|PYTHON(PATH|HOME|USERBASE|NOUSERSITE|DONTWRITEBYTECODE|PYCACHEPREFIX)"
)


def tesseract(settings: Settings) -> str:
    """Its path, or nothing."""
    return (settings.ocr and shutil.which("tesseract")) or ""


def conditions(settings: Settings) -> str:
    """What a better result would need a change in."""
    limits = settings.extraction_seconds, settings.extraction_memory_bytes, settings.max_extracted_characters
    languages = tesseract(settings) and settings.ocr_languages
    return json.dumps([*limits, languages, all(map(find_spec, _LIBRARIES))])


def extract(
    content: Iterable[bytes], format: Format, settings: Settings, background: Background
) -> Extraction:
    """Whatever was read before a limit or a fault is kept."""
    job = Job(
        format,
        settings.extraction_seconds,
        settings.extraction_memory_bytes,
        settings.max_extracted_characters,
        tesseract(settings),
        settings.ocr_languages,
    )
    with TemporaryFile() as source, TemporaryFile() as output:
        source.writelines(content)
        source.seek(0)
        status = _run(job, source, output, background)
        if status == -signal.SIGTERM:
            # A service manager signals all of a service's processes. That says nothing about the file.
            raise Unavailable("A document's reader was told to stop.")
        output.seek(0)
        said = [json.loads(line) for line in output if line.endswith(b"}\n")]
    problem = next((each["problem"] for each in said if "problem" in each), None)
    if status is None:
        problem = (
            f"Oversized: reading it takes over {job.seconds:g} s. "
            "Split it, or raise SCRUBJAY_EXTRACTION_SECONDS."
        )
    elif status and not problem:
        # Native code that is refused memory just dies.
        problem = f"{out_of_memory(job)} Or it is damaged: its reader stopped with status {status}."
    text = "".join(each.get("text", "") for each in said)
    text = text if format.is_text else text.rstrip() + "\n" * bool(text.strip())
    if problem and text:
        problem += " The text that could be read is searched."
    may_improve = problem or any("used_ocr" in each for each in said)
    return Extraction(text, problem, conditions(settings) if may_improve else None)


def _run(job: Job, source: IO[bytes], output: IO[bytes], background: Background) -> int | None:
    """The exit status, or None when time ran out."""
    background.beat(job.seconds)
    env = {name: value for name, value in os.environ.items() if _INHERITED.fullmatch(name.upper())}
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", "scrubjay.parse.readers", json.dumps(asdict(job)), str(os.getpid())],
        stdin=source,
        stdout=output,
        stderr=subprocess.DEVNULL,
        # Each thread would reserve memory of its own, and take a core from the server.
        env=env | {"OMP_THREAD_LIMIT": "1", "OPENBLAS_NUM_THREADS": "1"},
        start_new_session=True,
    )
    deadline = time.monotonic() + job.seconds
    try:
        while (left := deadline - time.monotonic()) > 0:
            with suppress(subprocess.TimeoutExpired):
                return process.wait(min(left, 0.2))
            if background.stopping.is_set():
                raise Unavailable("The parse service is stopping.")
        return None
    finally:
        if process.returncode is None:
            _kill(process)


def _kill(process: subprocess.Popen[bytes]) -> None:
    if sys.platform == "win32":
        process.kill()
    else:
        # With the Tesseract that it started.
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()
