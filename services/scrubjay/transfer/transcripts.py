"""A conversation's turns, from plain text, JSON messages, or the JSON lines that agent hosts keep."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from scrubjay.notes.errors import NoteError
from scrubjay.notes.lines import BOM, LINE_END, line_at

_PEOPLE = ("user", "human", "me", "you")
_AGENTS = ("assistant", "agent", "ai", "claude", "chatgpt", "codex", "model")
_MACHINERY = ("system", "tool", "developer")
# Pi's own roles.
_PI_MACHINERY = ("toolresult", "bashexecution", "custom", "hookmessage", "branchsummary", "compactionsummary")
# Claude Code's marks on entries that are not the conversation.
_ASIDES = ("isMeta", "isSidechain", "isCompactSummary", "isApiErrorMessage")
# Hosts put these into the user's mouth.
_HOSTS_WORDS = ("# AGENTS.md instructions", "[Request interrupted by user")
_NAME = r"[A-Z][\w.'-]*(?: [A-Z][\w.'-]*)?"
_ROLES = "|".join(_PEOPLE + _AGENTS + _MACHINERY)
_SPEAKER = re.compile(
    rf"(?:[\[(]?[\d:/ .-]{{4,19}}[\])]? *)?\**((?i:{_ROLES})|{_NAME})(?: said)?\**:\**(?: +|\Z)"
    rf"|#{{1,6}} +((?i:{_ROLES}))\b.*"
)
# These open a statement, and are nobody's name.
_LABELS = ("decision", "note", "remember", "fact", "preference", "important", "fyi", "update", "summary")
_JSON_START = re.compile(r'(?:\[\s*)?\{\s*"')
# JSON that was pasted may have a fence or comments around it.
_BETWEEN_DOCUMENTS = re.compile(r"(?:\s|(?://|# |```)[^\r\n]*)*+")
_CONTROLS = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f]")


class Turn(NamedTuple):
    # A role in lower case, or a person's name.
    speaker: str
    text: str

    @property
    def is_agents(self) -> bool:
        return self.speaker in _AGENTS

    @property
    def name(self) -> str | None:
        return None if self.speaker in _PEOPLE + _AGENTS else self.speaker


def read_turns(text: str) -> list[Turn]:
    text = _CONTROLS.sub("", text.removeprefix(BOM)).replace("\xa0", " ")
    turns = _json_turns(text) if _JSON_START.match(text, _skipped(text, 0)) else _text_turns(text)
    return _spoken(turns)


def turns_in(documents: Iterable[object]) -> list[Turn]:
    """From JSON that has been parsed already."""
    return _spoken(turn for document in documents for turn in _messages(document, depth=0))


def current_branch(documents: Sequence[object]) -> list[object]:
    """Pi's log is a tree, which keeps the turns that the user has gone back on."""
    kept: list[object] = []
    parent, is_leaf = None, True
    for document in reversed(documents):
        if not (isinstance(document, dict) and "parentId" in document):
            kept.append(document)
        elif is_leaf or document.get("id") == parent:
            kept.append(document)
            parent, is_leaf = document["parentId"], False
    return kept[::-1]


def _spoken(turns: Iterable[Turn]) -> list[Turn]:
    return [
        turn
        for turn in turns
        if turn.speaker not in _MACHINERY + _PI_MACHINERY
        and turn.text.strip()
        and not turn.text.startswith(_HOSTS_WORDS)
    ]


def _text_turns(text: str) -> Iterator[Turn]:
    """Text with no speakers is the user's. Beside roles, `Step:` is no speaker."""
    lines = [(line, _SPEAKER.match(line)) for line in LINE_END.split(text)]
    has_agent = any(found and (found[1] or found[2]).lower() in _AGENTS for _, found in lines)
    has_roles = has_agent and any(found and (found[1] or found[2]).lower() in _PEOPLE for _, found in lines)
    speaker, said = "user", list[str]()
    for line, found in lines:
        name = (found[1] or found[2]) if found else ""
        is_role = name.lower() in _PEOPLE + _AGENTS + _MACHINERY
        if found and (is_role or not (has_roles or name.lower() in _LABELS)):
            yield Turn(speaker, "\n".join(said))
            speaker, said = name.lower() if is_role else name, [line[found.end() :]]
        else:
            said.append(line)
    yield Turn(speaker, "\n".join(said))


def _json_turns(text: str) -> list[Turn]:
    documents = current_branch(list(_documents(text)))
    if turns := [turn for document in documents for turn in _messages(document, depth=0)]:
        return turns
    raise NoteError("It starts as JSON, but holds no readable message with a role and a content.")


def _documents(text: str) -> Iterator[object]:
    """One, or one on each line. A host may be in the middle of the last."""
    decoder, position = json.JSONDecoder(), 0
    while (position := _skipped(text, position)) < len(text):
        try:
            document, position = decoder.raw_decode(text, position)
        except RecursionError:
            raise NoteError(f"The JSON on line {line_at(text, position)} is nested too deeply.") from None
        except json.JSONDecodeError as error:
            if LINE_END.search(text, position):
                raise NoteError(f"Line {line_at(text, error.pos)} is not valid JSON: {error.msg}.") from None
            return
        yield document


def _skipped(text: str, position: int) -> int:
    found = _BETWEEN_DOCUMENTS.match(text, position)
    return found.end() if found else position


def _messages(value: object, depth: int) -> Iterator[Turn]:
    if isinstance(value, list) and depth < 5:
        yield from (turn for each in value for turn in _messages(each, depth + 1))
    elif isinstance(value, dict) and depth < 5 and not any(map(value.get, _ASIDES)):
        if isinstance(role := value.get("role") or value.get("sender"), str):
            yield Turn(role.lower(), _CONTROLS.sub("", _text_of(value.get("content") or value.get("text"))))
        for name in ("messages", "chat_messages", "message", "payload"):
            yield from _messages(value.get(name), depth + 1)


def _text_of(content: object) -> str:
    """Tool calls, their results and reasoning are not what anyone said."""
    if not isinstance(content, list):
        return content if isinstance(content, str) else ""
    parts = (each for each in content if isinstance(each, dict) and str(each.get("type")).endswith("text"))
    return "\n\n".join(part["text"] for part in parts if isinstance(part.get("text"), str))
