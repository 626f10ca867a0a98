"""Indexes for the queries that read a whole project to find a few of its rows."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

_WHOLE = {
    "ix_files_project_id_title_key": ("files", ["project_id", "title_key"]),
    "ix_files_project_id_folder_key_seq": ("files", ["project_id", "folder_key", "seq"]),
    "ix_observations_project_id_category": ("observations", ["project_id", "category"]),
}
_PARTIAL = {
    "ix_files_unlabelled": (
        "files",
        ["project_id"],
        sa.column("labelled_checksum").is_distinct_from(sa.column("checksum")),
    ),
    "ix_files_not_markdown": ("files", ["project_id"], sa.text("path_key NOT LIKE '%.md'")),
    "ix_properties_typed": ("properties", ["project_id"], sa.text("type != 'note'")),
    "ix_properties_dated": ("properties", ["project_id", "day"], sa.text("day IS NOT NULL")),
    "ix_properties_with_problem": ("properties", ["project_id"], sa.text("problem IS NOT NULL")),
}


def upgrade() -> None:
    for name, (table, columns) in _WHOLE.items():
        op.create_index(name, table, columns)
    for name, (table, columns, rows) in _PARTIAL.items():
        op.create_index(name, table, columns, sqlite_where=rows, postgresql_where=rows)
