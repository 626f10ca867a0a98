"""What `hook install`, `remove`, `trust` and `untrust` do. Each returns the lines to show."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from scrubjay.api.errors import Code, Refusal
from scrubjay.hosts.hooks import trust, wiring
from scrubjay.hosts.hooks.event import HOST_NAMES, Harness
from scrubjay.hosts.hooks.memory import server_of
from scrubjay.hosts.hooks.pi_extension import copy_pi_extension, delete_pi_extension
from scrubjay.hosts.hooks.running import NO_PROJECT
from scrubjay.hosts.hooks.status import status_of
from scrubjay.hosts.hooks.workspace import (
    PI_FILE,
    WORKSPACE_FILE,
    Workspace,
    find_root,
    find_workspace,
    read_settings,
    repository_root,
)
from scrubjay.hosts.settings_files import SettingsFile


def install(harness: Harness, folder: Path, project: str | None, dry_run: bool) -> list[str]:
    settings = None if harness == "pi" else wiring.with_hooks(harness)
    workspace = None if project is None else _workspace_for(project, folder)
    naming = _naming(workspace) if workspace else None
    project_id = trust.look_up(workspace) if workspace else ""
    place = wiring.place_of(harness)
    if dry_run:
        change = settings.diff() if settings else f"The extension would be copied to {place}."
        return [*filter(None, [change, naming.diff() if naming else ""]), "Nothing was changed."]
    settings.save() if settings else copy_pi_extension()
    lines = [f"The hooks for {HOST_NAMES[harness]} are in {place}."]
    if workspace and naming:
        naming.save()
        lines.append(_grant(workspace, project_id))
    elif (status := status_of(harness, folder)).state != "on":
        lines.append(f"Here they are {status.state}. {status.reason}")
    if harness == "codex":
        lines.append("Codex runs them once you have approved them in its /hooks.")
    return lines


def remove(harness: Harness) -> list[str]:
    if harness == "pi":
        was_there = delete_pi_extension()
    else:
        settings = wiring.without_hooks(harness)
        was_there = settings.is_changed
        settings.save()
    outcome = "were removed from" if was_there else "are not in"
    return [f"The hooks for {HOST_NAMES[harness]} {outcome} {wiring.place_of(harness)}."]


def trust_folder(folder: Path, harness: Harness | None, project: str | None) -> list[str]:
    workspace = find_workspace(folder, harness) if project is None else _workspace_for(project, folder)
    if workspace is None:
        raise Refusal(Code.NOT_FOUND, NO_PROJECT)
    project_id = trust.look_up(workspace)
    if project is not None:
        _naming(workspace).save()
    return [_grant(workspace, project_id)]


def untrust_folder(folder: Path) -> list[str]:
    """Its file may be gone or broken by now."""
    roots = {find_root(folder, "pi"), find_root(folder, "claude"), repository_root(folder), folder}
    revoked = [root for root in roots if root and trust.revoke(root)]
    return [f"Hooks no longer act in {root}." for root in revoked] or [f"{folder} was not trusted."]


def _workspace_for(project: str, folder: Path) -> Workspace:
    """The workspace as it will be once it names this project."""
    if not (project := project.strip()):
        raise Refusal(Code.INVALID_ARGUMENT, "--project is empty. See `scrubjay project list`.")
    root = repository_root(folder)
    if (named := find_root(folder, None)) and named.is_relative_to(root):
        root = named
    if (root / PI_FILE).is_file() and read_settings(root / PI_FILE).get("project") not in (None, "", project):
        raise Refusal(
            Code.INVALID_ARGUMENT, f"{root / PI_FILE} names another project. Change it there first."
        )
    workspace = Workspace(root, project)
    if (root / WORKSPACE_FILE).is_file():
        return replace(workspace, server=read_settings(root / WORKSPACE_FILE).get("server", ""))
    return workspace


def _naming(workspace: Workspace) -> SettingsFile:
    file = workspace.root / WORKSPACE_FILE
    if file.is_symlink():
        raise Refusal(
            Code.INVALID_ARGUMENT, f"{file} is a link, so it was not written. Replace it with a file."
        )
    settings = SettingsFile(file)
    settings.set(["project"], workspace.project)
    return settings


def _grant(workspace: Workspace, project_id: str) -> str:
    trust.grant(workspace, project_id)
    where = f"{workspace.project} on {trust.describe_server(server_of(workspace.project))}"
    return f"{workspace.root} is trusted. Its conversations are briefed from, and saved to, {where}."
