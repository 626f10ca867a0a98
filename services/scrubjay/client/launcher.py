"""Finds, starts and stops a home's embedded server, which all of that home's clients share."""

from __future__ import annotations

import http.client
import json
import os
import re
import subprocess
import sys
import time
from contextlib import closing, suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from scrubjay import __version__
from scrubjay.api.errors import Code, Refusal
from scrubjay.client.home import Home, ServerRecord

_START_SECONDS = 120
_STOP_SECONDS = 45
_LARGEST_LOG = 10_000_000


def running_server(home: Home) -> tuple[ServerRecord, str] | None:
    """The server and its version. No key is sent until it has proved to be this home's."""
    record = home.last_server()
    if record is None:
        return None
    try:
        health = _ask(record, "GET", "/healthz", {})
        return (record, health["version"]) if health["instance"] == record.instance else None
    except (OSError, http.client.HTTPException, ValueError, LookupError, TypeError):
        return None


def ensure_server(home: Home) -> ServerRecord:
    if (running := running_server(home)) and not _is_older(running[1]):
        return running[0]
    from filelock import FileLock

    try:
        home.create()
        with FileLock(home.root / "start.lock"):
            if (running := running_server(home)) and not _is_older(running[1]):
                return running[0]
            stop_server(home)
            return _start(home)
    except OSError as error:
        raise home.unusable(error) from None


def stop_server(home: Home) -> bool:
    """Returns once it has let go of the home, or False if none was running."""
    running = running_server(home)
    if running is None:
        return False
    from filelock import FileLock, Timeout

    # It may be stopping already, at another client's word.
    with suppress(OSError, http.client.HTTPException):
        _ask(running[0], "POST", "/api/v1/stop", {"authorization": f"Bearer {home.local_key()}"})
    try:
        with FileLock(home.server_lock, timeout=_STOP_SECONDS):
            return True
    except Timeout:
        raise Refusal(
            Code.UNAVAILABLE, f"The server did not stop. Its process id is {running[0].pid}."
        ) from None


def _start(home: Home) -> ServerRecord:
    environment = dict(os.environ)
    # The server does not keep the caller's working folder.
    for name in ("SCRUBJAY_HOME", "SCRUBJAY_MODEL"):
        if environment.get(name) and Path(environment[name]).is_dir():
            environment[name] = str(Path(environment[name]).resolve())
    if home.log_file.exists() and home.log_file.stat().st_size > _LARGEST_LOG:
        home.log_file.replace(home.log_file.with_suffix(".old"))
    with home.log_file.open("ab") as log:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "scrubjay", "serve"],
            cwd=home.root,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
            creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
        )
    deadline = time.monotonic() + _START_SECONDS
    while time.monotonic() < deadline:
        exited = process.poll() is not None
        if running := running_server(home):
            return running[0]
        if exited:
            last_words = home.log_file.read_text(errors="replace").strip().rpartition("\n")[2]
            raise Refusal(Code.UNAVAILABLE, f"The server did not start: {last_words} (see {home.log_file})")
        time.sleep(0.02)
    raise Refusal(Code.UNAVAILABLE, f"The server is still starting. Try again, or see {home.log_file}.")


def _ask(record: ServerRecord, method: str, path: str, headers: dict[str, str]) -> Any:
    with closing(http.client.HTTPConnection(urlsplit(record.url).netloc, timeout=30)) as connection:
        connection.request(method, path, headers=headers)
        return json.load(connection.getresponse())


def _is_older(version: str) -> bool:
    def numbers(text: str) -> list[int]:
        return [int(part) for part in re.findall(r"\d+", text)[:3]]

    return numbers(version) < numbers(__version__)
