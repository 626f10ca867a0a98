"""Documents in a project, on both profiles."""

import os
import sqlite3
from base64 import b64decode
from contextlib import closing
from hashlib import sha256

import pytest

from devtools.programs import program
from scrubjay.api.doctor import DOCTOR
from scrubjay.api.journal import COMMIT
from tests.backup.archives import as_project, load, put_large, save
from tests.documents.samples import best, problems, sample, samples
from tests.support.project import write_files
from tests.support.secrets import noise
from tests.support.waiting import wait_until
from tests.teams.team import Team


def test_documents_are_found_cited_and_read(project):
    token = f"ghp_{noise(36)}"
    project.put(samples("report.pdf", "beds.xlsx", "locked.pdf"))
    project.put({"keys.html": f"<p>Deploy with {token}", "rain.csv": "Day;Rainfall\r\nMonday;4\r\n"})
    project.put({"long.csv": "Bed,Crop\n" + ",\n" * 40_000 + "North,Salsify\n"})
    project.put({"diary.txt": "Sorrel, déjà.\n".encode("utf-16"), "odd.txt": "Sorrel".encode("utf-16-le")})
    assert {path: reason[:18] for path, reason in problems(project).items()} == {
        "locked.pdf": "Encrypted: it need",
        "odd.txt": "The file is binary",
    }
    assert project.stored("locked.pdf") == sample("locked.pdf")
    assert "Encrypted" in project.text("read", identifier="locked.pdf")

    hit = best(project, "newts")
    assert (hit["citation"], hit["section"]) == ("report.pdf#L10-L14", "Page 2")
    assert project.call("read", identifier=hit["citation"])["content"] == hit["text"] + "\n"
    assert project.call("read", identifier="report.pdf", section="Page 2")["start_line"] == 8
    assert best(project, "newts", lines=0)["text"] == "Newts returned once the liner was mended."
    assert "(under Page 1)" in project.text("recall", query="Where was the quince grafted?")
    assert best(project, "leeks rust")["section"] == "Sheet Beds"
    assert best(project, "monday")["excerpt"].endswith("Day: Monday | Rainfall: 4")
    hit = best(project, "salsify")
    assert (hit["citation"], hit["excerpt"]) == ("long.csv#L40002-L40002", "Bed: North | Crop: Salsify")
    assert best(project, "sorrel", lines=0)["text"] == "Sorrel, déjà."

    assert project.found("walnut") == ["report.pdf"]
    assert project.found("walnut", items="observations") == project.links("report.pdf") == []
    for shown in (best(project, "deploy"), best(project, "deploy", lines=1)):
        assert token not in str(shown)
    assert token in project.text("read", identifier="keys.html")
    findings = project.product.rest(DOCTOR, project=project.name).findings
    assert [(each.kind, each.file_path) for each in findings if each.kind != "note"] == [
        ("secret", "keys.html")
    ]


def test_text_follows_a_move_and_goes_with_a_purge(product):
    with closing(Team(product)) as team:
        team.project("notes", {"hr/beds.xlsx": sample("beds.xlsx"), "open/a.txt": "Kale"})
        owner, limited = team.owner, team.key(folders=["open"])

        def found(holder):
            hits = holder.call("search", query="leeks", mode="text")["results"]
            return {hit["file_path"] for hit in hits}

        wait_until(lambda: found(owner) == {"hr/beds.xlsx"})
        assert (found(limited), limited.refused("read", identifier="hr/beds.xlsx")) == (set(), "NOT_FOUND")
        owner.call("move", identifier="hr/beds.xlsx", destination="open/beds.xlsx")
        assert "Leeks" in limited.call("read", identifier="open/beds.xlsx")["content"]
        wait_until(lambda: found(limited) == {"open/beds.xlsx"})
        whole, line = (
            owner.mcp("resources/read", uri=f"memory://notes/open/beds.xlsx{lines}").json()["result"][
                "contents"
            ][0]
            for lines in ("", "#L1")
        )
        assert (b64decode(whole["blob"]), line["text"]) == (sample("beds.xlsx"), "## Sheet Beds\n")
        owner.call("delete", identifier="open/beds.xlsx")
        assert found(owner) == set()
        assert "Leeks" in owner.call("read", identifier="open/beds.xlsx", version=2)["content"]
        owner.call("purge", identifier="open/beds.xlsx")
        assert owner.refused("read", identifier="open/beds.xlsx", version=2)


@pytest.mark.full
def test_a_purge_leaves_no_extracted_text(bound):
    project = bound()
    project.put(samples("beds.xlsx"))
    project.settle()
    with closing(sqlite3.connect(project.product.home / "data/catalog.db")) as catalog:
        count = "SELECT count(*) FROM extractions WHERE project_id = ?", [project.id]
        assert catalog.execute(*count).fetchall() == [(1,)]
        project.product.cli("purge", "beds.xlsx", "--project", project.name, "--yes")
        assert catalog.execute(*count).fetchall() == [(0,)]


@pytest.mark.full
def test_a_reset_and_a_restore_give_the_text_again(project, tmp_path):
    product = project.product
    project.put(samples("report.docx"))
    project.settle()
    product.cli("reset", "--project", project.name)
    assert (problems(project), best(project, "newts")["section"]) == ({}, "Pond")
    archive = save(product, tmp_path / "backup.tar.gz", project=project.name)
    with closing(Team(product)) as team:
        [restored] = load(product, archive, team.person("ed", "editor").key).projects
        copy = as_project(product, restored)
        assert (problems(copy), best(copy, "newts")["section"]) == ({}, "Pond")


@pytest.mark.full
def test_notes_are_written_and_found_while_a_document_is_being_read(new_home):
    project = new_home().new_project()
    put_large(project, "slow.html", b"<p>word</p>" * 400_000)
    wait_until(lambda: project.status().pending["extract"])
    project.call("write", title="Leeks", content="Lift them in November.")
    wait_until(lambda: project.found("winter vegetables", "semantic")[:1] == ["Leeks.md"])
    reply = project.call("search", query="november", mode="text")
    assert (len(reply["results"]), reply["fresh"], project.status().pending["extract"]) == (1, False, 1)


@pytest.mark.full
def test_a_document_may_change_or_go_while_it_is_being_read(project):
    old = b"<p>Sorrel</p>" * 5000
    project.put({"old.html": old, "gone.html": "<p>Salsify</p>" * 5000})
    wait_until(lambda: project.status().pending["extract"])
    project.call("delete", identifier="gone.html")
    new = {"action": "put", "path": "old.html", "content": b"Leeks", "base_checksum": sha256(old).hexdigest()}
    project.product.rest(COMMIT, project=project.id, changes=[new])
    assert problems(project) == {}
    assert [project.found(word) for word in ("sorrel", "salsify", "leeks")] == [[], [], ["old.html"]]


@pytest.mark.full
def test_what_is_installed_later_is_used(new_home, tmp_path):
    absent = write_files(tmp_path / "absent", {"pypdfium2.py": "raise ModuleNotFoundError"})
    (programs := tmp_path / "bin").mkdir()
    paths = os.pathsep.join(filter(None, [str(absent), os.getenv("PYTHONPATH")]))
    product = new_home(env={"PATH": str(programs), "PYTHONPATH": paths})
    project = product.new_project()
    project.put(samples("scan.pdf", "sign.png"))
    assert "pip install 'scrubjay[documents]'" in problems(project)["scan.pdf"]

    (absent / "pypdfium2.py").unlink()
    product.cli("reindex", "--search")
    assert {path: reason[:7] for path, reason in problems(project).items()} == {"scan.pdf": "Scanned"}

    product.cli("stop")
    (programs / "tesseract").symlink_to(program("tesseract"))
    wait_until(lambda: sorted(project.found("beehives")) == ["scan.pdf", "sign.png"], 90)
    assert problems(project) == {}
