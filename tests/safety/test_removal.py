"""A removed project or workspace leaves nothing behind in any store."""

import hashlib
import shutil
from contextlib import closing

import httpx
import numpy as np
import pytest
from sqlalchemy import select

from scrubjay.catalog import tables
from scrubjay.runtime.blobs import MissingBlob, open_blobs
from scrubjay.runtime.settings import Settings
from scrubjay.search.entries import Within, place
from scrubjay.search.lexical import open_lexical
from scrubjay.search.tokens import query_terms
from scrubjay.search.vectors import open_vectors
from tests.safety.garden import NOTES, planted
from tests.support.waiting import wait_until
from tests.teams.team import Team


def tables_naming(catalog, project):
    with catalog.reading() as connection:
        return {
            table.name
            for table in tables.metadata.sorted_tables
            if connection.execute(
                select(table).where(table.c.get("project_id", table.c.get("id", table.c[0])) == project.id)
            ).first()
        }


def index_entries(settings, folder, scratch, within):
    """How many each index has. Their folder is locked by the server, so this reads a copy."""
    shutil.copytree(folder, scratch)
    with closing(open_lexical(settings.lexical_url, scratch / "lexical.db", settings.lexical_key)) as words:
        [matches] = words.match(within, [query_terms("leeks")], 10)
    [model] = [each.name for each in (scratch / "vectors").iterdir() if each.is_dir()]
    with closing(open_vectors(None, scratch / "vectors", model, 384)) as vectors:
        return matches.total, len(vectors.nearest(within, np.full(384, 384**-0.5, np.float32), 10))


def test_a_removed_project_leaves_no_rows_blobs_or_index_entries(request, project, catalog, tmp_path):
    product = project.product
    settings, home = Settings(), product.home
    if not product.is_embedded:
        servers = request.getfixturevalue("servers")
        given = {name.removeprefix("SCRUBJAY_").lower(): value for name, value in servers.env.items()}
        settings, home = Settings(**given), servers.folder / "search"
    blobs = open_blobs(
        settings.blobs_url, home / "data" / "blobs", settings.blobs_access_key, settings.blobs_secret_key
    )
    with catalog.reading() as connection:
        workspace = connection.scalar(select(tables.projects.c.workspace_id).filter_by(id=project.id))
    doomed = product.new_project()
    within = Within(workspace, [place(doomed.id)])
    checksums = [revision.checksum for revision in planted(doomed).revisions()]
    planted(project)
    assert {"projects", "files", "links", "passages", "embeddings"} <= tables_naming(catalog, doomed)
    assert all(blobs.size(doomed.id, checksum) for checksum in checksums)

    doomed.remove()
    wait_until(lambda: not tables_naming(catalog, doomed))
    for checksum in checksums:
        with pytest.raises(MissingBlob):
            blobs.size(doomed.id, checksum)
        assert blobs.size(project.id, checksum)
    assert index_entries(settings, home / "index", tmp_path / "doomed", within) == (0, 0)
    kept = Within(workspace, [place(project.id)])
    assert all(index_entries(settings, home / "index", tmp_path / "kept", kept))


def test_a_removed_workspace_leaves_no_row_or_index(request, product, catalog):
    def rows_naming(ids):
        with catalog.reading() as connection:
            return {
                table.name
                for table in tables.metadata.sorted_tables
                if any(ids & set(map(str, row)) for row in connection.execute(select(table)))
            }

    def keyword_indexes():
        env = request.getfixturevalue("servers").env
        signed = {"authorization": f"Bearer {env['SCRUBJAY_LEXICAL_KEY']}"}
        return httpx.get(
            f"{env['SCRUBJAY_LEXICAL_URL']}/indexes?limit=999", headers=signed, trust_env=False
        ).text

    with closing(Team(product, email_domains="example.com")) as team:
        project = team.project("notes", NOTES, visibility="private")
        team.owner.call("add_member", name="ann")
        team.owner.call("share_project", project="notes", add=["ann"])
        link = team.owner.call("create_share", identifier="Leeks")
        team.settle()
        with catalog.reading() as connection:
            workspace = connection.scalar(select(tables.workspaces.c.id).filter_by(name=team.name))
        ids = {workspace, project["id"], link["id"], team.owner.record["id"]}
        assert {"keys", "grants", "shares", "generations", "access_changes", "blobs"} <= rows_naming(ids)
        assert product.is_embedded or workspace in keyword_indexes()

        assert team.owner.refused("remove_workspace", name=team.name) == "INVALID_ARGUMENT"
        team.owner.call("remove_workspace", name=team.name, delete_notes=True)
        assert team.owner.post("whoami").status_code == 401
    wait_until(lambda: not rows_naming(ids))
    assert product.is_embedded or workspace not in keyword_indexes()


@pytest.mark.cluster
def test_blobs_go_once_their_store_is_back(servers, cluster, without):
    doomed, env = planted(cluster.new_project()), servers.env
    [checksum, _] = [revision.checksum for revision in doomed.revisions()]
    with without("minio"):
        doomed.remove()
    blobs = open_blobs(
        *(env.get(f"SCRUBJAY_BLOBS_{name}") for name in ("URL", "", "ACCESS_KEY", "SECRET_KEY"))
    )

    def is_gone():
        try:
            return not blobs.size(doomed.id, checksum)
        except MissingBlob:
            return True

    wait_until(is_gone)


@pytest.mark.cluster
def test_an_upload_that_outlasts_its_project_leaves_no_blob(servers, cluster):
    env, megabyte = servers.env, b"x" * 2**20
    with closing(Team(cluster)) as team:
        doomed = team.project("notes")["id"]

        def body():
            # More than the buffers on the way hold, so ingest has begun by the time that this is sent.
            yield from [megabyte] * 64
            team.owner.call("remove_project", project=doomed)

        reply = team.server.http.put(f"/api/v1/blobs?project={doomed}", content=body())
    assert "has just been removed" in reply.text
    blobs = open_blobs(
        *(env.get(f"SCRUBJAY_BLOBS_{name}") for name in ("URL", "", "ACCESS_KEY", "SECRET_KEY"))
    )
    with pytest.raises(MissingBlob):
        blobs.size(doomed, hashlib.sha256(megabyte * 64).hexdigest())
