import json
import os
import subprocess
import sys

import psutil
import pytest
from sqlalchemy import NullPool, create_engine, text

from devtools.processes import Launch, Process, start_all
from devtools.programs import Failure, is_private


@pytest.mark.cluster
def test_every_store_listens_on_loopback_only(stores):
    for process in stores.processes.values():
        sockets = psutil.Process(process.pid).net_connections()
        addresses = {socket.laddr.ip for socket in sockets if socket.status == psutil.CONN_LISTEN}
        assert addresses - {"::1"} == {"127.0.0.1"}


@pytest.mark.cluster
def test_postgres_keeps_its_port_and_data_through_a_crash(stores, outage):
    engine = create_engine(stores.env["SCRUBJAY_CATALOG_URL"], poolclass=NullPool)
    with engine.begin() as db:
        db.execute(text("CREATE TABLE crash_probe AS SELECT 'é' AS word"))
    with outage("postgres"):
        assert stores.processes["postgres"].pid is None
    with engine.begin() as db:
        assert db.scalar(text("SELECT word FROM crash_probe")) == "é"


def test_a_process_that_dies_while_starting_shows_its_log(tmp_path):
    launch = Launch([sys.executable, "-c", "raise SystemExit('bad setting')"], is_ready=lambda: False)
    with pytest.raises(Failure, match=r"(?s)exited while starting.*bad setting"):
        start_all({Process("broken", tmp_path): launch})


def test_a_recorded_id_that_went_to_another_process_is_not_signalled(tmp_path):
    with subprocess.Popen(
        [sys.executable, "-c", "import sys; sys.stdin.read()"], stdin=subprocess.PIPE
    ) as other:
        (tmp_path / "old.pid").write_text(json.dumps([other.pid, -1.0]))
        Process("old", tmp_path).stop()
    assert other.returncode == 0


def test_a_cache_that_others_could_change_is_not_trusted(tmp_path, monkeypatch):
    (tmp_path / "link").symlink_to(tmp_path)
    (tmp_path / "open").mkdir()
    (tmp_path / "open").chmod(0o777)
    assert [is_private(tmp_path / name) for name in (".", "link", "open")] == [True, False, False]
    monkeypatch.setattr(os, "geteuid", lambda: tmp_path.stat().st_uid + 1)
    assert not is_private(tmp_path)
