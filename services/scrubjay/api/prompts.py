"""The MCP prompts. Each looks something up, and hands it to the agent with what to do next.

They are written over `Call`, so that the gateway can answer them, and so can a bridge to two servers.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any, ClassVar

from pydantic import Field

from scrubjay.api.base import Arguments, Call, InProject, Name
from scrubjay.api.errors import Code, Refusal
from scrubjay.api.projects import PROJECT, Projects
from scrubjay.api.recall import RECALL, Recall, fenced
from scrubjay.api.search import SEARCH, Search
from scrubjay.api.since import parse_since

_TIMEFRAME = "How far back to look: 7d, 2 weeks, yesterday or a date."
_MOST_CHANGES = 20


class Looking(InProject):
    synonyms: ClassVar[Mapping[str, str]] = {"since": "timeframe"}

    timeframe: Name | None = Field(default=None, description=_TIMEFRAME)
    project: Name | None = Field(default=None, description="Left out, all of them.")

    def where(self) -> dict[str, Any]:
        return {"project": self.project, "all_projects": not self.project, "since": self.timeframe}


class Continuing(Looking):
    topic: Name | None = Field(default=None, description="What to pick up. Left out, the latest work.")


class Searching(Looking):
    query: Name = Field(description="A question, or words to look for.")


@dataclass(frozen=True)
class Prompt:
    title: str
    description: str
    arguments: type[Arguments]
    write: Callable[[Call, Any], list[str]]

    def listed_arguments(self) -> list[dict[str, Any]]:
        """The prompt's own argument comes first, since some hosts fill them in by position."""
        own_first = sorted(self.arguments.model_fields.items(), key=lambda item: _ORDER.index(item[0]))
        return [
            {"name": name, "description": field.description, "required": field.is_required()}
            for name, field in own_first
        ]


def _getting_started(call: Call, _asked: Arguments) -> list[str]:
    projects = call(PROJECT, Projects(command="list"))
    return [
        "Show me round Scrubjay, the Markdown memory that you and I share. These are the projects I can see:",
        fenced(projects.as_text()),
        "And these notes changed in the last week:",
        _changes(call, Looking()),
        "Tell me in a few lines what is there. Then explain that bm_recall brings back what matters for a "
        "task, bm_remember keeps one fact, and bm_write a longer note. If there are no notes yet, ask what I "
        "am working on and offer to write the first. bm_man has the manual.",
    ]


def _continue_conversation(call: Call, asked: Continuing) -> list[str]:
    if asked.topic:
        recalled = call(RECALL, Recall.parse({"query": asked.topic, **asked.where()}))
        found = [f"Let's pick up our work on: {asked.topic}", "Memory holds this:", recalled.as_text()]
    else:
        found = ["Let's pick up where we left off. These notes changed last:", _changes(call, asked)]
    return [
        *found,
        "Read the notes that matter with bm_read, and follow their links with bm_context. Then tell me where "
        "things stand, what was decided and what is open, with citations. If memory has nothing, say so.",
    ]


def _recent_activity(call: Call, asked: Looking) -> list[str]:
    return [
        f"What has changed in our notes (timeframe: {asked.timeframe or '7d'})? The newest come first:",
        _changes(call, asked),
        "Sum it up by theme, and say who did what. bm_read shows a note, bm_history what changed in it, and "
        "bm_project's `recent` the rest of this list.",
    ]


def _search_knowledge_base(call: Call, asked: Searching) -> list[str]:
    hits = call(SEARCH, Search.parse({"query": asked.query, **asked.where()}))
    return [
        f"Search our notes for: {asked.query}",
        "These passages match best:",
        fenced(hits.as_text()),
        "Answer from them, and cite the lines you rely on. bm_read takes a citation, and bm_search finds "
        "more. If the notes do not answer it, say so.",
    ]


def _changes(call: Call, asked: Looking) -> str:
    where = {"project": asked.project, "since": asked.timeframe, "page_size": _MOST_CHANGES}
    return fenced(call(PROJECT, Projects.parse({"command": "recent", **where})).as_text())


_ORDER = ("topic", "query", "timeframe", "project")
PROMPTS = {
    "getting_started": Prompt(
        "Getting started", "See what this memory holds, and how to use it.", Arguments, _getting_started
    ),
    "continue_conversation": Prompt(
        "Continue a conversation", "Pick up a topic, or the latest work.", Continuing, _continue_conversation
    ),
    "recent_activity": Prompt(
        "Recent activity", "Sum up what changed lately, and who changed it.", Looking, _recent_activity
    ),
    "search_knowledge_base": Prompt(
        "Search the notes",
        "Answer a question from the notes, with citations.",
        Searching,
        _search_knowledge_base,
    ),
}


def get_prompt(call: Call, name: str, given: Mapping[str, Any]) -> dict[str, Any]:
    """The result of `prompts/get`."""
    if not (prompt := PROMPTS.get(name)):
        raise Refusal(Code.NOT_FOUND, f"There is no prompt {name!r}. The prompts are: {', '.join(PROMPTS)}.")
    # A host sends the fields of its form that were left blank.
    asked = prompt.arguments.parse({key: value for key, value in given.items() if str(value).strip()})
    if isinstance(asked, Looking) and asked.timeframe:
        # The operations would blame `since`, which is not on the host's form.
        parse_since(asked.timeframe, datetime.now().astimezone(), "timeframe")
    content = {"type": "text", "text": "\n\n".join(prompt.write(call, asked))}
    return {"description": prompt.description, "messages": [{"role": "user", "content": content}]}
