"""A command for each MCP tool, with a flag for each of its arguments."""

from __future__ import annotations

import inspect
import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from scrubjay.api.errors import Code, Refusal
from scrubjay.cli.calling import JsonOption, ProjectOption, absolute, call, or_default
from scrubjay.cli.output import show

# The tools' declarations are too slow to import for `--help`. `python -m devtools.reference` writes this.
_TOOLS = json.loads(Path(__file__).with_name("tool_flags.json").read_bytes())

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


def tool_command(tool: str, **fixed: object) -> Callable[..., None]:
    """The arguments in `fixed` get no flag."""
    positional = _POSITIONAL.get(tool, "identifier")

    def command(words: list[str] | None, as_json: bool, **flags: Any) -> None:
        from scrubjay.api.operations import TOOLS

        [operation] = [each for each in TOOLS if each.name == tool]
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
        show(call(operation, **arguments, **fixed), as_json)

    annotations = {
        "words": Annotated[list[str] | None, typer.Argument(metavar=f"[{positional.upper()}]")],
        **{name: _flag(name, **flag) for name, flag in _TOOLS[tool]["flags"].items() if name not in fixed},
        # That one takes its project as `name`.
        **({} if tool == "project_delete" else {"project": ProjectOption}),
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
    command.__doc__ = _TOOLS[tool]["help"]
    return command


def _flag(name: str, kind: str, text: str) -> Any:
    """Values stay text, so that they are checked and refused as on every other face."""
    flag = f"--{name.replace('_', '-')}"
    if kind == "boolean":
        return Annotated[bool | None, typer.Option(f"{flag}/--no-{flag[2:]}", help=text)]
    if kind == "array":
        return Annotated[list[str] | None, typer.Option(flag, help=text)]
    return Annotated[str | None, typer.Option(flag, metavar=kind.upper(), help=text)]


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


app = typer.Typer(help="Call any MCP tool, such as read, write or edit.", no_args_is_help=True)
for _tool in _TOOLS:
    app.command(_tool.replace("_", "-"))(tool_command(_tool))
