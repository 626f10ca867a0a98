"""What was said and done in a conversation, from a host's log. A long log costs no more than a short one."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from scrubjay.api.errors import Code, Refusal
from scrubjay.hosts.hooks.event import Event
from scrubjay.transfer.transcripts import Turn, current_branch, turns_in

# The goal is at the start, and the present state at the end.
_HEAD_BYTES = 1_000_000
_TAIL_BYTES = 4_000_000

_EDITING_TOOLS = ("edit", "multiedit", "write", "notebookedit")
# Codex's patch may be the call's text, or a string literal within that.
_PATCHED = re.compile(r"\*\*\* (?:(?:Add|Update|Delete) File|Move to): ((?:(?!\\n)[^\r\n]){1,500})")


@dataclass
class Conversation:
    turns: list[Turn]
    # Those that the agent changed, in order.
    files: list[str] = field(default_factory=list)
    # The unfinished steps of the agent's latest plan.
    plan: list[str] = field(default_factory=list)
    began_in: Path | None = None


def read_conversation(event: Event) -> Conversation:
    if event.messages is not None:
        entries = event.messages
    elif event.transcript:
        entries = _entries(event.transcript)
    else:
        raise Refusal(Code.INVALID_ARGUMENT, "The host gave no transcript.")
    conversation = Conversation(turns_in(entries))
    if (reply := turns_in([{"role": "assistant", "text": event.last_reply}])) != conversation.turns[-1:]:
        conversation.turns += reply
    for entry in entries:
        if isinstance(entry, dict) and not entry.get("isSidechain"):
            _note_actions(conversation, entry)
    return conversation


def _entries(log: Path) -> list[object]:
    if not log.is_file():
        raise Refusal(Code.NOT_FOUND, f"There is no transcript at {log}.")
    with log.open("rb") as file:
        head, size = b"", log.stat().st_size
        if size > _HEAD_BYTES + _TAIL_BYTES:
            head = file.read(_HEAD_BYTES)
            file.seek(size - _TAIL_BYTES)
        return [entry for part in (head, file.read()) for entry in current_branch(list(_parsed(part)))]


def _parsed(part: bytes) -> Iterator[object]:
    """A line may be cut short, by the host that is writing it or at the edge of a part."""
    for line in part.decode("utf-8-sig", "replace").split("\n"):
        with suppress(ValueError, RecursionError):
            yield json.loads(line)


def _note_actions(conversation: Conversation, entry: dict[str, Any]) -> None:
    inner = entry.get("message") or entry.get("payload") or entry
    if not isinstance(inner, dict):
        return
    if not conversation.began_in and isinstance(folder := entry.get("cwd") or inner.get("cwd"), str):
        conversation.began_in = Path(folder)
    for part in inner["content"] if isinstance(inner.get("content"), list) else [inner]:
        if isinstance(part, dict) and isinstance(tool := part.get("name"), str):
            _note_call(conversation, tool.lower(), part.get("input") or part.get("arguments"))


def _note_call(conversation: Conversation, tool: str, arguments: object) -> None:
    if isinstance(arguments, str):
        conversation.files += _PATCHED.findall(arguments)
        with suppress(ValueError, RecursionError):
            arguments = json.loads(arguments)
    if not isinstance(arguments, dict):
        return
    path = arguments.get("file_path") or arguments.get("notebook_path") or arguments.get("path")
    if tool in _EDITING_TOOLS and isinstance(path, str):
        conversation.files.append(path)
    steps = arguments.get("todos", arguments.get("plan"))
    if tool in ("todowrite", "update_plan") and isinstance(steps, list):
        conversation.plan = [
            text
            for step in steps
            if isinstance(step, dict) and step.get("status") != "completed"
            if isinstance(text := step.get("content") or step.get("step"), str)
        ]
