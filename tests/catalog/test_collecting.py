"""Collecting unused blobs, at each moment of a write where it could take one that is about to be used."""

from functools import partial
from hashlib import sha256

import pytest
from sqlalchemy import insert, select, update

from scrubjay.api.errors import Refusal
from scrubjay.catalog.tables import blobs, projects, restores
from scrubjay.catalog.values import new_id
from scrubjay.ingest import collecting, journal, transfers
from scrubjay.rpc.v1 import ingest_pb2 as pb
from scrubjay.rpc.v1.history_pb2 import CollectRequest

DATA = b"leeks"
CHECKSUM = sha256(DATA).hexdigest()
RESTORED = sha256(b"restored").hexdigest()


def collect(shelf):
    return collecting.collect(shelf.store, CollectRequest(scope=shelf.scope)).blobs


def upload(shelf):
    transfers.upload(shelf.store, iter([pb.UploadRequest(scope=shelf.scope), pb.UploadRequest(chunk=DATA)]))


def commit(shelf, **given):
    request = pb.CommitRequest(scope=shelf.scope, request_id=new_id())
    request.changes.add(action="put", path="a.bin", **given)
    return journal.commit(shelf.store, request).outcomes[0]


def age_uploads(shelf):
    with shelf.catalog.writing() as connection:
        connection.execute(update(blobs).values(uploaded_at=1))


def stored(shelf):
    """What the store holds, which the rows and the project's total must agree with."""
    sizes = dict(shelf.store.blobs.sizes(shelf.project_id))
    with shelf.catalog.reading() as connection:
        assert dict(connection.execute(select(blobs.c.checksum, blobs.c.size)).all()) == sizes
        assert connection.scalar(select(projects.c.stored_bytes)) == sum(sizes.values())
    return set(sizes)


@pytest.fixture
def collect_after(shelf, monkeypatch):
    """Collects right after the first call of one of the blob store's methods, and expects to remove one."""

    def arrange(name):
        method = getattr(shelf.store.blobs, name)

        def then_collect(*arguments):
            monkeypatch.undo()
            result = method(*arguments)
            assert collect(shelf) == 1
            return result

        monkeypatch.setattr(shelf.store.blobs, name, then_collect)

    return arrange


def test_what_a_crash_or_an_abandoned_upload_left_goes_and_old_versions_stay(shelf):
    shelf.put("Plan.md")
    shelf.put("Plan.md")
    versions = stored(shelf)
    shelf.store.blobs.put(shelf.project_id, {sha256(b"crash").hexdigest(): b"crash"})
    upload(shelf)
    assert (collect(shelf), stored(shelf)) == (1, {*versions, CHECKSUM})
    age_uploads(shelf)
    assert (collect(shelf), stored(shelf)) == (1, versions)


def test_between_storing_and_committing(shelf, collect_after):
    collect_after("put")
    assert not commit(shelf, content=DATA).error
    assert stored(shelf) == {CHECKSUM}


def test_between_finding_an_old_upload_and_committing_it(shelf, collect_after):
    upload(shelf)
    age_uploads(shelf)
    collect_after("size")
    assert commit(shelf, checksum=CHECKSUM).error == "NOT_FOUND"
    assert stored(shelf) == set()


def test_between_an_upload_and_its_row(shelf, collect_after):
    collect_after("put_stream")
    with pytest.raises(Refusal, match="Try again"):
        upload(shelf)
    upload(shelf)
    assert not commit(shelf, checksum=CHECKSUM).error
    assert (collect(shelf), stored(shelf)) == (0, {CHECKSUM})


def test_a_blob_that_is_committed_while_the_collector_looks(shelf, monkeypatch):
    upload(shelf)
    age_uploads(shelf)
    batches = collecting.batches

    def commit_first(candidates):
        monkeypatch.undo()
        assert (candidates, commit(shelf, checksum=CHECKSUM).error) == ([CHECKSUM], "")
        return batches(candidates)

    monkeypatch.setattr(collecting, "batches", commit_first)
    assert (collect(shelf), stored(shelf)) == (0, {CHECKSUM})


def begin_a_recovery(shelf):
    """The project is removed, and a restore under its old id stores a blob ahead of any row."""
    shelf.remove()
    with shelf.catalog.writing() as connection:
        connection.execute(
            insert(restores), {"project_id": shelf.project_id, "attempt": "a", "started_at": 1}
        )
    shelf.store.blobs.put(shelf.project_id, {RESTORED: b"restored"})


def test_a_collection_that_outlives_its_project_spares_a_restore_of_it(shelf, monkeypatch):
    def recover_first(project_id):
        monkeypatch.undo()
        begin_a_recovery(shelf)
        return shelf.store.blobs.sizes(project_id)

    monkeypatch.setattr(shelf.store.blobs, "sizes", recover_first)
    assert collect(shelf) == 0
    assert shelf.store.blobs.get(shelf.project_id, RESTORED) == b"restored"


@pytest.mark.parametrize(
    ("method", "write"), [("put_stream", upload), ("put", partial(commit, content=DATA))]
)
def test_a_write_that_outlives_its_project_spares_a_restore_of_it(shelf, monkeypatch, method, write):
    def recover_first(*arguments):
        monkeypatch.undo()
        begin_a_recovery(shelf)
        return getattr(shelf.store.blobs, method)(*arguments)

    monkeypatch.setattr(shelf.store.blobs, method, recover_first)
    with pytest.raises(Refusal) as refused:
        write(shelf)
    assert refused.value.code == "NOT_FOUND"
    assert shelf.store.blobs.get(shelf.project_id, RESTORED) == b"restored"
