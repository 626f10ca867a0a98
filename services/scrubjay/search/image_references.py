"""The images that a passage is about: those embedded in or beside it, or the file that it belongs to."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection
from functools import lru_cache
from typing import Any
from urllib.parse import unquote

from sqlalchemy import Connection, Row, Select, exists, or_, select

from scrubjay.catalog.files import File, files_with_ids
from scrubjay.catalog.links import link_target
from scrubjay.catalog.lists import is_among
from scrubjay.catalog.reach import Reach
from scrubjay.catalog.tables import links, passages, properties
from scrubjay.notes.images import CAPTION_TYPE, EXTENSIONS, is_image
from scrubjay.search.entries import file_of

_MOST = 5

_NAMES_IMAGE = or_(*(links.c.target.iendswith(extension) for extension in EXTENSIONS))
# A column for a query of passages. Few notes embed anything, so most searches need no `embedded_near`.
MAY_HAVE_IMAGES = exists().where(links.c.file_id == passages.c.file_id, _NAMES_IMAGE).label("may_have_images")

_chosen = passages.alias()
_AROUND = (
    select(_chosen.c.key, passages.c.start_line, passages.c.end_line, passages.c.text, properties.c.type)
    .join(
        passages,
        (passages.c.file_id == _chosen.c.file_id)
        & passages.c.position.between(_chosen.c.position - 1, _chosen.c.position + 1)
        & (passages.c.section == _chosen.c.section),
    )
    .join(properties, properties.c.file_id == _chosen.c.file_id)
    .where(is_among(_chosen.c.key, "keys"))
    # The passage's own images come first.
    .order_by(passages.c.key != _chosen.c.key, passages.c.position)
)


def embedded_near(connection: Connection, reach: Reach, keys: Collection[str]) -> dict[str, list[File]]:
    """By passage. A link resolves only within `reach`, so an image outside it is never named."""
    if not keys:
        return {}
    embeds = defaultdict[str, list[Row[Any]]](list)
    for link in connection.execute(_embeds(reach), {"file_ids": [*{*map(file_of, keys)}]}).all():
        if link.image_id:
            embeds[link.file_id].append(link)
    if not embeds:
        return {}
    near = defaultdict[str, dict[str, None]](dict)
    for passage in connection.execute(_AROUND, {"keys": [key for key in keys if file_of(key) in embeds]}):
        # Only the first embed of an image has its line recorded. A later one is known by its target.
        text = unquote(passage.text)
        for link in embeds[file_of(passage.key)]:
            is_here = passage.start_line <= link.line <= passage.end_line or _spells(text, link.target)
            if is_here or passage.type == CAPTION_TYPE:
                near[passage.key][link.image_id] = None
    chosen = {key: [*ids][:_MOST] for key, ids in near.items()}
    images = files_with_ids(connection, {each for ids in chosen.values() for each in ids})
    return {key: [images[each] for each in ids if is_image(images[each].path)] for key, ids in chosen.items()}


def _spells(text: str, target: str) -> bool:
    return any(f"{opening}{target}" in text for opening in ("[[", "](", "](<"))


@lru_cache
def _embeds(reach: Reach) -> Select[*tuple[Any, ...]]:
    return (
        select(links.c.file_id, links.c.target, links.c.line, link_target(reach).label("image_id"))
        .where(is_among(links.c.file_id, "file_ids"), _NAMES_IMAGE)
        .order_by(links.c.position)
    )
