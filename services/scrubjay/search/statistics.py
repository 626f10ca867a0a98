"""project_info: counts what a caller may see of a project."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

from sqlalchemy import Column, Connection, Select, func, select

from scrubjay.api.project_info import LONGEST_TALLY
from scrubjay.catalog.database import Catalog
from scrubjay.catalog.files import File
from scrubjay.catalog.scope import Project, find_project
from scrubjay.catalog.tables import files, observations, properties, tasks
from scrubjay.catalog.values import now
from scrubjay.notes.masked import mask_path
from scrubjay.notes.secrets import mask
from scrubjay.rpc.v1 import graph_pb2 as pb
from scrubjay.search.freshness import wait_for_parse
from scrubjay.search.link_map import LinkMap
from scrubjay.search.selection import Area

_DAY = 86_400_000_000
_AGES = {"under a day": 1, "under a week": 7, "under a month": 30, "under a year": 365, "older": float("inf")}


def statistics(catalog: Catalog, request: pb.StatisticsRequest) -> pb.StatisticsResponse:
    with catalog.reading() as connection:
        project = find_project(connection, request.scope, request.project)
    wait_for_parse(catalog, [project])
    with catalog.reading() as connection:
        link_map = LinkMap(connection, Area([project], ""))
        columns = (properties.c.file_id, properties.c.type, properties.c.all_tags, properties.c.passages)
        parsed = connection.execute(_in_reach(project, *columns)).all()
        categories = _counted(connection, project, observations.c.category)
        task_count = _counted(connection, project, tasks.c.status).total()
    notes = link_map.notes
    described = [row for row in parsed if row.file_id in notes]
    relations = [each for each in link_map.links if each.link.type]
    linked = dict.fromkeys(edge[:2] for edge in link_map.edges())
    return pb.StatisticsResponse(
        notes=len(notes),
        other_files=len(link_map.files) - len(notes),
        bytes=sum(file.size for file in link_map.files.values()),
        passages=sum(row.passages for row in parsed),
        observations=categories.total(),
        tasks=task_count,
        relations=len(relations),
        unresolved_relations=sum(each.target is None for each in relations),
        orphans=len(link_map.orphans()),
        note_types=_largest(Counter(row.type for row in described)),
        tags=_largest(Counter(tag for row in described for tag in set(row.all_tags))),
        categories=_largest(categories),
        relation_types=_largest(Counter(each.link.type or "" for each in relations)),
        most_linked=_largest(Counter(notes[target].path for _, target in linked), mask_path),
        last_changed=_by_age(notes.values()),
    )


def _in_reach(project: Project, *columns: Column[Any]) -> Select[*tuple[Any, ...]]:
    rows = select(*columns).join(files, files.c.id == columns[0].table.c.file_id)
    return project.reach.narrow(rows.where(files.c.project_id == project.id))


def _counted(connection: Connection, project: Project, column: Column[str]) -> Counter[str]:
    grouped = _in_reach(project, column).add_columns(func.count()).group_by(column)
    return Counter(dict(connection.execute(grouped).all()))


def _largest(counts: Counter[str], masked: Callable[[str], str] = mask) -> list[pb.Tally]:
    largest = sorted(counts, key=lambda name: (-counts[name], name))[:LONGEST_TALLY]
    return [pb.Tally(name=masked(name), count=counts[name]) for name in largest]


def _by_age(notes: Iterable[File]) -> list[pb.Tally]:
    moment = now()
    counts = Counter(
        next(age for age, days in _AGES.items() if moment - note.updated_at < days * _DAY) for note in notes
    )
    return [pb.Tally(name=age, count=counts[age]) for age in _AGES]
