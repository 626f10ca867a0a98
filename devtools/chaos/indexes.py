"""Everything derived, entry by entry, read from the stores themselves and not through search."""

from __future__ import annotations

import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

import qdrant_edge as edge
from sqlalchemy import delete, select

from devtools.cluster import Cluster
from scrubjay.catalog import tables
from scrubjay.catalog.database import Catalog
from scrubjay.search.lexical.meili_http import MeiliHttp

# Embeddings and the vocabulary keep rows for replaced text, so a rebuild has fewer of those by design.
_COMPARED = (tables.properties, tables.passages, tables.observations, tables.note_vectors)
_EVERYTHING = 1_000_000

# Each store's entries, by key.
Entries = Mapping[str, Mapping[str, Any]]


def keyword_store(cluster: Cluster) -> closing[MeiliHttp]:
    return closing(MeiliHttp(cluster.env["SCRUBJAY_LEXICAL_URL"], cluster.env["SCRUBJAY_LEXICAL_KEY"]))


def vectors_folder(cluster: Cluster) -> Path:
    return cluster.folder / "search" / "index" / "vectors"


def read_entries(cluster: Cluster, catalog: Catalog) -> tuple[Entries, set[str]]:
    """The entries, and the indexes' generations, which no two builds share."""
    indexes = {"keyword index": dict(_keywords(cluster)), "vector index": dict(_vectors(cluster))}
    generations = {
        entries.pop(key)["generation"]
        for entries in indexes.values()
        for key in [key for key, entry in entries.items() if "generation" in entry]
    }
    with catalog.reading() as connection:
        rows = {
            f"{table.name} table": {
                "/".join(str(row[column.name]) for column in table.primary_key): dict(row)
                for row in connection.execute(select(table)).mappings()
            }
            for table in _COMPARED
        }
    return indexes | rows, generations


def erase(cluster: Cluster, catalog: Catalog) -> None:
    """Leaves nothing that a rebuild could reuse."""
    for name in ("search", "meilisearch"):
        cluster.kill(name)
    shutil.rmtree(cluster.folder / "meilisearch" / "indexes")
    shutil.rmtree(vectors_folder(cluster))
    with catalog.writing() as connection:
        for table in (*_COMPARED, tables.embeddings, tables.vocabulary, tables.generations):
            connection.execute(delete(table))
    cluster.start()


def differences(found: Entries, rebuilt: Entries) -> Iterator[str]:
    for store, wanted in rebuilt.items():
        for key in sorted(found[store].keys() | wanted.keys()):
            if key not in wanted:
                yield f"The {store} has the stale entry {key}"
            elif key not in found[store]:
                yield f"The {store} lacks the entry {key}"
            elif fields := [name for name in wanted[key] if found[store][key].get(name) != wanted[key][name]]:
                yield f"The {store} has the wrong {', '.join(fields)} for the entry {key}"


def _keywords(cluster: Cluster) -> Iterator[tuple[str, dict[str, Any]]]:
    with keyword_store(cluster) as store:
        for index in store.call("GET", "/indexes")["results"]:
            for each in store.call("GET", f"/indexes/{index['uid']}/documents?limit={_EVERYTHING}")[
                "results"
            ]:
                yield each["id"], each | {"terms": sorted(each.get("terms", []))}


def _vectors(cluster: Cluster) -> Iterator[tuple[str, dict[str, Any]]]:
    """From a copy, because search holds the folder's lock."""
    for segments in vectors_folder(cluster).glob("*/segments"):
        with tempfile.TemporaryDirectory() as scratch:
            copy = shutil.copytree(segments.parent, Path(scratch, "shard"))
            with closing(edge.EdgeShard.load(str(copy))) as shard:
                points, _ = shard.scroll(edge.ScrollRequest(None, _EVERYTHING, None, True, True))
        for point in points:
            yield str(point.id).replace("-", ""), {"vector": point.vector, **(point.payload or {})}
