import subprocess
import sys

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from scrubjay.api.errors import Refusal
from scrubjay.catalog.migrations import migrate
from scrubjay.catalog.tables import metadata

MIGRATE_ON_CUE = """
import sys
from pathlib import Path
import alembic.command
from scrubjay.catalog.database import Catalog
from scrubjay.catalog.migrations import migrate

catalog = Catalog(sys.argv[1] or None, Path(sys.argv[2]))
print("ready", flush=True)
sys.stdin.read()
migrate(catalog)
"""


def differences(catalog):
    with catalog.reading() as connection:
        context = MigrationContext.configure(connection, opts={"compare_server_default": True})
        return compare_metadata(context, metadata)


def test_the_migrations_give_exactly_the_declared_tables(catalog):
    assert differences(catalog) == []


def test_migrating_again_keeps_the_data(shelf):
    [file] = shelf.put("a.md")
    migrate(shelf.catalog)
    assert list(shelf.waiting()) == [file]


def test_processes_that_migrate_together_all_succeed(location, request):
    command = [sys.executable, "-c", MIGRATE_ON_CUE, location[0] or "", location[1]]
    processes = [subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) for _ in range(3)]
    for process in processes:
        with process.stdout:
            assert process.stdout.readline().strip() == b"ready"
    for process in processes:
        process.stdin.close()
    assert [process.wait() for process in processes] == [0, 0, 0]
    assert differences(request.getfixturevalue("catalog")) == []


def test_a_newer_catalog_is_refused_and_left_alone(catalog):
    with catalog.writing() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(Refusal, match=r"9999.*newer Scrubjay"):
        migrate(catalog)
    with catalog.reading() as connection:
        assert connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar() == "9999"
