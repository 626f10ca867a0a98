"""Where a blob lies in either store. Only hex digits get into a path."""

from __future__ import annotations

import re

from scrubjay.runtime.blobs import MissingBlob

CHUNK_BYTES = 1 << 20

_PROJECT_ID = re.compile(r"[0-9a-f]{16}")
_CHECKSUM = re.compile(r"[0-9a-f]{64}")


def project_prefix(project_id: str) -> str:
    if not _PROJECT_ID.fullmatch(project_id):
        raise ValueError("a project id is 16 hex digits")
    return f"{project_id}/"


def is_checksum(name: str) -> bool:
    return bool(_CHECKSUM.fullmatch(name))


def name_to_write(project_id: str, checksum: str) -> str:
    if not is_checksum(checksum):
        raise ValueError("a checksum is 64 hex digits")
    return project_prefix(project_id) + checksum


def name_to_read(project_id: str, checksum: str) -> str:
    if not is_checksum(checksum):
        raise MissingBlob("a checksum is 64 hex digits")
    return project_prefix(project_id) + checksum
