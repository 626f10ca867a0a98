"""Everything but blobs and revisions is derived, and can be made again."""

import shutil

import pytest
from sqlalchemy import delete, select, update

from scrubjay.api.health import REINDEX
from scrubjay.catalog import tables
from tests.safety.garden import NOTES, QUESTION, is_found_both_ways, planted
from tests.support.waiting import wait_until

DERIVED = (tables.properties, tables.passages, tables.observations, tables.embeddings)


def rows(catalog, project, of=DERIVED):
    with catalog.reading() as connection:
        return {
            table.name: sorted(map(repr, connection.execute(select(table).filter_by(project_id=project.id))))
            for table in of
        }


def mark_vectors(catalog, project):
    """Zeroes the stored vectors, so that one that is encoded again can be told from one that is kept."""
    with catalog.writing() as connection:
        connection.execute(
            update(tables.embeddings).filter_by(project_id=project.id).values(vector=bytes(1536))
        )


def test_sync_rebuild(product, project, catalog):
    def seen():
        hits = project.call("search", query="leeks", mode="text")["results"]
        return project.paths(), project.call("context", identifier="Leeks")["results"], hits

    planted(project)
    other = planted(product.new_project())
    mark_vectors(catalog, other)
    before = seen(), rows(catalog, other)
    with catalog.writing() as connection:
        for table in DERIVED:
            connection.execute(delete(table).filter_by(project_id=project.id))
    assert project.found("leeks") == []
    product.rest(REINDEX, project=project.name)
    project.settle()
    assert (seen(), rows(catalog, other)) == before
    assert is_found_both_ways(project)
    other.remove()


def test_sync_embeds_changes_only(project, catalog):
    project.put({"Facts.md": "".join(f"- [fact] Row {number} is sown\n" for number in range(400))})
    project.settle()
    mark_vectors(catalog, project)
    # Far enough down to be no part of the note's overview, which is embedded too.
    edit = {"command": "find_replace", "find_text": "Row 307 is sown", "content": "Row 307 is harvested"}
    project.call("edit", identifier="Facts.md", **edit)
    project.settle()
    with catalog.reading() as connection:
        vectors = connection.scalars(
            select(tables.embeddings.c.vector).filter_by(project_id=project.id)
        ).all()
    assert len(vectors) >= 400
    assert sum(any(vector) for vector in vectors) == 1


@pytest.mark.full
def test_wiped_embedded_indexes_are_refilled_unaided(embedded, bound):
    project = planted(bound())
    embedded.cli("stop")
    shutil.rmtree(embedded.home / "index")
    assert wait_until(lambda: is_found_both_ways(project))
    assert len(project.revisions()) == len(NOTES)


@pytest.mark.cluster
@pytest.mark.full
def test_wiped_cluster_indexes_are_refilled_unaided(servers, team_project, without):
    planted(team_project)
    with without("meilisearch", "search"):
        shutil.rmtree(servers.folder / "meilisearch" / "indexes")
        shutil.rmtree(servers.folder / "search" / "index")
    wait_until(lambda: team_project.call("search", query=QUESTION)["warnings"] == [])
    assert wait_until(lambda: is_found_both_ways(team_project))
