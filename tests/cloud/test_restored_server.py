"""The server goes back to an older copy of itself."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from devtools.processes import free_ports
from tests.cloud.helpers import on_server

PLAN = "dig\nsow\nwater\nweed\n"


@pytest.mark.full
@pytest.mark.parametrize("has_new_epoch", [True, False], ids=["by restore", "by copying its files"])
def test_nothing_newer_is_deleted_or_reverted(has_new_epoch, new_home, laptop, tmp_path):
    server = new_home(env={"SCRUBJAY_PORT": str(free_ports(["http"])["http"])})
    project = server.new_project()
    ann = laptop(project)
    ann.synced(dict.fromkeys(["same.md", "edited.md", "both.md", "deleted.md", "unsynced.md"], PLAN))
    server.cli("stop")
    shutil.copytree(server.home, tmp_path / "backup")
    assert server.server

    (ann.folder / "deleted.md").unlink()
    ann.synced({"edited.md": "newer\n", "both.md": PLAN.replace("dig", "DIG"), "created.md": "new\n"})
    ann.write({"unsynced.md": "not sent yet\n"})
    newer = ann.files()
    server.cli("stop")
    shutil.rmtree(server.home)
    shutil.copytree(tmp_path / "backup", server.home)
    if has_new_epoch:
        [catalog] = server.home.rglob("catalog.db")
        with closing(sqlite3.connect(catalog)) as database, database:
            database.execute("UPDATE projects SET epoch = 'restored'")
    project.call("edit", identifier="both.md", command="find_replace", find_text="weed", content="WEED")

    ann.synced()
    expected = newer | {"both.md": "DIG\nsow\nwater\nWEED\n", "deleted.md": PLAN}
    assert ann.files() == on_server(project) == expected
