"""Debian's packages, unpacked and not installed, so that no root is needed."""

from __future__ import annotations

import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path


def unpack(packages: Sequence[str], into: Path, with_dependencies: bool = False) -> None:
    """The dependencies are those that this system lacks. Raises LookupError with apt's words."""
    with tempfile.TemporaryDirectory() as scratch:
        # Package lists of our own: the system's may be empty, and only root may refresh them.
        work = Path(scratch)
        for folder in ("lists/partial", "cache/archives/partial"):
            (work / folder).mkdir(parents=True)
        # The system's hooks are cleared, since they would refresh or clean its own caches.
        (work / "apt.conf").write_text(
            f'Dir::State::Lists "{work}/lists"; Dir::Cache "{work}/cache"; Acquire::Languages "none";\n'
            'Debug::NoLocking "true";\n'
            "#clear APT::Update::Pre-Invoke;\n"
            "#clear APT::Update::Post-Invoke;\n"
            "#clear APT::Update::Post-Invoke-Success;\n"
        )
        apt = ["apt-get", "-q", "-c", str(work / "apt.conf")]
        # An unrelated source that cannot be reached fails the update, and does no harm.
        update = subprocess.run([*apt, "update"], capture_output=True, text=True)
        whole = ["install", "--download-only", "--reinstall", "--no-install-recommends", "--yes"]
        command = [*apt, *(whole if with_dependencies else ["download"]), *packages]
        download = subprocess.run(command, cwd=work, capture_output=True, text=True)
        if download.returncode:
            raise LookupError(update.stderr + download.stderr)
        for package in work.rglob("*.deb"):
            subprocess.run(["dpkg", "-x", package, into], check=True)
