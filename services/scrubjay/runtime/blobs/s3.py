"""Blobs in a bucket on MinIO, or on any other S3 endpoint."""

from __future__ import annotations

import hashlib
import io
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import IO, Any, BinaryIO, Self, cast
from urllib.parse import urlsplit

import urllib3
from minio import Minio
from minio.deleteobjects import DeleteObject
from minio.error import MinioException, S3Error
from urllib3.exceptions import HTTPError, NewConnectionError, ProtocolError

from scrubjay.runtime.blobs import MissingBlob
from scrubjay.runtime.blobs.names import CHUNK_BYTES, is_checksum, name_to_read, name_to_write, project_prefix
from scrubjay.runtime.errors import Unavailable, cause_of
from scrubjay.runtime.metrics import OUTAGES
from scrubjay.runtime.silence import Silence

_WRITERS = 8
_FAILURES = (MinioException, HTTPError, OSError)


class S3Blobs:
    def __init__(self, url: str, access_key: str, secret_key: str) -> None:
        parts = urlsplit(url)
        self._bucket = parts.path.strip("/")
        if parts.scheme not in ("http", "https") or parts.username or not self._bucket or "/" in self._bucket:
            raise ValueError("the blob store's URL must look like https://host:port/bucket")
        http = urllib3.PoolManager(
            maxsize=2 * _WRITERS,
            timeout=urllib3.Timeout(connect=2, read=5),
            # One more try covers a pooled connection that the server has dropped. A MinIO that is starting
            # asks for a minute's wait first, which a write would spend holding its project's lock.
            retries=_UnlessTimedOut(
                total=1, status_forcelist=(500, 502, 503, 504), respect_retry_after_header=False
            ),
        )
        secure = parts.scheme == "https"
        self._client = Minio(parts.netloc, access_key, secret_key, secure=secure, http_client=http)
        self._silence = Silence("the blob store does not answer", "blobs", self._times_out)

    def put(self, project_id: str, contents: Mapping[str, bytes]) -> None:
        failures: list[Unavailable] = []

        def upload(checksum: str) -> None:
            if failures:  # or each of the rest would wait out its own timeout
                raise failures[0]
            data = contents[checksum]
            try:
                self._upload(name_to_write(project_id, checksum), io.BytesIO(data), len(data))
            except Unavailable as failure:
                failures.append(failure)
                raise

        if len(contents) == 1:
            upload(*contents)
            return
        with ThreadPoolExecutor(_WRITERS, "blobs") as writers:
            list(writers.map(upload, contents))

    def put_stream(self, project_id: str, chunks: Iterable[bytes]) -> tuple[str, int]:
        digest, size = hashlib.sha256(), 0
        # The name is known only after the last byte, so the bytes wait on the local disk.
        with tempfile.SpooledTemporaryFile(4 * CHUNK_BYTES) as spool:
            for chunk in chunks:
                digest.update(chunk)
                size += len(chunk)
                try:
                    spool.write(chunk)
                except OSError as error:
                    raise Unavailable(f"the temporary folder cannot be written: {error.strerror}") from error
            self._upload(name_to_write(project_id, digest.hexdigest()), spool, size)
        return digest.hexdigest(), size

    def get(self, project_id: str, checksum: str) -> bytes:
        return b"".join(self.stream(project_id, checksum))

    def stream(self, project_id: str, checksum: str) -> Iterator[bytes]:
        with self._calling(missing=checksum):
            response = self._client.get_object(self._bucket, name_to_read(project_id, checksum))
            try:
                yield from response.stream(CHUNK_BYTES)
            finally:
                response.close()
                response.release_conn()

    def size(self, project_id: str, checksum: str) -> int:
        with self._calling(missing=checksum):
            return self._client.stat_object(self._bucket, name_to_read(project_id, checksum)).size or 0

    def sizes(self, project_id: str) -> Iterator[tuple[str, int]]:
        prefix = project_prefix(project_id)
        with self._calling():
            if self._client.bucket_exists(self._bucket):
                for blob in self._client.list_objects(self._bucket, prefix, recursive=True):
                    if is_checksum(checksum := (blob.object_name or "").removeprefix(prefix)):
                        yield checksum, blob.size or 0

    def remove(self, project_id: str, checksums: Iterable[str]) -> None:
        doomed = (DeleteObject(name_to_write(project_id, checksum)) for checksum in checksums)
        with self._calling():
            for failure in self._client.remove_objects(self._bucket, doomed):
                raise Unavailable(f"the blob store refused a deletion: {failure.code}")

    def remove_project(self, project_id: str) -> None:
        self.remove(project_id, (checksum for checksum, _ in self.sizes(project_id)))

    def _upload(self, name: str, file: IO[bytes], size: int) -> None:
        def send() -> None:
            file.seek(0)
            self._client.put_object(self._bucket, name, cast(BinaryIO, file), size, num_parallel_uploads=1)

        with self._calling():
            try:
                send()
            except S3Error as error:
                if error.code != "NoSuchBucket":
                    raise
                self._make_bucket()
                send()

    def _make_bucket(self) -> None:
        try:
            self._client.make_bucket(self._bucket)
        except S3Error as error:
            if error.code not in ("BucketAlreadyOwnedByYou", "BucketAlreadyExists"):
                raise

    @contextmanager
    def _calling(self, missing: str | None = None) -> Iterator[None]:
        self._silence.refuse_if_silent()
        try:
            yield
        except S3Error as error:
            if missing and error.code in ("NoSuchKey", "NoSuchBucket"):
                raise MissingBlob(missing) from None
            OUTAGES.labels("blobs").inc()
            raise Unavailable(f"the blob store refused: {error.code}") from error
        except _FAILURES as error:
            if _is_timeout(error):
                raise self._silence.noticed() from error
            OUTAGES.labels("blobs").inc()
            raise Unavailable(f"the blob store cannot be reached: {cause_of(error)}") from error

    def _times_out(self) -> bool:
        try:
            self._client.bucket_exists(self._bucket)
        except _FAILURES as error:
            return _is_timeout(error)
        return False


class _UnlessTimedOut(urllib3.Retry):
    def increment(self, *arguments: Any, **details: Any) -> Self:
        if _is_timeout(details.get("error")):
            raise details["error"]
        return super().increment(*arguments, **details)


def _is_timeout(error: BaseException | None) -> bool:
    """urllib3 files a refused connection among its timeouts, and a send that timed out among its aborts."""
    if isinstance(error, ProtocolError):
        return any(isinstance(cause, TimeoutError) for cause in error.args)
    return isinstance(error, urllib3.exceptions.TimeoutError) and not isinstance(error, NewConnectionError)
