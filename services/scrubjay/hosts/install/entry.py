"""Puts an entry in a host's settings."""

from __future__ import annotations

from typing import Any

from scrubjay.api.hosts.entry import Entry, starts_a_program
from scrubjay.api.hosts.known import Host
from scrubjay.hosts.settings_files import SettingsFile


def put_entry(file: SettingsFile, host: Host, entry: Entry) -> None:
    if starts_a_program(file.get(host.entry_keys)):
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
