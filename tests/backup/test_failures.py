"""What a backup or a restore leaves behind when it cannot finish."""

import gzip
import random
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx
import pytest

from scrubjay.api.backups import Backup
from scrubjay.api.errors import Refusal
from scrubjay.api.forgetting import PRUNE_HISTORY
from scrubjay.transfer.backup import back_up
from tests.backup.archives import (
    as_project,
    connect,
    history,
    load,
    members,
    put_large,
    rows,
    save,
    sha256,
    with_history,
)
from tests.support.waiting import wait_until
from tests.teams.team import Team


def stored(product):
    """The projects that the blob folder has anything of."""
    return {path.parent.name for path in product.home.glob("data/blobs/*/*")} - {"incoming"}


@pytest.fixture(scope="module")
def large(embedded, tmp_path_factory):
    """A backup of a removed project. Either half of it holds whole blobs that are stored at once."""
    project = embedded.new_project()
    for number in range(4):
        put_large(project, f"{number}.raw", random.Random(number).randbytes(1_100_000))
    file, before = (
        save(embedded, tmp_path_factory.mktemp("large") / "b", project=project.id),
        history(project),
    )
    project.remove()
    return file, before


def most_of(file, go_on):
    data = file.read_bytes()
    yield data[:-100_000]
    go_on()
    yield data[-100_000:]


def test_a_backup_replaces_nothing_unasked(embedded, bound, tmp_path):
    (file := tmp_path / "old").write_text("last week's")
    (tmp_path / "link").symlink_to(file)
    chosen = Backup(project=bound().id)
    with connect(embedded) as client:
        for path, overwrite, cause in [
            (file, False, "--overwrite"),
            (tmp_path / "link", True, "not a plain file"),
            (tmp_path, True, "not a plain file"),
            (tmp_path / "none" / "b", False, "No such file"),
        ]:
            with pytest.raises(Refusal, match=cause):
                back_up(client, path, chosen, overwrite)
        with pytest.raises(Refusal, match="no project"):
            back_up(client, file, Backup(project="misspelt"), overwrite=True)
        assert file.read_text() == "last week's"
        assert back_up(client, file, chosen, overwrite=True).checksum == sha256(file.read_bytes())


@pytest.mark.parametrize(("size", "fault"), [(0, "missing"), (50, "damaged"), (2_500_000, "damaged")])
def test_a_lost_blob_fails_the_backup_and_an_earlier_one_mends_it(embedded, tmp_path, size, fault):
    project, data = with_history(embedded.new_project()), random.Random(size).randbytes(size)
    put_large(project, "z.raw", data)
    earlier = save(embedded, tmp_path / "earlier", project=project.id)
    project.settle()
    blob = embedded.home / "data/blobs" / project.id / sha256(data)
    blob.unlink() if fault == "missing" else blob.write_bytes(data[::-1])
    with pytest.raises(Refusal, match=rf"z\.raw, version 1, are {fault}.*scrubjay doctor"):
        save(embedded, tmp_path / "later", project=project.id)
    assert list(tmp_path.iterdir()) == [earlier]
    with connect(embedded) as client, pytest.raises(EOFError):
        gzip.decompress(b"".join(client.backup(Backup(project=project.id))))
    if size == 50:
        embedded.cli("mend", earlier, "--project", project.name)
        assert blob.read_bytes() == data
    project.remove()


@pytest.mark.full
def test_a_backup_starts_again_when_history_is_pruned_under_it(embedded, tmp_path, monkeypatch):
    project, attempts = embedded.new_project(), []
    # More than every buffer on the way holds, and stored before the version that is pruned.
    ballast = random.Random(0).randbytes(48 << 20)
    # Too large to be read ahead.
    texts, first = (f"{number}\n" + " " * 300_000 for number in range(10**4)), sha256(ballast)
    old = next(text for text in texts if sha256(text.encode()) > first)
    put_large(project, "ballast.raw", ballast)
    project.put({"Note.md": old})
    project.call("edit", identifier="Note", command="append", content="new")
    with connect(embedded) as client:
        stream = client.backup

        def pruning(chosen):
            attempts.append(chunks := stream(chosen))
            yield next(chunks)
            embedded.rest(PRUNE_HISTORY, project=project.id, older_than="2999-01-01")
            yield from chunks

        monkeypatch.setattr(client, "backup", pruning)
        back_up(client, tmp_path / "b", Backup(project=project.id))
    project.remove()
    pruned = [each["is_pruned"] for each in rows(members(tmp_path / "b"), "revisions.jsonl")]
    assert (len(attempts), pruned) == (2, [False, True, False])


@pytest.mark.parametrize("cause", ["hang-up", "revoked key", "lost role"])
def test_a_restore_that_is_cut_off_leaves_nothing(embedded, large, cause):
    with closing(Team(embedded)) as team:
        editor, others = team.person("ed", "editor"), stored(embedded)

        def interrupt():
            wait_until(lambda: stored(embedded) - others)
            if cause == "hang-up":
                raise InterruptedError
            if cause == "revoked key":
                team.owner.call("revoke_key", key="laptop")
            else:
                team.owner.call("add_member", name="ed", role="viewer")

        try:
            reply = editor.http.put("/api/v1/backup/project", content=most_of(large[0], interrupt))
            assert reply.json()["error"] == "FORBIDDEN"
        except (InterruptedError, httpx.TransportError):
            assert cause == "hang-up"
        wait_until(lambda: not stored(embedded) - others)
        assert team.owner.projects() == []


def test_a_second_recovery_takes_over_and_the_first_removes_nothing(embedded, large):
    (file, before), others, may_end = large, stored(embedded), threading.Event()
    headers = {"authorization": f"Bearer {embedded.key}"}
    with ThreadPoolExecutor() as pool, httpx.Client(headers=headers, trust_env=False, timeout=60) as http:
        url = f"{embedded.url}/api/v1/backup/project"
        slow = pool.submit(http.put, url, content=most_of(file, may_end.wait))
        try:
            wait_until(lambda: stored(embedded) - others)
            project = as_project(embedded, load(embedded, file).projects[0])
        finally:
            may_end.set()
        assert slow.result().json()["error"] == "REVISION_CONFLICT"
    assert history(project) == before
    project.remove()


@pytest.mark.full
def test_a_killed_server_keeps_nothing_and_the_restore_can_be_repeated(new_home, large):
    (file, before), product = large, new_home()
    headers = {"authorization": f"Bearer {product.key}"}

    def kill():
        wait_until(lambda: stored(product))
        product.kill()

    with httpx.Client(headers=headers, trust_env=False) as http, pytest.raises(httpx.TransportError):
        http.put(f"{product.url}/api/v1/backup/project?name=copy", content=most_of(file, kill))
    assert product.json("project", "list")["results"] == []
    project = as_project(product, load(product, file, name="copy").projects[0])
    assert (history(project), len(stored(product))) == (before, 2)

    product.cli("stop")
    with closing(sqlite3.connect(product.home / "data/catalog.db")) as catalog, catalog:
        assert catalog.execute("UPDATE restores SET started_at = 0").rowcount == 1
    product.cli("status")
    wait_until(lambda: stored(product) == {project.id})
