"""What the catalog keeps so that a write finds its schema: its cost, and catalogs from before it."""

from contextlib import closing

import pytest
from alembic import command
from sqlalchemy import insert, select, update

from scrubjay.api.errors import Refusal
from scrubjay.catalog.database import Catalog
from scrubjay.catalog.migrations import alembic_config, migrate
from scrubjay.catalog.tables import files, projects, properties, workspaces
from scrubjay.catalog.values import new_id
from scrubjay.ingest import saving, writing
from scrubjay.ingest.schemas import labelling, reports, survey
from scrubjay.rpc.v1.ingest_pb2 import WriteRequest
from scrubjay.rpc.v1.schema_pb2 import SchemaRequest
from scrubjay.runtime.background import Background
from tests.schemas.samples import note, schema
from tests.support.statements import statements


def write(shelf, title, content):
    return writing.write(
        shelf.store, WriteRequest(scope=shelf.scope, request_id=new_id(), title=title, content=content)
    )


def test_a_schema_applies_with_no_parse_and_costs_a_write_one_query(shelf, monkeypatch):
    def queries(title, content):
        with statements() as seen:
            write(shelf, title, content)
        return len(seen)

    text = note("[name] A", "[age] 4")
    without_schema = queries("Ann", text)
    write(shelf, "Person", schema())
    with pytest.raises(Refusal, match="name is required"):
        write(shelf, "Bob", note())
    monkeypatch.setattr(shelf.store.blobs, "get", lambda *_: pytest.fail("The schema was read again."))
    with_schema = queries("Bob", text)
    monkeypatch.setattr(saving, "require_valid", lambda *_: [])
    assert without_schema == with_schema == queries("Cy", text) + 1


def test_validation_makes_no_query_for_each_note(shelf, monkeypatch):
    write(shelf, "Person", schema())
    counts = []
    for _ in range(2):
        for _ in range(5):
            write(shelf, new_id(), note("[name] A", f"works_at [[{new_id()}]]"))
        with statements() as seen:
            report = reports.report(shelf.store, SchemaRequest(scope=shelf.scope, command="validate", page=1))
        counts.append((report.passed, len(seen)))
    assert counts == [(5, counts[0][1]), (10, counts[0][1])]
    monkeypatch.setattr(survey, "_NOTES_AT_ONCE", 4)
    assert reports.report(shelf.store, SchemaRequest(scope=shelf.scope, command="validate", page=1)) == report


def test_what_an_older_replica_wrote_is_labelled_later(shelf):
    write(shelf, "Person", schema())
    with shelf.catalog.writing() as connection:
        connection.execute(update(files).values(type_key="note", entity_key=None, labelled_checksum="before"))
    write(shelf, "Ann", note())
    labelling.catch_up(shelf.store, Background())
    with pytest.raises(Refusal, match="name is required"):
        write(shelf, "Bob", note())


def test_the_migration_labels_what_parse_had_reached(location):
    def row(table, **given):
        needed = [each for each in table.c if not each.nullable and each.server_default is None]
        return {each.name: "" if each.type.python_type is str else 0 for each in needed} | given

    parsed = {
        "a": {"type": "schema", "frontmatter": {"entity": "Team Member"}},
        "b": {"type": "team-member", "frontmatter": {"schema": "guest"}},
        "c": {"type": "outdated", "frontmatter": {}, "version": -1},
    }
    with closing(Catalog(*location)) as catalog:
        with catalog.writing() as connection:
            command.upgrade(alembic_config(connection), "0003")
            connection.execute(insert(workspaces), row(workspaces))
            connection.execute(insert(projects), row(projects))
            for name, found in parsed.items():
                connection.execute(insert(files), row(files, id=name, path_key=name, checksum=f"of {name}"))
                connection.execute(insert(properties), row(properties, file_id=name, **found))
        migrate(catalog)
        label = select(files.c.type_key, files.c.entity_key, files.c.has_schema, files.c.labelled_checksum)
        with catalog.reading() as connection:
            assert connection.execute(label.order_by(files.c.id)).all() == [
                ("schema", "teammember", False, "of a"),
                ("teammember", None, True, "of b"),
                (None, None, False, None),
            ]
