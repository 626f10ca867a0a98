"""What the catalog records about a file's current bytes: its row, its names and its link keys."""

from __future__ import annotations

from typing import Any

from scrubjay.ingest.content import Content
from scrubjay.notes.names import link_keys, name_key, names_of
from scrubjay.notes.paths import default_permalink, fold, parent_of

Row = dict[str, Any]


def file_row(project_slug: str, content: Content) -> Row:
    path_key = fold(content.path)
    return {
        "path": content.path,
        "path_key": path_key,
        "folder_key": parent_of(path_key),
        "title": content.head.title,
        "title_key": name_key(content.head.title[:100]),
        "permalink": content.head.permalink or default_permalink(project_slug, content.path),
        "locked": content.head.locked,
        "checksum": content.checksum,
        "size": content.size,
        **label_row(content),
    }


def label_row(content: Content) -> Row:
    return content.label._asdict() | {"labelled_checksum": content.checksum}


def name_rows(project_slug: str, content: Content, owner: Row) -> list[Row]:
    place = {"depth": content.path.count("/"), "path_key": fold(content.path)}
    known_as = names_of(project_slug, content.path, content.head)
    return [{**owner, **place, "key": key, "rank": rank.value} for key, rank in known_as]


def link_rows(content: Content, owner: Row) -> list[Row]:
    return [
        {**owner, "position": position, "key": keys.key, "near_key": keys.near_key}
        | {"type": link.type, "target": link.target, "markdown": link.markdown, "line": link.line}
        for position, link in enumerate(content.links)
        if (keys := link_keys(content.path, link))
    ]
