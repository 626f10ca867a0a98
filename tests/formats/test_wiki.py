"""Index and log pages in a project: what they say, whose they are, and that they stay out of the way."""

from contextlib import closing

import pytest

from scrubjay.api.graph import GRAPH, ORPHANS
from scrubjay.api.health import RESCAN
from scrubjay.api.tidying import TIDY
from scrubjay.client.sdk import Client
from scrubjay.hosts.hooks.sections import Sections
from scrubjay.hosts.hooks.workspace import Workspace
from scrubjay.notes.generated import is_generated
from scrubjay.transfer import wiki
from tests.backup.archives import connect
from tests.support.project import read_files, write_files
from tests.teams.team import Team

NOTES = {
    "Plan.md": "---\ndescription: What to sow when.\n---\nStart with [[Leeks]], then see the [[Log]].\n",
    "beds/Leeks.md": "---\ntitle: Winter leeks\n---\n- [decision] Sow the leeks in March\n",
    "beds/north/Kale.md": "Nothing links to kale.\n",
    "beds/map.png": b"\x89PNG",
    "shed/Harvest.md": "---\ntitle: Log\n---\nTwelve leeks.\n",
}
PAGES = [
    f"{folder}{name}" for folder in ("beds/", "beds/north/", "", "shed/") for name in ("index.md", "log.md")
]


def rebuild(project):
    """What became of each page that was not left unchanged."""
    with connect(project.product) as client:
        done = wiki.rebuild(client, wiki.survey(client, project.id, project.name))
    project.settle()
    return {page.file_path: page.state for page in done.pages}


def body(project, path):
    return project.stored(path).decode().rpartition("\n<!--")[0]


def test_the_commands_and_a_second_rebuild(project, product):
    project.put(NOTES)
    stale = product.run("wiki", "validate", "--project", project.name)
    assert (stale.returncode, "missing   beds/index.md" in stale.stdout) == (1, True)
    assert project.paths() == sorted(NOTES)

    [built] = product.json("wiki", "rebuild", "--project", project.name)["results"]
    assert {page["file_path"]: page["state"] for page in built["pages"]} == dict.fromkeys(PAGES, "created")
    assert body(project, "index.md") == (
        "# Folders\n\n* [beds](beds/index.md)\n* [shed](shed/index.md)\n\n"
        "# Notes\n\n* [Plan](Plan.md) - What to sow when.\n"
    )
    assert body(project, "beds/index.md").endswith("# Files\n\n* [map.png](map.png)\n")
    revisions = project.revisions()
    assert body(project, "beds/log.md") == (
        f"# Log\n\n## {revisions[0].at[:10]}\n\n"
        "* **Creation**: [Winter leeks](Leeks.md)\n* **Creation**: [Kale](north/Kale.md)\n"
    )
    assert (rebuild(project), project.revisions()) == ({}, revisions)
    assert "up to date" in product.cli("wiki", "validate", "--project", project.name)


def test_pages_follow_the_notes(project):
    project.put(NOTES)
    rebuild(project)
    project.call("delete", identifier="beds/north/Kale.md")
    changed = dict.fromkeys(["beds/index.md", "beds/log.md", "log.md"], "updated")
    assert rebuild(project) == changed | dict.fromkeys(
        ["beds/north/index.md", "beds/north/log.md"], "deleted"
    )
    assert "* **Deletion**: north/Kale.md\n" in body(project, "beds/log.md")
    assert rebuild(project) == {}


def test_no_page_that_a_person_wrote_or_edited_is_changed(project):
    project.put(NOTES | {"shed/Index.md": "My own rutabaga index.\n"})
    assert rebuild(project)["shed/Index.md"] == "kept"
    assert "[shed](shed/Index.md)" in body(project, "index.md")
    project.call("edit", identifier="beds/north/index.md", operation="append", content="A salsify remark.")
    project.call("delete", identifier="beds/north/Kale.md")
    project.put({"New.md": "new"})
    with connect(project.product) as client:
        surveyed = wiki.survey(client, project.id, project.name)
        project.call("edit", identifier="/index.md", operation="append", content="Just now.")
        done = wiki.rebuild(client, surveyed)
    states = {page.file_path: page.state for page in done.pages}
    assert (states["index.md"], states["beds/north/index.md"], done.is_current) == ("failed", "kept", False)

    rebuild(project)
    assert rebuild(project) == dict.fromkeys(["beds/north/index.md", "index.md", "shed/Index.md"], "kept")
    assert project.stored("shed/Index.md") == b"My own rutabaga index.\n"
    assert b"Just now." in project.stored("index.md")
    assert project.found("salsify") == ["beds/north/index.md"]


def test_line_ends_that_git_or_an_editor_changed_are_no_edit(bound):
    project = bound()
    project.put(NOTES)
    rebuild(project)
    page = project.folder / "beds/index.md"
    page.write_bytes(b"\xef\xbb\xbf" + page.read_bytes().rstrip().replace(b"\n", b"\r\n"))
    project.settle()
    assert rebuild(project) == {}
    project.put({"beds/Peas.md": "peas"})
    assert rebuild(project)["beds/index.md"] == "updated"


def test_no_page_is_made_where_the_folder_cannot_take_it(bound, tmp_path):
    mine = {".gitignore": "/log.md\nshed/Index.md\n", "shed/Index.md": "Mine."}
    folder = write_files(tmp_path / "vault", NOTES | mine)
    (folder / "beds/index.md").symlink_to("Leeks.md")
    project = bound()
    [built] = project.product.json("wiki", "rebuild", "--project", project.name)["results"]
    skipped = ["beds/index.md", "log.md", "shed/index.md"]
    assert [page["file_path"] for page in built["pages"] if page["state"] == "skipped"] == skipped
    assert (built["is_current"], set(PAGES) - set(project.paths())) == (True, set(skipped))
    (folder / ".gitignore").unlink()
    project.product.rest(RESCAN, project=project.id)
    assert project.stored("shed/Index.md") == b"Mine."


@pytest.mark.cluster
def test_a_page_that_is_not_yet_pushed_keeps_its_name(cluster, tmp_path):
    project = cluster.new_project()
    project.put(NOTES)
    folder = tmp_path / "copy"
    cluster.cli("cloud", "sync", "--project", project.name, folder)
    write_files(folder, {"beds/index.md": "Mine."})
    [built] = cluster.json("wiki", "rebuild", "--project", project.name)["results"]
    cluster.cli("cloud", "unbind", folder)
    project.remove()
    assert [page["file_path"] for page in built["pages"] if page["state"] != "created"] == ["beds/index.md"]


def test_an_edit_on_disk_during_a_rebuild_is_not_lost(bound):
    project = bound()
    project.put(NOTES)
    rebuild(project)
    project.put({"New.md": "new"})
    with connect(project.product) as client:
        surveyed = wiki.survey(client, project.id, project.name)
        write_files(project.folder, {"index.md": "Mine."})
        wiki.rebuild(client, surveyed)
    project.product.rest(RESCAN, project=project.id)
    assert b"Mine." in read_files(project.folder).values()


class _Memory:
    """What a briefing asks of the server, over the test's own connection."""

    def __init__(self, project):
        self.call = project.call

    def read(self, identifier, **arguments):
        return self.call("read", identifier=identifier, **arguments)


def test_pages_crowd_nothing(project, product, tmp_path):
    def seen():
        asked = [("leeks", "text"), ("index", "hybrid"), ("log", "title"), ("*", "permalink"), ("", "hybrid")]
        return {
            "search": [project.found(query, mode) for query, mode in asked],
            "recall": project.text("recall", query="Which log has the winter leeks?"),
            "context": [project.context(name) for name in ("Leeks", "Plan", "Log")],
            "activity": project.text("project", command="recent"),
            "briefing": Sections(_Memory(project), Workspace(tmp_path, project.name)).changes(),
            **{
                each.name: product.rest(each, project=project.id).as_text() for each in (ORPHANS, TIDY, GRAPH)
            },
        }

    project.put(NOTES)
    project.settle()
    before = seen()
    assert "Kale" in before["orphans"]
    assert len(before["briefing"]) == 4
    assert len(rebuild(project)) == len(PAGES)
    assert seen() == before


def test_a_purge_takes_the_name_out_of_pages_and_their_history(project, product):
    project.put(NOTES | {"beds/Quetzal.md": "secret", "beds/log.md": "Mine."})
    rebuild(project)
    project.put({"beds/Peas.md": "peas"})
    rebuild(project)
    product.cli("purge", "beds/Quetzal.md", "--project", project.name, "--yes")
    assert rebuild(project) == dict.fromkeys(["beds/index.md", "index.md", "log.md"], "created") | {
        "beds/log.md": "kept"
    }
    with connect(product) as client:
        held = [
            b"".join(client.download(project.id, each.checksum))
            for each in project.revisions()
            if each.checksum
        ]
    assert b"Mine." in held
    assert not any(
        b"Quetzal" in data
        for data in [*held, *((project.folder and read_files(project.folder)) or {}).values()]
    )


def test_a_key_for_one_folder_writes_the_same_pages_there_and_no_others(product):
    with closing(Team(product)) as team:
        project_id = team.project("notes", NOTES)["id"]
        team.owner.call("move", identifier="shed/Harvest.md", destination="beds/Harvest.md")
        with Client(team.url, team.key(folders=["beds"]).key) as client:
            done = wiki.rebuild(client, wiki.survey(client, project_id, "notes"))
        assert [(page.file_path, page.state) for page in done.pages] == [
            (path, "created") for path in PAGES[:4]
        ]
        with Client(team.url, team.owner.key) as client:
            left = wiki.survey(client, project_id, "notes").wiki
        assert ([page.file_path for page in left.pages], left.unchanged) == (["index.md", "log.md"], 4)


@pytest.mark.parametrize(
    "text", ["", "# Notes\n", "<!-- Generated by Scrubjay. Seal: 0123456789abcdef -->\n"]
)
def test_only_a_whole_seal_marks_a_page(text):
    assert not is_generated("index.md", text)
