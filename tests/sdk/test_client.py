import asyncio
import json
import os
import pickle
import subprocess
import sys
import threading

import pytest

from scrubjay import AsyncClient, Client, Code, Refusal, connect
from scrubjay.api.headers import REQUEST_ID
from scrubjay.api.health import STATUS
from scrubjay.client.connection import Unreachable
from scrubjay.client.home import Home
from scrubjay.client.login import Login, save_login
from scrubjay.client.routes import Route, changing_routes
from tests.support.web import serving

NO_HITS = json.dumps({"results": [], "fresh": True, "confidence": "none"}).encode()
FORKING = """
import asyncio, multiprocessing, sys, scrubjay

memory = scrubjay.Client(sys.argv[1], sys.argv[2], project=sys.argv[3])

def read(title):
    titles = {memory.read(title).title for _ in range(20)}
    return titles | {asyncio.run(scrubjay.AsyncClient(memory).read(title)).title}

read("A")
with multiprocessing.get_context("fork").Pool(2) as pool:
    print(pool.map_async(read, "AB").get(30))
"""


def refusal_of(call, *args, **kwargs):
    with pytest.raises(Refusal) as caught:
        call(*args, **kwargs)
    return caught.value


def test_a_note_from_first_write_to_deletion(memory, project):
    written = memory.write("Orders use Redis.", title="Cache", tags=("db",), metadata={"rank": 1})
    memory.edit("Cache", "append", "- [risk] No backups", expected_checksum=written.checksum)
    stale = refusal_of(memory.edit, "Cache", "append", "again", expected_checksum=written.checksum)
    assert stale.code == Code.REVISION_CONFLICT
    assert stale.details["current_checksum"] == memory.read("Cache").checksum

    assert [hit.file_path for hit in memory.search("redis", tags=["db"]).results] == ["Cache.md"]
    assert memory.find(fields=["rank"]).results[0].fields == {"rank": 1}
    assert memory.move("Cache", destination="old/").moved == ["old/Cache.md"]
    assert [each.action for each in memory.history("Cache").results] == ["moved", "updated", "created"]
    assert memory.delete("Cache").deleted == ["old/Cache.md"]
    assert project.paths() == []
    assert "expected_checksum" in memory.man("edit").as_text()


def test_the_default_project_gives_way_to_one_that_is_named(local, bound):
    (memory, own), other = local, bound(local[1].folder.with_name("other"))
    assert memory.write("Medlar jam.", title="Here").project == own.name
    assert memory.write("Medlar jelly.", title="There", project=other.name).project == other.name

    def sources(**scope):
        return {hit.project for hit in memory.search("medlar", mode="text", **scope).results}

    assert sources() == {own.name}
    assert sources(projects=[other.name]) == {other.name}
    assert sources(all_projects=True) == {own.name, other.name}
    assert {own.name, other.name} <= {each.name for each in memory.each(memory.project, "list")}
    assert [each.name for each in memory.call(STATUS, STATUS.arguments()).projects] == [own.name]


def test_connect_reaches_a_team_project_by_its_local_name(local, embedded, tmp_path):
    project, home = local[1], Home(tmp_path / "home", tmp_path / "home")
    workspace = local[0].project("list", project=project.name).results[0].workspace
    home.create()
    save_login(home, Login(embedded.url, embedded.key))
    with changing_routes(home) as routes:
        routes.append(Route("ours", f"{workspace}/{project.name}", project.id, embedded.url))
    with connect(project="ours") as memory:
        memory.write("For the team.", title="Shared")
    assert project.paths() == ["Shared.md"]


def test_pages_are_turned_to_the_end_from_where_one_starts(local):
    memory, project = local
    paths = [f"n{number}.md" for number in range(5)]
    project.put(dict.fromkeys(paths, "text"))

    async def listed():
        client = AsyncClient(memory)
        return [entry.file_path async for entry in client.each(client.list, page_size=2)]

    assert [entry.file_path for entry in memory.each(memory.list, page_size=2)] == paths
    assert [page.page for page in memory.pages(memory.list, page=2, page_size=2)] == [2, 3]
    assert asyncio.run(listed()) == paths


def test_only_chosen_arguments_are_sent_and_bad_ones_are_not():
    sent = []

    def answer(path, _headers, body):
        sent.append((path, json.loads(body)))
        return 200, NO_HITS

    with serving(answer) as url, Client(f"{url}/mcp", "key") as memory:
        memory.search("q", strict=True)
        for call, arguments in [
            (memory.search, {"mode": "fuzzy"}),
            (memory.search, {"query": "\ud800"}),
            (memory.search, {"filters": {"a": object()}}),
            (memory.write, {"content": "no title"}),
        ]:
            assert refusal_of(call, **arguments).code == Code.INVALID_ARGUMENT
    assert sent == [("/api/v1/search", {"query": "q", "strict": True})]


def test_a_key_without_a_url_is_never_swapped_for_another(monkeypatch):
    assert "SCRUBJAY_URL" in refusal_of(Client, key="narrow").message
    keys = []
    with serving(
        lambda _path, headers, _body: keys.append(headers["authorization"]) or (200, NO_HITS)
    ) as url:
        monkeypatch.setenv("SCRUBJAY_URL", url)
        monkeypatch.setenv("SCRUBJAY_API_KEY", "wide")
        with Client(key="narrow") as memory:
            memory.search()
    assert keys == ["Bearer narrow"]


def test_async_changes_made_together_all_land(project):
    async def work():
        async with AsyncClient(project.product.url, project.product.key, project=project.name) as memory:
            await memory.write("# Log", title="Log")
            await asyncio.gather(*(memory.edit("Log", "append", f"- line {n}") for n in range(8)))
            blob = await memory.upload(project.name, [b"ab", b"c"])
            assert blob.size == 3
            note = await memory.read("Log")
            return note, b"".join([chunk async for chunk in memory.download(project.name, note.checksum)])

    note, data = asyncio.run(work())
    assert note.content.count("- line") == 8
    assert data == project.stored("Log.md")


def test_the_loop_runs_while_many_calls_wait():
    arrived, may_answer = threading.Semaphore(0), threading.Event()

    def answer(*_request):
        arrived.release()
        return (200, NO_HITS) if may_answer.wait(30) else (400, b"")

    async def work(url):
        async with AsyncClient(url, "key") as memory:
            calls = []
            for _ in range(12):
                calls.append(asyncio.create_task(memory.search("q")))
                assert await asyncio.to_thread(arrived.acquire, timeout=30)
            calls.pop().cancel()
            may_answer.set()
            return await asyncio.gather(*calls)

    with serving(answer) as url:
        assert [hits.confidence for hits in asyncio.run(work(url))] == ["none"] * 11


def test_an_async_change_is_repeated_under_one_id_and_then_called_unknown(monkeypatch):
    monkeypatch.setattr("scrubjay.client.connection._RETRY_SECONDS", 0.05)
    ids = []

    def hang_up(_path, headers, _body):
        ids.append(headers[REQUEST_ID])

    with serving(hang_up) as url:
        memory = AsyncClient(url, "key")
        assert refusal_of(asyncio.run, memory.read("Log")).code == Code.UNAVAILABLE
        ids.clear()
        unknown = refusal_of(asyncio.run, memory.remember("Once."))
    assert unknown.code == Code.OUTCOME_UNKNOWN
    assert len(ids) > 1
    assert set(ids) == {unknown.details["request_id"]}


@pytest.mark.skipif(not hasattr(os, "fork"), reason="Windows has no fork")
def test_forked_workers_may_use_a_client_that_their_parent_has(local, embedded):
    project = local[1]
    project.put({"A.md": "a", "B.md": "b"})
    command = [sys.executable, "-c", FORKING, embedded.url, embedded.key, project.name]
    assert subprocess.check_output(command, text=True) == "[{'A'}, {'B'}]\n"


def test_a_refusal_can_come_back_from_a_worker_process():
    for refusal in (Refusal(Code.AMBIGUOUS, "Which?", paths=["a", "b"]), Unreachable("refused", sent=False)):
        assert pickle.loads(pickle.dumps(refusal)).as_dict() == refusal.as_dict()
