"""Brings a catalog up to this release's schema. Safe when several processes start together."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Connection, inspect

from scrubjay.api.errors import Code, Refusal
from scrubjay.catalog.database import Catalog

if TYPE_CHECKING:
    from alembic.config import Config

_FOLDER = Path(__file__).parent
_ADVISORY_LOCK = 0x5C2B7A7


def migrate(catalog: Catalog) -> None:
    known = sorted(path.name.partition("_")[0] for path in _FOLDER.glob("versions/[0-9]*.py"))
    with catalog.writing() as connection:
        if not catalog.is_sqlite:
            # With an id it counts as a writer, and loses the lock if this process goes quiet.
            connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_ADVISORY_LOCK}), txid_current()")
        stored = None
        if inspect(connection).has_table("alembic_version"):
            stored = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
        if stored and stored not in known:
            raise Refusal(
                Code.UNAVAILABLE,
                f"The catalog has format {stored}, from a newer Scrubjay. Upgrade to open it.",
            )
        if stored != known[-1]:
            # Imported late: most starts have nothing to migrate.
            from alembic import command

            command.upgrade(alembic_config(connection), "head")


def alembic_config(connection: Connection) -> Config:
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_FOLDER).replace("%", "%%"))
    return config
