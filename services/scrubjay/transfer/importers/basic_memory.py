"""The projects that Basic Memory's config.json lists, and what its ignore file leaves out of them."""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter, ValidationError

from scrubjay.api.errors import Code, Refusal
from scrubjay.api.globs import Globs
from scrubjay.notes.encoding import plain_text
from scrubjay.notes.lines import BOM
from scrubjay.transfer.importers.records import fields_of, text_of

# Newer versions, then older ones. A cloud project's `path` is a place on its server.
_CLOUD_FOLDER_KEYS = ("local_sync_path", "cloud_sync_path")


class Listed(NamedTuple):
    name: str
    # None for a cloud project that has no copy on this machine.
    folder: Path | None
    is_default: bool


def config_file(given: Path | None) -> Path:
    path = given or Path(os.environ.get("BASIC_MEMORY_CONFIG_DIR") or Path.home() / ".basic-memory")
    return path / "config.json" if path.is_dir() or not given else path


def listed_projects(file: Path) -> list[Listed]:
    try:
        config = fields_of(json.loads(file.read_bytes()))
    except OSError as error:
        message = f"{file} cannot be read: {error.strerror}. Give the path of Basic Memory's config.json."
        raise Refusal(Code.NOT_FOUND, message) from None
    except UnicodeError:
        raise Refusal(Code.INVALID_ARGUMENT, f"{file} is not text in UTF-8. Save it as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise Refusal(Code.INVALID_ARGUMENT, f"{file} is not valid JSON: {error}.") from None
    if not (projects := fields_of(config.get("projects"))):
        raise Refusal(Code.INVALID_ARGUMENT, f"{file} lists no `projects`. Is it Basic Memory's config.json?")
    default = config.get("default_project")
    return [Listed(text_of(name), _folder(entry), name == default) for name, entry in projects.items()]


def ignored(file: Path) -> list[str]:
    """The lines of the .bmignore beside the config, which Basic Memory applies to every project."""
    ignore_file = file.with_name(".bmignore")
    try:
        text = plain_text(ignore_file.read_bytes()) if ignore_file.exists() else ""
    except OSError as error:
        raise Refusal(Code.INVALID_ARGUMENT, f"{ignore_file} cannot be read: {error.strerror}.") from None
    lines = (line.strip() for line in text.removeprefix(BOM).splitlines())
    try:
        return TypeAdapter(Globs).validate_python([line for line in lines if line and line[0] != "#"])
    except ValidationError as error:
        cause = f"{ignore_file} cannot be a project's excludes ({error.errors()[0]['msg']})."
        advice = "Copy it into each project's folder, and add --no-bmignore."
        raise Refusal(Code.INVALID_ARGUMENT, f"{cause} {advice}") from None


def _folder(entry: object) -> Path | None:
    """Before 0.19 an entry was only its path."""
    fields = entry if isinstance(entry, dict) else {"path": entry}
    keys = [*_CLOUD_FOLDER_KEYS, "path"] if fields.get("mode") == "cloud" else ["path"]
    paths = (Path(os.path.expanduser(text_of(fields.get(key)))) for key in keys)  # noqa: PTH111
    return next((path for path in paths if path.is_absolute()), None)
