"""Write the two lock files, keeping pins that still fit. With --check, fail if one does not fit pyproject."""

from __future__ import annotations

import argparse
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from devtools.install import SELECTIONS
from devtools.project import LOCK, MODELS_LOCK, dependencies, dev_tools

_HEADER = "# Written by `make lock`, for Linux, macOS and Windows. pip reads it as constraints.\n"
_PIN = re.compile(r"(?P<name>[\w.-]+)==(?P<version>[\w.!]+)( ; [^/]+)?")
# A fixed release, so that a CPU build of it that pip can see is taken before gigabytes of CUDA.
_TORCH = "torch==2.13.0"


def wanted() -> dict[Path, list[str]]:
    return {
        LOCK: [*dependencies(SELECTIONS["dev"].extras), *dev_tools()],
        MODELS_LOCK: [*dependencies(SELECTIONS["models"].extras), *dev_tools(), _TORCH],
    }


def resolve(requirements: list[str], preferred: str, upgrade: list[str]) -> str:
    options = ["--universal", "--python-version=3.11", "--no-header", "--no-annotate", "--quiet"]
    upgrades = [f"--upgrade-package={name}" for name in upgrade]
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch) / "pins.txt"
        output.write_text(preferred)
        command = [sys.executable, "-m", "uv", "pip", "compile", "-", f"--output-file={output}"]
        if subprocess.run(
            [*command, *options, *upgrades], input="\n".join(requirements), text=True
        ).returncode:
            sys.exit("The requirements in pyproject.toml cannot be resolved.")
        return _HEADER + output.read_text()


def write(upgrade: list[str]) -> None:
    requirements = wanted()
    LOCK.write_text(resolve(requirements[LOCK], LOCK.read_text(), upgrade))
    # The first lock's pins lead, so that the two differ only where the extra forces it.
    shared = _versions(LOCK.read_text())
    own = [line for line in _lines(MODELS_LOCK.read_text()) if _versions(line).keys().isdisjoint(shared)]
    preferred = LOCK.read_text() + "\n".join(own)
    MODELS_LOCK.write_text(resolve(requirements[MODELS_LOCK], preferred, upgrade))


def faults(lock: str, requirements: list[str]) -> Iterator[str]:
    yield from (f"`{line}` is not a plain pin" for line in _lines(lock) if not _PIN.fullmatch(line))
    versions = _versions(lock)
    for requirement in map(Requirement, requirements):
        pinned = versions.get(canonicalize_name(requirement.name), [])
        if not pinned or not all(version in requirement.specifier for version in pinned):
            yield f"{requirement} is pinned to {' and '.join(pinned) or 'nothing'}"


def _lines(lock: str) -> list[str]:
    return [line for line in lock.splitlines() if line and not line.startswith("#")]


def _versions(lock: str) -> dict[str, list[str]]:
    """A package has several when Python versions need different ones."""
    versions: dict[str, list[str]] = {}
    for pin in filter(None, map(_PIN.fullmatch, _lines(lock))):
        versions.setdefault(canonicalize_name(pin["name"]), []).append(pin["version"])
    return versions


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m devtools.lock", description=__doc__)
    parser.add_argument("--check", action="store_true")
    parser.add_argument("upgrade", nargs="*", help="packages to move to their newest release")
    arguments = parser.parse_args()
    if not arguments.check:
        write(arguments.upgrade)
    found = [
        f"{lock.name}: {fault}"
        for lock, requirements in wanted().items()
        for fault in faults(lock.read_text(), requirements)
    ]
    if found:
        sys.exit("\n".join([*found, "Run `make lock`."]))


if __name__ == "__main__":
    main()
