"""What the folder tests share. None of these rescans, so what they wait for is the watcher's work."""

import os
from contextlib import contextmanager

import pytest

from tests.support.waiting import wait_until

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions, names or open files")


def eventually(condition):
    # Well short of the periodic scan, which would hide a missed event.
    return wait_until(condition, 25)


def heads(project):
    """The project's files, by path, as its journal leaves them."""
    latest = {revision.id: revision for revision in project.revisions()}
    return {revision.file_path: revision for revision in latest.values() if revision.action != "deleted"}


def ids(project):
    return {path: head.id for path, head in heads(project).items()}


def has_paths(project, paths):
    return eventually(lambda: set(heads(project)) == set(paths) and not project.status().folder.syncing)


def problems(project):
    return {problem.file_path: problem.reason for problem in project.status().folder.problems}


def held(project):
    return project.status().folder.held


def notes(count, folder=""):
    return {f"{folder}note {number}.md": f"Text number {number} of {folder}\n" for number in range(count)}


def append(project, path, line):
    return project.call("edit", identifier=path, command="append", content=line)


def text_of(project, path):
    return project.call("read", identifier=path)["content"]


@contextmanager
def unplugged(project):
    """Takes the folder away, so that it and the project can be changed apart. Yields where it is now."""
    elsewhere = project.folder.rename(project.folder.with_name("unplugged"))
    yield elsewhere
    elsewhere.rename(project.folder)
