"""Backup, then restore: the same bytes and the same history."""

import random
import stat
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from scrubjay.api.doctor import DOCTOR
from scrubjay.api.journal import CHANGES, COMMIT
from scrubjay.api.snapshots import CREATE_SNAPSHOT
from scrubjay.client.sdk import Client
from tests.backup.archives import (
    as_project,
    history,
    load,
    members,
    put_large,
    record_of,
    rows,
    save,
    sha256,
    with_history,
)
from tests.teams.team import Team


def as_seen(project):
    """What the journal does not say: names, links and folders."""
    keys = ("id", "title", "permalink", "checksum", "version", "updated_at")
    notes = [project.call("read", identifier=name) for name in ("Alliums", "Compost", "Café 日本")]
    listed = [project.call("list", path=folder)["results"] for folder in ("", "beds")]
    return (
        [{key: note[key] for key in keys} for note in notes],
        [[entry["file_path"] for entry in entries] for entries in listed],
        project.links("Leeks"),
    )


def test_a_removed_project_comes_back_as_it_was(product, tmp_path):
    project, file = with_history(product.new_project()), tmp_path / "my backup.tar.gz"
    put_large(project, "pictures/large.raw", random.Random(2).randbytes(2_500_000))
    before, seen, cursor = (
        history(project),
        as_seen(project),
        product.rest(CHANGES, project=project.id).cursor,
    )
    saved = product.json("backup", file, "--project", project.name)
    assert (saved["checksum"], saved["accounts"]) == (sha256(file.read_bytes()), [])
    assert (stat.S_IMODE(file.stat().st_mode), list(tmp_path.iterdir())) == (0o600, [file])
    project.remove()

    [restored] = product.json("restore", file)["projects"]
    assert (restored["id"], restored["state"], restored["new_ids"]) == (project.id, "restored", 0)
    assert (history(project), as_seen(project)) == (before, seen)
    assert product.rest(CHANGES, project=project.id, cursor=cursor).restarted
    assert project.found("mulch") == ["beds/Leeks.md"]
    assert [
        each for each in product.rest(DOCTOR, project=project.id).findings if each.severity == "error"
    ] == []
    assert project.call("edit", identifier="Leeks", command="append", content="More.")["version"] == 3
    assert project.call("move", identifier="Compost", destination="Heap.md")["rewritten"] == ["beds/Leeks.md"]
    project.remove()


@pytest.mark.cluster
def test_a_member_moves_embedded_memory_to_the_cluster_and_back(embedded, cluster, tmp_path):
    project = with_history(embedded.new_project(tmp_path / "vault"))
    (project.folder / "By hand.md").write_text("Saved a moment before the backup.\n")
    embedded.rest(CREATE_SNAPSHOT, project=project.id, name="mark")
    out = save(embedded, tmp_path / "out.tar.gz", project=project.id)
    before = history(project)
    assert before[-1][0].file_path == "By hand.md"
    project.remove()
    with closing(Team(cluster)) as team:
        editor = team.person("ann", "editor")
        [there] = load(cluster, out, editor.key).projects
        assert (there.workspace, there.visibility) == (team.name, "workspace")
        assert history(as_project(cluster, there)) == before
        back = save(cluster, tmp_path / "back.tar.gz", editor.key)
    assert record_of(back) == record_of(out)
    [home] = load(embedded, back, workspace="default").projects
    assert history(as_project(embedded, home)) == before
    assert record_of(save(embedded, tmp_path / "again.tar.gz", project=home.id)) == record_of(out)
    as_project(embedded, home).remove()


def test_a_copy_beside_its_original_gets_ids_of_its_own(project, product, tmp_path):
    file = save(product, tmp_path / "b", project=with_history(project).id)
    before = history(project)
    refused = product.run("restore", file)
    assert (refused.returncode, refused.stderr[:14]) == (1, "ALREADY_EXISTS")
    [restored] = load(product, file, name=f"{project.name} copy").projects
    copy = as_project(product, restored)
    after = history(copy)
    renamed = {old.id: new.id for (old, _), (new, _) in zip(before, after, strict=True)}
    assert restored.new_ids == len({*renamed.values()} - {*renamed}) == 7
    assert [(old.model_copy(update={"id": renamed[old.id]}), data) for old, data in before] == after
    copy.remove()
    assert history(project) == before


def test_a_backup_among_writes_is_one_moment(team, tmp_path):
    """Each round commits two files to one project, and only then writes to the other."""
    stop, has_begun = threading.Event(), threading.Event()
    for name in ("first", "second"):
        team.project(name)

    def write():
        with Client(team.url, team.owner.key) as client:
            for turn in range(10**6):
                for project, paths in {"first": "ab", "second": "c"}.items():
                    puts = [
                        {"action": "put", "path": f"{p}{turn}.bin", "content": b"%d" % turn} for p in paths
                    ]
                    client.call(COMMIT, COMMIT.arguments(project=project, changes=puts))
                has_begun.set()
                if stop.is_set():
                    return

    rounds = set()
    with ThreadPoolExecutor() as pool:
        writer = pool.submit(write)
        try:
            assert has_begun.wait(60)
            for number in range(1000):
                contents = members(save(team.product, tmp_path / str(number), team.owner.key))
                first, second = (len(rows(contents, "files.jsonl", f"projects/{n}")) for n in (1, 2))
                assert first in (2 * second, 2 * second + 2)
                rounds.add(first)
                if len(rounds) == 6 or writer.done():
                    break
        finally:
            stop.set()
        writer.result()
    assert len(rounds) == 6
