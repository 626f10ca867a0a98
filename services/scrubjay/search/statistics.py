"""project_info: counts what a caller may see of a project."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable
from typing import Any

from sqlalchemy import Column, CompoundSelect, Connection, Select, desc, func, literal, select, union_all

from scrubjay.api.project_info import LONGEST_TALLY
from scrubjay.catalog.database import Catalog
from scrubjay.catalog.scope import Project
from scrubjay.catalog.tables import files, observations, properties, tasks
from scrubjay.catalog.values import now
from scrubjay.notes.masked import mask_path
from scrubjay.notes.secrets import mask
from scrubjay.rpc.v1 import graph_pb2 as pb
from scrubjay.search.freshness import parsed_project
from scrubjay.search.link_counts import IS_NOTE, edges, orphans_of, resolved
from scrubjay.search.selection import Area

_STREAMED = {"yield_per": 1000}
_DAY = 86_400_000_000
_AGES = {"under a day": 1, "under a week": 7, "under a month": 30, "under a year": 365, "older": float("inf")}


def statistics(catalog: Catalog, request: pb.StatisticsRequest) -> pb.StatisticsResponse:
    with parsed_project(catalog, request.scope, request.project) as (connection, project, _):
        response = pb.StatisticsResponse()
        for add in (_add_files, _add_properties, _add_relations):
            add(response, connection, project)
        categories = _counted(connection, project, observations.c.category)
        response.observations = categories.total()
        response.categories.extend(_largest(categories))
        response.tasks = _counted(connection, project, tasks.c.status).total()
    return response


def _add_files(response: pb.StatisticsResponse, connection: Connection, project: Project) -> None:
    moment, ages = now(), Counter[str]()
    every = select(IS_NOTE, files.c.size, files.c.updated_at).where(Area([project]).clause())
    for is_note, size, updated_at in connection.execute(every, execution_options=_STREAMED):
        response.bytes += size
        if is_note:
            ages[next(age for age, days in _AGES.items() if moment - updated_at < days * _DAY)] += 1
        else:
            response.other_files += 1
    response.notes = ages.total()
    response.last_changed.extend(pb.Tally(name=age, count=ages[age]) for age in _AGES)


def _add_properties(response: pb.StatisticsResponse, connection: Connection, project: Project) -> None:
    types, tags = Counter[str](), Counter[str]()
    parsed = _in_reach(project, properties.c.type, properties.c.all_tags, properties.c.passages)
    for row in connection.execute(parsed.add_columns(IS_NOTE.label("is_note")), execution_options=_STREAMED):
        response.passages += row.passages
        if row.is_note:
            types[row.type] += 1
            tags.update(set(row.all_tags))
    response.note_types.extend(_largest(types))
    response.tags.extend(_largest(tags))


def _add_relations(response: pb.StatisticsResponse, connection: Connection, project: Project) -> None:
    """In one query, as resolving the links is most of the work."""
    area = Area([project])
    written = resolved(area)
    linked = edges(written)
    most_linked = (
        select(files.c.path, func.count(linked.c.source.distinct()).label("sources"))
        .join_from(linked, files, files.c.id == linked.c.target)
        .group_by(files.c.path, files.c.path_key)
        .order_by(desc("sources"), files.c.path_key)
        .limit(LONGEST_TALLY)
        .subquery()
    )
    tallies: CompoundSelect[str, str, int] = union_all(
        select(literal("type"), written.c.type, func.count()).group_by(written.c.type),
        select(literal("target"), most_linked),
        select(literal("unresolved"), literal(""), func.count()).where(written.c.target.is_(None)),
        select(literal("orphans"), literal(""), func.count()).select_from(
            orphans_of(area, linked).subquery()
        ),
    )
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for kind, name, count in connection.execute(tallies):
        counts[kind][name] = count
    response.relations = counts["type"].total()
    response.unresolved_relations = counts["unresolved"].total()
    response.orphans = counts["orphans"].total()
    response.relation_types.extend(_largest(counts["type"]))
    response.most_linked.extend(_largest(counts["target"], mask_path))


def _in_reach(project: Project, *columns: Column[Any]) -> Select[*tuple[Any, ...]]:
    rows = select(*columns).join(files, files.c.id == columns[0].table.c.file_id)
    return project.reach.narrow(rows.where(files.c.project_id == project.id))


def _counted(connection: Connection, project: Project, column: Column[str]) -> Counter[str]:
    grouped = _in_reach(project, column).add_columns(func.count()).group_by(column)
    return Counter(dict(connection.execute(grouped).all()))


def _largest(counts: Counter[str], masked: Callable[[str], str] = mask) -> list[pb.Tally]:
    largest = sorted(counts, key=lambda name: (-counts[name], name))[:LONGEST_TALLY]
    return [pb.Tally(name=masked(name), count=counts[name]) for name in largest]
