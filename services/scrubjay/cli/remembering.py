"""`remember`: one fact, or those that a conversation holds."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from scrubjay.api.errors import Code, Refusal
from scrubjay.cli.calling import JsonOption, ProjectOption, call, or_default
from scrubjay.cli.output import say, say_json, show

if TYPE_CHECKING:
    from scrubjay.transfer.proposals import Proposal

app = typer.Typer()

_LARGEST_TRANSCRIPT = 200_000_000


def _text(help_text: str) -> Any:
    return typer.Option(help=help_text)


@app.command()
def remember(
    words: Annotated[list[str] | None, typer.Argument(metavar="[TEXT]")] = None,
    text: Annotated[str | None, typer.Option(hidden=True)] = None,
    identifier: Annotated[str | None, _text("The note for it, or the id of a fact to correct.")] = None,
    category: Annotated[str | None, _text("Such as decision or preference.")] = None,
    tags: Annotated[list[str] | None, _text("Repeat it, or use commas.")] = None,
    supersedes: Annotated[str | None, _text("The id of a fact that this one ends.")] = None,
    valid_from: Annotated[str | None, _text("A date; left out, today.")] = None,
    ttl: Annotated[str | None, _text("How long it holds: 7d, 3 months.")] = None,
    source: Annotated[str | None, _text("One of: user, agent, external, system.")] = None,
    trust: Annotated[str | None, _text("0 to 1.")] = None,
    request_id: Annotated[str | None, _text("Repeat a call with the same id and it is applied once.")] = None,
    transcript: Annotated[
        str | None,
        typer.Option("--from", metavar="FILE", help="Propose facts from a transcript; - is standard input."),
    ] = None,
    store: Annotated[
        bool, typer.Option("--store", "--yes", "--apply", help="Store what --from proposes.")
    ] = False,
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """Store one fact, or propose some from a conversation."""
    from scrubjay.api.memory import REMEMBER

    text = " ".join(filter(None, [text, *(words or [])]))
    given: dict[str, object] = {
        "identifier": identifier,
        "category": category,
        "tags": tags and ",".join(tags),
        "source": source,
    }
    given |= {"valid_from": valid_from, "ttl": ttl, "trust": trust}
    if transcript is None:
        given |= {"supersedes": supersedes, "request_id": request_id}
        show(call(REMEMBER, text=text, project=or_default(project, identifier), **given), as_json)
        return
    if transcript == "transcript" and not Path(transcript).is_file():
        # The word names the kind of source. The file follows it, or is piped in.
        transcript, text = text or "-", ""
    if text or supersedes or request_id or "#^" in (identifier or ""):
        raise Refusal(Code.INVALID_ARGUMENT, "--from takes no text, fact id, --supersedes or --request-id.")
    proposals = _proposals(transcript)
    results: list[dict[str, object]] = [each._asdict() for each in proposals]
    if store and proposals:
        given = {name: value for name, value in given.items() if value}
        given["project"] = or_default(project, identifier)
    for result in results:
        lines = [f"- [{result['category']}] {result['text']} (from the {result['source']})"]
        if store:
            stored = call(REMEMBER, **result | given)
            result |= stored.model_dump(mode="json", include={"fact", "action", "conflicts", "warnings"})
            lines += [f"  {line}" for line in stored.as_text().split("\n")]
        if not as_json:
            say("\n".join(lines))
    if as_json:
        say_json({"results": results, "stored": store})
    elif not (store and results):
        say("Nothing was stored. Add --store to keep these." if results else "It holds nothing to remember.")


def _proposals(transcript: str) -> list[Proposal]:
    from scrubjay.notes.encoding import decode
    from scrubjay.notes.errors import NoteError
    from scrubjay.transfer.proposals import propose
    from scrubjay.transfer.transcripts import read_turns

    try:
        with sys.stdin.buffer if transcript == "-" else Path(transcript).expanduser().open("rb") as file:
            data = file.read(_LARGEST_TRANSCRIPT + 1)
        if len(data) > _LARGEST_TRANSCRIPT:
            raise Refusal(Code.TOO_LARGE, f"A transcript may have {_LARGEST_TRANSCRIPT:,} bytes.")
        return propose(read_turns(decode(data).text))
    except OSError as error:
        raise Refusal(Code.NOT_FOUND, f"{transcript} cannot be read: {error.strerror}.") from None
    except NoteError as error:
        raise Refusal(Code.INVALID_ARGUMENT, f"{transcript}: {error}") from None
