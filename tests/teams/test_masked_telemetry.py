"""Logs and spans, from a process of their own because telemetry is set up once in each."""

import json
import subprocess
import sys

from scrubjay.notes.secrets import MASK
from tests.support.secrets import TOKEN
from tests.support.web import serving

FAILING = """
import logging, sys
from scrubjay.runtime.errors import Unavailable
from scrubjay.runtime.logs import start_logging
from scrubjay.runtime.settings import Settings
from scrubjay.runtime.telemetry import start_tracing, tracer

start_logging("INFO", "parse")
stop = start_tracing(Settings(otlp_endpoint=sys.argv[1]), "parse")
secret = input()
try:
    with tracer.start_as_current_span("work", attributes={"q": f"for {secret}", "url.path": "/mangelwurzel"}):
        try:
            int("wurzel".join(["mangel", ""]))
        except ValueError as error:
            raise Unavailable(f"cannot read {secret}") from error
except Unavailable:
    logging.getLogger("library").exception("failed on %s", secret)
stop()
"""


def test_an_error_that_quotes_a_secret_or_a_note_does_so_neither_in_the_log_nor_on_its_span():
    exported = []
    with serving(lambda _path, _headers, body: exported.append(body) or (200, b"")) as url:
        done = subprocess.run(
            [sys.executable, "-c", FAILING, url], input=TOKEN, capture_output=True, text=True, check=True
        )
    line = json.loads(done.stderr)
    assert line["message"] == f"failed on {MASK}"
    assert line["exception"].endswith(f"Unavailable: cannot read {MASK}\n")
    assert "\nValueError\n" in line["exception"]
    [span] = exported
    assert f"for {MASK}".encode() in span
    assert b"Unavailable" in span
    assert b"mangelwurzel" not in span + done.stderr.encode()
    assert TOKEN.encode() not in span
