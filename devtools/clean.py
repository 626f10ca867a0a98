"""`make clean`: stop the checkout's servers and remove what was built. Standard library only."""

from __future__ import annotations

import os
import shutil
import subprocess

from devtools.install import SELECTIONS, install, program_in
from devtools.project import CLUSTER, DEMO, DEMO_HOME, ROOT

_VENV = SELECTIONS["dev"].venv
_BUILT = (".venv", ".venv-models", "dist", ".hypothesis", ".*_cache")
_SOURCES = ("services", "devtools", "benchmarks", "tests")


def _stop_demo() -> None:
    command = program_in(_VENV, "scrubjay")
    if DEMO_HOME.exists() and command.exists():
        subprocess.run([command, "stop"], env=os.environ | {"SCRUBJAY_HOME": str(DEMO_HOME)}, check=True)
        print(f"{DEMO} stays, since agents may have written notes there.")


def _remove_cluster() -> None:
    if CLUSTER.exists():
        install("dev")
        down = [str(program_in(_VENV, "python")), "-m", "devtools.cluster", "down"]
        subprocess.run(down, cwd=ROOT, stdout=subprocess.DEVNULL, check=True)
        # For root, this can be a link to data outside the checkout.
        shutil.rmtree((CLUSTER / "postgres").resolve(), ignore_errors=True)
        shutil.rmtree(CLUSTER)


def main() -> None:
    _stop_demo()
    _remove_cluster()
    for pattern in (*_BUILT, *(f"{source}/**/__pycache__" for source in _SOURCES)):
        for folder in list(ROOT.glob(pattern)):
            shutil.rmtree(folder)


if __name__ == "__main__":
    main()
