"""Bundles of a real project, and what they may replace."""

from contextlib import closing

import pytest

from scrubjay.api.errors import Refusal
from scrubjay.api.graph import GRAPH
from scrubjay.client.sdk import Client
from scrubjay.transfer import wiki
from scrubjay.transfer.okf import exporting
from tests.backup.archives import connect
from tests.support.project import read_files, write_files
from tests.teams.team import Team

NOTES = {
    "Plan.md": (
        '---\nnear: "[[Alliums]]"\n---\n- depends_on [[Leeks]]\n- "grows beside" [[old/Leeks]]\n\n'
        "See [[Curly kale#Pests]], [[index]], [the diary](beds/diary) and [[Nothing]]. ![[map.png]]\n"
    ),
    "index.md": "My own index, of [[./Plan]].\n",
    "beds/Leeks.md": "---\ntype: crop\naliases: [Alliums]\n---\n[[Kale]] and [[../Plan]]\n",
    "beds/Kale.md": "---\ntitle: Curly kale\n---\n",
    "beds/diary.markdown": "[[Leeks]]\n",
    "beds/map.png": b"\x89PNG\xff",
    "Kale.md": "[[beds/kale]]\n",
    "old/Leeks.md": "[[Leeks]]\n",
}
RENAMED = {"index.md": "index-note.md", "beds/diary.markdown": "beds/diary.md"}


def export(project, folder, **options):
    with connect(project.product) as client:
        return exporting.export_bundle(client, project.id, project.name, folder, **options)


def edges(project):
    graph = project.product.rest(GRAPH, project=project.id)
    paths = {node.id: RENAMED.get(node.file_path, node.file_path) for node in graph.nodes}
    return {(paths[edge.source], edge.type, paths[edge.target]) for edge in graph.edges}


def test_a_bundle_read_back_has_the_same_graph(project, product, tmp_path):
    project.put(NOTES)
    with connect(product) as client:
        wiki.rebuild(client, wiki.survey(client, project.id, project.name))
    bundle = product.json("okf", "export", tmp_path / "new/out", "--project", project.name)
    assert (bundle["concepts"], bundle["attachments"], bundle["broken_links"]) == (7, 1, 1)
    assert bundle["renamed"] == RENAMED
    files = read_files(tmp_path / "new/out")
    assert files["beds/map.png"] == NOTES["beds/map.png"]
    assert files["index.md"].startswith(b'---\nokf_version: "0.2"\n---\n')
    assert b"* **Creation**: [diary](diary.md)\n" in files["beds/log.md"]
    assert not any(b"[[" in data for data in files.values())

    copy = product.new_project()
    copy.put(files)
    read_back = edges(copy)
    copy.remove()
    assert ("Plan.md", "grows beside", "old/Leeks.md") in read_back
    assert read_back == edges(project)


@pytest.fixture
def notes(bound):
    project = bound()
    project.put({"One.md": "one", "a/Two.md": "two"})
    return project


def test_notes_as_people_save_them_give_the_clean_concept(notes, tmp_path):
    clean = "---\ntitle: Café\n---\n- needs [[One]]\n\nCrème brûlée, à la française.\n"
    saved = {
        "crlf": clean.replace("\n", "\r\n").encode(),
        "cr": clean.replace("\n", "\r").encode(),
        **{encoding: clean.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")},
    }
    notes.put({f"{name}.md": data for name, data in saved.items()} | {"Bad.md": bytes(range(256)) * 4})
    bundle = export(notes, tmp_path / "out")
    files = read_files(tmp_path / "out")
    assert {files[f"{name}.md"].decode() for name in saved} == {
        clean.replace("é\n---", "é\ntype: note\n---").replace("[[One]]", '[One](/One.md "relation: needs")')
    }
    assert [(each.file_path, "not text" in each.reason) for each in bundle.left_out] == [("Bad.md", True)]


def test_an_untouched_export_is_replaced_and_keeps_its_repository(notes, tmp_path):
    out = write_files(tmp_path / "out", {".git/HEAD": "ref"})
    export(notes, out)
    first = read_files(out)
    export(notes, out)
    assert read_files(out) == first
    notes.call("delete", identifier="a/Two.md")
    export(notes, out)
    assert sorted(read_files(out)) == [".git/HEAD", "One.md", "index.md", "log.md"]
    assert sorted(each.name for each in tmp_path.iterdir()) == ["out", "vault"]


@pytest.mark.parametrize("mine", ["One.md", "index.md", "a/New.txt"])
def test_nothing_else_is_replaced_unasked(notes, tmp_path, mine):
    export(notes, tmp_path / "out")
    before = read_files(write_files(tmp_path / "out", {mine: "mine"}))
    with pytest.raises(Refusal, match="--replace"):
        export(notes, tmp_path / "out")
    assert read_files(tmp_path / "out") == before
    export(notes, tmp_path / "out", replace=True)
    assert b"mine" not in read_files(tmp_path / "out").values()


def test_a_link_to_a_folder_is_a_change_and_is_never_followed(notes, tmp_path):
    export(notes, tmp_path / "out")
    (tmp_path / "out/a/photos").symlink_to(write_files(tmp_path / "photos", {"a.png": "mine"}))
    with pytest.raises(Refusal, match="has been changed"):
        export(notes, tmp_path / "out")
    export(notes, tmp_path / "out", replace=True)
    assert read_files(tmp_path / "photos") == {"a.png": b"mine"}


def test_a_bundle_that_does_not_conform_replaces_nothing(notes, tmp_path, monkeypatch):
    export(notes, tmp_path / "out")
    before = read_files(tmp_path)
    monkeypatch.setattr(exporting, "concept_text", lambda path, text, resolve: (text, None))
    with pytest.raises(Refusal, match=r"would not conform.*One\.md:1"):
        export(notes, tmp_path / "out")
    assert read_files(tmp_path) == before


def test_no_flag_lets_a_bundle_replace_a_bound_folder(notes, tmp_path):
    before = read_files(tmp_path)
    for folder in (tmp_path, notes.folder / "a"):
        done = notes.product.run("okf", "export", folder, "--project", notes.name, "--replace")
        assert (done.returncode, "a project is bound to" in done.stderr) == (1, True)
    assert read_files(tmp_path) == before


def test_a_key_for_one_folder_exports_no_word_of_another(product, tmp_path):
    with closing(Team(product)) as team:
        files = {"beds/Leeks.md": "[[Kale]]", "beds/Peas.md": "peas", "quetzal/Kale.md": "kale"}
        project_id = team.project("notes", files)["id"]
        team.owner.call("move", identifier="beds/Peas.md", destination="quetzal/Quetzal.md")
        with Client(team.url, team.owner.key) as client:
            wiki.rebuild(client, wiki.survey(client, project_id, "notes"))
        with Client(team.url, team.key(folders=["beds"]).key) as client:
            assert wiki.survey(client, project_id, "notes").wiki.is_current
            exporting.export_bundle(client, project_id, "notes", tmp_path / "out")
    exported = read_files(tmp_path / "out")
    assert b"**Deletion**: Peas.md" in exported["beds/log.md"]
    assert "quetzal" not in str(exported).lower()
