"""Installs Basic Memory outside the checkout. It is under the AGPL, so it is only ever run as a program."""

from __future__ import annotations

import shutil
import subprocess
import sys
from pathlib import Path

from filelock import FileLock
from huggingface_hub import hf_hub_download

from devtools.processes import inherited
from devtools.programs import Failure, cache_folder, fetch_from_conda

VERSION = "0.24.1"
# Its vector index is an SQLite extension, which not every build of Python can load. This one can.
_PYTHON = "python=3.12"
_ENCODER = "Xenova/all-MiniLM-L6-v2"
_ENCODER_FILES = (
    "onnx/model.onnx",
    "config.json",
    "special_tokens_map.json",
    "tokenizer.json",
    "tokenizer_config.json",
)
# Where its runtime, fastembed, looks for that model in a Hugging Face cache.
_CACHED_AS = "models--Qdrant--all-MiniLM-L6-v2-onnx"


def installed() -> Path:
    """The folder that holds `bin/bm` and `models`."""
    prefix = cache_folder() / f"basic-memory-{VERSION}"
    with FileLock(f"{prefix}.lock"):
        if not (prefix / ".complete").exists():
            print(f"Fetching Basic Memory {VERSION} into {prefix}", file=sys.stderr)
            shutil.rmtree(prefix, ignore_errors=True)
            fetch_from_conda(_PYTHON, prefix)
            _install_package(prefix)
            _provide_encoder(prefix / "models" / _CACHED_AS)
            (prefix / ".complete").touch()
    return prefix


def _install_package(prefix: Path) -> None:
    pip = [sys.executable, "-m", "pip", "--python", str(prefix / "bin/python")]
    done = subprocess.run(
        [*pip, "install", f"basic-memory=={VERSION}"],
        env=inherited("PYTHON", "PIP_CONSTRAINT"),
        capture_output=True,
        text=True,
    )
    if done.returncode:
        raise Failure(f"pip cannot install Basic Memory {VERSION}.\n{done.stderr[-2000:]}")


def _provide_encoder(repository: Path) -> None:
    """The fp32 weights of Scrubjay's own model, so that neither side wins by a smaller one."""
    for name in _ENCODER_FILES:
        source = Path(hf_hub_download(_ENCODER, name))
        revision = source.parents[name.count("/")].name
        snapshot = repository / "snapshots" / revision
        snapshot.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, snapshot / source.name)
    (repository / "refs").mkdir()
    (repository / "refs/main").write_text(revision)
