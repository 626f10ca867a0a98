"""A project's globs."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("projects", sa.Column("include_globs", sa.Text(), nullable=True))
    op.add_column("projects", sa.Column("exclude_globs", sa.Text(), nullable=True))
