"""Folders that belong to something else, and `project index --dry-run`."""

import shutil
import uuid
from contextlib import ExitStack

import pytest

from scrubjay.api.errors import Refusal
from scrubjay.api.forgetting import PRUNE_HISTORY, PURGE
from scrubjay.api.health import RESCAN
from scrubjay.api.history import HISTORY, UNDO
from scrubjay.api.journal import COMMIT
from scrubjay.api.projects import PROJECT
from scrubjay.api.snapshots import CREATE_SNAPSHOT, RESTORE_SNAPSHOT
from scrubjay.client.sync.disk import Disk
from scrubjay.client.sync.stale import is_stale
from tests.backup.archives import as_project, load, save
from tests.folders.helpers import has_paths, heads, held, ids, notes, unplugged
from tests.support.product import Product
from tests.support.project import Project, read_files, write_files

RUNBOOK = "Failover\r\n========\r\n\r\n- [step] Drain the [[Pool]] #ops\r\n\r\n" + "Filler line.\r\n" * 60
CHECKOUT = {
    "README.md": "- [fact] The pump hums\n",
    "docs/failover.rst": f"{RUNBOOK}\r\nPromote the standby heron.\r\n",
    "docs/drafts/idea.md": "Not yet.\n",
    "src/pump.py": "def prime():\n    return 'kestrel'\n",
    "src/pump.bin": b"\0\1\2",
    ".git/HEAD": "ref: refs/heads/main\n",
    ".scrubjay-tmp-left-by-another": "",
}


def on_disk(folder):
    return read_files(folder), {path: path.stat().st_mtime_ns for path in [folder, *folder.rglob("*")]}


def planned(reply):
    return {change["file_path"]: change["action"] + "?" * change["held"] for change in reply["changes"]}


def dry_run(project):
    return planned(project.product.rest(RESCAN, project=project.id, dry_run=True).model_dump())


@pytest.fixture
def add(embedded, tmp_path):
    """Binds a new folder with these files, under these options."""
    with ExitStack() as cleanup:

        def bind(files, **options):
            folder, name = write_files(tmp_path / "checkout", files), f"p{uuid.uuid4().hex[:8]}"
            [made] = embedded.rest(PROJECT, command="create", name=name, path=str(folder), **options).results
            project = Project(embedded, name, made.id, folder)
            cleanup.callback(project.remove)
            project.settle()
            return project

        yield bind


def test_a_checkout_is_searchable_and_cannot_be_written(product, tmp_path):
    folder, name = write_files(tmp_path / "checkout", CHECKOUT), f"p{uuid.uuid4().hex[:8]}"
    before, project = on_disk(folder), Project(product, name, name, None)
    globs = ["--include", "*.md", "--include", "./docs", "--include", "src/*.py", "--exclude", "drafts/"]
    shown = product.cli("project", "add", name, folder, "--read-only", *globs)
    choice = "read-only, include '*.md' /docs 'src/*.py', exclude drafts/"
    assert choice in shown
    assert choice in project.text("project", command="list")
    assert project.paths() == ["README.md", "docs/failover.rst", "src/pump.py"]

    for word, path in [("heron", "docs/failover.rst"), ("kestrel", "src/pump.py")]:
        [hit] = project.call("search", query=word, mode="text")["results"]
        lines = CHECKOUT[path].splitlines()
        assert (hit["file_path"], hit["text"]) == (
            path,
            "\n".join(lines[hit["start_line"] - 1 : hit["end_line"]]),
        )
        assert hit.get("stale") is (False if product.is_embedded else None)
        [line] = project.call("search", query=word, mode="text", lines=0)["results"]
        assert word in lines[line["start_line"] - 1] == line["text"]
    assert project.found("", items="observations") == ["README.md"]
    assert project.context("docs/failover.rst")["relations"] == []

    for tool, arguments in [
        ("write", {"title": "New", "content": "x"}),
        ("write", {"identifier": "docs/drafts/idea.md", "content": "x"}),
        ("edit", {"identifier": "README.md", "command": "append", "content": "x"}),
        ("move", {"identifier": "README.md", "destination": "docs/README.md"}),
        ("delete", {"path": "docs", "recursive": True}),
    ]:
        assert f"{name} is read-only" in project.refused("FORBIDDEN", tool, **arguments).message
    with pytest.raises(Refusal, match="is read-only"):
        product.rest(COMMIT, project=name, changes=[{"action": "delete", "path": "README.md"}])
    snapshot = product.rest(CREATE_SNAPSHOT, project=name).id
    for operation, arguments in [
        (HISTORY, {"identifier": "README.md", "command": "restore", "version": 1}),
        (RESTORE_SNAPSHOT, {"snapshot": snapshot}),
        (UNDO, {"agent": "folder" if product.is_embedded else "command line", "since": "1d"}),
    ]:
        with pytest.raises(Refusal, match="is read-only"):
            product.rest(operation, project=name, **arguments)
    assert product.rest(PURGE, project=name, identifier="README.md", keep_current=True).warnings == []
    assert product.rest(PRUNE_HISTORY, project=name, older_than="1d").versions == 0
    assert "come back" in product.rest(PURGE, project=name, identifier="README.md").warnings[0]
    project.remove()
    assert on_disk(folder) == before


def test_without_globs_only_documents_are_taken(add):
    project = add(CHECKOUT | {"NOTES.TXT": "A wren.".encode("utf-16")}, read_only=True)
    assert project.paths() == ["NOTES.TXT", "README.md", "docs/drafts/idea.md", "docs/failover.rst"]
    assert project.found("wren") == ["NOTES.TXT"]


def test_a_branch_switch_is_followed_but_a_bare_mount_point_is_held(add):
    project = add(notes(12, "old/") | {"Kept.md": "A linnet.\n", ".git/HEAD": "main"}, read_only=True)
    kept = ids(project)["Kept.md"]
    with unplugged(project) as away:
        shutil.rmtree(away / "old")
        (away / "Kept.md").rename(away / "Renamed.md")
        write_files(away, {"New.txt": "A dunnock."})
    project.settle()
    has_paths(project, ["Renamed.md", "New.txt"])
    assert (ids(project)["Renamed.md"], held(project)) == (kept, None)

    with unplugged(project):
        with pytest.raises(Refusal, match="never made"):
            project.product.rest(RESCAN, project=project.id, confirm_deletions=True)
        project.folder.mkdir()
        assert "are gone" in project.settle().folder.held
        assert dry_run(project) == {"New.txt": "remove?", "Renamed.md": "remove?"}
        [hit] = project.call("search", query="linnet", mode="text")["results"]
        assert hit["stale"] is True
        assert "[stale: " in project.text("search", query="linnet", mode="text")
        project.folder.rmdir()
    assert project.settle().folder.held is None
    assert "stale" not in project.text("search", query="linnet", mode="text")


def test_staleness_reads_only_a_file_whose_stamp_has_changed(new_engine, unbound, monkeypatch):
    monkeypatch.setattr("scrubjay.client.sync.files.is_aged", lambda _: True)
    engine = new_engine(dict.fromkeys(["same.md", "touched.md", "edited.md", "longer.md", "gone.md"], "old"))
    engine.rescan()
    root, read, real = engine.replica.disk.root, [], Disk.read
    for path, text in {"touched.md": "old", "edited.md": "new", "longer.md": "longer"}.items():
        write_files(root, {"draft": text}).joinpath("draft").replace(root / path)
    (root / "gone.md").unlink()
    monkeypatch.setattr(Disk, "read", lambda disk, path: read.append(path) or real(disk, path))
    stale = {path for path, head in heads(unbound).items() if is_stale(engine.replica, path, head.checksum)}
    assert (stale, sorted(read)) == ({"edited.md", "longer.md", "gone.md"}, ["edited.md", "touched.md"])


def test_globs_narrow_an_ordinary_folder_too(add):
    project = add(CHECKOUT, include=["docs/"], exclude=["drafts"])
    assert (project.paths(), project.found("heron")) == (["docs/failover.rst"],) * 2
    project.call("write", identifier="docs/New.md", content="x")
    assert (project.folder / "docs/New.md").exists()
    assert (
        "globs" in project.refused("INVALID_ARGUMENT", "write", identifier="src/New.md", content="x").message
    )


def test_a_backup_keeps_the_choice_of_files(add, tmp_path):
    project = add(CHECKOUT, read_only=True, include=["*.rst", "*.py"], exclude=["src"])
    [restored] = load(
        project.product, save(project.product, tmp_path / "a.tar.gz", project=project.id), name="copy"
    ).projects
    copy = as_project(project.product, restored)
    status = copy.settle()
    assert (status.read_only, status.include, status.exclude) == (True, ["*.rst", "*.py"], ["src"])
    assert copy.found("heron") == ["docs/failover.rst"]
    copy.remove()


def test_a_read_only_folder_is_never_made(embedded, tmp_path):
    with pytest.raises(Refusal, match="is not a folder"):
        embedded.rest(PROJECT, command="create", name="absent", path=str(tmp_path / "typo"), read_only=True)
    assert not (tmp_path / "typo").exists()


def test_a_dry_run_lists_held_deletions_and_changes_nothing(vault):
    project = vault(notes(3, "a/") | {"Kept.md": "x"})
    shutil.rmtree(project.folder / "a")
    project.settle()
    before = project.revisions()
    reply = project.product.json("project", "index", project.name, "--dry-run")
    assert planned(reply) == dict.fromkeys(notes(3, "a/"), "remove?")
    shown = project.product.cli("project", "index", project.name, "--dry-run", "--confirm-deletions")
    assert "remove: a/note 0.md\n" in shown
    assert project.revisions() == before


@pytest.mark.parametrize(
    "product",
    ["embedded", pytest.param("cluster", marks=[pytest.mark.cluster, pytest.mark.full])],
    indirect=True,
)
def test_a_fresh_checkout_brings_a_team_server_into_step(product, tmp_path):
    def runner(home):
        return Product(tmp_path / home, {"SCRUBJAY_URL": product.url, "SCRUBJAY_API_KEY": product.key})

    name = f"p{uuid.uuid4().hex[:8]}"
    files = notes(12, "old/") | {"Moved.md": "A linnet.", "Edited.txt": "One.", "Same.md": "x", "a.log": "x"}
    first, project = write_files(tmp_path / "first", files), Project(product, name, name, None)
    runner("home 1").cli("project", "add", name, first, "--read-only", "--include", "*", "--exclude", "*.log")
    before, moved = project.revisions(), ids(project)["Moved.md"]

    files = {"new/Moved.md": "A linnet.", "Edited.txt": "Two.", "Same.md": "x", "New.rst": "y", "a.log": "y"}
    second, ci = write_files(tmp_path / "second", files), runner("home 2")
    untouched = on_disk(second)
    assert f"project index {name} FOLDER" in ci.run("project", "index", name).stderr
    wrong = ci.run("project", "index", name, write_files(tmp_path / "diary", {"Diary.md": "Mine."}))
    assert (wrong.returncode, "has none of the 15 files" in wrong.stderr) == (1, True)
    assert planned(ci.json("project", "index", name, second, "--dry-run")) == {
        **dict.fromkeys(notes(12, "old/"), "remove"),
        "new/Moved.md": "move",
        "Edited.txt": "update",
        "New.rst": "add",
    }
    assert project.revisions() == before

    ci.cli("project", "index", name, second)
    del files["a.log"]
    assert {path: project.stored(path).decode() for path in project.paths()} == files
    assert (ids(project)["new/Moved.md"], len(project.revisions())) == (moved, len(before) + 15)
    assert on_disk(second) == untouched

    # The first checkout's state is out of date by now, and its files win all the same.
    runner("home 1").cli("project", "index", name)
    assert (len(project.paths()), project.stored("Edited.txt")) == (15, b"One.")

    assert "only follows" in ci.run("cloud", "sync", "--project", name, second).stderr
    ci.cli("cloud", "sync", "--project", name, tmp_path / "copy")
    assert len(read_files(tmp_path / "copy")) == 15
    assert "is read-only" in ci.run("cloud", "push", "--project", name).stderr
    project.remove()
