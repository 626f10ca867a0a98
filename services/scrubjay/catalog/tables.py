"""The catalog's tables, by the service that writes them. Times are microseconds since 1970.

Rows refer to their project by a foreign key and to their file without one: in PostgreSQL a key
on the file would have a stage and a move each wait for the other's lock.
"""

from __future__ import annotations

from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    ColumnElement,
    Double,
    ForeignKey,
    ForeignKeyConstraint,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    SmallInteger,
    Table,
    Text,
    UniqueConstraint,
    false,
    literal_column,
)

metadata = MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "pk": "pk_%(table_name)s",
    }
)

# Compared by code point, so that both databases sort alike and a folder is a range of keys.
Key = Text().with_variant(Text(collation="C"), "postgresql")


def _owner(name: str, target: str, primary_key: bool = False) -> Column[str]:
    return Column(name, Key, ForeignKey(target, ondelete="CASCADE"), primary_key=primary_key, nullable=False)


def _project_id(primary_key: bool = True) -> Column[str]:
    return _owner("project_id", "projects.id", primary_key)


def _partial_index(name: str, rows: ColumnElement[bool], *columns: Column[Any]) -> None:
    """A query has to repeat `rows` to use it."""
    Index(name, *columns, sqlite_where=rows, postgresql_where=rows)


def _origin() -> list[Column[Any]]:
    """Who made a change and when, by the names of that time."""
    names = [Column(name, Text, nullable=False) for name in ("author", "agent", "key", "key_id")]
    return [*names, Column("at", BigInteger, nullable=False)]


# gateway

workspaces = Table(
    "workspaces",
    metadata,
    Column("id", Key, primary_key=True),
    Column("name", Key, nullable=False, unique=True),
    Column("quota_bytes", BigInteger),
    Column("created_at", BigInteger, nullable=False),
)

# Whoever first signs in with an address at one of these becomes a member.
email_domains = Table(
    "email_domains",
    metadata,
    Column("domain", Key, primary_key=True),
    _owner("workspace_id", "workspaces.id", primary_key=True),
    Column("role", Text, nullable=False),
)

members = Table(
    "members",
    metadata,
    Column("id", Key, primary_key=True),
    _owner("workspace_id", "workspaces.id"),
    # An email address, or the name of someone who only uses keys.
    Column("name", Key, nullable=False, index=True),
    # Null once removed. The row stays, so that an allowed domain does not let them back in.
    Column("role", Text),
    # The issuer and subject of their first sign-in.
    Column("identity", Key, index=True),
    Column("created_at", BigInteger, nullable=False),
    UniqueConstraint("workspace_id", "name"),
)

# Who may see a project that is not visible to its whole workspace.
grants = Table("grants", metadata, _owner("member_id", "members.id", primary_key=True), _project_id())

keys = Table(
    "keys",
    metadata,
    Column("id", Key, primary_key=True),
    Column("digest", Key, nullable=False, unique=True),
    _owner("member_id", "members.id"),
    Column("name", Text, nullable=False),
    # The same member's key that made this one, and whose revocation ends it.
    Column("parent_id", Key),
    Column("rights", Text, nullable=False),
    # Empty for no limit. A removed project stays listed, so its key never widens.
    Column("project_ids", JSON, nullable=False),
    Column("folders", JSON, nullable=False),
    Column("rate_limit", Integer),
    Column("created_at", BigInteger, nullable=False),
    Column("expires_at", BigInteger),
    Column("revoked_at", BigInteger),
    Index(None, "member_id"),
)

# Browsers that are signed in, and tickets that will sign one in. No backup has them.
sessions = Table(
    "sessions",
    metadata,
    Column("digest", Key, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("credential_id", Key, nullable=False, index=True),
    # One of these three says what it stands for: a key, the issuer's claims, or one of the server's own keys.
    Column("key_id", Key, ForeignKey("keys.id", ondelete="CASCADE")),
    Column("person", JSON),
    Column("seal", Text),
    Column("expires_at", BigInteger, nullable=False),
)

shares = Table(
    "shares",
    metadata,
    Column("id", Key, primary_key=True),
    Column("digest", Key, nullable=False, unique=True),
    _project_id(primary_key=False),
    Column("file_id", Key, nullable=False),
    _owner("member_id", "members.id"),
    Column("key_id", Key, nullable=False),
    Column("state", Text, nullable=False),
    Column("created_at", BigInteger, nullable=False),
    Column("expires_at", BigInteger),
    Index(None, "project_id"),
)

access_changes = Table(
    "access_changes",
    metadata,
    Column("id", Key, primary_key=True),
    _owner("workspace_id", "workspaces.id"),
    Column("action", Text, nullable=False),
    Column("subject", Text, nullable=False),
    Column("detail", Text, nullable=False),
    *_origin(),
    Index(None, "workspace_id", "at"),
)

# ingest

projects = Table(
    "projects",
    metadata,
    Column("id", Key, primary_key=True),
    Column("workspace_id", Key, ForeignKey("workspaces.id"), nullable=False),
    Column("name", Text, nullable=False),
    Column("slug", Key, nullable=False),
    Column("epoch", Text, nullable=False),
    Column("seq", BigInteger, nullable=False),
    Column("is_default", Boolean, nullable=False),
    # The gateway changes this one column, with the grants.
    Column("is_private", Boolean, nullable=False),
    Column("creator_id", Key, nullable=False),
    Column("stored_bytes", BigInteger, nullable=False),
    Column("created_at", BigInteger, nullable=False),
    Column("request_id", Text, nullable=False),
    # It mirrors a folder that belongs to something else.
    Column("is_read_only", Boolean, nullable=False, server_default=false()),
    # Which of its folder's files it takes. One glob a line.
    Column("include_globs", Text),
    Column("exclude_globs", Text),
    # How often blobs have been given up; see `ingest.collecting`.
    Column("collections", Integer, nullable=False, server_default="0"),
    UniqueConstraint("workspace_id", "slug"),
)

# A row stays until that store, `blobs` or `indexes`, has forgotten the project.
removed_projects = Table(
    "removed_projects",
    metadata,
    Column("store", Key, primary_key=True),
    Column("id", Key, primary_key=True),
    Column("workspace_id", Key, nullable=False),
)

# A project whose blobs a restore is storing. It does not exist yet.
restores = Table(
    "restores",
    metadata,
    Column("project_id", Key, primary_key=True),
    Column("attempt", Key, nullable=False),
    Column("started_at", BigInteger, nullable=False),
)

blobs = Table(
    "blobs",
    metadata,
    _project_id(),
    Column("checksum", Key, primary_key=True),
    Column("size", BigInteger, nullable=False),
    # The last key to upload these bytes, which has thereby shown that it may know them.
    Column("uploader", Key),
    Column("uploaded_at", BigInteger),
)

files = Table(
    "files",
    metadata,
    Column("id", Key, primary_key=True),
    _project_id(primary_key=False),
    Column("path", Text, nullable=False),
    Column("path_key", Key, nullable=False),
    Column("folder_key", Key, nullable=False),
    Column("title", Text, nullable=False),
    Column("title_key", Key, nullable=False),
    Column("permalink", Text, nullable=False),
    Column("locked", Boolean, nullable=False),
    Column("checksum", Text, nullable=False),
    Column("size", BigInteger, nullable=False),
    Column("version", Integer, nullable=False),
    Column("seq", BigInteger, nullable=False),
    Column("created_at", BigInteger, nullable=False),
    Column("updated_at", BigInteger, nullable=False),
    # See `notes.schemas.labels`. They are of the bytes with `labelled_checksum`.
    Column("type_key", Key),
    Column("entity_key", Key),
    Column("has_schema", Boolean, nullable=False, server_default=false()),
    Column("labelled_checksum", Text),
    UniqueConstraint("project_id", "path_key"),
    Index(None, "project_id", "type_key", "entity_key"),
    Index(None, "project_id", "folder_key", "title_key"),
    Index(None, "project_id", "folder_key", "seq"),
    Index(None, "project_id", "title_key"),
    Index(None, "project_id", "updated_at"),
)
IS_UNLABELLED = files.c.labelled_checksum.is_distinct_from(files.c.checksum)
IS_NOT_MARKDOWN = files.c.path_key.not_like(literal_column("'%.md'"))
_partial_index("ix_files_unlabelled", IS_UNLABELLED, files.c.project_id)
_partial_index("ix_files_not_markdown", IS_NOT_MARKDOWN, files.c.project_id)

folders = Table(
    "folders",
    metadata,
    _project_id(),
    Column("path_key", Key, primary_key=True),
    Column("path", Text, nullable=False),
    Column("parent_key", Key, nullable=False),
    Index(None, "project_id", "parent_key", "path_key"),
)

revisions = Table(
    "revisions",
    metadata,
    _project_id(),
    Column("seq", BigInteger, primary_key=True),
    Column("file_id", Key, nullable=False),
    Column("version", Integer, nullable=False),
    Column("action", Text, nullable=False),
    Column("path", Text, nullable=False),
    Column("path_key", Key, nullable=False),
    Column("checksum", Key, nullable=False),
    Column("size", BigInteger, nullable=False),
    Column("request_id", Text, nullable=False),
    *_origin(),
    # Its bytes have been given up. The row stays, so the journal has no gaps and old cursors work.
    Column("is_pruned", Boolean, nullable=False, server_default=false()),
    UniqueConstraint("file_id", "version"),
    Index(None, "project_id", "checksum"),
    Index(None, "project_id", "at"),
)

# A mark in the journal: the project as it was after revision `seq`.
snapshots = Table(
    "snapshots",
    metadata,
    _project_id(),
    Column("id", Key, primary_key=True),
    Column("name", Text, nullable=False),
    Column("seq", BigInteger, nullable=False),
    *_origin(),
)

requests = Table(
    "requests",
    metadata,
    _project_id(),
    Column("id", Key, primary_key=True),
    Column("fingerprint", Text, nullable=False),
    Column("response", LargeBinary, nullable=False),
)

names = Table(
    "names",
    metadata,
    _project_id(),
    Column("key", Key, primary_key=True),
    Column("rank", SmallInteger, primary_key=True),
    # Of files with the same name, the one nearest the root is linked, then the first by path.
    Column("depth", SmallInteger, primary_key=True),
    Column("path_key", Key, primary_key=True),
    Column("file_id", Key, nullable=False, index=True),
)

links = Table(
    "links",
    metadata,
    Column("file_id", Key, primary_key=True),
    Column("position", Integer, primary_key=True),
    _project_id(primary_key=False),
    # Null for a link that is no relation, such as an embedded picture. A move still repairs it.
    Column("type", Text),
    Column("target", Text, nullable=False),
    Column("markdown", Boolean, nullable=False),
    Column("line", Integer, nullable=False),
    Column("key", Key),
    Column("near_key", Key),
    Index(None, "project_id", "key"),
    Index(None, "project_id", "near_key"),
    Index(None, "project_id", "type"),
)

# parse

properties = Table(
    "properties",
    metadata,
    Column("file_id", Key, primary_key=True),
    _project_id(primary_key=False),
    # The revision that parse has reached.
    Column("version", Integer, nullable=False),
    Column("type", Text, nullable=False),
    Column("tags", JSON, nullable=False),
    # With those of its observations.
    Column("all_tags", JSON, nullable=False),
    # The day that the note is about, counted from the year 1.
    Column("day", Integer),
    Column("frontmatter", JSON, nullable=False),
    # What the note says that it is about, embedded like a passage. It is never a result.
    Column("overview", Text, nullable=False),
    Column("overview_hash", Key, nullable=False),
    Column("passages", Integer, nullable=False),
    Column("problem", Text),
    # The line and kind of each secret that was masked.
    Column("secrets", JSON, nullable=False),
    Index(None, "project_id", "passages"),
)
# A type may be longer than an entry of a PostgreSQL index.
IS_TYPED = properties.c.type != literal_column("'note'")
_partial_index("ix_properties_typed", IS_TYPED, properties.c.project_id)
_partial_index(
    "ix_properties_dated", properties.c.day.is_not(None), properties.c.project_id, properties.c.day
)
_partial_index("ix_properties_with_problem", properties.c.problem.is_not(None), properties.c.project_id)

passages = Table(
    "passages",
    metadata,
    # The file's id, then a hash of the passage: the key of its entry in both indexes.
    Column("key", Key, primary_key=True),
    _project_id(primary_key=False),
    Column("file_id", Key, nullable=False),
    Column("position", Integer, nullable=False),
    Column("text_hash", Key, nullable=False),
    Column("start_line", Integer, nullable=False),
    Column("end_line", Integer, nullable=False),
    Column("words", Integer, nullable=False),
    Column("section", Text, nullable=False),
    Column("text", Text, nullable=False),
    # `Title > Heading: text`, and the length of what comes before the text.
    Column("indexed_text", Text, nullable=False),
    Column("label_length", Integer, nullable=False),
    Index(None, "file_id", "position"),
    Index(None, "project_id", "text_hash"),
)

observations = Table(
    "observations",
    metadata,
    Column("file_id", Key, primary_key=True),
    Column("position", Integer, primary_key=True),
    _project_id(primary_key=False),
    Column("category", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("tags", JSON, nullable=False),
    Column("context", Text),
    Column("line", Integer, nullable=False),
    # Equal for facts that say the same; see `notes.facts`.
    Column("statement", Key),
    Index(None, "project_id", "category"),
    Index(None, "project_id", "statement"),
)

# Only for the notes and facts that say something of themselves; see `notes.claims`.
standings = Table(
    "standings",
    metadata,
    # A fact's passage or, for the whole note, the file's id.
    Column("key", Key, primary_key=True),
    _project_id(primary_key=False),
    Column("file_id", Key, nullable=False, index=True),
    # 0 for the whole note.
    Column("line", Integer, nullable=False),
    # Each its kind, first day and end, as days counted from the year 1 or null.
    Column("times", JSON, nullable=False),
    Column("source", Text),
    Column("trust", Double),
    Column("confirmed", Integer),
    Column("block_id", Key),
    Column("superseded_by", Key),
    Index(None, "project_id", "block_id"),
)

tasks = Table(
    "tasks",
    metadata,
    Column("file_id", Key, primary_key=True),
    Column("position", Integer, primary_key=True),
    _project_id(primary_key=False),
    Column("status", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("line", Integer, nullable=False),
    Index(None, "project_id"),
)

# A document's text, unmasked. It belongs to the bytes: a move keeps it, and it goes when they are given up.
extractions = Table(
    "extractions",
    metadata,
    Column("project_id", Key, primary_key=True),
    Column("checksum", Key, primary_key=True),
    Column("format", Key, primary_key=True),
    Column("problem", Text),
    # The limits and programs that it was made with, when others might have given more.
    Column("conditions", Text),
    Column("is_stale", Boolean, nullable=False),
    Column("text", Text, nullable=False),
    ForeignKeyConstraint(
        ["project_id", "checksum"], ["blobs.project_id", "blobs.checksum"], ondelete="CASCADE"
    ),
)

# embed

embeddings = Table(
    "embeddings",
    metadata,
    _project_id(),
    Column("model", Key, primary_key=True),
    Column("text_hash", Key, primary_key=True),
    Column("vector", LargeBinary, nullable=False),
    Column("token_bits", LargeBinary),
)

# search

note_vectors = Table(
    "note_vectors",
    metadata,
    Column("file_id", Key, primary_key=True),
    _project_id(primary_key=False),
    Column("model", Key, nullable=False),
    Column("vector", LargeBinary, nullable=False),
    Index(None, "project_id"),
)

# Every word that a project has held, as candidates for a typo.
vocabulary = Table("vocabulary", metadata, _project_id(), Column("word", Key, primary_key=True))

generations = Table(
    "generations",
    metadata,
    Column("workspace_id", Key, primary_key=True),
    Column("stage", Key, primary_key=True),
    Column("generation", Text, nullable=False),
)

# Every stage; see `backlog`.

backlog = Table(
    "backlog",
    metadata,
    Column("stage", Key, primary_key=True),
    Column("file_id", Key, primary_key=True),
    _project_id(primary_key=False),
    Column("bulk", Boolean, nullable=False),
    Column("queued_at", BigInteger, nullable=False),
    Column("requeued", Boolean, nullable=False),
    Column("lease", Key, index=True),
    Column("due_at", BigInteger, nullable=False),
    Column("attempts", SmallInteger, nullable=False),
    Column("error", Text),
    Index(None, "project_id", "bulk", "stage", "queued_at"),
)
