"""A group that imports a command's module only when that command is asked for."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import Any, ClassVar, NamedTuple

import typer
from typer.core import TyperGroup


class Entry(NamedTuple):
    """A command or group on the `app` of `scrubjay.cli.<module>`, or else that `app` as a whole."""

    name: str
    module: str
    summary: str

    def load(self) -> Any:
        parent = typer.Typer(rich_markup_mode=None)
        parent.add_typer(import_module(f"scrubjay.cli.{self.module}").app, name=self.name)
        group: Any = typer.main.get_group(parent).commands[self.name]
        return group.commands.get(self.name, group)


class _Loaded(Mapping[str, Any]):
    def __init__(self, sections: Mapping[str, list[Entry]]) -> None:
        self._entries = {entry.name: entry for entries in sections.values() for entry in entries}

    def __getitem__(self, name: str) -> Any:
        return self._entries[name].load()

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)


class LazyGroup(TyperGroup):
    sections: ClassVar[Mapping[str, list[Entry]]]

    def __init__(self, **options: Any) -> None:
        options["commands"] = _Loaded(self.sections)
        super().__init__(**options)

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        # On its way to a command's help, Typer would import pydantic to read each group's options.
        if args[-1:] == ["--help"] and not ctx.resilient_parsing and (named := _context_of(ctx, args[:-1])):
            typer.echo(named.get_help())
            raise typer.Exit
        return super().parse_args(ctx, args)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for title, entries in self.sections.items():
            with formatter.section(title):
                formatter.write_dl([(entry.name.ljust(width), entry.summary) for entry in entries])


def _context_of(context: Any, words: list[str]) -> Any:
    """Of the command that the words name. None if there is none, or `--help` after them would be a value."""
    for word in words:
        if not hasattr(context.command, "commands"):
            return None if "--" in words or _takes_value(context.command, words[-1]) else context
        if (command := context.command.commands.get(word)) is None:
            return None
        context = command.context_class(command, context, word, **command.context_settings)
    return context


def _takes_value(command: Any, word: str) -> bool:
    options = (each for each in command.params if each.param_type_name == "option")
    return any(word in option.opts and not option.is_flag for option in options)
