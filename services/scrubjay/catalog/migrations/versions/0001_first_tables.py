"""The first tables."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

Key = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "generations",
        sa.Column("workspace_id", Key, nullable=False),
        sa.Column("stage", Key, nullable=False),
        sa.Column("generation", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("workspace_id", "stage", name="pk_generations"),
    )
    op.create_table(
        "removed_projects",
        sa.Column("store", Key, nullable=False),
        sa.Column("id", Key, nullable=False),
        sa.Column("workspace_id", Key, nullable=False),
        sa.PrimaryKeyConstraint("store", "id", name="pk_removed_projects"),
    )
    op.create_table(
        "restores",
        sa.Column("project_id", Key, nullable=False),
        sa.Column("attempt", Key, nullable=False),
        sa.Column("started_at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("project_id", name="pk_restores"),
    )
    op.create_table(
        "workspaces",
        sa.Column("id", Key, nullable=False),
        sa.Column("name", Key, nullable=False),
        sa.Column("quota_bytes", sa.BigInteger(), nullable=True),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_workspaces"),
        sa.UniqueConstraint("name", name="uq_workspaces_name"),
    )
    op.create_table(
        "access_changes",
        sa.Column("id", Key, nullable=False),
        sa.Column("workspace_id", Key, nullable=False),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("detail", sa.Text(), nullable=False),
        sa.Column("author", sa.Text(), nullable=False),
        sa.Column("agent", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("key_id", sa.Text(), nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["workspace_id"], ["workspaces.id"], name="fk_access_changes_workspace_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_access_changes"),
    )
    op.create_index("ix_access_changes_workspace_id_at", "access_changes", ["workspace_id", "at"])
    op.create_table(
        "email_domains",
        sa.Column("domain", Key, nullable=False),
        sa.Column("workspace_id", Key, nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["workspace_id"], ["workspaces.id"], name="fk_email_domains_workspace_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("domain", "workspace_id", name="pk_email_domains"),
    )
    op.create_table(
        "members",
        sa.Column("id", Key, nullable=False),
        sa.Column("workspace_id", Key, nullable=False),
        sa.Column("name", Key, nullable=False),
        sa.Column("role", sa.Text(), nullable=True),
        sa.Column("identity", Key, nullable=True),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["workspace_id"], ["workspaces.id"], name="fk_members_workspace_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_members"),
        sa.UniqueConstraint("workspace_id", "name", name="uq_members_workspace_id_name"),
    )
    op.create_index("ix_members_identity", "members", ["identity"])
    op.create_index("ix_members_name", "members", ["name"])
    op.create_table(
        "projects",
        sa.Column("id", Key, nullable=False),
        sa.Column("workspace_id", Key, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("slug", Key, nullable=False),
        sa.Column("epoch", sa.Text(), nullable=False),
        sa.Column("seq", sa.BigInteger(), nullable=False),
        sa.Column("is_default", sa.Boolean(), nullable=False),
        sa.Column("is_private", sa.Boolean(), nullable=False),
        sa.Column("creator_id", Key, nullable=False),
        sa.Column("stored_bytes", sa.BigInteger(), nullable=False),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.Column("request_id", sa.Text(), nullable=False),
        sa.Column("is_read_only", sa.Boolean(), nullable=False, server_default=sa.false()),
        sa.Column("collections", sa.Integer(), nullable=False, server_default="0"),
        sa.ForeignKeyConstraint(["workspace_id"], ["workspaces.id"], name="fk_projects_workspace_id"),
        sa.PrimaryKeyConstraint("id", name="pk_projects"),
        sa.UniqueConstraint("workspace_id", "slug", name="uq_projects_workspace_id_slug"),
    )
    op.create_table(
        "backlog",
        sa.Column("stage", Key, nullable=False),
        sa.Column("file_id", Key, nullable=False),
        sa.Column("project_id", Key, nullable=False),
        sa.Column("bulk", sa.Boolean(), nullable=False),
        sa.Column("queued_at", sa.BigInteger(), nullable=False),
        sa.Column("requeued", sa.Boolean(), nullable=False),
        sa.Column("lease", Key, nullable=True),
        sa.Column("due_at", sa.BigInteger(), nullable=False),
        sa.Column("attempts", sa.SmallInteger(), nullable=False),
        sa.Column("error", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["project_id"], ["projects.id"], name="fk_backlog_project_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("stage", "file_id", name="pk_backlog"),
    )
    op.create_index("ix_backlog_lease", "backlog", ["lease"])
    op.create_index(
        "ix_backlog_project_id_bulk_stage_queued_at", "backlog", ["project_id", "bulk", "stage", "queued_at"]
    )
    op.create_table(
        "blobs",
        sa.Column("project_id", Key, nullable=False),
        sa.Column("checksum", Key, nullable=False),
        sa.Column("size", sa.BigInteger(), nullable=False),
        sa.Column("uploader", Key, nullable=True),
        sa.Column("uploaded_at", sa.BigInteger(), nullable=True),
        sa.ForeignKeyConstraint(
            ["project_id"], ["projects.id"], name="fk_blobs_project_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("project_id", "checksum", name="pk_blobs"),
    )
    op.create_table(
        "embeddings",
        sa.Column("project_id", Key, nullable=False),
        sa.Column("model", Key, nullable=False),
        sa.Column("text_hash", Key, nullable=False),
        sa.Column("vector", sa.LargeBinary(), nullable=False),
        sa.Column("token_bits", sa.LargeBinary(), nullable=True),
        sa.ForeignKeyConstraint(
            ["project_id"], ["projects.id"], name="fk_embeddings_project_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("project_id", "model", "text_hash", name="pk_embeddings"),
    )
    op.create_table(
        "files",
        sa.Column("id", Key, nullable=False),
        sa.Column("project_id", Key, nullable=False),
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("path_key", Key, nullable=False),
        sa.Column("folder_key", Key, nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("title_key", Key, nullable=False),
        sa.Column("permalink", sa.Text(), nullable=False),
        sa.Column("locked", sa.Boolean(), nullable=False),
        sa.Column("checksum", sa.Text(), nullable=False),
        sa.Column("size", sa.BigInteger(), nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("seq", sa.BigInteger(), nullable=False),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.Column("updated_at", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["project_id"], ["projects.id"], name="fk_files_project_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_files"),
        sa.UniqueConstraint("project_id", "path_key", name="uq_files_project_id_path_key"),
    )
    op.create_index(
        "ix_files_project_id_folder_key_title_key", "files", ["project_id", "folder_key", "title_key"]
    )
    op.create_index("ix_files_project_id_updated_at", "files", ["project_id", "updated_at"])
    op.create_table(
        "folders",
        sa.Column("project_id", Key, nullable=False),
        sa.Column("path_key", Key, nullable=False),
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("parent_key", Key, nullable=False),
        sa.ForeignKeyConstraint(
            ["project_id"], ["projects.id"], name="fk_folders_project_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("project_id", "path_key", name="pk_folders"),
    )
    op.create_index(
        "ix_folders_project_id_parent_key_path_key", "folders", ["project_id", "parent_key", "path_key"]
    )
    op.create_table(
        "grants",
        sa.Column("member_id", Key, nullable=False),
        sa.Column("project_id", Key, nullable=False),
        sa.ForeignKeyConstraint(
            ["member_id"], ["members.id"], name="fk_grants_member_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["project_id"], ["projects.id"], name="fk_grants_project_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("member_id", "project_id", name="pk_grants"),
    )
    op.create_table(
        "keys",
        sa.Column("id", Key, nullable=False),
        sa.Column("digest", Key, nullable=False),
        sa.Column("member_id", Key, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("parent_id", Key, nullable=True),
        sa.Column("rights", sa.Text(), nullable=False),
        sa.Column("project_ids", sa.JSON(), nullable=False),
        sa.Column("folders", sa.JSON(), nullable=False),
        sa.Column("rate_limit", sa.Integer(), nullable=True),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.Column("expires_at", sa.BigInteger(), nullable=True),
        sa.Column("revoked_at", sa.BigInteger(), nullable=True),
        sa.ForeignKeyConstraint(["member_id"], ["members.id"], name="fk_keys_member_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_keys"),
        sa.UniqueConstraint("digest", name="uq_keys_digest"),
    )
    op.create_index("ix_keys_member_id", "keys", ["member_id"])
    op.create_table(
        "links",
        sa.Column("file_id", Key, nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("project_id", Key, nullable=False),
        sa.Column("type", sa.Text(), nullable=True),
        sa.Column("target", sa.Text(), nullable=False),
        sa.Column("markdown", sa.Boolean(), nullable=False),
        sa.Column("line", sa.Integer(), nullable=False),
        sa.Column("key", Key, nullable=True),
        sa.Column("near_key", Key, nullable=True),
        sa.ForeignKeyConstraint(
            ["project_id"], ["projects.id"], name="fk_links_project_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("file_id", "position", name="pk_links"),
    )
    op.create_index("ix_links_project_id_key", "links", ["project_id", "key"])
    op.create_index("ix_links_project_id_near_key", "links", ["project_id", "near_key"])
    op.create_table(
        "names",
        sa.Column("project_id", Key, nullable=False),
        sa.Column("key", Key, nullable=False),
        sa.Column("rank", sa.SmallInteger(), nullable=False),
        sa.Column("depth", sa.SmallInteger(), nullable=False),
        sa.Column("path_key", Key, nullable=False),
        sa.Column("file_id", Key, nullable=False),
        sa.ForeignKeyConstraint(
            ["project_id"], ["projects.id"], name="fk_names_project_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("project_id", "key", "rank", "depth", "path_key", name="pk_names"),
    )
    op.create_index("ix_names_file_id", "names", ["file_id"])
    op.create_table(
        "note_vectors",
        sa.Column("file_id", Key, nullable=False),
        sa.Column("project_id", Key, nullable=False),
        sa.Column("model", Key, nullable=False),
        sa.Column("vector", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["project_id"], ["projects.id"], name="fk_note_vectors_project_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("file_id", name="pk_note_vectors"),
    )
    op.create_index("ix_note_vectors_project_id", "note_vectors", ["project_id"])
    op.create_table(
        "observations",
        sa.Column("file_id", Key, nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("project_id", Key, nullable=False),
        sa.Column("category", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("tags", sa.JSON(), nullable=False),
        sa.Column("context", sa.Text(), nullable=True),
        sa.Column("line", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["project_id"], ["projects.id"], name="fk_observations_project_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("file_id", "position", name="pk_observations"),
    )
    op.create_index("ix_observations_project_id", "observations", ["project_id"])
    op.create_table(
        "passages",
        sa.Column("key", Key, nullable=False),
        sa.Column("project_id", Key, nullable=False),
        sa.Column("file_id", Key, nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("text_hash", Key, nullable=False),
        sa.Column("start_line", sa.Integer(), nullable=False),
        sa.Column("end_line", sa.Integer(), nullable=False),
        sa.Column("words", sa.Integer(), nullable=False),
        sa.Column("section", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("indexed_text", sa.Text(), nullable=False),
        sa.Column("label_length", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["project_id"], ["projects.id"], name="fk_passages_project_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("key", name="pk_passages"),
    )
    op.create_index("ix_passages_file_id_position", "passages", ["file_id", "position"])
    op.create_index("ix_passages_project_id_text_hash", "passages", ["project_id", "text_hash"])
    op.create_table(
        "properties",
        sa.Column("file_id", Key, nullable=False),
        sa.Column("project_id", Key, nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("type", sa.Text(), nullable=False),
        sa.Column("tags", sa.JSON(), nullable=False),
        sa.Column("all_tags", sa.JSON(), nullable=False),
        sa.Column("day", sa.Integer(), nullable=True),
        sa.Column("frontmatter", sa.JSON(), nullable=False),
        sa.Column("overview", sa.Text(), nullable=False),
        sa.Column("overview_hash", Key, nullable=False),
        sa.Column("passages", sa.Integer(), nullable=False),
        sa.Column("problem", sa.Text(), nullable=True),
        sa.Column("secrets", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["project_id"], ["projects.id"], name="fk_properties_project_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("file_id", name="pk_properties"),
    )
    op.create_index("ix_properties_project_id_passages", "properties", ["project_id", "passages"])
    op.create_table(
        "requests",
        sa.Column("project_id", Key, nullable=False),
        sa.Column("id", Key, nullable=False),
        sa.Column("fingerprint", sa.Text(), nullable=False),
        sa.Column("response", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["project_id"], ["projects.id"], name="fk_requests_project_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("project_id", "id", name="pk_requests"),
    )
    op.create_table(
        "revisions",
        sa.Column("project_id", Key, nullable=False),
        sa.Column("seq", sa.BigInteger(), nullable=False),
        sa.Column("file_id", Key, nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("path_key", Key, nullable=False),
        sa.Column("checksum", Key, nullable=False),
        sa.Column("size", sa.BigInteger(), nullable=False),
        sa.Column("request_id", sa.Text(), nullable=False),
        sa.Column("author", sa.Text(), nullable=False),
        sa.Column("agent", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("key_id", sa.Text(), nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("is_pruned", sa.Boolean(), nullable=False, server_default=sa.false()),
        sa.ForeignKeyConstraint(
            ["project_id"], ["projects.id"], name="fk_revisions_project_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("project_id", "seq", name="pk_revisions"),
        sa.UniqueConstraint("file_id", "version", name="uq_revisions_file_id_version"),
    )
    op.create_table(
        "snapshots",
        sa.Column("project_id", Key, nullable=False),
        sa.Column("id", Key, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("seq", sa.BigInteger(), nullable=False),
        sa.Column("author", sa.Text(), nullable=False),
        sa.Column("agent", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("key_id", sa.Text(), nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["project_id"], ["projects.id"], name="fk_snapshots_project_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("project_id", "id", name="pk_snapshots"),
    )
    op.create_index("ix_revisions_project_id_at", "revisions", ["project_id", "at"])
    op.create_index("ix_revisions_project_id_checksum", "revisions", ["project_id", "checksum"])
    op.create_table(
        "shares",
        sa.Column("id", Key, nullable=False),
        sa.Column("digest", Key, nullable=False),
        sa.Column("project_id", Key, nullable=False),
        sa.Column("file_id", Key, nullable=False),
        sa.Column("member_id", Key, nullable=False),
        sa.Column("key_id", Key, nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.Column("expires_at", sa.BigInteger(), nullable=True),
        sa.ForeignKeyConstraint(
            ["member_id"], ["members.id"], name="fk_shares_member_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["project_id"], ["projects.id"], name="fk_shares_project_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_shares"),
        sa.UniqueConstraint("digest", name="uq_shares_digest"),
    )
    op.create_index("ix_shares_project_id", "shares", ["project_id"])
    op.create_table(
        "tasks",
        sa.Column("file_id", Key, nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("project_id", Key, nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("line", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["project_id"], ["projects.id"], name="fk_tasks_project_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("file_id", "position", name="pk_tasks"),
    )
    op.create_index("ix_tasks_project_id", "tasks", ["project_id"])
    op.create_table(
        "vocabulary",
        sa.Column("project_id", Key, nullable=False),
        sa.Column("word", Key, nullable=False),
        sa.ForeignKeyConstraint(
            ["project_id"], ["projects.id"], name="fk_vocabulary_project_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("project_id", "word", name="pk_vocabulary"),
    )
