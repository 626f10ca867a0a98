"""A browser's session: how it begins, what it may do, and how it ends."""

from contextlib import closing
from urllib.parse import parse_qs, urlsplit

import pytest
from sqlalchemy import select, update
from starlette.datastructures import Headers
from starlette.requests import Request

from scrubjay.api import headers
from scrubjay.catalog.database import Catalog
from scrubjay.catalog.migrations import migrate
from scrubjay.catalog.tables import sessions
from scrubjay.catalog.values import now
from scrubjay.gateway.backend import Backend
from scrubjay.gateway.credentials import SignedOut
from scrubjay.gateway.gate import Gate
from scrubjay.gateway.teams.workspaces import ensure_default
from scrubjay.gateway.web.rendering import HEADERS
from scrubjay.gateway.web.signing_in.door import Door
from scrubjay.runtime.settings import Settings
from tests.support.sessions import browser_with, session_cookie
from tests.support.waiting import wait_until

SCRIPT = {"accept": "*/*"}
NOTE = {"project": "notes", "title": "Leeks", "content": "Lift in November."}


def call(url, cookie, operation, **arguments):
    with browser_with(url, cookie) as browser:
        return browser.post(f"/api/v1/{operation}", json=arguments, headers=SCRIPT)


def test_a_session_acts_as_its_member_and_follows_the_role_and_the_key(team):
    team.project("notes", {"Plan.md": "Harvest early.\n"})
    ann = team.person("ann", "editor")
    assert call(team.url, ann.cookie, "write", **NOTE).status_code == 200
    last = team.owner.call("changes", project="notes")["revisions"][-1]
    assert (last["author"], last["agent"]) == ("ann", "web")
    with browser_with(team.url, ann.cookie) as browser:
        assert f"Editor · <bdi>{team.name}</bdi>" in browser.get("/projects").text
        with browser.stream("GET", "/api/v1/feed?project=notes", headers=SCRIPT) as feed:
            events = (line for line in feed.iter_lines() if line.startswith("event:"))
            assert next(events) == "event: ready"
            team.owner.call("add_member", name="ann", role="viewer")
            wait_until(lambda: call(team.url, ann.cookie, "whoami").json()["read_only"])
            team.owner.call("revoke_key", key=ann.record["id"])
            assert next(events) == "event: refused"
        wait_until(lambda: browser.get("/projects").status_code == 303)


def test_the_cookie_is_hidden_from_scripts_is_no_key_and_ends_on_sign_out(team):
    with browser_with(team.url) as browser:
        given = browser.post("/sign-in", data={"key": f" {team.owner.key}\n"}).headers["set-cookie"]
        assert {"HttpOnly", "SameSite=lax"} <= set(given.split("; "))
        assert team.owner.key not in given
        [(name, secret)] = browser.cookies.items()
        assert browser.get("/projects").status_code == 200
        assert team.holder(secret).post("whoami").status_code == 401
        assert browser.post("/mcp", json={}).status_code == 401
        for key in (team.owner.key, team.server.key):
            assert call(team.url, {name: key}, "whoami").status_code == 401
        browser.post("/sign-out")
        assert not browser.cookies
    wait_until(lambda: call(team.url, {name: secret}, "whoami").status_code == 401)
    for cookie in ({name: secret}, None):
        assert "Sign in again in another tab" in call(team.url, cookie, "whoami").json()["message"]


def test_a_cookie_changes_nothing_unless_the_request_is_from_our_own_pages(team):
    with browser_with(team.url, team.owner.cookie) as browser:
        del browser.headers["origin"]
        form = {"name": "forged", "key": team.owner.key}
        for origin in ({}, {"origin": "null"}, {"origin": "http://127.0.0.1:1"}):
            for path in ("/projects", "/api/v1/whoami", "/sign-in", "/sign-out"):
                refused = browser.post(path, data=form, headers=origin)
                assert (refused.status_code, "<h1>" in refused.text) == (403, True), path
        assert browser.put("/api/v1/blobs?project=a", content=b"a").status_code == 403
        for mode, status in (("no-cors", 403), ("navigate", 200)):
            linked = {"sec-fetch-site": "same-site", "sec-fetch-mode": mode}
            assert browser.get("/projects", headers=linked).status_code == status
    assert team.owner.projects() == []


def test_a_cookie_runs_no_upload_through_rest_and_follows_no_other_sites_link_there(team):
    team.project("notes", {"app.js": "alert(1)"})
    checksum = team.owner.call("read", project="notes", identifier="app.js")["checksum"]
    with browser_with(team.url, team.owner.cookie) as browser:
        del browser.headers["origin"]
        for address in (f"/api/v1/blobs/{checksum}?project=notes", "/api/v1/backup?project=notes"):
            sent = browser.get(address, headers={"sec-fetch-site": "same-origin"})
            assert sent.status_code == 200
            assert {name: sent.headers.get(name) for name in HEADERS} == HEADERS
            linked = {"sec-fetch-site": "cross-site", "sec-fetch-mode": "navigate"}
            assert browser.get(address, headers=linked).status_code == 403


def test_only_a_writer_has_texts_merged(team):
    address, texts = f"/p/{team.project('notes')['id']}/settle", {"base": "a", "winner": "b", "loser": "c"}
    assert team.owner.http.post(address, data=texts).json() == "b"
    assert team.key(read_only=True).http.post(address, data=texts).status_code == 403


@pytest.mark.parametrize(
    ("host", "led_by", "is_unasked"),
    [("127.0.0.1:8000", "none", True), ("localhost", "cross-site", False), ("team.example", "none", False)],
)
def test_a_ticket_is_used_unasked_only_on_ones_own_machine(host, led_by, is_unasked):
    given = Headers({"host": host, "sec-fetch-site": led_by})
    request = Request({"type": "http", "path": "/sign-in", "headers": given.raw})
    page = Door(request, Backend(Settings(), None, None, None, None, None), {}).form()
    assert (b"data-unasked" in page.body) == is_unasked


def test_a_stranger_comes_back_to_the_same_address_and_never_to_another_site(embedded):
    wanted, key = "/p/a%2Fb/folder?path=caf%C3%A9+%26&page=2", embedded.key
    with browser_with(embedded.url) as browser:
        sent_to = urlsplit(browser.get(wanted).headers["location"])
        assert (sent_to.path, parse_qs(sent_to.query)) == ("/sign-in", {"next": [wanted]})
        refused = browser.post("/sign-in", data={"key": "sj_wrong", "next": "/projects"})
        assert (refused.status_code, 'value="/projects"' in refused.text) == (401, True)
        assert "no such key" in refused.text
        elsewhere = [
            "//a.example",
            "/\\a.example",
            "/\t/a.example",
            "https://a.example",
            "javascript:a",
            " //a",
        ]
        for given, reached in {wanted: wanted, **dict.fromkeys(elsewhere, "/")}.items():
            assert browser.post("/sign-in", data={"key": key, "next": given}).headers["location"] == reached


def test_the_command_prints_a_ticket_that_works_once_and_holds_no_key(product):
    address = product.cli("web", "--no-browser").strip()
    page, _, ticket = address.partition("#ticket=")
    assert (page, product.key in address) == (f"{product.url}/sign-in", False)
    [name] = session_cookie(product.url, key=product.key)
    assert call(product.url, {name: ticket}, "whoami").status_code == 401
    cookie = session_cookie(product.url, ticket=ticket)
    assert call(product.url, cookie, "whoami").json()["runs_server"]
    assert call(product.url, cookie, "create_ticket").status_code == 403
    with browser_with(product.url) as browser:
        for spent in (ticket, cookie[name]):
            assert "has been used" in browser.post("/sign-in", data={"ticket": spent}).text


def test_a_ticket_lifts_no_limit(team):
    reader = team.key(read_only=True)
    cookie = session_cookie(team.url, ticket=reader.call("create_ticket")["ticket"])
    assert call(team.url, cookie, "whoami").json()["read_only"]
    for narrowed in (headers.READ_ONLY, headers.PROJECT):
        assert team.owner.http.post("/api/v1/create_ticket", headers={narrowed: "a"}).status_code == 403


def test_a_session_of_the_local_key_names_no_folder_and_cannot_stop_the_server(embedded, tmp_path):
    cookie = session_cookie(embedded.url, key=embedded.key)
    bound = call(embedded.url, cookie, "project", command="create", name="disk", path=str(tmp_path))
    assert (bound.status_code, call(embedded.url, cookie, "stop").status_code) == (403, 403)


def test_two_homes_keep_their_cookies_apart(embedded, hosted):
    assert session_cookie(embedded.url, key=embedded.key).keys() != hosted.owner.cookie.keys()


@pytest.fixture
def new_gate(tmp_path):
    """Each is another replica, or the same one after a restart."""
    with closing(Catalog(None, tmp_path / "catalog.db")) as catalog:
        migrate(catalog)
        yield catalog, lambda key: Gate(catalog, Settings(), ensure_default(catalog), key, None)


def test_a_session_outlives_its_gateway_but_not_its_time_or_the_servers_key(new_gate):
    catalog, gate_with = new_gate
    first = gate_with("old key")
    secret = first.sessions.open(first.remembered("old key")).secret
    ticket = first.sessions.new_ticket(first.remembered("old key")).secret
    assert gate_with("old key").look_up(secret, is_session=True).runs_server
    assert gate_with("old key").cookie_name == first.cookie_name
    with pytest.raises(SignedOut):
        gate_with("new key").look_up(secret, is_session=True)
    with catalog.writing() as connection:
        assert secret not in str(connection.execute(select(sessions)).all())
        connection.execute(update(sessions).values(expires_at=now()))
    with pytest.raises(SignedOut):
        first.look_up(secret, is_session=True)
    with pytest.raises(SignedOut):
        first.sessions.redeem(ticket)


def test_a_key_keeps_only_its_newest_sessions(new_gate):
    gate = new_gate[1]("key")
    oldest, kept, *_ = [gate.sessions.open(gate.remembered("key")).secret for _ in range(101)]
    assert gate.look_up(kept, is_session=True).is_session
    with pytest.raises(SignedOut):
        gate.look_up(oldest, is_session=True)
