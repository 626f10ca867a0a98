"""Finds images by what they show, and merges them with the results of text.

The two models' scores do not compare, so only ranks are merged.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

import numpy as np
from sqlalchemy import select

from scrubjay.catalog.files import IS_IMAGE
from scrubjay.catalog.lists import is_among
from scrubjay.catalog.tables import embeddings, files, passages
from scrubjay.rpc.v1.embed_pb2 import EncodeImageQueryRequest
from scrubjay.search.confidence import confidence
from scrubjay.search.entries import file_of
from scrubjay.search.image_references import embedded_near
from scrubjay.search.narrowing import Narrowed
from scrubjay.search.ranking import Found, Ranking
from scrubjay.search.retrieval import Retrieval

_ENCODE_SECONDS = 6
_MOST_IMAGES = 10
_TEXTS_MERGED = 30
# The usual constant of reciprocal rank fusion.
_DAMPING = 60

_FIRST_PASSAGES = select(
    passages.c.file_id, passages.c.key, passages.c.start_line, passages.c.end_line
).where(is_among(passages.c.file_id, "file_ids"), passages.c.position == 0)


def nearest_images(retrieval: Retrieval, narrowed: Narrowed, query: str, floor: float) -> list[Found]:
    """Exactly, from the catalog, so scope and deletions need no second check. Raises `Unavailable`."""
    embed, connection = retrieval.indexes.embed, retrieval.connection
    asked = embed.call(embed.stub.EncodeImageQuery, EncodeImageQueryRequest(text=query), _ENCODE_SECONDS)
    vector = np.frombuffer(asked.vector, np.float32)
    of_bytes = (embeddings.c.project_id == files.c.project_id) & (embeddings.c.text_hash == files.c.checksum)
    stored = (
        select(files.c.id, embeddings.c.vector)
        .join(embeddings, of_bytes & (embeddings.c.model == asked.model))
        .where(retrieval.area.clause(), IS_IMAGE)
    )
    cosines = {
        file_id: float(np.frombuffer(data, np.float32) @ vector)
        for file_id, data in connection.execute(stored)
        if data and narrowed.files.has(file_id)
    }
    best = sorted(cosines, key=lambda file_id: (-cosines[file_id], file_id))[:_MOST_IMAGES]
    found = [
        Found(key, start, end, cosines[file_id], {"image": cosines[file_id]})
        for file_id, key, start, end in connection.execute(_FIRST_PASSAGES, {"file_ids": best}).all()
        if cosines[file_id] >= floor and narrowed.admits(file_id, start, end)
    ]
    return sorted(found, key=lambda each: best.index(file_of(each.key)))


def merged(
    retrieval: Retrieval, ranking: Ranking, images: list[Found], is_current: Callable[[str], bool]
) -> Iterator[Found]:
    """An image that a result already refers to lifts that result, and is not listed again."""
    rest = iter(ranking)
    texts = list(islice(rest, _TEXTS_MERGED))
    near = embedded_near(retrieval.connection, retrieval.area.reach, [each.key for each in texts])
    unclaimed = {file_of(each.key): (rank, each) for rank, each in enumerate(images)}
    weighed: list[tuple[float, Found]] = []
    for rank, found in enumerate(texts):
        # Text always has a closest passage. One that is beside the point yields to every image.
        weight = _weight(rank + (_MOST_IMAGES if confidence(ranking.question, found) == "none" else 0))
        meant = [file_of(found.key), *(image.id for image in near.get(found.key, ()))]
        if is_current(found.key) and (seen := [unclaimed.pop(each) for each in meant if each in unclaimed]):
            image_rank, image = min(seen, key=lambda each: each[0])
            weight, found = (
                weight + _weight(image_rank),
                replace(found, signals={**found.signals, **image.signals}),
            )
        weighed.append((weight, found))
    weighed += [(_weight(rank), image) for rank, image in unclaimed.values()]
    # Scores stay on the scale of text, and in falling order.
    scores = [each.score for each in texts or images]
    for place, (_, found) in enumerate(sorted(weighed, key=lambda each: -each[0])):
        yield replace(found, score=scores[min(place, len(scores) - 1)])
    listed = {ranking.item(image.key) for _, image in unclaimed.values()}
    yield from (found for found in rest if ranking.item(found.key) not in listed)


def _weight(rank: int) -> float:
    return 1 / (_DAMPING + rank)
