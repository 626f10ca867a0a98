"""How a host is to start the bridge, and how that host spells it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from scrubjay.api.hosts.known import Host

Entry = dict[str, Any]

URL, KEY, HOME = "SCRUBJAY_URL", "SCRUBJAY_API_KEY", "SCRUBJAY_HOME"


@dataclass(frozen=True)
class Launch:
    command: list[str]
    env: dict[str, str]
    # Whether this shell's SCRUBJAY_API_KEY is for the server in `env`.
    uses_key_variable: bool
    # Whether the host is to pass that variable on.
    passes_key_variable: bool


def narrowing_flags(project: str | None, read_only: bool) -> list[str]:
    """`install` and `mcp` take the same."""
    return [*(["--project", project] if project else []), *(["--read-only"] if read_only else [])]


def entry_for(host: Host, launch: Launch, old: Any = None) -> Entry:
    """What the user added to an older entry that starts a program stays: timeouts, approvals, variables."""
    entry: Entry = {**host.defaults, **(old if starts_a_program(old) else {})}
    old_env = entry[host.env_field] if isinstance(entry.get(host.env_field), dict) else {}
    env = {name: value for name, value in old_env.items() if name not in (HOME, URL, KEY)} | launch.env
    # A key that the user put there stays for as long as it goes to the same server. A reference to the
    # variable does not, once that holds another server's key.
    is_barred = KEY in launch.env and KEY in str(old_env.get(KEY))
    if old_env.get(KEY) and old_env.get(URL) == env.get(URL) and not is_barred:
        env[KEY] = old_env[KEY]
    if host.has_one_command_list:
        entry["command"] = launch.command
    else:
        entry["command"], *entry["args"] = launch.command
    if launch.passes_key_variable and host.key_reference:
        env.setdefault(KEY, host.key_reference)
    if launch.passes_key_variable and (field := host.passed_variables_field):
        passed = entry[field] if isinstance(entry.get(field), list) else []
        entry[field] = passed if KEY in passed else [*passed, KEY]
    return entry | ({host.env_field: env} if env or old_env else {})


def starts_a_program(entry: Any) -> bool:
    return isinstance(entry, dict) and "command" in entry
