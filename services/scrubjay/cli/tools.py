"""A command for each MCP tool, with a flag for each of its arguments."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from scrubjay.api.base import Operation
from scrubjay.api.errors import Code, Refusal
from scrubjay.api.operations import TOOLS
from scrubjay.api.schemas import input_schema
from scrubjay.cli.calling import JsonOption, ProjectOption, absolute, call, or_default
from scrubjay.cli.output import show

# The argument that a command also takes without its flag.
_POSITIONAL = {
    "search": "query",
    "recall": "query",
    "remember": "text",
    "write": "title",
    "list": "path",
    "find": "path",
    "project": "command",
    "schema": "command",
    "man": "page",
    "project_delete": "name",
}


def tools_app() -> typer.Typer:
    app = typer.Typer(
        no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False
    )
    for operation in TOOLS:
        app.command(operation.name.replace("_", "-"), help=operation.description.partition(" Example:")[0])(
            _command(operation)
        )
    return app


def _command(operation: Operation[Any, Any]) -> Callable[..., None]:
    positional = _POSITIONAL.get(operation.name, "identifier")

    def command(words: list[str] | None, as_json: bool, **flags: Any) -> None:
        arguments = {
            name: ",".join(value) if isinstance(value, list) and len(value) == 1 else value
            for name, value in flags.items()
        }
        if words:
            if arguments[positional] is not None:
                raise Refusal(
                    Code.INVALID_ARGUMENT, f"Give the {positional} once, with or without --{positional}."
                )
            arguments[positional] = " ".join(words)
        if _reads_content(arguments):
            arguments["content"] = _standard_input()
        if not operation.name.startswith("project") and not (
            arguments.get("projects") or arguments.get("all_projects")
        ):
            arguments["project"] = or_default(arguments["project"], arguments.get("identifier"))
        if operation.name == "project" and arguments["path"]:
            arguments["path"] = str(absolute(Path(arguments["path"])))
        show(call(operation, **arguments), as_json)

    annotations = {
        "words": Annotated[list[str] | None, typer.Argument(metavar=f"[{positional.upper()}]")],
        **{name: _flag(name, schema) for name, schema in input_schema(operation)["properties"].items()},
        "project": ProjectOption,
        "as_json": JsonOption,
    }
    parameters = [
        inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=False if name == "as_json" else None,
            annotation=annotation,
        )
        for name, annotation in annotations.items()
    ]
    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = annotations
    return command


def _flag(name: str, schema: dict[str, Any]) -> Any:
    """Values stay text, so that they are checked and refused as on every other face."""
    flag = f"--{name.replace('_', '-')}"
    choices = f"One of: {', '.join(schema['enum'])}." if "enum" in schema else ""
    default = f"Default: {schema['default']}." if schema.get("default") else ""
    text = " ".join(filter(None, [schema.get("description"), choices, default]))
    if schema["type"] == "boolean":
        return Annotated[bool | None, typer.Option(f"{flag}/--no-{flag[2:]}", help=text)]
    if schema["type"] == "array":
        return Annotated[list[str] | None, typer.Option(flag, help=text)]
    return Annotated[str | None, typer.Option(flag, metavar=schema["type"].upper(), help=text)]


def _reads_content(arguments: dict[str, Any]) -> bool:
    wanted = arguments.get("content", "") is None and arguments.get("command") != "set_metadata"
    return wanted and not sys.stdin.isatty()


def _standard_input() -> str | None:
    from scrubjay.notes.encoding import decode
    from scrubjay.notes.errors import NoteError

    try:
        # Nothing piped in is no content, rather than a reason to empty a note.
        return decode(sys.stdin.buffer.read()).text.removeprefix("\ufeff") or None
    except NoteError as error:
        raise Refusal(Code.INVALID_ARGUMENT, f"Standard input: {error}") from None
