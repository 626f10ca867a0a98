"""The text of documents. Files that were indexed by name alone are parsed again."""

import sqlalchemy as sa
from alembic import op

from scrubjay.catalog.tables import Key
from scrubjay.catalog.values import now

revision = "0005"
down_revision = "0004"

_QUEUE_ATTACHMENTS = sa.text(
    "INSERT INTO backlog (stage, file_id, project_id, bulk, queued_at, requeued, due_at, attempts) "
    "SELECT 'parse', id, project_id, true, :now, false, 0, 0 FROM files WHERE path_key NOT LIKE '%.md' "
    "ON CONFLICT DO NOTHING"
).bindparams(sa.bindparam("now", type_=sa.BigInteger))


def upgrade() -> None:
    op.create_table(
        "extractions",
        sa.Column("project_id", Key, nullable=False),
        sa.Column("checksum", Key, nullable=False),
        sa.Column("format", Key, nullable=False),
        sa.Column("problem", sa.Text()),
        sa.Column("conditions", sa.Text()),
        sa.Column("is_stale", sa.Boolean(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("project_id", "checksum", "format", name="pk_extractions"),
        sa.ForeignKeyConstraint(
            ["project_id", "checksum"],
            ["blobs.project_id", "blobs.checksum"],
            name="fk_extractions_project_id",
            ondelete="CASCADE",
        ),
    )
    op.get_bind().execute(_QUEUE_ATTACHMENTS, {"now": now()})
