"""Where the checkout is, and what its pyproject.toml requires. Standard library only."""

from __future__ import annotations

import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
LOCK = ROOT / "requirements.lock"
MODELS_LOCK = ROOT / "requirements-models.lock"
CLUSTER = ROOT / ".cluster"
DEMO = ROOT / ".demo"
DEMO_HOME = DEMO / "home"


def pyproject() -> dict[str, Any]:
    return tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))


def dev_tools() -> list[str]:
    return list(pyproject()["dependency-groups"]["dev"])


def dependencies(extras: Iterable[str]) -> list[str]:
    project = pyproject()["project"]
    optional = (each for extra in extras for each in project["optional-dependencies"][extra])
    return [*project["dependencies"], *optional]
