"""Who gets SQLite's one writer next."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Lock, Semaphore

from scrubjay.catalog.database import Catalog


class Announced:
    """A lock that tells when somebody has come to it."""

    def __init__(self, arrivals):
        self._lock, self._arrivals = Lock(), arrivals

    def __enter__(self):
        self._arrivals.release()
        self._lock.acquire()

    def __exit__(self, *_):
        self._lock.release()


def test_only_one_bulk_writer_is_ever_ahead_of_another_writer(tmp_path):
    queued, at_the_writer = Semaphore(0), Semaphore(0)

    def write():
        with catalog.writing(bulk=True):
            pass

    with closing(Catalog(None, tmp_path / "catalog.db")) as catalog, ThreadPoolExecutor(3) as threads:
        catalog._bulk_writer, catalog._writer = Announced(queued), Announced(at_the_writer)
        with catalog.writing():
            for _ in range(3):
                threads.submit(write)
            assert all(queued.acquire(timeout=60) for _ in range(3))
            assert all(at_the_writer.acquire(timeout=60) for _ in range(2))
            assert not at_the_writer.acquire(blocking=False)
