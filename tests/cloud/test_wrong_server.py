"""Whatever a server sends, nothing outside the folder changes."""

import json
from contextlib import contextmanager

import pytest

from scrubjay.api.errors import Refusal
from scrubjay.client.sync import one_way
from scrubjay.client.sync.choices import OnConflict
from scrubjay.client.sync.files import checksum_of
from tests.folders.helpers import posix_only
from tests.support.laptop import Laptop
from tests.support.project import read_files, write_files
from tests.support.web import serving

pytestmark = posix_only

TEXT = b"from the server\n"
PROJECT = {"id": "../../id", "name": "notes", "is_default": False, "created_at": "", "workspace": "w"}
ACCOUNT = {"member": "m", "workspace": "w", "role": "editor", "key": "k", "workspaces": []}


class Journal:
    def __init__(self):
        self.revisions, self.blobs, self.has_more = [], {checksum_of(TEXT): TEXT}, False

    def add(self, path, action="created", id=None, content=TEXT):
        revision = {"id": id or path, "version": len(self.revisions) + 1, "action": action, "file_path": path}
        self.revisions.append(
            revision | {"checksum": checksum_of(content), "size": 1, "author": "", "at": ""}
        )

    def answer(self, path, _headers, body):
        name = path.removeprefix("/api/v1/").partition("?")[0]
        if name.startswith("blobs/"):
            return 200, self.blobs[name.removeprefix("blobs/")]
        asked = json.loads(body)
        replies = {
            "project": {"results": [PROJECT | {"visibility": "workspace"}]},
            "whoami": ACCOUNT | {"read_only": False, "manages": False},
            "changes": {"revisions": self.revisions[int(asked.get("cursor") or 0) :], "restarted": False}
            | {"cursor": str(len(self.revisions)), "has_more": self.has_more},
            "commit": {"outcomes": [{"file_path": "", "error": "FORBIDDEN"}] * len(asked.get("changes", ()))},
        }
        return 200, json.dumps(replies[name]).encode()


@contextmanager
def hostile(tmp_path):
    """Yields the journal and a laptop whose folder has links to the outside, which is checked afterwards."""
    journal, outside = Journal(), write_files(tmp_path / "outside", {"a.md": TEXT})
    with serving(journal.answer) as url:
        laptop = Laptop(tmp_path / "laptop", url, "key", "notes")
        (laptop.folder / "linked").symlink_to(outside)
        (laptop.folder / "link.md").symlink_to(outside / "a.md")
        (laptop.folder / "dangling.md").symlink_to(outside / "new.md")
        with laptop.client:
            yield journal, laptop
    assert read_files(outside) == {"a.md": TEXT}
    assert sorted(path.name for path in tmp_path.iterdir()) == ["laptop", "outside"]
    assert sorted(path.name for path in laptop.place.iterdir()) == ["home", "vault"]


def bad_paths(tmp_path):
    escapes = [
        "../up.md",
        "a/../../up.md",
        f"{tmp_path}/rooted.md",
        "../../outside/a.md",
        "..",
        ".",
        "",
        "a//b",
    ]
    links = ["linked/new.md", "linked/deep/new.md", "linked/a.md", "link.md", "dangling.md", "linked"]
    return [*escapes, *links, "nul\0.md", "x" * 300, "d/" * 2000 + "deep.md"]


@pytest.mark.parametrize("command", ["sync", "pull"])
def test_hostile_paths_are_refused_and_stop_no_other(command, tmp_path):
    with hostile(tmp_path) as (journal, laptop):
        journal.blobs[checksum_of(b"other")] = b"other"
        for path in [*bad_paths(tmp_path), ".git/hooks/pre-commit", ".GIT/config", ".obsidian/main.js"]:
            journal.add(path, content=b"other")
        journal.add("good.md")
        target = laptop.target()
        report = laptop.sync() if command == "sync" else one_way.pull(target, OnConflict.KEEP_CLOUD, False)
        assert {problem.file_path for problem in report.failed} >= set(bad_paths(tmp_path)) - {""}
        made = {path.name for path in laptop.folder.iterdir() if not path.is_symlink()}
        assert made == {"good.md"}


def test_a_move_or_a_deletion_cannot_reach_outside(tmp_path):
    with hostile(tmp_path) as (journal, laptop):
        for number in range(len(bad_paths(tmp_path))):
            journal.add(f"{number}.md")
        journal.add("swapped/a.md")
        laptop.sync()
        (laptop.folder / "swapped").rename(laptop.folder / ".aside")
        (laptop.folder / "swapped").symlink_to(tmp_path / "outside")
        journal.add("swapped/a.md", "deleted")
        for number, path in enumerate(bad_paths(tmp_path)):
            journal.add(path, "moved", id=f"{number}.md")
        assert laptop.sync(confirm=True).failed
        for number, path in enumerate(bad_paths(tmp_path)):
            journal.add(path, "deleted", id=f"{number}.md")
        laptop.sync(confirm=True)


def test_wrong_bytes_never_reach_the_folder(tmp_path):
    with hostile(tmp_path) as (journal, laptop):
        journal.add("old.md")
        laptop.sync()
        for path in ("old.md", "new\x1b[2J.md"):
            journal.add(path, content=path.encode())
            journal.blobs[checksum_of(path.encode())] = b"not what was promised"
        done = laptop.run("cloud", "sync", exits=1)
        assert (done.stdout.count("are damaged"), "\x1b" in done.stdout) == (2, False)
        assert [path.name for path in laptop.folder.iterdir() if not path.is_symlink()] == ["old.md"]
        assert (laptop.folder / "old.md").read_bytes() == TEXT


def test_a_journal_without_an_end_is_refused(tmp_path):
    with hostile(tmp_path) as (journal, laptop):
        journal.has_more = True
        with pytest.raises(Refusal, match="does not advance"):
            laptop.sync()
