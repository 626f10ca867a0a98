import stat

import pytest

from scrubjay.client.sync import writer as writer_module
from scrubjay.client.sync.disk import Disk, View
from scrubjay.client.sync.files import Changed
from scrubjay.client.sync.writer import Writer


@pytest.fixture
def disk(tmp_path):
    (tmp_path / "vault").mkdir()
    (tmp_path / "vault/a.md").write_bytes(b"old")
    return Disk(tmp_path / "vault")


@pytest.fixture(params=["exchange", "plain rename"])
def writer(request, disk, monkeypatch):
    if request.param == "plain rename":
        monkeypatch.setattr(writer_module, "exchange", lambda *_: False)
    writer = Writer(disk)
    yield writer
    for displaced in writer.displaced:
        displaced.opened.close()


def contents(disk):
    return {file.name: file.read_bytes() for file in disk.root.iterdir()}


def test_replacing_keeps_the_mode_and_leaves_no_litter(disk, writer):
    (disk.root / "a.md").chmod(0o640)
    mode = stat.S_IMODE((disk.root / "a.md").stat().st_mode)
    writer.write("a.md", [b"n", b"ew"], disk.read("a.md"))
    assert contents(disk) == {"a.md": b"new"}
    assert stat.S_IMODE((disk.root / "a.md").stat().st_mode) == mode


@pytest.mark.parametrize("name", ["a.md", "new.md"])
def test_a_hand_edit_during_the_write_wins(disk, writer, name):
    def chunks():
        yield b"agent"
        (disk.root / name).write_bytes(b"by hand")

    with pytest.raises(Changed):
        writer.write(name, chunks(), disk.read(name) if name == "a.md" else None)
    assert contents(disk) == {"a.md": b"old", name: b"by hand"}


def test_a_file_edited_since_we_looked_is_not_removed(disk, writer):
    seen = disk.read("a.md")
    (disk.root / "a.md").write_bytes(b"by hand")
    with pytest.raises(Changed):
        writer.remove(seen)
    assert contents(disk) == {"a.md": b"by hand"}


def test_nothing_is_written_through_a_link(disk, writer, tmp_path):
    (tmp_path / "outside").mkdir()
    (disk.root / "link").symlink_to(tmp_path / "outside")
    with pytest.raises(NotADirectoryError):
        writer.write("link/deep/a.md", [b"new"])
    assert list((tmp_path / "outside").iterdir()) == []


def test_a_missing_root_is_not_recreated(tmp_path):
    with pytest.raises(FileNotFoundError):
        Writer(Disk(tmp_path / "unmounted")).write("folder/a.md", [b"new"])
    assert list(tmp_path.iterdir()) == []


def test_a_large_folder_finds_other_spellings_of_our_files_and_of_theirs(disk, writer):
    for number in range(200):
        (disk.root / f"{number}.md").touch()
    assert View(disk).files("ours.md") == []
    writer.write("Ours.md", [b"new"])
    assert [found.path for found in View(disk).files("OURS.md")] == ["Ours.md"]
    assert [found.path for found in View(disk).files("A.md")] == ["a.md"]
