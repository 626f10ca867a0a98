"""Two people and one project."""

import os
import random
import shutil
import unicodedata

from scrubjay.api.journal import INLINE_BYTES
from tests.cloud.helpers import on_server, one_profile
from tests.folders.helpers import ids, notes, posix_only
from tests.support.project import read_files

PLAN = "dig\nsow\nwater\nweed\n"


def reasons(problems):
    return {problem.file_path: problem.reason for problem in problems}


def test_edits_merge_clash_and_beat_deletions(ann, bob, shared):
    ann.synced(dict.fromkeys(["Merged.md", "Clash.md", "Kept.md", "Back.md", "Gone.md"], PLAN))
    bob.synced()
    for name in ("Kept.md", "Gone.md"):
        (ann.folder / name).unlink()
    ann.synced({"Merged.md": PLAN.replace("dig", "DIG"), "Clash.md": "ann\n", "Back.md": "ann's\n"})
    (bob.folder / "Back.md").unlink()
    report = bob.write(
        {"Merged.md": PLAN.replace("weed", "WEED"), "Clash.md": "bob\n", "Kept.md": "bob's\n"}
    ).sync()
    [copy] = [change.to for change in report.changes if change.action == "conflict"]
    assert f"in conflict: Clash.md; your version is kept as {copy}" in report.as_text()
    ann.synced()
    expected = {"Merged.md": "DIG\nsow\nwater\nWEED\n", "Clash.md": "ann\n", copy: "bob\n"}
    expected |= {"Kept.md": "bob's\n", "Back.md": "ann's\n"}
    assert ann.files() == bob.files() == on_server(shared) == expected


def test_a_rename_keeps_the_id_and_meets_an_edit(ann, bob, shared):
    ann.synced({"Plan.md": PLAN} | notes(5, "old/deep/"))
    bob.synced()
    before = ids(shared)
    (ann.folder / "old").rename(ann.folder / "new")
    (ann.folder / "Plan.md").rename(ann.folder / "new/Year.md")
    assert {action for action, _ in ann.synced()} == {"move-cloud"}
    assert {action for action, _ in bob.synced({"Plan.md": PLAN + "reap\n"})} == {"move-local", "upload"}
    ann.synced()
    moved = {path.replace("old", "new"): text for path, text in notes(5, "old/deep/").items()}
    assert ann.files() == bob.files() == {"new/Year.md": PLAN + "reap\n"} | moved
    assert sorted(ids(shared).values()) == sorted(before.values())


def test_large_files_travel_whole(ann, bob):
    large = {f"{number}.bin": random.Random(number).randbytes(INLINE_BYTES * 5) for number in range(3)}
    ann.synced(large)
    bob.synced()
    assert read_files(bob.folder) == large


def test_sync_never_writes(ann, shared):
    ann.write({"plain.md": "No frontmatter\r\nand no newline", "deep/broken.md": "---\ntitle: [open\n---\n"})

    def snapshot():
        return ann.files(), {path: path.stat().st_mtime_ns for path in [ann.folder, *ann.folder.rglob("*")]}

    before = snapshot()
    assert (len(ann.synced()), ann.synced(), len(shared.revisions()), snapshot()) == (2, [], 2, before)


def test_sync_atomic_save_and_sync_old_mtime(ann, shared):
    ann.synced({"Log.md": "The pump was serviced.\n", "Crop.md": "turnip\n"})
    before, crop = ids(shared), ann.folder / "Crop.md"
    ann.write({"Log.md.tmp": "A hedgehog sleeps under the shed.\n"})
    (ann.folder / "Log.md.tmp").replace(ann.folder / "Log.md")
    mtime = crop.stat().st_mtime_ns - 10**15
    crop.write_text("radish\n")
    os.utime(crop, ns=(mtime, mtime))
    ann.synced()
    shared.settle()
    assert [shared.found(word) for word in ("hedgehog", "radish", "pump")] == [["Log.md"], ["Crop.md"], []]
    assert shared.found("spiny animal hibernating", mode="semantic")[0] == "Log.md"
    assert ids(shared) == before


@posix_only
def test_sync_one_bad_file(ann, shared):
    ann.write(notes(20) | {"bytes.md": b"quince \xff\xfe\x80\n", "bell\a.md": "refused\n"})
    (ann.folder / "dangling.md").symlink_to("nowhere.md")
    (ann.folder / "loop.md").symlink_to("loop.md")
    report = ann.sync()
    assert set(ids(shared)) == {*notes(20), "bytes.md"}
    assert set(reasons(report.skipped)) == {"dangling.md", "loop.md"}
    assert "U+0007" in reasons(report.failed)["bell\a.md"]


def test_sync_copy_and_sync_unicode_name(ann, bob, shared):
    composed, decomposed = (unicodedata.normalize(form, "Purée.md") for form in ("NFC", "NFD"))
    ann.synced({composed: "Mash.\n", "Menu.md": "---\npermalink: the/menu\n---\n- serves [[Purée]]\n"})
    bob.synced()
    note = ids(shared)[composed]
    (ann.folder / composed).rename(ann.folder / decomposed)
    shutil.copy(ann.folder / "Menu.md", ann.folder / "Menu copy.md")
    ann.synced()
    bob.synced()
    assert (ids(shared)[decomposed], len(ids(shared))) == (note, 3)
    assert shared.links("Menu.md") == shared.links("Menu copy.md") == [decomposed]
    assert any("the/menu" in problem.reason for problem in shared.status().problems)
    assert bob.files() == ann.files()


def test_move_case_only_write_locked_and_race_stale_revision(ann, shared):
    ann.synced({"shed.md": "Tools.\n", "Rules.md": "---\nlocked: true\n---\nOne.\n"})
    shared.call("move", identifier="shed.md", destination="Shed.md")
    stale = shared.call("read", identifier="Shed.md")["checksum"]
    ann.synced({"shed.md": "Spades.\n", "Rules.md": "---\nlocked: true\n---\nTwo.\n"})
    assert ann.files() == on_server(shared)
    assert (ann.files()["Shed.md"], "Two." in ann.files()["Rules.md"]) == ("Spades.\n", True)
    edit = {"identifier": "Shed.md", "command": "append", "content": "x", "expected_checksum": stale}
    shared.refused("REVISION_CONFLICT", "edit", **edit)


def test_edit_unindexed_file(ann, shared):
    """The server cannot see a file that has not been synced, so both versions are kept."""
    ann.write({"Log.md": "By hand.\n"})
    shared.call("edit", identifier="Log.md", command="append", content="By an agent.")
    ann.synced()
    assert "By hand.\n" in ann.files().values()
    assert "By an agent." in ann.files()["Log.md"]


@one_profile
def test_names_that_clash_are_reported(ann, shared):
    twins = [unicodedata.normalize(form, "Café.md") for form in ("NFC", "NFD")]
    ann.write({"Plan.md": "1\n", "plan.md": "2\n", twins[0]: "3\n", twins[1]: "4\n"})
    before, report = ann.files(), ann.sync()
    assert len(on_server(shared)) == 2
    assert set(reasons(report.skipped)) == set(before) - set(on_server(shared))
    assert all("only in case or Unicode form" in reason for reason in reasons(report.skipped).values())
    assert (report.failed, ann.files()) == ([], before)


def test_ignore_defaults_and_ignore_syntax(ann, shared):
    ignored = [".obsidian/a.md", ".git/a.md", "node_modules/a.md", "#Plan.md#", "Plan.md~", "drafts/a.md"]
    rules = {".gitignore": "\ufeffdrafts/\r\n*.tmp.md\r\n!keep.tmp.md\r\n\\#scratch.md\r\n"}
    ann.synced(dict.fromkeys([*ignored, "a.tmp.md", "#scratch.md", "keep.tmp.md"], "x\n") | rules)
    assert set(ids(shared)) == {"keep.tmp.md"}


@one_profile
def test_ignoring_only_stops_syncing(ann, shared):
    ann.synced({"a.md": "a\n", "private/edited.md": "old\n", "private/freed.md": "kept\n"})
    before = on_server(shared)
    (ann.folder / "private/freed.md").unlink()
    shared.put({"private/theirs.md": "theirs\n"})
    assert ann.synced({".scrubjayignore": "private/\n", "private/edited.md": "new\n"}) == []
    (ann.folder / ".scrubjayignore").unlink()
    ann.synced()
    after = before | {"private/theirs.md": "theirs\n", "private/edited.md": "new\n"}
    assert ann.files() == on_server(shared) == after


@one_profile
def test_a_home_inside_the_folder_is_not_sent(ann, shared):
    target = ann.write({"a.md": "a\n", "state/login.json": "{}"}).target()
    target.home = type(target.home)(ann.folder / "state", ann.folder / "state/notes")
    target.sync(lambda _: False)
    assert set(ids(shared)) == {"a.md"}
