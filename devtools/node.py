"""Node.js and pinned npm packages, for the tests that drive real JavaScript clients."""

from __future__ import annotations

import hashlib
import os
import shutil
import subprocess
from pathlib import Path

from filelock import FileLock

from devtools.programs import Failure, cache_folder, program


def environment() -> dict[str, str]:
    """This process's environment, with the pinned Node.js first on PATH."""
    return {**os.environ, "PATH": f"{program('node').parent}{os.pathsep}{os.environ['PATH']}"}


def packages(source: Path) -> Path:
    """A cached folder with the `node_modules` that the package.json and lock file in `source` name."""
    manifests = [source / "package.json", source / "package-lock.json"]
    digest = hashlib.sha256(b"".join(manifest.read_bytes() for manifest in manifests)).hexdigest()
    folder = cache_folder() / f"npm-{digest[:16]}"
    with FileLock(f"{folder}.lock"):
        if not (folder / ".complete").exists():
            folder.mkdir(exist_ok=True)
            for manifest in manifests:
                shutil.copy(manifest, folder)
            command = ["npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund"]
            done = subprocess.run(command, cwd=folder, env=environment(), capture_output=True, text=True)
            if done.returncode:
                raise Failure(f"npm cannot install the packages of {source}.\n{done.stderr}")
            (folder / ".complete").touch()
    return folder
