"""What facts and notes say of themselves. Every note is parsed again to learn it."""

import time

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

_KEY = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_index("ix_links_project_id_type", "links", ["project_id", "type"])
    op.add_column("observations", sa.Column("statement", _KEY, nullable=True))
    op.create_index("ix_observations_project_id_statement", "observations", ["project_id", "statement"])
    op.drop_index("ix_observations_project_id", "observations")
    op.create_table(
        "standings",
        sa.Column("key", _KEY, nullable=False),
        sa.Column("project_id", _KEY, nullable=False),
        sa.Column("file_id", _KEY, nullable=False),
        sa.Column("line", sa.Integer(), nullable=False),
        sa.Column("times", sa.JSON(), nullable=False),
        sa.Column("source", sa.Text(), nullable=True),
        sa.Column("trust", sa.Double(), nullable=True),
        sa.Column("confirmed", sa.Integer(), nullable=True),
        sa.Column("block_id", _KEY, nullable=True),
        sa.Column("superseded_by", _KEY, nullable=True),
        sa.ForeignKeyConstraint(
            ["project_id"], ["projects.id"], name="fk_standings_project_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("key", name="pk_standings"),
    )
    op.create_index("ix_standings_file_id", "standings", ["file_id"])
    op.create_index("ix_standings_project_id_block_id", "standings", ["project_id", "block_id"])
    op.execute(
        "INSERT INTO backlog (stage, file_id, project_id, bulk, queued_at, requeued, due_at, attempts) "
        f"SELECT 'parse', id, project_id, true, {time.time_ns() // 1000}, false, 0, 0 FROM files WHERE true "
        "ON CONFLICT DO NOTHING"
    )
