from contextlib import closing

import pytest
from sqlalchemy import update

from scrubjay.catalog import backlog
from scrubjay.catalog.backlog import MAX_ATTEMPTS, Stage
from scrubjay.catalog.database import Catalog
from scrubjay.catalog.tables import backlog as rows
from scrubjay.catalog.values import SECOND, now
from scrubjay.runtime.backlog_gauges import BacklogGauges
from scrubjay.runtime.errors import Unavailable
from scrubjay.runtime.metrics import REGISTRY

HOUR = 3600


def gauge(name, **labels):
    return REGISTRY.get_sample_value(f"scrubjay_{name}", {"stage": "parse", **labels})


def age(shelf, file_id, hours, **values):
    with shelf.catalog.writing() as connection:
        older = update(rows).filter_by(file_id=file_id)
        connection.execute(older.values(queued_at=now() - hours * HOUR * SECOND, **values))


def test_each_lane_is_counted_and_aged_without_its_parked_files(shelf):
    waiting, _, parked = shelf.put("a.md", "b.md", "c.md")
    [parked_alone] = shelf.put("d.md", bulk=True)
    age(shelf, waiting, hours=1)
    for file_id in (parked, parked_alone):
        age(shelf, file_id, hours=9, attempts=MAX_ATTEMPTS)
    BacklogGauges(shelf.catalog, Stage.PARSE).refresh()
    assert [gauge("backlog_files", lane=lane) for lane in ("single", "bulk")] == [2, 0]
    assert (gauge("backlog_age_seconds", lane="single") // HOUR, gauge("parked_files")) == (1, 2)
    assert gauge("backlog_age_seconds", lane="bulk") == 0


def test_a_busy_note_is_only_as_old_as_its_unfinished_write(shelf):
    [busy] = shelf.put("a.md")
    age(shelf, busy, hours=1)
    with shelf.catalog.writing() as connection:
        lease = backlog.claim(connection, Stage.PARSE, shelf.scope.workspace_id, False, [busy], HOUR)
    shelf.put("a.md")
    with shelf.catalog.writing() as connection:
        backlog.finish(connection, lease)
        backlog.enqueue(connection, Stage.EMBED, lease.files, False, lease.written_at)
    hours = [(now() - shelf.waiting(each)[busy].queued_at) // SECOND // HOUR for each in ("parse", "embed")]
    assert hours == [0, 1]


def test_in_an_outage_there_is_no_figure_rather_than_an_old_one(shelf, tmp_path):
    shelf.put("a.md")
    BacklogGauges(shelf.catalog, Stage.PARSE).refresh()
    assert gauge("backlog_files", lane="single") == 1
    with closing(Catalog(None, tmp_path / "gone" / "catalog.db")) as lost, pytest.raises(Unavailable):
        BacklogGauges(lost, Stage.PARSE).refresh()
    assert (gauge("backlog_files", lane="single"), gauge("parked_files")) == (None, None)
