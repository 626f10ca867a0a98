import subprocess
import sys
from contextlib import ExitStack, suppress

import pytest
import watchfiles

from scrubjay.api.errors import Refusal
from scrubjay.client.sync.bindings import Bindings
from scrubjay.client.sync.bound import BoundFolders
from scrubjay.client.sync.one_way import first_upload
from tests.folders.helpers import eventually, heads, notes
from tests.support.laptop import team_folder
from tests.support.project import read_files, write_files


@pytest.fixture
def new_folders(remote, unbound, tmp_path):
    home = tmp_path / "user/home"
    with ExitStack() as cleanup:

        def make():
            folders = BoundFolders(remote, home / "sync", home)
            cleanup.callback(folders.stop)
            return folders

        yield make


def test_which_folders_can_be_bound(new_folders, unbound, tmp_path):
    folders = new_folders()
    write_files(tmp_path, {"file": "", "top/vault/a.md": ""})
    (tmp_path / "alias").symlink_to(tmp_path / "top/vault")
    folders.bind(unbound.id, folders.check(str(tmp_path / "top/vault")))
    bad = [
        "file",
        "file/sub",
        "top",
        "top/vault",
        "top/vault/new",
        "alias",
        "user/home",
        "user/home/blobs",
        "a\0",
    ]
    for folder in ["relative", "", *(f"{tmp_path}/{name}" for name in bad)]:
        with pytest.raises(Refusal) as caught:
            folders.check(folder)
        assert caught.value.code == "INVALID_ARGUMENT"
    for name in ("top/vault 2", "user", "user/home/notes"):
        assert folders.check(str(tmp_path / name)) == (tmp_path / name).resolve()


def test_a_folder_that_holds_the_home_skips_it(new_folders, unbound, tmp_path):
    folders = new_folders()
    folders.bind(unbound.id, write_files(tmp_path / "user", {"a.md": "a\n", "home/config.toml": ""}))
    assert folders.status(unbound.id).syncing
    eventually(lambda: not folders.status(unbound.id).syncing)
    assert list(heads(unbound)) == ["a.md"]


def test_a_binding_lasts_until_it_is_dropped(new_folders, unbound, tmp_path):
    first = new_folders()
    first.bind(unbound.id, write_files(tmp_path / "vault", {"a.md": "a\n"}))
    first.stop()
    second = new_folders()
    assert second.folder_of(unbound.id) == tmp_path / "vault"
    second.unbind(unbound.id)
    assert new_folders().status(unbound.id) is None
    assert read_files(tmp_path / "user/home") == {}
    assert read_files(tmp_path / "vault") == {"a.md": b"a\n"}


def test_a_folder_that_cannot_be_watched_is_scanned(new_folders, unbound, tmp_path, monkeypatch):
    def at_the_limit(*_paths, **_options):
        raise OSError("OS file watch limit reached")

    monkeypatch.setattr(watchfiles, "watch", at_the_limit)
    folders = new_folders()
    folders.bind(unbound.id, tmp_path / "vault")
    [problem] = eventually(lambda: folders.status(unbound.id).problems)
    assert "watch limit" in problem.reason
    write_files(tmp_path / "vault", {"a.md": "a\n"})
    eventually(lambda: list(heads(unbound)) == ["a.md"])


def test_uploading_only_sends(remote, unbound, tmp_path):
    unbound.put({"theirs.md": "theirs\n", "both.md": "theirs\n"})
    folder = write_files(tmp_path / "vault", notes(120) | {"both.md": "mine\n", ".scrubjay-tmp-0-0": ""})
    before, progress = read_files(folder), []

    def upload():
        target = team_folder(remote, unbound.id, tmp_path)
        target.progress = lambda *at: progress.append(at)
        return [problem.file_path for problem in first_upload(target)]

    assert upload() == ["both.md"]
    assert progress == [(0, 121), (100, 121), (121, 121)]
    assert read_files(folder) == before
    assert unbound.stored("both.md") == b"theirs\n"
    assert Bindings(tmp_path / "home/folders", "team").all() == {unbound.id: folder.resolve()}

    (folder / "note 0.md").unlink()
    write_files(folder, {".gitignore": "note 1.md\n", "note 2.md": "edited\n"})
    assert upload() == ["both.md"]
    assert set(heads(unbound)) == {"theirs.md", "both.md", *notes(120)}
    assert unbound.stored("note 2.md") == b"edited\n"


def test_uploading_does_not_load_the_watcher():
    code = "import sys, scrubjay.client.sync.one_way; sys.exit('watchfiles' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_sync_stops_during_a_removal_and_resumes_if_that_fails(new_folders, unbound, tmp_path):
    folders = new_folders()
    folders.bind(unbound.id, tmp_path / "vault")
    with suppress(TimeoutError), folders.unbinding(unbound.id):
        assert folders.status(unbound.id) is None
        raise TimeoutError
    write_files(tmp_path / "vault", {"a.md": "a\n"})
    eventually(lambda: list(heads(unbound)) == ["a.md"])
