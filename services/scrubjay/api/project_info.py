"""What a project holds, counted."""

from __future__ import annotations

from pydantic import Field

from scrubjay.api.base import InProject, Operation, Reply
from scrubjay.api.health import StatusReply

LONGEST_TALLY = 10


class Tally(Reply):
    name: str
    count: int


class Statistics(Reply):
    """Of the files that the caller may see. Each list but the last has the ten largest counts."""

    notes: int
    other_files: int
    bytes: int = Field(description="Of the current versions.")
    passages: int
    observations: int
    tasks: int
    relations: int
    unresolved_relations: int
    orphans: int = Field(description="Notes with no link to or from another.")
    note_types: list[Tally]
    tags: list[Tally] = Field(description="Notes with each tag, in frontmatter or on an observation.")
    categories: list[Tally]
    relation_types: list[Tally]
    most_linked: list[Tally] = Field(description="Paths, each with how many other notes link to it.")
    last_changed: list[Tally] = Field(description="Notes by the age of their current version.")


class ProjectInfo(StatusReply):
    statistics: Statistics


PROJECT_INFO = Operation(
    "project_info", InProject, ProjectInfo, "One project's status, and what it holds.", read_only=True
)
