"""Browsers that are signed in."""

import sqlalchemy as sa
from alembic import op

from scrubjay.catalog.tables import Key

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "sessions",
        sa.Column("digest", Key, nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("credential_id", Key, nullable=False),
        sa.Column("key_id", Key),
        sa.Column("person", sa.JSON()),
        sa.Column("seal", sa.Text()),
        sa.Column("expires_at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("digest", name="pk_sessions"),
        sa.ForeignKeyConstraint(["key_id"], ["keys.id"], name="fk_sessions_key_id", ondelete="CASCADE"),
    )
    op.create_index("ix_sessions_credential_id", "sessions", ["credential_id"])
