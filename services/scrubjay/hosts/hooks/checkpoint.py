"""Picks a conversation's goal, decisions, files and next step. No model is asked, and secrets are masked."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from scrubjay.hosts.hooks.conversation import Conversation
from scrubjay.notes.lines import storable
from scrubjay.notes.secrets import mask
from scrubjay.transfer.proposals import decisions_in, may_hold_decision
from scrubjay.transfer.transcripts import Turn

_MOST_DECISIONS = 12
_MOST_FILES = 20
_MOST_STEPS = 3
_LONGEST_LINE = 400
# Of one turn, and of each side's latest turns together. They bound the time that a hook takes.
_TURN_CHARACTERS = 8_000
_TURN_CHARACTERS_WITH_CODE = 100_000
_SIDE_CHARACTERS = 30_000

# Code, and what hosts put into a turn between tags.
_NOT_PROSE = re.compile(
    r"(```|~~~).*?(?:\1|\Z)|^[ \t]*<([A-Za-z][\w-]*)(?: [^<>\n]{0,300})?>.*?(?:</\2>|\Z)",
    re.DOTALL | re.MULTILINE,
)
_LINE_MARKS = re.compile(r"^[ \t]*(?:(?:[-*+>]|#{1,6}|\d+[.)]) +)+|\*\*", re.MULTILINE)
_BETWEEN_ITEMS = re.compile(r"(?<![:;,.!?\s])(?=\n[ \t]*(?:[-*+]|\d+[.)]) )")
_NEXT = re.compile(
    r"(?:^|(?<=[.!?] ))(?=next\b|remaining\b|still to do\b|to ?do:|the next step\b|what(?:'s| is) left\b)",
    re.IGNORECASE | re.MULTILINE,
)


@dataclass(frozen=True)
class Checkpoint:
    goal: str = ""
    latest_request: str = ""
    next_step: str = ""
    decisions: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)

    @property
    def title(self) -> str:
        return f"Checkpoint: {_shortened(self.goal, 60)}"

    def as_markdown(self) -> str:
        sections = {
            "Goal": [self.goal],
            "Latest request": [self.latest_request * (self.latest_request != self.goal)],
            "Next step": [self.next_step],
            "Decisions": [f"- [decision] {each}" for each in self.decisions],
            "Files": [f"- `{each}`" for each in self.files],
        }
        return "\n".join(
            f"## {heading}\n\n" + "\n".join(lines) + "\n" for heading, lines in sections.items() if any(lines)
        )


def extract(conversation: Conversation, root: Path, earlier: Checkpoint) -> Checkpoint:
    """`earlier` is of the same conversation, and holds what is no longer in the part that is read."""
    asked = [turn for turn in conversation.turns if not turn.is_agents]
    replies = [turn for turn in conversation.turns if turn.is_agents]
    recent = {*_within_budget(asked), *_within_budget(replies)}
    deciding = (turn for turn in conversation.turns if turn in recent and _may_decide(turn))
    decisions = [_one_line(each) for turn in deciding for each in decisions_in(_prose(turn))]
    files = [_file_name(path, root) for path in _latest(conversation.files, _MOST_FILES)]
    return Checkpoint(
        earlier.goal or _first_request(asked),
        _first_request(asked[::-1]) or earlier.latest_request,
        _next_step(conversation.plan, replies) or earlier.next_step,
        _latest([*earlier.decisions, *decisions], _MOST_DECISIONS),
        _latest([*earlier.files, *files], _MOST_FILES),
    )


def _within_budget(turns: list[Turn]) -> Iterator[Turn]:
    """The first, and the latest."""
    yield from turns[:1]
    left = _SIDE_CHARACTERS
    for turn in reversed(turns):
        if (left := left - min(len(turn.text), _TURN_CHARACTERS)) < 0:
            return
        yield turn


def _may_decide(turn: Turn) -> bool:
    return may_hold_decision(turn.text[:_TURN_CHARACTERS_WITH_CODE])


def _prose(turn: Turn) -> str:
    """Masked before it is taken apart, while each secret still has its label and its shape."""
    text = _NOT_PROSE.sub("\n", _whole_words(turn.text, _TURN_CHARACTERS_WITH_CODE))
    return mask(_whole_words(text, _TURN_CHARACTERS)).strip()


def _whole_words(text: str, most: int) -> str:
    """Half a token would not be recognised as a secret."""
    return text if len(text) <= most else text[: max(0, *(text.rfind(gap, 0, most) for gap in " \n"))]


def _first_request(turns: list[Turn]) -> str:
    """`Hi` and `go on` say nothing of the work, and count only where there is nothing else."""
    fallback = ""
    for turn in turns[:20]:
        if len(line := _one_line(_prose(turn))) >= 15:
            return line
        fallback = fallback or line
    return fallback


def _next_step(plan: list[str], replies: list[Turn]) -> str:
    """What the agent planned, or else said would come next, or else said last."""
    if plan:
        return _one_line(mask("; ".join(plan[:_MOST_STEPS])))
    last = _LINE_MARKS.sub("", _BETWEEN_ITEMS.sub(";", _prose(replies[-1]))) if replies else ""
    announced = _NEXT.search(last)
    return _one_line(last[announced.start() :] if announced else last.rpartition("\n\n")[2])


def _file_name(path: str, root: Path) -> str:
    name = Path(path).relative_to(root).as_posix() if Path(path).is_relative_to(root) else path
    return _shortened(storable(mask(name)).replace("`", "'"), _LONGEST_LINE)


def _one_line(text: str) -> str:
    """It can start no heading, list or comment in the note."""
    line = _shortened(storable(_LINE_MARKS.sub("", text)), _LONGEST_LINE)
    return mask(line).replace("<!--", "<\\!--").replace("%%", "%\\%")


def _shortened(text: str, width: int) -> str:
    line = " ".join(text.split())
    return line if len(line) <= width else textwrap.wrap(line[:width], width - 1)[0] + "…"


def _latest(items: Iterable[str], most: int) -> list[str]:
    """Without repeats, each at its last place."""
    return list(dict.fromkeys(reversed(list(items))))[:most][::-1]
