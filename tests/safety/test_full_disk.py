"""A full disk refuses writes, harms nothing, and needs only room to be made.

A tmpfs is a real one, and takes the right to mount. A limit of no bytes on a process's files needs no right.
"""

import os
import resource
import shutil
import subprocess
from contextlib import ExitStack, contextmanager, suppress
from functools import partial

import psutil
import pytest

from tests.safety.garden import NOTES, is_found_both_ways, planted
from tests.safety.promptly import answers, succeeds
from tests.support.agent import Refused
from tests.support.waiting import wait_until

pytestmark = pytest.mark.full


@contextmanager
def on_tmpfs(folder):
    """Moves the folder's files to a small disk, and back afterwards."""
    aside, before = folder.with_name(f"{folder.name}-aside"), folder.stat()
    options = f"size=400m,mode=700,uid={before.st_uid},gid={before.st_gid}"
    folder.rename(aside)
    folder.mkdir()
    try:
        mounted = subprocess.run(
            ["mount", "-t", "tmpfs", "-o", options, "tmpfs", folder], capture_output=True
        )
        if mounted.returncode:
            pytest.skip(f"no tmpfs can be mounted here: {mounted.stderr.decode().strip()}")
        try:
            subprocess.run(["cp", "-a", f"{aside}/.", folder], check=True)
            yield
            shutil.rmtree(aside)
            subprocess.run(["cp", "-a", folder, aside], check=True)
        finally:
            subprocess.run(["umount", "--lazy", folder], check=True)
    finally:
        folder.rmdir()
        aside.rename(folder)


@contextmanager
def filled(folder):
    with (folder / "ballast").open("wb", buffering=0) as ballast, suppress(OSError):
        while ballast.write(bytes(1 << 20)):
            pass
    try:
        assert shutil.disk_usage(folder).free == 0
        yield
    finally:
        (folder / "ballast").unlink()


@contextmanager
def no_file_may_grow(pid):
    process = psutil.Process(pid)
    before = process.rlimit(resource.RLIMIT_FSIZE)
    process.rlimit(resource.RLIMIT_FSIZE, (0, before[1]))
    try:
        yield
    finally:
        process.rlimit(resource.RLIMIT_FSIZE, before)


def outlasts(project, full_disk):
    def write(title):
        facts = "".join(f"- [lot] {os.urandom(8).hex()} [[Lot {number}]]\n" for number in range(20))
        return project.call("write", title=title, content=facts)

    planted(project)
    stored = list(NOTES)
    with full_disk:
        # A database has some room left in its pages.
        while not isinstance(answer := answers(partial(write, f"Lot {len(stored)}"))[0], Refused):
            stored.append(answer["file_path"])
            assert len(stored) < 200
        assert answer.code == "UNAVAILABLE"
        assert "November" in project.call("read", identifier="Leeks")["content"]
    wait_until(lambda: succeeds(partial(write, "Afterwards")))
    assert project.paths() == sorted([*stored, "Afterwards.md"])
    assert project.settle().problems == []
    assert project.found("afterwards") == ["Afterwards.md"]
    assert wait_until(lambda: is_found_both_ways(project))


def test_an_embedded_home_on_a_full_disk(new_home):
    product = new_home()
    with on_tmpfs(product.home), ExitStack() as cleanup:
        cleanup.callback(product.close)
        pid = product.server.pid
        outlasts(product.new_project(), filled(product.home))
        assert product.server.pid == pid


def test_an_embedded_server_whose_files_cannot_grow(embedded):
    pid = embedded.server.pid
    outlasts(embedded.new_project(), no_file_may_grow(pid))
    assert embedded.server.pid == pid


@pytest.mark.cluster
@pytest.mark.parametrize("store", ["minio", "postgres"])
def test_a_store_on_a_full_disk(servers, cluster, store):
    folder, process = (servers.folder / store).resolve(), servers.processes[store]
    project = cluster.new_project()
    with ExitStack() as cleanup:
        cleanup.callback(servers.start)
        process.stop()
        cleanup.enter_context(on_tmpfs(folder))
        cleanup.callback(process.stop)
        servers.start()
        outlasts(project, filled(folder))


@pytest.mark.cluster
def test_a_blob_store_whose_files_cannot_grow(servers, team_project):
    outlasts(team_project, no_file_may_grow(servers.processes["minio"].pid))
