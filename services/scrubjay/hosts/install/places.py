"""Where a host's settings are on this machine."""

from __future__ import annotations

import os
from pathlib import Path

from platformdirs import user_config_path

from scrubjay.api.errors import Code, Refusal
from scrubjay.api.hosts.known import APPS, Host, UserFile


def settings_paths(host: Host, is_shared: bool) -> list[Path]:
    """The likeliest first."""
    if is_shared and not host.project_files:
        raise Refusal(
            Code.INVALID_ARGUMENT, f"{host.title} has no settings for a repository. Use --scope user."
        )
    files = [Path.cwd() / name for name in host.project_files] if is_shared else map(_path, host.user_files)
    return sorted(files, key=lambda file: (not os.path.lexists(file), not os.path.lexists(file.parent)))


def _path(file: UserFile) -> Path:
    usual = user_config_path(roaming=True) if file.folder == APPS else file.folder
    return Path(os.environ.get(file.moved_by) or usual).expanduser().absolute() / file.name
