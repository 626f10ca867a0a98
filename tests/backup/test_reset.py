"""reset and resync lose nothing."""

import sqlite3
from contextlib import closing

import pytest

from scrubjay.api.backups import RESET, RESYNC
from scrubjay.api.journal import CHANGES
from tests.backup.archives import history, members, save, with_history
from tests.support.project import Project, read_files

LEEKS = ["beds/Leeks.md"]


def is_found_both_ways(project):
    return project.found("mulch") == project.found("winter vegetables", "semantic")[:1] == LEEKS


def test_notes_history_and_keys_survive_a_reset(team, tmp_path):
    product, editor = team.product, team.person("ed", "editor")
    project = with_history(Project(product, f"{team.name}/notes", team.project("notes")["id"], None))
    before = members(save(product, tmp_path / "before", workspace=team.name))
    assert (editor.refused("reset"), editor.refused("resync")) == ("FORBIDDEN", "FORBIDDEN")
    product.cli("reset", "--project", project.name)
    assert is_found_both_ways(project)
    assert editor.call("doctor")["findings"] == []
    after = members(save(product, tmp_path / "after", workspace=team.name))
    assert after | {"backup.json": b""} == before | {"backup.json": b""}


@pytest.mark.full
def test_a_reset_of_the_whole_server_refills_every_workspace(team, project):
    theirs = Project(team.product, f"{team.name}/notes", team.project("notes")["id"], None)
    for each in (project, theirs):
        with_history(each).settle()
    team.product.cli("reset")
    assert is_found_both_ways(project)
    assert is_found_both_ways(theirs)
    assert team.owner.call("doctor")["findings"] == []


@pytest.mark.full
def test_reset_cures_damage_that_reindex_cannot_see(new_home):
    product = new_home()
    project = with_history(product.new_project())
    project.settle()
    before = history(project)
    with closing(sqlite3.connect(product.home / "index/lexical.db")) as index, index:
        index.execute("INSERT INTO postings (postings) VALUES ('delete-all')")
    product.cli("reindex")
    assert project.found("mulch") == []
    product.rest(RESET)
    project.settle()
    assert is_found_both_ways(project)

    product.cli("stop")
    for file in filter(lambda path: path.is_file(), (product.home / "index").rglob("*")):
        with file.open("r+b") as damaged:
            damaged.write(b"\xff" * 4096)
    product.cli("reset")
    assert is_found_both_ways(project)
    assert history(project) == before


def test_resync_ends_cursors_and_changes_no_file(project, product):
    before, cursor = history(with_history(project)), product.rest(CHANGES, project=project.id).cursor
    on_disk = project.folder and read_files(project.folder)
    assert not product.rest(CHANGES, project=project.id, cursor=cursor).restarted
    product.rest(RESYNC, project=project.id)
    assert product.rest(CHANGES, project=project.id, cursor=cursor).restarted
    project.settle()
    assert (history(project), project.folder and read_files(project.folder)) == (before, on_disk)


@pytest.mark.full
def test_the_steps_after_an_older_catalog_is_put_back(new_home, tmp_path):
    product = new_home()
    project, catalog = with_history(product.new_project(tmp_path / "vault")), product.home / "data/catalog.db"
    with closing(sqlite3.connect(catalog)) as live, closing(sqlite3.connect(tmp_path / "dump")) as dump:
        live.backup(dump)
        project.put({"Later.md": "Written after the dump, about parsnips.\n"})
        project.settle()
        product.cli("stop")
        dump.backup(live)
    on_disk = read_files(project.folder)
    product.cli("resync")
    product.cli("status", "--wait")
    product.cli("reindex", "--search")
    assert product.run("doctor").returncode == 0
    assert (project.found("parsnips"), read_files(project.folder)) == (["Later.md"], on_disk)
