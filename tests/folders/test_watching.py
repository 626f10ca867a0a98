"""Hand edits reach the project."""

import os
import random
import shutil
import unicodedata

from tests.folders.helpers import eventually, has_paths, heads, ids, notes, posix_only, problems, text_of
from tests.support.project import read_files, write_files


def test_sync_never_writes(bound, tmp_path):
    files = {
        "plain.md": "No frontmatter\r\nand no final newline",
        "commented.md": "---\n# why\ntitle: 'Sown'   # when\n---\nText\n",
        "deep/broken.md": "---\ntitle: [open\n---\nText\n",
    }
    folder = write_files(tmp_path / "vault", files)

    def snapshot():
        return read_files(folder), {path: path.stat().st_mtime_ns for path in [folder, *folder.rglob("*")]}

    before = snapshot()
    project = bound(folder)
    revisions = project.revisions()
    project.settle()
    assert sorted(revision.file_path for revision in revisions) == sorted(files)
    # Parsing and embedding follow only from a revision.
    assert project.revisions() == revisions
    assert snapshot() == before


def test_sync_atomic_save(vault):
    project = vault({"Log.md": "The pump was serviced.\n", "Other.md": "Tax forms are due in April.\n"})
    before = ids(project)
    write_files(project.folder, {"Log.md.tmp": "A hedgehog sleeps under the shed.\n"})
    (project.folder / "Log.md.tmp").replace(project.folder / "Log.md")
    eventually(lambda: project.found("hedgehog") == ["Log.md"])
    project.settle()
    assert project.found("spiny animal hibernating", mode="semantic")[0] == "Log.md"
    assert project.found("pump") == []
    assert ids(project) == before


def test_saving_by_renaming_the_old_file_away(vault):
    project = vault({"Log.md": "old\n"})
    before = ids(project)
    (project.folder / "Log.md").rename(project.folder / "Log.md~")
    write_files(project.folder, {"Log.md": "new\n"})
    (project.folder / "Log.md~").unlink()
    eventually(lambda: text_of(project, "Log.md").strip() == "new")
    assert ids(project) == before


def test_sync_old_mtime(vault):
    project = vault({"Crop.md": "turnip\n"})
    file = project.folder / "Crop.md"
    for word, shift in (("radish", -(10**15)), ("carrot", 0)):
        mtime = file.stat().st_mtime_ns + shift
        file.write_bytes(f"{word}\n".encode())
        os.utime(file, ns=(mtime, mtime))
        project.settle()
        assert project.found(word) == ["Crop.md"]


@posix_only
def test_sync_one_bad_file(bound, tmp_path):
    folder = write_files(tmp_path / "vault", notes(20) | {"bytes.md": b"quince \xff\xfe\x80\n"})
    (folder / "dangling.md").symlink_to("nowhere.md")
    (folder / "loop.md").symlink_to("loop.md")
    (folder / "up").symlink_to(".")
    os.mkfifo(folder / "pipe.md")
    project = bound(folder)
    revisions = project.revisions()
    assert set(heads(project)) == {*notes(20), "bytes.md"}
    assert project.found("quince") == ["bytes.md"]
    assert set(problems(project)) == {"dangling.md", "loop.md", "up", "pipe.md"}
    assert not project.settle().folder.syncing
    assert project.revisions() == revisions

    (folder / "loop.md").unlink()
    eventually(lambda: "loop.md" not in problems(project))


@posix_only
def test_a_name_that_is_not_unicode_stops_neither_scan_nor_watch(vault):
    project = vault({"a.md": "a\n"})
    try:
        write_files(project.folder, {os.fsdecode(b"caf\xe9.md"): "x\n"})
    except (OSError, UnicodeError):
        assert os.uname().sysname != "Linux", "only other systems refuse such a name"
    else:
        eventually(lambda: any("not valid Unicode" in reason for reason in problems(project).values()))
    write_files(project.folder, {"b.md": "b\n"})
    has_paths(project, ["a.md", "b.md"])


def test_sync_copy_and_rename(vault, tmp_path):
    project = vault({"Plan.md": "---\npermalink: the/plan\n---\nDig.\n"} | notes(5, "old/deep/"))
    before = ids(project)
    shutil.copy(project.folder / "Plan.md", project.folder / "Plan copy.md")
    (project.folder / "old").rename(project.folder / "new")
    write_files(tmp_path, notes(500, "drop/"))
    (tmp_path / "drop").rename(project.folder / "drop")

    has_paths(project, ["Plan.md", "Plan copy.md", *notes(5, "new/deep/"), *notes(500, "drop/")])
    after = ids(project)
    assert {path: after[path.replace("old/", "new/")] for path in before} == before
    assert "Dig." in text_of(project, "Plan.md")
    assert "Dig." in text_of(project, "Plan copy.md")
    assert any("the/plan" in problem.reason for problem in project.settle().problems)
    assert project.found("499") == ["drop/note 499.md"]

    write_files(project.folder, {"new/deep/note 0.md": "still watched\n"})
    eventually(lambda: "still watched" in text_of(project, "new/deep/note 0.md"))


def test_a_folder_that_is_deleted_and_made_again_is_still_watched(vault):
    project = vault({"a.md": "a\n"})
    for number in range(3):
        shutil.rmtree(project.folder / "x", ignore_errors=True)
        write_files(project.folder, {"x/y/first.md": "first\n"})
        has_paths(project, ["a.md", "x/y/first.md"])
        write_files(project.folder, {f"x/y/{number}.md": f"{number}\n"})
        has_paths(project, ["a.md", "x/y/first.md", f"x/y/{number}.md"])


def test_sync_unicode_name(vault):
    composed, decomposed = (unicodedata.normalize(form, "Purée.md") for form in ("NFC", "NFD"))
    project = vault({composed: "Mash it.\n", "Menu.md": "- serves [[Purée]]\n"})
    note = ids(project)[composed]
    (project.folder / composed).rename(project.folder / decomposed)
    assert project.settle().folder.problems == []
    [(path, same)] = [item for item in ids(project).items() if item[0] != "Menu.md"]
    assert same == note
    [menu] = project.call("context", identifier="Menu.md")["results"]
    assert [relation["resolved"] for relation in menu["relations"]] == [path]
    assert set(read_files(project.folder)) == {decomposed, "Menu.md"}


def test_renaming_by_hand_keeps_the_id(vault):
    text = "one\ntwo\nthree\n"
    project = vault({"shed.md": "Tools.\n", "Beds/a.md": "A\n", "Log.md": text})
    before = ids(project)
    (project.folder / "shed.md").rename(project.folder / "Shed.md")
    (project.folder / "Beds").rename(project.folder / "beds")
    (project.folder / "Log.md").rename(project.folder / "Diary.md")
    with (project.folder / "Diary.md").open("ab") as diary:
        diary.write(b"four\n")
    has_paths(project, ["Shed.md", "beds/a.md", "Diary.md"])
    eventually(lambda: "four" in text_of(project, "Diary.md"))
    renamed = {"Shed.md": "shed.md", "beds/a.md": "Beds/a.md", "Diary.md": "Log.md"}
    assert ids(project) == {new: before[old] for new, old in renamed.items()}


def test_names_that_clash_by_case_are_reported(vault):
    project = vault({"plan.md": "first\n"})
    write_files(project.folder, {"Plan.md": "second\n"})
    project.settle()
    assert list(heads(project)) == ["plan.md"]
    if len(read_files(project.folder)) == 1:  # This disk ignores case, so it was an edit.
        assert project.stored("plan.md") == b"second\n"
        return
    assert project.stored("plan.md") == b"first\n"
    assert "plan.md" in problems(project)["Plan.md"]
    (project.folder / "Plan.md").rename(project.folder / "Plan B.md")
    has_paths(project, ["plan.md", "Plan B.md"])
    assert problems(project) == {}


def test_a_large_file_travels_whole(vault):
    photo = random.Random(1).randbytes(3_000_000)
    project = vault({"photo.bin": photo})
    assert project.stored("photo.bin") == photo
    before = ids(project)["photo.bin"]
    (project.folder / "photo.bin").rename(project.folder / "moved.bin")
    has_paths(project, ["moved.bin"])
    assert ids(project)["moved.bin"] == before
    write_files(project.folder, {"moved.bin": photo[::-1]})
    project.settle()
    assert project.stored("moved.bin") == photo[::-1]


def test_a_file_can_become_a_folder_and_back(vault):
    project = vault({"thing": "a file\n", "other.md": "other\n"})
    (project.folder / "thing").unlink()
    write_files(project.folder, {"thing/inside.md": "inside\n"})
    has_paths(project, ["thing/inside.md", "other.md"])
    shutil.rmtree(project.folder / "thing")
    write_files(project.folder, {"thing": "a file again\n"})
    has_paths(project, ["thing", "other.md"])
    assert problems(project) == {}
