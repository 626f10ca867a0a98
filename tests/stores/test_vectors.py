"""The server adapter runs on qdrant-client's local mode, or on the server at SCRUBJAY_TEST_QDRANT_URL."""

import json
import os
import shutil
import socket
import threading
from contextlib import closing, suppress
from unittest import mock

import pytest
from qdrant_client import QdrantClient

from scrubjay.runtime.errors import Unavailable
from scrubjay.search import examining, ranking
from scrubjay.search.entries import Within, place
from scrubjay.search.vectors import open_vectors, server
from scrubjay.search.vectors.server import ServerVectors
from tests.stores.samples import DIMENSIONS, OTHER_PROJECT, PROJECT, file_with, key, new_id, vector, within
from tests.support.waiting import wait_until
from tests.support.web import serving

pytestmark = pytest.mark.filterwarnings("ignore:Payload indexes have no effect")


@pytest.fixture(params=["edge", "server"])
def store(request, tmp_path):
    """An empty index, and a function that destroys it behind the adapter's back."""
    model = new_id()
    if request.param == "edge":
        index = open_vectors(None, tmp_path, model, DIMENSIONS)
        yield index, lambda: shutil.rmtree(tmp_path / model)
    else:
        client = QdrantClient(
            os.environ.get("SCRUBJAY_TEST_QDRANT_URL", ":memory:"), check_compatibility=False
        )
        index = ServerVectors(client, model, DIMENSIONS)
        yield index, lambda: client.delete_collection(f"scrubjay-{model}")
        client.delete_collection(f"scrubjay-{model}")
    index.close()


@pytest.fixture
def index(store):
    return store[0]


def found(index, scope):
    return set(index.nearest(scope, vector(0), 5000))


def test_the_closest_come_first_with_their_cosines(index, workspace):
    file, question = file_with([vector(seed) for seed in range(50)]), vector(99)
    index.replace(workspace, [file])
    cosines = {name: float(entry @ question) for name, entry in file.entries.items()}
    best = sorted(cosines, key=cosines.get, reverse=True)[:10]
    nearest = index.nearest(within(workspace), question, 10)
    assert list(nearest) == best
    assert list(nearest.values()) == pytest.approx([cosines[name] for name in best], abs=1e-5)
    assert index.nearest(within(workspace), question, 0) == {}


@pytest.mark.filterwarnings("ignore:Local mode performs exact")
def test_a_server_is_searched_exactly_for_doctor_and_never_for_a_query(workspace):
    """Local mode has no graph to miss a point, so this looks at what is asked."""
    client, file = mock.Mock(wraps=QdrantClient(":memory:")), file_with([vector(1)])
    index = ServerVectors(client, new_id(), DIMENSIONS)
    index.replace(workspace, [file])
    for limit in (max(ranking._DEPTHS), examining._MOST_STRAYS):
        assert index.nearest(within(workspace), vector(0), limit).keys() == file.entries.keys()
    query, doctor = (call.kwargs.get("search_params") for call in client.query_points.call_args_list)
    assert (query, doctor.exact) == (None, True)


def test_a_query_sees_only_its_scope(index, workspace):
    top, deep = file_with([vector(1)]), file_with([vector(2)], "a/b/deep.md")
    other = file_with([vector(3)], project=OTHER_PROJECT)
    assert found(index, within(workspace)) == set()
    index.replace(workspace, [top, deep, other])
    index.replace(new_id(), [file_with([vector(4)])])
    strangers = [new_id() for _ in range(2000)]
    for scope, files in [
        (within(workspace), [top, deep]),
        (within(workspace, "a"), [deep]),
        (Within(workspace, [place(PROJECT, "a/b"), place(OTHER_PROJECT), *strangers]), [deep, other]),
        (within(workspace, file_ids=[top.file_id, other.file_id, *strangers]), [top]),
        (within(workspace, file_ids=[]), []),
        (Within(workspace, []), []),
    ]:
        assert found(index, scope) == {entry for file in files for entry in file.entries}


def test_replacing_edits_moves_and_removes(index, workspace):
    file_id, scope = new_id(), within(workspace)
    index.replace(workspace, [file_with([vector(0), vector(1), vector(2)], "a/n.md", file_id=file_id)])
    edited = {0: vector(0), 2: vector(20), 3: vector(3)}
    index.replace(workspace, [file_with(edited, "a/n.md", file_id=file_id)])
    assert found(index, scope) == {key(file_id, number) for number in edited}
    assert index.nearest(scope, vector(20), 1) == {key(file_id, 2): pytest.approx(1, abs=1e-5)}

    index.replace(workspace, [file_with(edited, "b/n.md", file_id=file_id)])
    assert found(index, within(workspace, "a")) == set()
    assert len(found(index, within(workspace, "b"))) == 3

    index.replace(workspace, [file_with([], file_id=file_id)])
    index.replace(workspace, [])
    assert found(index, scope) == set()


def test_a_huge_file_and_a_large_batch(index, workspace):
    huge = file_with([vector(1)] * 6000)
    index.replace(workspace, [huge, *(file_with([vector(2)]) for _ in range(499))])
    assert len(index.nearest(within(workspace), vector(0), 10_000)) == 6499
    index.replace(workspace, [file_with([], file_id=huge.file_id)])
    assert len(found(index, within(workspace))) == 499


def test_removing_a_project_spares_the_others(index, workspace):
    index.remove_project(workspace, PROJECT)
    generation, other = index.generation(workspace), file_with([vector(1)], project=OTHER_PROJECT)
    index.replace(workspace, [file_with([vector(2)]), other])
    index.remove_project(workspace, PROJECT)
    assert found(index, Within(workspace, [place(PROJECT), place(OTHER_PROJECT)])) == set(other.entries)
    assert index.generation(workspace) == generation


def test_a_discarded_index_is_empty_and_has_a_new_generation(index, workspace):
    index.replace(workspace, [file_with([vector(1)])])
    before = index.generation(workspace)
    index.discard()
    assert found(index, within(workspace)) == set()
    assert index.generation(workspace) not in ("", before)


def test_a_wiped_index_has_a_new_generation_and_works(store, workspace):
    index, wipe = store
    index.replace(workspace, [file_with([vector(1)])])
    before = index.generation(workspace)
    wipe()
    file = file_with([vector(2)])
    index.replace(workspace, [file])
    assert found(index, within(workspace)) == set(file.entries)
    assert index.generation(workspace) not in ("", before)


def test_a_server_that_is_down_is_unavailable(workspace):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        index = open_vectors(f"http://127.0.0.1:{deaf.getsockname()[1]}", None, new_id(), DIMENSIONS)
        with pytest.raises(Unavailable, match="Qdrant"):
            found(index, within(workspace))
        with pytest.raises(Unavailable, match="Qdrant"):
            index.replace(workspace, [file_with([vector(1)])])
        index.close()


NO_POINTS = (200, json.dumps({"result": {"points": []}, "status": "ok", "time": 0}).encode())


def test_a_proxy_in_the_environment_never_sees_the_key(workspace, monkeypatch):
    with serving(lambda *_: NO_POINTS) as url, serving(lambda *_: (502, b"")) as proxy:
        monkeypatch.setenv("http_proxy", proxy)
        monkeypatch.setenv("no_proxy", "")
        with closing(open_vectors(url, None, new_id(), DIMENSIONS)) as index:
            assert found(index, within(workspace)) == set()


def test_a_server_that_is_not_qdrant_is_unavailable(workspace):
    with (
        serving(lambda *_: (200, b"<html>Sign in</html>")) as url,
        closing(open_vectors(url, None, new_id(), DIMENSIONS)) as index,
        pytest.raises(Unavailable, match="Qdrant"),
    ):
        found(index, within(workspace))


def test_a_silent_server_is_waited_for_once_and_used_again_when_it_answers(workspace, monkeypatch):
    monkeypatch.setattr(server, "_TIMEOUT_SECONDS", 1)
    awake, queries = threading.Event(), []

    def answer(path, *_):
        queries.append(path.endswith("/query"))
        return NO_POINTS if awake.is_set() else awake.wait(30) and None

    def answers():
        with suppress(Unavailable):
            return found(index, within(workspace)) == set()

    with serving(answer) as url, closing(open_vectors(url, None, new_id(), DIMENSIONS)) as index:
        for _ in range(3):
            with pytest.raises(Unavailable, match="does not answer"):
                found(index, within(workspace))
        assert sum(queries) == 1
        awake.set()
        wait_until(answers)
