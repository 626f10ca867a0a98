"""How entries are laid out as Qdrant points, in Edge and on a server alike."""

from __future__ import annotations

import hashlib
import uuid
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from scrubjay.search.entries import FileEntries, Within
from scrubjay.search.vectors import Vector

T = TypeVar("T")

# The generation is a point too, so that it cannot outlive the others. It has no place, so no query sees it.
GENERATION_POINT = 0
INDEXED_FIELDS = ("places", "file", "project")


@dataclass(frozen=True)
class Point:
    id: str
    vector: Vector
    payload: dict[str, str | list[str]]


def changes(
    workspace_id: str, files: Sequence[FileEntries[Vector]], held: Mapping[str, str]
) -> tuple[list[Point], list[str]]:
    """The points to write and the ids to delete, given the digest of each point that the files have now."""
    wanted, writes = set(), []
    for file in {file.file_id: file for file in files}.values():
        project, places = workspace_id + file.project_id, [workspace_id + place for place in file.places]
        scope = "".join([project, *places]).encode()
        for key, vector in file.entries.items():
            point_id = str(uuid.UUID(key))
            digest = hashlib.blake2b(scope + vector.tobytes(), digest_size=8).hexdigest()
            wanted.add(point_id)
            if held.get(point_id) != digest:
                payload: dict[str, str | list[str]] = {
                    "file": file.file_id,
                    "project": project,
                    "places": places,
                    "digest": digest,
                }
                writes.append(Point(point_id, vector, payload))
    return writes, [point_id for point_id in held if point_id not in wanted]


def conditions(within: Within) -> dict[str, list[str]]:
    """For each payload field, the values of which a point needs one."""
    fields = {"places": [within.workspace_id + place for place in within.places]}
    if within.file_ids is not None:
        fields["file"] = list(within.file_ids)
    return fields


def key_of(point_id: object) -> str:
    return point_id.hex if isinstance(point_id, uuid.UUID) else str(point_id).replace("-", "")


def batches(items: list[T], size: int) -> Iterator[list[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))
