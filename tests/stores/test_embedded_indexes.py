"""What only indexes on the local disk face: a killed process, damaged files and a second process."""

import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import pytest
import qdrant_edge

from scrubjay.runtime.errors import Unavailable
from scrubjay.search.tokens import Term
from scrubjay.search.vectors.points import changes
from tests.stores.embedded_writer import MODEL, open_both
from tests.stores.samples import file_with, key, new_id, vector, within


@contextmanager
def opened(folder):
    words, vectors = open_both(folder)
    with closing(words), closing(vectors):
        yield words, vectors


@contextmanager
def writer(folder, workspace):
    command = [sys.executable, "-m", "tests.stores.embedded_writer", folder, workspace]
    with subprocess.Popen(
        command, cwd=Path(__file__).parents[2], stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            yield process.stdout
        finally:
            process.kill()


@pytest.mark.parametrize("files", [3, 50], ids=["before a flush", "after a flush"])
def test_what_was_acknowledged_survives_sigkill(tmp_path, workspace, files):
    with writer(tmp_path, workspace) as output:
        generations = output.readline().split()
        file_ids = [output.readline().strip() for _ in range(files)]
    expected = {key(file_id, number) for file_id in file_ids for number in range(10, 30)}
    scope = within(workspace, file_ids=file_ids)
    with opened(tmp_path) as (words, vectors):
        assert [words.generation(workspace), vectors.generation(workspace)] == generations
        assert set(words.match(scope, [[Term("x")]], 10_000)[0].keys) == expected
        assert set(vectors.nearest(scope, vector(0), 10_000)) == expected


def test_a_shard_in_use_by_another_process_is_left_alone(tmp_path, workspace):
    with opened(tmp_path) as (_, vectors):
        with writer(tmp_path, workspace) as output:
            generation = output.readline().split()[1]
            with pytest.raises(Unavailable, match="another process"):
                vectors.generation(workspace)
        assert vectors.generation(workspace) == generation


def test_a_shard_held_by_another_program_is_left_alone(tmp_path, workspace):
    with opened(tmp_path) as (_, vectors):
        generation = vectors.generation(workspace)
    with opened(tmp_path) as (_, vectors):
        with closing(qdrant_edge.EdgeShard.load(str(tmp_path / MODEL))), pytest.raises(Unavailable):
            vectors.generation(workspace)
        assert vectors.generation(workspace) == generation


@pytest.mark.parametrize("pattern", ["edge_config.json", "segments/*/segment.json", "segments/**/*", "**/*"])
@pytest.mark.parametrize("content", [b"", b"rubbish" * 1000], ids=["emptied", "overwritten"])
def test_a_damaged_shard_starts_afresh(tmp_path, workspace, pattern, content):
    with opened(tmp_path) as (_, vectors):
        vectors.replace(workspace, [file_with([vector(1)])])
        before = vectors.generation(workspace)
    for path in filter(Path.is_file, (tmp_path / MODEL).glob(pattern)):
        path.write_bytes(content)
    with opened(tmp_path) as (_, vectors):
        assert vectors.generation(workspace) != before
        file = file_with([vector(2)])
        vectors.replace(workspace, [file])
        assert set(vectors.nearest(within(workspace), vector(0), 10)) == set(file.entries)


@pytest.mark.parametrize("start", [0, 5 * 4096], ids=["header", "found only by a query"])
def test_a_damaged_keyword_file_starts_afresh(tmp_path, workspace, start):
    with opened(tmp_path) as (words, _):
        words.replace(workspace, [file_with([["old"]])])
        before = words.generation(workspace)
    data = (tmp_path / "words.db").read_bytes()
    (tmp_path / "words.db").write_bytes(data[:start].ljust(len(data), b"?"))
    with opened(tmp_path) as (words, _):
        with suppress(Unavailable):
            words.match(within(workspace), [[Term("old")]], 10)
        assert words.generation(workspace) != before
        words.replace(workspace, [file_with([["new"]])])
        assert words.match(within(workspace), [[]], 10)[0].total == 1


def test_a_keyword_query_does_not_wait_for_a_writer(tmp_path, workspace):
    with opened(tmp_path) as (words, _), closing(sqlite3.connect(tmp_path / "words.db")) as other:
        words.replace(workspace, [file_with([["x"]])])
        other.execute("BEGIN IMMEDIATE")
        assert words.match(within(workspace), [[Term("x")]], 10)[0].total == 1


def test_an_edit_rewrites_only_its_own_keyword_entry(tmp_path, workspace):
    file_id = new_id()
    with opened(tmp_path) as (words, _), closing(sqlite3.connect(tmp_path / "words.db")) as db:
        words.replace(workspace, [file_with({n: ["x"] for n in range(400)}, file_id=file_id)])
        before = set(db.execute("SELECT id FROM entries"))
        words.replace(workspace, [file_with({n: ["x"] for n in range(1, 401)}, file_id=file_id)])
        assert len(before & set(db.execute("SELECT id FROM entries"))) == 399


def test_an_edit_rewrites_only_its_own_point(workspace):
    old = file_with({n: vector(n) for n in range(400)})
    new = file_with({n: vector(n) for n in range(1, 401)}, file_id=old.file_id)
    held = {point.id: point.payload["digest"] for point in changes(workspace, [old], {})[0]}
    writes, stale = changes(workspace, [new], held)
    assert (len(writes), len(stale)) == (1, 1)
