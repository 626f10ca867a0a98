"""What writers rely on holds whatever a PostgreSQL server's own defaults are."""

from contextlib import closing

import pytest

from scrubjay.catalog.database import Catalog

pytestmark = pytest.mark.cluster

SHOW = "SELECT current_setting('transaction_isolation'), current_setting('synchronous_commit')"


@pytest.mark.parametrize(("default", "used"), [("off", "on"), ("remote_apply", "remote_apply")])
def test_a_writer_reads_committed_rows_and_waits_for_the_disk(postgres_url, tmp_path, default, used):
    options = f"-cdefault_transaction_isolation=serializable -csynchronous_commit={default}"
    url = postgres_url.update_query_dict({"options": options}).render_as_string(hide_password=False)
    with closing(Catalog(url, tmp_path)) as catalog:
        with catalog.reading() as connection:
            assert connection.exec_driver_sql(SHOW).scalar() == "repeatable read"
        with catalog.writing() as connection:
            assert connection.exec_driver_sql(SHOW).one() == ("read committed", used)
