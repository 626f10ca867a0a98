"""What earlier versions stored still opens. `devtools/generation.py` says what each generation holds."""

import hashlib
import json
import tarfile
from contextlib import closing

import pytest

from devtools.generation import GENERATIONS
from tests.backup.archives import as_project, load
from tests.support.project import Project
from tests.support.waiting import wait_until
from tests.teams.team import Holder, Team

EVERY = pytest.mark.parametrize("generation", sorted(GENERATIONS.iterdir()), ids=lambda folder: folder.name)


def expected_of(generation):
    return json.loads((generation / "expected.json").read_text())


def assert_history(holder, project, expected):
    revisions = holder.call("changes", project=project.id)["revisions"]
    recorded = expected["revisions"]
    assert [
        {key: now[key] for key in then} for now, then in zip(revisions, recorded, strict=True)
    ] == recorded
    first = expected["first_versions"]
    given_up = {first["beds/Leeks.md"], first["Gate code.md"]}
    for checksum in {*first.values(), *(each["checksum"] for each in revisions)} - {""}:
        reply = holder.http.get(f"/api/v1/blobs/{checksum}", params={"project": project.id})
        if checksum in given_up:
            assert reply.status_code == 404
        else:
            assert hashlib.sha256(reply.content).hexdigest() == checksum
    assert "pruned" in holder.post("read", project=project.id, identifier="Leeks", version=1).text
    wait_until(lambda: project.found("winter vegetables", "semantic")[:1] == ["beds/Leeks.md"])
    project.settle()
    assert (project.found("kilos"), project.links("Alliums")) == (["beds/Leeks.md"], ["heaps/Compost.md"])
    assert holder.call("doctor", project=project.id)["findings"] == []
    assert holder.call("remember", project=project.id, text="Eleven kilos")["action"] == "reinforced"
    holder.call("restore_snapshot", project=project.id, snapshot="autumn")
    assert {"Compost.md", "Frost.md"} < set(project.paths())
    assert project.stored("beds/Leeks.md").endswith(b"mulch the bed\n")


def assert_server(product, expected):
    gardener = Holder(product.url, expected["key"])
    with gardener.http:
        [garden] = gardener.call("project", command="list")["results"]
        assert (garden["name"], garden["visibility"], garden["is_default"]) == ("garden", "private", True)
        assert gardener.call("whoami")["member"] == "gardener"
        assert "eleven kilos" in gardener.http.get(expected["link"]).text
        assert_history(gardener, Project(product, "garden", garden["id"], None), expected)
    assert "created key" in [
        each["action"] for each in product.json("audit", "--since", "2020-01-01")["results"]
    ]


@EVERY
def test_a_stored_home_opens(new_home, generation):
    product = new_home()
    with tarfile.open(generation / "home.tar.gz") as archive:
        for member in archive:
            (path := product.home / member.name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(archive.extractfile(member).read())
    assert_server(product, expected_of(generation))


@EVERY
def test_a_member_restores_a_stored_backup(product, generation):
    with closing(Team(product)) as team:
        editor = team.person("ed", "editor")
        [restored] = load(product, generation / "backup.tar.gz", editor.key).projects
        assert_history(editor, as_project(product, restored), expected_of(generation))


@EVERY
@pytest.mark.full
def test_a_stored_backup_recovers_a_server(new_home, generation):
    product = new_home()
    product.cli("restore", generation / "backup.tar.gz")
    assert_server(product, expected_of(generation))
