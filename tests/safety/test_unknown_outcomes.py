"""A change whose answer is lost is never called refused, and its retry applies it once."""

import http.client
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.parse import urlsplit

import psycopg
import pytest

from scrubjay.api.errors import Refusal
from scrubjay.api.writing import EDIT
from scrubjay.client.sdk import Client
from tests.support.agent import Refused
from tests.support.product import Product
from tests.support.waiting import wait_until
from tests.support.web import serving


def append(line):
    return {"identifier": "Log.md", "command": "append", "content": line}


def test_an_answer_lost_on_the_way_to_the_client(embedded, bound, tmp_path):
    project, url, key = bound(), embedded.url, embedded.key
    project.put({"Log.md": "# Log\n"})

    def lose_answers_to_edits(path, headers, body):
        with closing(http.client.HTTPConnection(urlsplit(url).netloc)) as server:
            server.request("POST", path, body, dict(headers))
            answer = server.getresponse()
            return None if b"append" in body else (answer.status, answer.read())

    def by_sdk(proxy):
        with Client(proxy, key) as client, pytest.raises(Refusal) as caught:
            client.call(EDIT, EDIT.arguments.parse(append("by sdk") | {"project": project.name}))
        return caught.value.as_dict()

    def by_mcp(proxy):
        through = Product(tmp_path, {"SCRUBJAY_URL": proxy, "SCRUBJAY_API_KEY": key})
        with through.connect() as agent, pytest.raises(Refused) as caught:
            agent.call("edit", project=project.name, **append("by mcp"))
        return caught.value.body

    with serving(lose_answers_to_edits) as proxy, ThreadPoolExecutor(2) as callers:
        errors = {"by sdk": callers.submit(by_sdk, proxy), "by mcp": callers.submit(by_mcp, proxy)}
    for line, error in errors.items():
        assert error.result()["error"] == "OUTCOME_UNKNOWN"
        project.call("edit", request_id=error.result()["request_id"], **append(line))
        assert project.stored("Log.md").decode().count(line) == 1


@pytest.mark.cluster
@pytest.mark.full
def test_ingest_dying_in_the_middle_of_a_change(servers, team_project, without):
    team_project.put({"Log.md": "# Log\n"})
    url = servers.env["SCRUBJAY_CATALOG_URL"].replace("+psycopg", "")
    with psycopg.connect(url) as holder, ThreadPoolExecutor(1) as caller:
        holder.execute("SELECT 1 FROM projects WHERE id = %s FOR NO KEY UPDATE", [team_project.id])
        editing = caller.submit(team_project.call, "edit", **append("once"))
        blocked = "SELECT 1 FROM pg_locks WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))"
        wait_until(lambda: holder.execute(blocked).fetchone())
        with without("ingest"):
            error = editing.exception()
            with pytest.raises(Refused, match="UNAVAILABLE"):
                team_project.call("edit", **append("never sent"))
    assert error.code == "OUTCOME_UNKNOWN"
    assert error.body["request_id"] in error.message
    retries = [team_project.call("edit", request_id=error.body["request_id"], **append("once")) for _ in "12"]
    assert retries[0] == retries[1]
    assert team_project.stored("Log.md").count(b"once") == 1
