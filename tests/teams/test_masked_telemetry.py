"""Logs and spans, from a process of their own because telemetry is set up once in each."""

import json
import subprocess
import sys

from scrubjay.notes.secrets import MASK
from tests.support.secrets import TOKEN
from tests.support.web import serving

FAILING = """
import logging, sys
from scrubjay.runtime.settings import Settings
from scrubjay.runtime.telemetry import start_telemetry, tracer

stop = start_telemetry(Settings(otlp_endpoint=sys.argv[1]), "parse")
secret = input()
try:
    with tracer.start_as_current_span("work", attributes={"url.query": f"q={secret}"}):
        raise ValueError(f"cannot read {secret}")
except ValueError:
    logging.getLogger("library").exception("failed on %s", secret)
stop()
"""


def test_an_error_that_quotes_a_secret_is_masked_in_the_log_and_on_its_span():
    exported = []
    with serving(lambda _path, _headers, body: exported.append(body) or (200, b"")) as url:
        done = subprocess.run(
            [sys.executable, "-c", FAILING, url], input=TOKEN, capture_output=True, text=True, check=True
        )
    line = json.loads(done.stderr)
    assert line["message"] == f"failed on {MASK}"
    assert line["exception"].endswith(f"ValueError: cannot read {MASK}")
    [span] = exported
    assert f"cannot read {MASK}".encode() in span
    assert TOKEN.encode() not in span
