"""Each file's type, and what ties it to a schema. Filled from what parse has recorded."""

import sqlalchemy as sa
from alembic import op

from scrubjay.catalog.tables import Key
from scrubjay.catalog.values import batches
from scrubjay.notes.schemas.labels import label_from

revision = "0004"
down_revision = "0003"

_LABEL = ("type_key", "entity_key", "has_schema", "labelled_checksum")
_files = sa.table("files", *map(sa.column, ("id", "version", "checksum", *_LABEL)))
_parsed = sa.table(
    "properties",
    *map(sa.column, ("file_id", "version", "type", "problem")),
    sa.column("frontmatter", sa.JSON),
)


def upgrade() -> None:
    op.add_column("files", sa.Column("type_key", Key))
    op.add_column("files", sa.Column("entity_key", Key))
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
        by_label.setdefault(label_from(note_type, frontmatter), []).append(file_id)
    for label, ids in by_label.items():
        values = dict(zip(_LABEL, (*label, _files.c.checksum), strict=True))
        for batch in batches(ids):
            connection.execute(sa.update(_files).where(_files.c.id.in_(batch)).values(values))
