"""Reads and edits config.toml, keeping its comments and layout."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from difflib import get_close_matches
from typing import Any, Literal, NamedTuple

import tomlkit
from filelock import FileLock
from pydantic import TypeAdapter, ValidationError
from pydantic_settings import EnvSettingsSource
from tomlkit.exceptions import TOMLKitError

from scrubjay.api.errors import Code, Refusal
from scrubjay.client.home import Home, replace_privately
from scrubjay.runtime.settings import Settings

NAMES = list(Settings.model_fields)
# They say which file and which server is meant, so no file can hold them.
_CLIENT_NAMES = ("home", "url", "api_key")
_URL_WITH_CREDENTIALS = re.compile(r"@|://.*\?")


class Setting(NamedTuple):
    name: str
    value: Any
    source: Literal["default", "file", "environment"]
    hidden: bool

    def as_text(self) -> str:
        if self.hidden:
            return "********"
        if self.value is None:
            return ""
        return self.value if isinstance(self.value, str) else json.dumps(self.value)


class _AsGiven(Settings):
    """So that a value is checked even while the environment overrides it."""

    @classmethod
    def settings_customise_sources(cls, settings_cls: Any, init_settings: Any, **_others: Any) -> Any:  # type: ignore[override]
        return (init_settings,)


class ConfigFile:
    def __init__(self, home: Home) -> None:
        self._home, self.path = home, home.config_file
        self._environment = EnvSettingsSource(Settings)()
        self._document = self._read()

    def settings(self) -> list[Setting]:
        return [self.setting(name) for name in (*_CLIENT_NAMES, *NAMES)]

    def setting(self, asked: str) -> Setting:
        name = _known(asked)
        if name in _CLIENT_NAMES:
            given = os.environ.get(f"SCRUBJAY_{name.upper()}", "")
            value = str(self._home.root) if name == "home" else given
            return _shown(name, value, "environment" if given else "default")
        if name in self._environment:
            return _shown(name, _typed(name, self._environment[name]), "environment")
        if name in self._document:
            return _shown(name, _typed(name, self._document.unwrap()[name]), "file")
        return _shown(name, Settings.model_fields[name].default, "default")

    def faults(self) -> list[str]:
        """What would stop the server's start."""
        return [f"{name}: {cause}." for name, cause in self._faults({}).items()]

    def change(self, asked: Mapping[str, str | None]) -> tuple[list[Setting], bool]:
        """None removes a setting. Returns them as they now are, and whether the file changed."""
        self._home.create()
        try:
            with FileLock(self._home.root / "config.lock"):
                self._document = self._read()
                before = self._document.as_string()
                names = self._edit(asked)
                if is_changed := (text := self._document.as_string()) != before:
                    # The file may be a link into a folder of dotfiles.
                    replace_privately(self.path.resolve(), text.removesuffix("\n"))
        except UnicodeEncodeError:
            raise Refusal(Code.INVALID_ARGUMENT, "A value is not UTF-8. Nothing was changed.") from None
        except OSError as error:
            raise Refusal(Code.UNAVAILABLE, f"{self.path} cannot be written: {error.strerror}.") from None
        return [self.setting(name) for name in names if name in NAMES], is_changed

    def _edit(self, asked: Mapping[str, str | None]) -> list[str]:
        # A mistyped name that is in the file can be taken out of it.
        changes = {
            name if value is None and name in self._document else _writable(name): value
            for name, value in asked.items()
        }
        given = {name: value for name, value in changes.items() if value is not None}
        old_faults = self._faults({})
        for name in changes.keys() - given.keys():
            self._document.pop(name, None)
        # One fault that was there before must not keep another from being mended.
        if faults := [
            f"{name}: {cause}"
            for name, cause in self._faults(given).items()
            if name in given or name not in old_faults
        ]:
            raise Refusal(Code.INVALID_ARGUMENT, f"{'; '.join(faults)}. Nothing was changed.")
        for name, value in given.items():
            self._document[name] = _typed(name, value)
        return list(changes)

    def _faults(self, given: Mapping[str, str]) -> dict[str, str]:
        try:
            _AsGiven.model_validate({**self._document.unwrap(), **self._environment, **given})
        except ValidationError as error:
            return {str(each["loc"][0]): each["msg"].removeprefix("Value error, ") for each in error.errors()}
        return {}

    def _read(self) -> tomlkit.TOMLDocument:
        try:
            return tomlkit.parse(self.path.read_bytes().decode("utf-8-sig"))
        except FileNotFoundError:
            return tomlkit.document()
        except (TOMLKitError, UnicodeDecodeError) as error:
            raise Refusal(Code.INVALID_ARGUMENT, f"{self.path} is not TOML in UTF-8: {error}.") from None
        except OSError as error:
            raise Refusal(Code.UNAVAILABLE, f"{self.path} cannot be read: {error.strerror}.") from None


def _known(asked: str) -> str:
    name = asked.lower().replace("-", "_").removeprefix("scrubjay_")
    if name in NAMES or name in _CLIENT_NAMES:
        return name
    # In `name=value`, the value may be a secret.
    name = name.partition("=")[0]
    near = "".join(f" Did you mean {each}?" for each in get_close_matches(name, NAMES, 1))
    raise Refusal(Code.NOT_FOUND, f"There is no setting {name!r}.{near} See `scrubjay config list`.")


def _writable(asked: str) -> str:
    if (name := _known(asked)) in _CLIENT_NAMES:
        message = f"{name} is read only from the environment. Set SCRUBJAY_{name.upper()} there."
        raise Refusal(Code.INVALID_ARGUMENT, message)
    return name


def _typed(name: str, value: object) -> Any:
    """A value that the server would refuse stays as it was written."""
    with suppress(ValidationError):
        return TypeAdapter(Settings.model_fields[name].rebuild_annotation()).validate_python(value)
    return str(value)


def _shown(name: str, value: Any, source: Literal["default", "file", "environment"]) -> Setting:
    is_secret = name == "api_key" or (name in NAMES and not Settings.model_fields[name].repr)
    is_address = name.endswith(("url", "endpoint"))
    hidden = bool(value) and (is_secret or (is_address and bool(_URL_WITH_CREDENTIALS.search(str(value)))))
    return Setting(name, None if hidden else value, source, hidden)
