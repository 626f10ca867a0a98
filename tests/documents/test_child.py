"""What the reader's process is given, and how it ends. A script in Tesseract's place watches it."""

import os
import select
import subprocess
import sys

import pytest

from scrubjay.runtime.errors import Unavailable
from tests.documents.test_readers import read


@pytest.fixture
def as_tesseract(tmp_path, monkeypatch):
    def install(script):
        (tmp_path / "tesseract").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "tesseract").chmod(0o755)
        monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")

    return install


def test_it_inherits_no_key(as_tesseract, tmp_path, monkeypatch):
    for name in ("SCRUBJAY_SERVICE_TOKEN", "LANGSMITH_API_KEY", "HOMEBREW_GITHUB_API_TOKEN", "LD_SDK_KEY"):
        monkeypatch.setenv(name, "not-for-readers")
    monkeypatch.setenv("TESSDATA_PREFIX", "languages")
    as_tesseract(f"env > {tmp_path}/seen")
    read("sign.png")
    seen = (tmp_path / "seen").read_text()
    assert ("TESSDATA_PREFIX=languages" in seen, "not-for-readers" in seen) == (True, False)


def test_a_file_is_not_blamed_when_its_reader_is_told_to_stop(as_tesseract):
    as_tesseract("kill $PPID")
    with pytest.raises(Unavailable):
        read("sign.png")


@pytest.mark.full
def test_it_ends_with_a_killed_server_and_takes_tesseract_along(as_tesseract, tmp_path):
    os.mkfifo(pipe := tmp_path / "held-open")
    as_tesseract(f"exec sleep 60 > {pipe}")
    serving = "from tests.documents.test_readers import read; read('sign.png')"
    with subprocess.Popen([sys.executable, "-c", serving]) as server, pipe.open() as held:
        server.kill()
        assert select.select([held], [], [], 30)[0]
