"""A writer that has gone quiet loses its locks. One that is only slow keeps them."""

from contextlib import ExitStack, closing

import psycopg
import pytest
from psycopg.pq import ExecStatus

from scrubjay.catalog.database import Catalog
from tests.support.waiting import wait_until

pytestmark = [pytest.mark.cluster, pytest.mark.full]

LOCK = "SELECT 1 FROM quiet WHERE name = '{}' FOR UPDATE"


def test_only_our_own_quiet_writers_are_ended(postgres_url, tmp_path):
    url = postgres_url.set(drivername="postgresql").render_as_string(hide_password=False)
    with ExitStack() as cleanup:

        def connect(**options):
            return cleanup.enter_context(closing(psycopg.connect(url, **options)))

        def unlocked():
            return {name for [name] in observer.execute("SELECT name FROM quiet FOR UPDATE SKIP LOCKED")}

        observer = connect(autocommit=True)
        observer.execute(
            "CREATE TABLE quiet AS SELECT unnest('{slow,stranger,idle,halfway}'::text[]) AS name"
        )
        catalog = cleanup.enter_context(closing(Catalog(url, tmp_path)))
        with catalog.writing() as slow:
            slow.exec_driver_sql(LOCK.format("slow"))
            connect(application_name="psql").execute(LOCK.format("stranger"))
            connect(application_name="scrubjay").execute(LOCK.format("idle"))
            # A batch of rows that is never finished. The server counts this session as active.
            halfway = connect(application_name="scrubjay").pgconn
            halfway.enter_pipeline_mode()
            halfway.send_query_params(LOCK.format("halfway").encode(), None)
            halfway.send_flush_request()
            assert halfway.get_result().status == ExecStatus.TUPLES_OK
            assert unlocked() == set()

            wait_until(lambda: unlocked() >= {"idle", "halfway"})
            assert unlocked() == {"idle", "halfway"}
            slow.exec_driver_sql("DELETE FROM quiet WHERE name = 'slow'")
        assert observer.execute("SELECT count(*) FROM quiet").fetchone() == (3,)
