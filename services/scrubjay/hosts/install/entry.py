"""A launch, as one host spells it."""

from __future__ import annotations

from typing import Any

from scrubjay.hosts.install.known_hosts import Host
from scrubjay.hosts.install.launch import HOME, KEY, URL, Launch
from scrubjay.hosts.settings_files import SettingsFile

Entry = dict[str, Any]


def entry_for(host: Host, launch: Launch, old: Any = None) -> Entry:
    """What the user added to an older entry that starts a program stays: timeouts, approvals, variables."""
    entry: Entry = {**host.defaults, **(old if _starts_a_program(old) else {})}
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


def put_entry(file: SettingsFile, host: Host, entry: Entry) -> None:
    if _starts_a_program(file.get(host.entry_keys)):
        _update(file, host.entry_keys, entry)
    else:
        file.set(host.entry_keys, entry)


def _update(file: SettingsFile, keys: tuple[str, ...], new: Any) -> None:
    """Value by value, which keeps the comments between them."""
    old = file.get(keys)
    if not (isinstance(old, dict) and isinstance(new, dict)):
        file.set(keys, new)
        return
    for name, value in new.items():
        _update(file, (*keys, name), value)
    for name in old.keys() - new.keys():
        file.remove((*keys, name))


def _starts_a_program(entry: Any) -> bool:
    return isinstance(entry, dict) and "command" in entry
