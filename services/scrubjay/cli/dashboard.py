"""Draws `project info`. Its bars are plain characters, so a pipe gets what a terminal does."""

from __future__ import annotations

from math import ceil

from scrubjay.api.project_info import ProjectInfo, Tally
from scrubjay.cli.output import can_draw, one_line

_BAR_WIDTH = 24


def dashboard(info: ProjectInfo) -> str:
    counted = info.statistics
    totals = {
        "Notes": f"{counted.notes:,} ({counted.orphans:,} unlinked)",
        "Other files": f"{counted.other_files:,}",
        "Size": f"{counted.bytes:,} bytes",
        "Passages": f"{counted.passages:,}",
        "Observations": f"{counted.observations:,}",
        "Relations": f"{counted.relations:,} ({counted.unresolved_relations:,} unresolved)",
        "Tasks": f"{counted.tasks:,}",
    }
    charts = {
        "Note types": counted.note_types,
        "Tags": counted.tags,
        "Observation categories": counted.categories,
        "Relation types": counted.relation_types,
        "Most linked to": counted.most_linked,
        "Last changed": counted.last_changed,
    }
    parts = [
        info.as_text(),
        "\n".join(f"{label:<14}{total}" for label, total in totals.items()),
        *(_chart(title, tallies) for title, tallies in charts.items()),
    ]
    return "\n\n".join(filter(None, parts))


def _chart(title: str, tallies: list[Tally]) -> str:
    """Names come last, where their length and script cannot push anything out of line."""
    most = max((each.count for each in tallies), default=0)
    if not most:
        return ""
    block = "█" if can_draw("█") else "#"
    rows = (
        f"{each.count:>7,} {block * ceil(_BAR_WIDTH * each.count / most):<{_BAR_WIDTH}} {one_line(each.name)}"
        for each in tallies
    )
    return "\n".join([title, *rows])
