"""Puts the hooks into a host's settings for the user, and takes them out. Trust says where they act."""

from __future__ import annotations

import os
import re
import shlex
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from scrubjay.api.errors import Code, Refusal
from scrubjay.hosts.hooks.event import Harness
from scrubjay.hosts.hooks.workspace import repository_root
from scrubjay.hosts.install.launch import this_program
from scrubjay.hosts.settings_files import SettingsFile

_EVENTS = {"SessionStart": "session-start", "PreCompact": "pre-compact", "Stop": "stop"}
# The variable that moves the host's folder, that folder, and our place in it.
_PLACES: dict[Harness, tuple[str, str, str]] = {
    "claude": ("CLAUDE_CONFIG_DIR", "~/.claude", "settings.json"),
    "codex": ("CODEX_HOME", "~/.codex", "hooks.json"),
    "pi": ("PI_CODING_AGENT_DIR", "~/.pi/agent", "extensions/scrubjay"),
}
# Longer than a hook's own deadline.
_TIMEOUT_SECONDS = 10
_OURS = re.compile(r"""scrubjay(?:\.exe)?["']? hook (?:session-start|pre-compact|stop) --harness \w+\Z""")


def place_of(harness: Harness) -> Path:
    variable, usual, name = _PLACES[harness]
    return Path(os.environ.get(variable) or usual).expanduser() / name


def with_hooks(harness: Harness) -> SettingsFile:
    """Not saved yet."""
    settings = SettingsFile(place_of(harness))
    for event, name in _EVENTS.items():
        command = _command("hook", name, "--harness", harness)
        if ours := list(_ours(settings, event)):
            settings.set([*ours[0], "command"], command)
        else:
            group = {"hooks": [{"type": "command", "command": command, "timeout": _TIMEOUT_SECONDS}]}
            settings.set(["hooks", event, len(_list(settings, ["hooks", event]))], group)
    return settings


def without_hooks(harness: Harness) -> SettingsFile:
    """Not saved yet."""
    settings = SettingsFile(place_of(harness))
    for event in _EVENTS:
        for keys in reversed(list(_ours(settings, event))):
            settings.remove(keys)
            # Then the group, the event and `hooks`, each if that has left it empty.
            for emptied, holder in ((keys[:4], keys[:3]), (keys[:2], keys[:2]), (keys[:1], keys[:1])):
                if settings.get(emptied):
                    break
                settings.remove(holder)
    return settings


def installed_by(harness: Harness, folder: Path) -> list[str]:
    """What makes the host run the hooks in this folder. Refuses if it is set up not to."""
    if harness == "pi":
        return [str(place_of("pi"))] if (place_of("pi") / "index.ts").is_file() else []
    files = [SettingsFile(path) for path in _settings_paths(harness, folder)]
    # A later file overrides an earlier one.
    switches = [each for each in files if each.get(["disableAllHooks"]) is not None]
    if switches and switches[-1].get(["disableAllHooks"]):
        raise Refusal(Code.FORBIDDEN, f"{switches[-1].path} sets disableAllHooks.")
    found = []
    plugins: dict[str, object] = {}
    for settings in files:
        commands = [settings.get([*keys, "command"]) for event in _EVENTS for keys in _ours(settings, event)]
        for command in commands:
            _require_program(settings.path, command)
        found += [str(settings.path)] * bool(commands)
        if isinstance(enabled := settings.get(["enabledPlugins"]), dict):
            plugins |= enabled
    return found + [
        f"the plugin {name}" for name, is_on in plugins.items() if is_on and name.startswith("scrubjay@")
    ]


def is_our_plugin(root: Path) -> bool:
    with suppress(Refusal):
        return bool(SettingsFile(root / ".claude-plugin/plugin.json").get(["name"]) == "scrubjay")
    return False


def settings_give_briefing(folder: Path) -> bool:
    """Whether Claude Code runs a `session-start` that works here, apart from the plugin's."""
    for path in _settings_paths("claude", folder):
        with suppress(Refusal):
            settings = SettingsFile(path)
            for keys in _ours(settings, "SessionStart"):
                _require_program(path, settings.get([*keys, "command"]))
                # With a matcher, it may not run this time.
                if settings.get([*keys[:3], "matcher"]) in (None, "", "*"):
                    return True
    return False


def _settings_paths(harness: Harness, folder: Path) -> list[Path]:
    names = ["settings.json", "settings.local.json"] if harness == "claude" else ["hooks.json"]
    paths = [place_of(harness), *(repository_root(folder) / f".{harness}" / name for name in names)]
    return list(dict.fromkeys(paths))


def _require_program(path: Path, command: str) -> None:
    with suppress(ValueError):
        program = Path(shlex.split(command)[0])
        if program.is_absolute() and not program.exists():
            raise Refusal(
                Code.NOT_FOUND, f"{path} runs {program}, which is gone. Run `scrubjay hook install`."
            )


def _command(*arguments: str) -> str:
    """By its full path, as a host's PATH may not be the terminal's."""
    words = [*this_program(), *arguments]
    if os.name == "nt":
        return subprocess.list2cmdline(word.replace("\\", "/") for word in words)
    return shlex.join(words)


def _ours(settings: SettingsFile, event: str) -> Iterator[list[str | int]]:
    for group in range(len(_list(settings, ["hooks", event]))):
        keys: list[str | int] = ["hooks", event, group, "hooks"]
        for position, hook in enumerate(_list(settings, keys)):
            if isinstance(hook, dict) and _OURS.search(str(hook.get("command"))):
                yield [*keys, position]


def _list(settings: SettingsFile, keys: list[str | int]) -> list[object]:
    # Asking for an item refuses what is no list.
    settings.get([*keys, 0])
    return settings.get(keys) or []
