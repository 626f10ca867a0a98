"""A chat as a note, whichever service it came from."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from typing import NamedTuple

from scrubjay.transfer.importers.draft import Draft, pieces
from scrubjay.transfer.importers.export import Wanted
from scrubjay.transfer.importers.inert import inert
from scrubjay.transfer.importers.records import BadRecord

# A large export is cut into conversations-000.json and so on.
CONVERSATIONS = Wanted(r"conversations(?:-\d+)?\.json", "conversations.json")
USER, ASSISTANT = "User", "Assistant"
_FALLBACK_TITLE_WORDS = 10


class Message(NamedTuple):
    speaker: str
    texts: list[str]
    time: datetime | None


def branch_to(leaf: str, parents: Mapping[str, str]) -> list[str]:
    """The ids from the first message to `leaf`."""
    branch: dict[str, None] = {}
    while leaf in parents:
        if leaf in branch:
            raise BadRecord("Its messages are each other's parents, so they have no order.")
        branch[leaf] = None
        leaf = parents[leaf]
    return list(reversed(branch))


def newest_leaf(parents: Mapping[str, str], times: Mapping[str, datetime | None]) -> str:
    """Among equals, the last in the file. In a ring there is no leaf, and `branch_to` says so."""
    leaves = parents.keys() - set(parents.values()) or parents.keys()
    latest_first = [node for node in reversed(list(parents)) if node in leaves]
    return max(latest_first, key=lambda node: time.timestamp() if (time := times[node]) else 0, default="")


def conversation(
    position: str,
    service: str,
    *,
    id: str,
    title: str,
    created: datetime | None,
    modified: datetime | None,
    messages: Iterable[Message],
) -> Draft:
    kept = (each._replace(texts=[text for text in each.texts if text.strip()]) for each in messages)
    if not (spoken := [each for each in kept if each.texts]):
        raise BadRecord(
            f"The conversation {title[:80]!r} is empty." if title else "The conversation is empty."
        )
    created = created or next((each.time for each in spoken if each.time), modified)
    opening = next((text for text in spoken[0].texts if not text.startswith("(")), "")[:200]
    title = title or " ".join(opening.split()[:_FALLBACK_TITLE_WORDS]) or "Untitled conversation"
    return Draft(
        position,
        key=f"{service} {id or (created, title, opening)}",
        name=f"{created:%Y-%m-%d} {title}" if created else title,
        properties={
            "title": title,
            "type": "conversation",
            "imported_from": service,
            "imported_id": id,
            "created": created,
        },
        blocks=_turns(spoken),
        modified=modified,
    )


def _turns(messages: list[Message]) -> Iterator[str]:
    """Messages that one side sent in a row, as around a tool call, are one turn."""
    speaker = None
    for message in messages:
        heading = f"## {message.speaker}\n\n" if message.speaker != speaker else ""
        speaker = message.speaker
        for piece in pieces("\n\n".join(message.texts)):
            # Without a rule, an indented start would join the list that the text before it ends in.
            opening = heading or ("***\n\n" if piece.lstrip("\r\n")[:1] in " \t" else "")
            yield f"{opening}{inert(piece)}\n\n"
            heading = ""
