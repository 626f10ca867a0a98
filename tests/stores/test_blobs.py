import hashlib
import random
import shutil
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest
from minio import Minio

from scrubjay.runtime.blobs import MissingBlob, open_blobs
from scrubjay.runtime.errors import Unavailable
from tests.stores.samples import OTHER_PROJECT, PROJECT, new_id
from tests.support.web import serving


def checksum(data):
    return hashlib.sha256(data).hexdigest()


def named(*contents):
    return {checksum(data): data for data in contents}


def open_bucket(env, bucket, secret=None):
    secret = secret or env["SCRUBJAY_BLOBS_SECRET_KEY"]
    return open_blobs(f"{env['SCRUBJAY_BLOBS_URL']}-{bucket}", None, env["SCRUBJAY_BLOBS_ACCESS_KEY"], secret)


@pytest.fixture(params=["folder", pytest.param("s3", marks=pytest.mark.cluster)])
def store(request, tmp_path):
    """An empty store, and a function that destroys it behind the adapter's back."""
    if request.param == "folder":
        return open_blobs(None, tmp_path / "blobs"), lambda: shutil.rmtree(tmp_path / "blobs")
    env, name = request.getfixturevalue("stores").env, new_id()

    def wipe():
        address, bucket = urlsplit(env["SCRUBJAY_BLOBS_URL"]).netloc, f"scrubjay-{name}"
        client = Minio(
            address, env["SCRUBJAY_BLOBS_ACCESS_KEY"], env["SCRUBJAY_BLOBS_SECRET_KEY"], secure=False
        )
        for blob in client.list_objects(bucket, recursive=True):
            client.remove_object(bucket, blob.object_name)
        client.remove_bucket(bucket)

    return open_bucket(env, name), wipe


@pytest.fixture
def blobs(store):
    return store[0]


def test_bytes_come_back_exactly(blobs):
    contents = named(b"", b"\x00\xff\r\n", *(b"note %d" % number for number in range(40)))
    blobs.put(PROJECT, {})
    blobs.put(PROJECT, contents)
    assert {name: blobs.get(PROJECT, name) for name in contents} == contents
    assert [blobs.size(PROJECT, name) for name in contents] == [len(data) for data in contents.values()]


def test_a_large_file_streams_in_and_out(blobs):
    data = random.Random(1).randbytes(11 << 20)
    pieces = (data[start : start + 700_000] for start in range(0, len(data), 700_000))
    assert blobs.put_stream(PROJECT, pieces) == (checksum(data), len(data))
    chunks = list(blobs.stream(PROJECT, checksum(data)))
    assert checksum(b"".join(chunks)) == checksum(data)
    assert max(map(len, chunks)) <= 1 << 20


def test_a_failing_source_stores_nothing(blobs, tmp_path):
    def broken():
        yield b"half"
        raise ConnectionResetError

    with pytest.raises(ConnectionResetError):
        blobs.put_stream(PROJECT, broken())
    with pytest.raises(MissingBlob):
        blobs.size(PROJECT, checksum(b"half"))
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


@pytest.mark.parametrize(
    "name", [checksum(b"absent"), "", "..", f"../{OTHER_PROJECT}/{checksum(b'x')}", "A" * 64]
)
def test_an_absent_or_malformed_checksum_is_missing(blobs, name):
    blobs.put(OTHER_PROJECT, named(b"x"))
    for read in (blobs.get, blobs.size, lambda *where: list(blobs.stream(*where))):
        with pytest.raises(MissingBlob):
            read(PROJECT, name)


def test_many_writers_may_put_the_same_blob(blobs):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda _: blobs.put(PROJECT, named(b"same")), range(16)))
    assert blobs.get(PROJECT, checksum(b"same")) == b"same"


def test_removing_a_project_spares_the_others(blobs):
    blobs.remove_project(PROJECT)
    for project in (PROJECT, OTHER_PROJECT):
        blobs.put(project, named(b"x"))
    blobs.remove_project(PROJECT)
    with pytest.raises(ValueError, match="project id"):
        blobs.remove_project("")
    with pytest.raises(MissingBlob):
        blobs.get(PROJECT, checksum(b"x"))
    assert blobs.get(OTHER_PROJECT, checksum(b"x")) == b"x"


def test_a_wiped_store_is_made_again(store):
    blobs, wipe = store
    blobs.put(PROJECT, named(b"old"))
    wipe()
    with pytest.raises(MissingBlob):
        blobs.get(PROJECT, checksum(b"old"))
    blobs.put(PROJECT, named(b"new"))
    assert blobs.get(PROJECT, checksum(b"new")) == b"new"


def test_a_folder_that_cannot_be_written_is_unavailable(tmp_path):
    (tmp_path / "blobs").write_text("a file is in the way")
    with pytest.raises(Unavailable, match="blob folder"):
        open_blobs(None, tmp_path / "blobs").put(PROJECT, named(b"x"))


def test_a_put_repairs_a_truncated_blob(tmp_path):
    blobs = open_blobs(None, tmp_path)
    blobs.put(PROJECT, named(b"whole"))
    next(tmp_path.rglob(checksum(b"whole"))).write_bytes(b"wh")
    blobs.put(PROJECT, named(b"whole"))
    assert blobs.get(PROJECT, checksum(b"whole")) == b"whole"


@pytest.mark.cluster
def test_it_outlasts_the_s3_server(stores, outage):
    bucket = new_id()
    blobs = open_bucket(stores.env, bucket)
    blobs.put(PROJECT, named(b"kept"))
    with outage("minio"):
        with pytest.raises(Unavailable, match="blob store"):
            blobs.get(PROJECT, checksum(b"kept"))
        with pytest.raises(Unavailable, match="blob store"):
            open_bucket(stores.env, bucket).put(PROJECT, named(b"a", b"b"))
    assert blobs.get(PROJECT, checksum(b"kept")) == b"kept"


@pytest.mark.timeout(60)
def test_a_store_that_asks_for_a_long_wait_is_not_waited_for():
    """As MinIO does while it starts."""
    with serving(lambda *_: (503, b""), **{"Retry-After": "600"}) as url, pytest.raises(Unavailable):
        open_blobs(f"{url}/bucket", None, "key", "secret").put(PROJECT, named(b"a"))


@pytest.mark.cluster
def test_a_wrong_secret_is_not_mistaken_for_a_missing_blob(stores):
    with pytest.raises(Unavailable) as raised:
        open_bucket(stores.env, new_id(), secret="not-the-secret").size(PROJECT, checksum(b"x"))
    assert "not-the-secret" not in str(raised.value)


def test_blobs_are_listed_and_removed_within_their_project(blobs):
    assert list(blobs.sizes(PROJECT)) == []
    for project in (PROJECT, OTHER_PROJECT):
        blobs.put(project, named(b"leek", b"pea"))
    blobs.remove(PROJECT, [checksum(b"leek"), checksum(b"never stored")])
    assert dict(blobs.sizes(PROJECT)) == {checksum(b"pea"): 3}
    assert dict(blobs.sizes(OTHER_PROJECT)) == {checksum(b"leek"): 4, checksum(b"pea"): 3}
