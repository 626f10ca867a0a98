"""Which schema a note falls under. To a caller who cannot see a schema note, it does not exist."""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import NamedTuple

from cachetools import TTLCache
from sqlalchemy import Connection, bindparam, select

from scrubjay.catalog import identifiers
from scrubjay.catalog.scope import Project
from scrubjay.catalog.tables import files, names
from scrubjay.notes.encoding import decode
from scrubjay.notes.head import Head, read_head
from scrubjay.notes.names import Rank, name_key
from scrubjay.notes.schemas.labels import SCHEMA, Label, type_key
from scrubjay.notes.schemas.picoschema import Problem, Schema, read_schema
from scrubjay.runtime.blobs import MissingBlob
from scrubjay.runtime.settings import Settings

INLINE = "inline"

_SCHEMAS = select(files.c.path, files.c.checksum).where(
    files.c.project_id == bindparam("project"), files.c.type_key == SCHEMA
)
_FOR_ENTITY = _SCHEMAS.where(files.c.entity_key == bindparam("key"))
_NAMED = (
    _SCHEMAS.join(names, names.c.file_id == files.c.id)
    .where(names.c.project_id == bindparam("project"), names.c.key == bindparam("key"))
    .where(names.c.rank != Rank.SLUG.value)
    .order_by(names.c.rank, names.c.depth, names.c.path_key)
    .limit(1)
)

# By checksum, so it is never stale. It spares a write the trip to the blob store while it holds the lock.
_parsed: TTLCache[tuple[str, str], Schema] = TTLCache(256, 600)
_parsed_lock = threading.Lock()


class Rules(NamedTuple):
    # Of the schema note, or INLINE.
    path: str
    schema: Schema


class Rulebook:
    """For one call. It remembers what it has looked up, and gathers what the caller should be told."""

    def __init__(self, project: Project, read: Callable[[str], bytes], settings: Settings) -> None:
        self._project, self._read, self._limits = project, read, settings.frontmatter_limits
        self._by_type: dict[str, Rules | None] = {}
        self._by_name: dict[str, Rules | None] = {}
        self.remarks: list[str] = []

    def for_note(self, connection: Connection, path: str, head: Head, label: Label) -> Rules | None:
        """Its own schema, or else its type's. No schema governs schemas, so one can always be mended."""
        if label.type_key == SCHEMA:
            return None
        own = head.properties.get(SCHEMA) if label.has_schema else None
        if isinstance(own, dict):
            return Rules(INLINE, read_schema(head, inline=True))
        if own:
            if named := self._named(connection, _as_typed(own)):
                return named
            self.remarks.append(f"The `schema` property of {path} names no schema.")
        return self.for_type(connection, label.type_key)

    def for_type(self, connection: Connection, key: str) -> Rules | None:
        """The highest version wins, then the shortest path, which is never a conflict copy's."""
        if key not in self._by_type:
            rows = connection.execute(self._project.reach.narrow(_FOR_ENTITY), self._values(key))
            rivals = sorted((self._load(*row) for row in rows), key=lambda each: (len(each.path), each.path))
            chosen = self._by_type[key] = max(rivals, key=lambda each: each.schema.version, default=None)
            if chosen and len(rivals) > 1:
                other = next(each for each in rivals if each is not chosen)
                self.remarks.append(
                    f"{len(rivals)} schemas describe {key}. {chosen.path} applies, and {other.path} does not."
                )
        return self._by_type[key]

    def _named(self, connection: Connection, typed: str) -> Rules | None:
        """A bare name is a type first, and a link is a note first."""
        if typed not in self._by_name:
            name = identifiers.normalised(typed)
            found = self.for_type(connection, type_key(name)) if name == typed else None
            if not found:
                named = self._project.reach.narrow(_NAMED)
                row = connection.execute(named, self._values(name_key(name))).first()
                found = self._load(*row) if row else self.for_type(connection, type_key(name))
            self._by_name[typed] = found
        return self._by_name[typed]

    def _values(self, key: str) -> dict[str, str]:
        return {"project": self._project.id, "key": key}

    def _load(self, path: str, checksum: str) -> Rules:
        with _parsed_lock:
            schema = _parsed.get((self._project.id, checksum))
        if schema is None:
            try:
                schema = read_schema(read_head(path, decode(self._read(checksum)).text, self._limits))
            except MissingBlob:
                lost = Problem(SCHEMA, "Its stored bytes are missing. Run `scrubjay doctor`.")
                return Rules(path, Schema(problems=(lost,)))
            with _parsed_lock:
                _parsed[self._project.id, checksum] = schema
        return Rules(path, schema)


def _as_typed(value: object) -> str:
    """To YAML, an unquoted `[[Person]]` is a list in a list."""
    return f"[{', '.join(map(_as_typed, value))}]" if isinstance(value, list) else str(value).strip()
