"""Answers `tidy`: the report, or the plans that ingest applies."""

from __future__ import annotations

import math
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import get_args

from google.protobuf.message import Message

from scrubjay.catalog.backlog import Stage
from scrubjay.catalog.database import Catalog
from scrubjay.notes.tidying import Kind
from scrubjay.rpc.v1 import tidying_pb2 as pb
from scrubjay.runtime.blobs import Blobs
from scrubjay.runtime.settings import Settings
from scrubjay.search.freshness import parsed_project
from scrubjay.search.link_map import LinkMap
from scrubjay.search.selection import Area, area_of
from scrubjay.search.tidying.currency import Currency
from scrubjay.search.tidying.duplicate_facts import Stated, duplicate_facts
from scrubjay.search.tidying.duplicate_notes import describe, duplicate_notes
from scrubjay.search.tidying.entries import Entries
from scrubjay.search.tidying.note_words import NoteWords
from scrubjay.search.tidying.planning import Planner
from scrubjay.search.tidying.related import related_notes

# For parse to finish an import, or the last tidying.
_PATIENCE = 15


def plan_tidy(
    catalog: Catalog, blobs: Blobs, settings: Settings, request: pb.PlanTidyRequest
) -> pb.PlanTidyResponse:
    area, behind = _area_once_parsed(catalog, settings, request)
    kinds, response = set(request.only or get_args(Kind)), pb.PlanTidyResponse()
    if Stage.PARSE in behind:
        # Whether a word is a name shows only in all of the notes.
        kinds.discard("mentions")
        response.warnings.append("Indexing is incomplete. Run this again after `scrubjay status --wait`.")
    with catalog.reading() as connection:
        link_map = LinkMap(connection, area)
        outdated = Currency(connection, link_map.project).outdated_notes
        planner = Planner(connection, blobs, settings.frontmatter_limits, link_map, outdated, kinds)
    response.plans.extend(planner.plans)
    return response


def tidy(catalog: Catalog, blobs: Blobs, settings: Settings, request: pb.TidyRequest) -> pb.TidyResponse:
    area, behind = _area_once_parsed(catalog, settings, request)
    [project], limit = area.projects, request.limit
    with catalog.reading() as connection:
        link_map, currency = LinkMap(connection, area), Currency(connection, project)
        outdated = currency.outdated_notes
        planner = Planner(connection, blobs, settings.frontmatter_limits, link_map, outdated, get_args(Kind))
        current = {note.id: note for note in link_map.notes.values() if note.id not in outdated}
        note_words, facts = NoteWords(connection, current), list(currency.facts(area, current))
        copies = duplicate_notes(current.values(), note_words.shingles)
        described = [
            describe(connection, project, cluster, note_words.shingles) for cluster in copies[:limit]
        ]
        first_of = {note.id: cluster[0].id for cluster in copies for note in cluster}
        joined = planner.linked | {(source.id, target.id) for source, _, target in planner.mentions}
        related = [
            pair
            for pair in related_notes(connection, project.id, current, note_words, joined)
            if first_of.get(pair.one.id, pair.one.id) != first_of.get(pair.other.id, pair.other.id)
        ]

    holding = (fact for fact in facts if (fact.file.id, fact.line) not in currency.outdated)
    repeated = [cluster for cluster in duplicate_facts(holding) if not _only_in_copies(cluster, first_of)]
    entries = Entries(planner.changes)
    # What can be acted on comes first.
    broken = sorted(planner.broken, key=lambda each: (not each.is_certain, not each.reason))
    # Where pictures were left out on purpose there are hundreds, so each is listed once, and fewer are.
    attachments = {each.link.target: each for each in reversed(broken) if each.is_attachment}
    named = sorted((entries.mention(*each) for each in planner.mentions), key=lambda each: not each.fixable)
    # Both kinds of link get their share of a short list.
    share = max(limit // 2, limit - len(related))
    lists: dict[str, Sequence[Message]] = {
        "duplicate_facts": [entries.fact_cluster(cluster) for cluster in repeated],
        "broken_links": [entries.broken(each) for each in broken if not each.is_attachment],
        "missing_attachments": [
            entries.broken(each) for each in broken if attachments.get(each.link.target) is each
        ],
        "orphans": [note.keys(project) for note in link_map.orphans()],
        "expired": entries.expired(link_map.notes, facts, currency.expired),
        "suggested_links": [*named[:share], *map(entries.related, related), *named[share:]],
    }
    response = pb.TidyResponse(
        project=project.name,
        notes=len(link_map.notes),
        counts={"duplicate_notes": len(copies)} | {kind: len(found) for kind, found in lists.items()},
        fixable=Counter(change.kind for changes in planner.changes.values() for change in changes),
        duplicate_notes=described,
        fresh=Stage.PARSE not in behind,
    )
    for kind, found in lists.items():
        getattr(response, kind).extend(
            found[: math.ceil(limit / 4) if kind == "missing_attachments" else limit]
        )
    if Stage.PARSE in behind:
        response.warnings.append("Indexing is incomplete, so the report is too.")
    elif behind & {Stage.EMBED, Stage.VECTORS}:
        response.warnings.append("Some notes are not embedded yet, so related notes may be missing.")
    return response


def _area_once_parsed(
    catalog: Catalog, settings: Settings, request: pb.TidyRequest | pb.PlanTidyRequest
) -> tuple[Area, set[Stage]]:
    deadline = time.monotonic() + _PATIENCE
    while True:
        with parsed_project(catalog, request.scope, request.project) as (connection, project, behind):
            area = area_of(connection, [project], request.path, settings.max_path_bytes)
        if Stage.PARSE not in behind or time.monotonic() > deadline:
            return area, behind
        time.sleep(0.05)


def _only_in_copies(cluster: list[Stated], first_of: Mapping[str, str]) -> bool:
    """A copy of a note repeats all of its facts, and is reported once, as a note."""
    ids = [fact.file.id for fact in cluster]
    return len(set(ids)) == len(ids) and len({first_of.get(file_id, file_id) for file_id in ids}) == 1
