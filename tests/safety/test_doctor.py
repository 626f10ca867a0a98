"""`doctor` finds damage that is planted in each store, and the command that it names repairs it."""

import json
import shlex
from contextlib import closing

import pytest
from sqlalchemy import delete, select

from scrubjay.api.doctor import DOCTOR
from scrubjay.catalog import tables
from scrubjay.client.sync.comparing import differences
from scrubjay.client.sync.disk import Disk
from scrubjay.client.sync.files import checksum_of
from scrubjay.runtime.blobs import open_blobs
from scrubjay.search.entries import FileEntries, places_of
from scrubjay.search.lexical import open_lexical
from tests.safety.garden import NOTES, is_found_both_ways, planted
from tests.safety.stream import Stream
from tests.support.project import write_files
from tests.support.waiting import wait_until


def findings(project, **arguments):
    return project.product.rest(DOCTOR, project=project.name, **arguments).findings


def found(project, **arguments):
    return sorted((each.kind, each.file_path or "") for each in findings(project, **arguments))


def follow_advice(project, **placeholders):
    for fix in {each.fix for each in findings(project)}:
        project.product.cli(*(placeholders.get(word, word) for word in shlex.split(fix)[1:]))
    assert found(project) == []


@pytest.fixture
def stores(request, product):
    """The server's settings for its stores, which are none for the embedded one."""
    return {} if product.is_embedded else request.getfixturevalue("servers").env


def test_a_sound_project_is_said_to_be(project):
    planted(project).call("delete", identifier="Refunds")
    project.settle()
    said = project.product.cli("doctor", "--project", project.name)
    assert "1 projects, 2 blobs, 1 passages" in said
    assert "All is well." in said


def test_work_in_progress_is_no_error(project):
    project.put({"Log.md": "# Log\n"})
    with Stream(project, writers=2) as stream:
        for _ in range(5):
            stream.wait_for_more(4)
            assert [each for each in findings(project) if each.severity == "error"] == []


def test_damaged_blobs_are_found_and_mended_from_a_copy(project, stores, tmp_path):
    revisions = {each.file_path: each.checksum for each in planted(project).revisions()}
    folder = project.product.home / "data" / "blobs"
    keys = (stores.get(f"SCRUBJAY_BLOBS_{name}_KEY", "") for name in ("ACCESS", "SECRET"))
    blobs = open_blobs(stores.get("SCRUBJAY_BLOBS_URL"), folder, *keys)
    blobs.remove_project(project.id)
    blobs.put(project.id, {revisions["Leeks.md"]: NOTES["Leeks.md"].upper().encode()})

    assert found(project, quick=True) == [("blob", "Refunds.md")]
    done = project.product.run("doctor", "--project", project.name, "--json")
    assert done.returncode == 1
    assert sorted(each["checksum"] for each in json.loads(done.stdout)["findings"]) == sorted(
        revisions.values()
    )

    some = write_files(tmp_path / "some", {"renamed/x": NOTES["Leeks.md"]})
    assert "Mended 1 of 2" in project.product.run("mend", some, "--project", project.name).stderr
    follow_advice(project, FOLDER_WITH_A_COPY=write_files(tmp_path / "backup", NOTES))
    assert project.stored("Refunds.md").decode() == NOTES["Refunds.md"]


def test_lost_passages_are_found_and_left_as_they_are(project, catalog):
    leeks = planted(project).call("read", identifier="Leeks")["id"]
    with catalog.writing() as connection:
        connection.execute(delete(tables.passages).filter_by(file_id=leeks))
    wanted = [("index", "Leeks.md"), ("index", "Leeks.md"), ("passages", "Leeks.md")]
    assert found(project) == wanted
    project.settle()
    assert found(project) == wanted
    follow_advice(project)
    assert is_found_both_ways(project)


def test_index_entries_that_are_missing_or_stray_are_found(project, catalog, stores):
    leeks = planted(project).call("read", identifier="Leeks")["id"]
    with catalog.reading() as connection:
        workspace = connection.scalar(select(tables.projects.c.workspace_id).filter_by(id=project.id))
    file = project.product.home / "index" / "lexical.db"
    with closing(
        open_lexical(stores.get("SCRUBJAY_LEXICAL_URL"), file, stores.get("SCRUBJAY_LEXICAL_KEY", ""))
    ) as index:
        stray = FileEntries("0" * 16, project.id, places_of(project.id, "a.md"), {"0" * 32: ["quince"]})
        index.replace(workspace, [FileEntries(leeks, project.id, [], {}), stray])
    assert found(project) == [("index", ""), ("index", "Leeks.md")]
    follow_advice(project)
    assert is_found_both_ways(project)


@pytest.mark.cluster
def test_a_store_that_is_down_is_named_and_the_rest_are_compared(team_project, without):
    planted(team_project)
    with without("meilisearch", "minio"):
        assert found(team_project) == [("blobs_unread", ""), ("index_unread", "")]


def test_a_folder_that_has_gone_is_named(bound):
    project = planted(bound())
    project.folder.rename(project.folder.with_name("unmounted"))
    wait_until(lambda: project.status().folder.held)
    assert found(project) == [("hold", "")]


def test_a_folder_is_compared_by_its_bytes(tmp_path):
    write_files(tmp_path, {"same.md": "a", "Edited.md": "b", "new.md": "c", ".gitignore": "hidden.md\n"})
    stored = dict.fromkeys(["same.md", "edited.md", "gone.md", "hidden.md"], checksum_of(b"a"))
    reasons = {each.file_path: each.reason for each in differences(Disk(tmp_path), stored)}
    assert reasons == {
        "edited.md": "It differs between the folder and the project.",
        "gone.md": "It is in the project, and not in the folder.",
        "new.md": "It is in the folder, and not in the project.",
    }
