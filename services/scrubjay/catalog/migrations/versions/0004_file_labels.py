"""Each file's type, and what ties it to a schema. Filled from what parse has recorded."""

import re
import unicodedata

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

_KEY = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
_LABEL = ("type_key", "entity_key", "has_schema", "labelled_checksum")
_files = sa.table("files", *map(sa.column, ("id", "version", "checksum", *_LABEL)))
_parsed = sa.table(
    "properties",
    *map(sa.column, ("file_id", "version", "type", "problem")),
    sa.column("frontmatter", sa.JSON),
)


def upgrade() -> None:
    op.add_column("files", sa.Column("type_key", _KEY))
    op.add_column("files", sa.Column("entity_key", _KEY))
    op.add_column("files", sa.Column("has_schema", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("files", sa.Column("labelled_checksum", sa.Text()))
    _fill(op.get_bind())
    op.create_index(
        "ix_files_project_id_type_key_entity_key", "files", ["project_id", "type_key", "entity_key"]
    )


def _fill(connection: sa.Connection) -> None:
    """The rest need their blobs, so ingest labels them when it starts."""
    is_current = (_parsed.c.file_id == _files.c.id) & (_parsed.c.version == _files.c.version)
    known = sa.select(_files.c.id, _parsed.c.type, _parsed.c.frontmatter).where(is_current)
    by_label: dict[tuple[object, ...], list[str]] = {}
    for file_id, note_type, frontmatter in connection.execute(known.where(_parsed.c.problem.is_(None))):
        by_label.setdefault(_label(note_type, frontmatter), []).append(file_id)
    for label, ids in by_label.items():
        values = dict(zip(_LABEL, (*label, _files.c.checksum), strict=True))
        for start in range(0, len(ids), 500):
            batch = ids[start : start + 500]
            connection.execute(sa.update(_files).where(_files.c.id.in_(batch)).values(values))


def _label(note_type: str, frontmatter: dict[str, object]) -> tuple[str, str | None, bool]:
    """`notes.schemas.labels` as it was at this revision, so that a change there does not change this."""
    key, entity = _key(note_type), frontmatter.get("entity")
    if key != "schema":
        return key, None, bool(frontmatter.get("schema"))
    return key, _key(str(entity)) or None if isinstance(entity, str | int) else None, False


def _key(name: str) -> str:
    storable = re.sub("[\0\ud800-\udfff]", "\ufffd", name)
    folded = unicodedata.normalize("NFC", unicodedata.normalize("NFD", storable).casefold())
    return re.sub(r"[\s_-]+", "", folded.strip().lstrip("/"))[:200]
