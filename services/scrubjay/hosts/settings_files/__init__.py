"""Edits another program's settings, in JSON with comments or in TOML, and leaves every other byte alone."""

from scrubjay.hosts.settings_files.file import SettingsFile

__all__ = ["SettingsFile"]
