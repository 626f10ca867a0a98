"""A folder that goes missing is never a mass deletion."""

import shutil

import pytest

from scrubjay.api.health import RESCAN
from tests.folders.helpers import (
    append,
    eventually,
    has_paths,
    heads,
    held,
    notes,
    posix_only,
    problems,
    text_of,
)
from tests.support.project import read_files, write_files


def resumed(project):
    folder = project.status().folder
    return not (folder.held or folder.syncing or folder.problems)


def confirm(project):
    project.product.rest(RESCAN, project=project.id, confirm_deletions=True)


@pytest.mark.parametrize("shut", ["", "sub"])
@posix_only
def test_sync_unreadable(restricted, tmp_path, shut):
    files = {"top.md": "top\n", "sub/only.md": "medlar\n"}
    project = restricted.new_project(write_files(tmp_path / "vault", files))
    other = restricted.new_project(tmp_path / "other")
    (project.folder / shut).chmod(0)
    assert "cannot be read" in project.settle().folder.held
    assert set(heads(project)) == set(files)
    assert project.found("medlar") == ["sub/only.md"]
    assert "behind" in append(project, "sub/only.md", "meanwhile")["warnings"][0]
    write_files(other.folder, {"a.md": "a\n"})
    has_paths(other, ["a.md"])

    (project.folder / shut).chmod(0o755)
    eventually(lambda: resumed(project))
    assert b"meanwhile" in project.stored("sub/only.md")


@posix_only
def test_an_unreadable_or_refused_file_is_named_and_stops_no_other(restricted, tmp_path):
    folder = write_files(
        tmp_path / "vault", {"a.md": "a\n", "shut.md": "shut\n", "huge.bin": bytes(1_500_000)}
    )
    (folder / "shut.md").chmod(0)
    project = restricted.new_project(folder)
    assert list(heads(project)) == ["a.md"]
    assert "Permission denied" in problems(project)["shut.md"]
    assert "1,000,000" in problems(project)["huge.bin"]
    (folder / "shut.md").chmod(0o644)
    write_files(folder, {"huge.bin": "small now"})
    has_paths(project, ["a.md", "shut.md", "huge.bin"])
    assert problems(project) == {}


@pytest.mark.parametrize("leaves_mount_point", [False, True])
@pytest.mark.parametrize("mounted", ["", "drive"])
def test_an_unmounted_folder_holds_and_resumes(vault, tmp_path, mounted, leaves_mount_point):
    project = vault(notes(3, "drive/") | {"top.md": "top\n"})
    before, place = set(heads(project)), project.folder / mounted
    place.rename(tmp_path / "away")
    if leaves_mount_point:
        place.mkdir()

    # At once, before sync can have noticed.
    replies = [
        project.call("write", identifier="drive/New.md", content="new"),
        append(project, "note 0", "more"),
    ]
    command = f"`scrubjay project index {project.id} --confirm-deletions`"
    assert all(command in reply["warnings"][0] for reply in replies)
    assert command in project.settle().folder.held
    assert set(heads(project)) == before | {"drive/New.md"}
    assert place.exists() == leaves_mount_point
    if leaves_mount_point:
        place.rmdir()  # Fails if anything was written there.

    (tmp_path / "away").rename(place)
    eventually(lambda: resumed(project))
    assert b"new" in project.stored("drive/New.md")
    assert b"more" in project.stored("drive/note 0.md")
    write_files(project.folder, {"drive/note 1.md": "watched again\n"})
    eventually(lambda: "watched again" in text_of(project, "drive/note 1.md"))


def test_a_stray_file_does_not_lift_a_hold_but_confirming_does(vault):
    project = vault(notes(4))
    for path in notes(4):
        (project.folder / path).unlink()
    write_files(project.folder, {"Stray.md": "from a script\n"})
    assert project.settle().folder.held
    assert set(heads(project)) == set(notes(4))

    append(project, "note 0.md", "an edit beats a delete")
    project.product.cli("project", "index", project.id, "--confirm-deletions")
    assert not held(project)
    assert sorted(heads(project)) == sorted(read_files(project.folder)) == ["Stray.md", "note 0.md"]


def test_confirming_a_missing_folder_empties_the_project(vault):
    project = vault(notes(3))
    shutil.rmtree(project.folder)
    eventually(lambda: held(project))
    confirm(project)
    assert heads(project) == {}
    write_files(project.folder, {"a.md": "a\n"})
    has_paths(project, ["a.md"])


def test_a_very_large_deletion_holds_however_the_project_grows(vault):
    project = vault(notes(14))
    for path in notes(12):
        (project.folder / path).unlink()
    assert "12 files" in eventually(lambda: held(project))
    write_files(project.folder, notes(20, "new/"))
    (project.folder / "note 12.md").unlink()
    assert "13 files" in project.settle().folder.held
    assert len(heads(project)) == 34
    confirm(project)
    assert set(heads(project)) == {"note 13.md", *notes(20, "new/")}


def test_deleting_the_only_two_notes_needs_no_confirming(vault):
    project = vault(notes(2, "sub/"))
    shutil.rmtree(project.folder / "sub")
    has_paths(project, [])
    assert not held(project)


def test_the_hold_names_the_command_that_brings_a_lost_folder_back(vault):
    project = vault(notes(3))
    shutil.rmtree(project.folder)
    assert f"export FOLDER --project {project.id}" in project.settle().folder.held
    project.product.cli("export", project.folder, "--project", project.id)
    assert project.settle().folder.held is None
    assert (sorted(read_files(project.folder)), len(project.revisions())) == (sorted(notes(3)), 3)
