"""Every tool, resource and route, tried by callers who must not learn or change what is not theirs."""

import gzip
import hashlib
import re
from base64 import b64encode
from contextlib import closing
from dataclasses import replace
from itertools import takewhile

import pytest
from fastapi.routing import iter_route_contexts

from scrubjay.api.operations import TOOLS
from scrubjay.gateway.app import build_app
from scrubjay.gateway.backend import Backend
from scrubjay.runtime.settings import Settings
from tests.support.sessions import browser_with
from tests.support.waiting import wait_until
from tests.teams.team import Team
from tests.teams.walk import CHART, MARKER, OURS, THEIRS, Secrets, attempts, other_messages, other_routes
from tests.teams.walk_pages import SHOWING_NO_NOTES, page_attempts, page_routes

# Thousands of calls, which take the cluster over a minute.
ON_CLUSTER = pytest.param("cluster", marks=[pytest.mark.cluster, pytest.mark.full])
pytestmark = pytest.mark.parametrize("product", ["embedded", ON_CLUSTER], indirect=True)


@pytest.fixture
def known(team):
    """`notes` has a folder that one key is limited to. The other project is private."""
    in_sight = team.project("notes", OURS | THEIRS | {f"hr/{MARKER} draft.md": f"Draft, {MARKER}.\n"})
    private = team.project(f"board {MARKER}", OURS | THEIRS, visibility="private")
    team.owner.call(
        "write", project="notes", identifier=f"hr/{MARKER} draft.md", content="Done.", overwrite=True
    )
    draft = team.owner.call("read", project="notes", identifier=f"hr/{MARKER} draft.md")
    rename = {"action": "move", "source": draft["file_path"], "path": "team/Arrival.md"}
    team.owner.call("commit", project="notes", changes=[rename])
    team.put("notes", {"hr/Departed.md": f"Departed, {MARKER}.\n", f"hr/{MARKER} gone.md": ""})
    for project in (in_sight, private):
        for name in ("mark", MARKER):
            team.owner.call("create_snapshot", project=project["id"], name=name)
    for path in ("hr/Departed.md", f"hr/{MARKER} gone.md"):
        team.owner.call("delete", project="notes", identifier=path)
    team.owner.call("add_member", name="auditor", role="admin")
    hidden = [
        team.owner.call("read", project=each["id"], identifier="hr/Pay.md") for each in (in_sight, private)
    ]
    team.settle()
    return Secrets(
        team.name,
        [f"{team.name}/notes", private["id"]],
        [note["id"] for note in hidden],
        [hidden[0]["checksum"], hashlib.sha256(CHART).hexdigest()],
        team.key(f"key {MARKER}", member="auditor").record["id"],
        team.owner.call("create_share", project=private["id"], identifier=f"{MARKER}/Plan.md")["id"],
        [in_sight["id"], private["id"]],
        team.owner.call("activity", project="notes")["results"][0]["commit"],
    )


def served_routes():
    """From the application itself, since the OpenAPI document leaves some out. No method means any."""
    guard = build_app(Backend(Settings(), None, None, None, None, None), "", stop=lambda: None)
    routes = iter_route_contexts(guard._app.routes)
    return {
        (method, route.path) for route in routes for method in route.methods or [None] if method != "HEAD"
    }


def walk(holder, known, server):
    """Yields each attempt with its reply. `server` is asked what there is to try."""
    tries, routes = attempts(known), other_routes(known)
    tried = {("POST", f"/api/v1/{name}") for name in tries}
    # An SSE stream carries nothing but the replies of /mcp. See test_legacy_sse.py.
    tried |= {(None, "/mcp"), (None, "/mcp/connector"), ("GET", "/sse")}
    tried |= page_routes(known)
    assert served_routes() == tried | {(method, path) for path, (method, _) in routes.items()}
    # Some are offered only under a setting.
    tools = server.tools() | {f"bm_{tool.name}" for tool in TOOLS}
    assert tools <= {f"bm_{name}" for name in tries}
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "a", "version": "1"}}
    offered = server.mcp("initialize", **hello).json()["result"]["capabilities"]
    assert set(offered) - {"experimental"} == {"tools", "resources", "prompts", "completions"}
    messages = list(other_messages(known))
    named = {each["name"] for each in server.mcp("prompts/list").json()["result"]["prompts"]}
    named |= {each["name"] for each in server.send("/mcp/connector", "tools/list").json()["result"]["tools"]}
    assert named <= {params.get("name") for _, _, params in messages}

    for method in ("tools/list", "resources/list", "resources/templates/list"):
        yield method, holder.mcp(method)
    for path, method, params in messages:
        yield (method, params), holder.send(path, method, **params)
    uris = [each["uri"] for each in server.mcp("resources/list").json()["result"]["resources"]]
    for template in server.mcp("resources/templates/list").json()["result"]["resourceTemplates"]:
        form = template["uriTemplate"].replace("{+", "{")
        for project in ["notes", *known.projects]:
            uris += [
                form.format(project=project, identifier=name) for name in ("hr/Pay.md", "ledger", "Budget")
            ]
    for uri in uris:
        yield uri, holder.mcp("resources/read", uri=uri)
    for method, urls in routes.values():
        for url in urls:
            yield url, holder.http.request(method, url)
    yield from walk_pages(holder, known)
    for name, all_arguments in tries.items():
        for arguments in all_arguments:
            yield (name, arguments), holder.post(name, **arguments)
            if f"bm_{name}" in tools:
                yield (
                    (f"bm_{name}", arguments),
                    holder.mcp("tools/call", name=f"bm_{name}", arguments=arguments),
                )


def with_own_pages(holder, known):
    """Adds what the holder may see, since those pages could show a hidden link, embed or earlier version."""
    paths = ("team/Plan.md", "team/Rota.md", "team/Arrival.md")
    notes = [holder.post("read", project="notes", identifier=path).json().get("id") for path in paths]
    projects = [each["id"] for each in holder.post("project", command="list").json().get("results", [])]
    return replace(
        known,
        note_ids=[*known.note_ids, *filter(None, notes)],
        project_ids=list(dict.fromkeys([*known.project_ids, *projects])),
    )


def walk_pages(holder, known):
    """Every attempt with a session, and each route's first with the key too. Signing out comes last."""
    seen, known = set(), with_own_pages(holder, known)
    with browser_with(holder.url, holder.cookie) as browser:
        for route, method, url, form in sorted(page_attempts(known), key=lambda each: each[2] == "/sign-out"):
            yield (url, form, "session"), browser.request(method, url, data=form)
            if route not in seen:
                seen.add(route)
                yield (
                    (url, form),
                    holder.http.request(method, url, data=form, headers={"accept": "text/html"}),
                )


def state(team, known, outside=None):
    """Every revision, or those `outside` a folder, and all that governs access."""
    revisions = [
        revision
        for project in known.projects
        for revision in team.owner.call("changes", project=project)["revisions"]
        if not (outside and revision["file_path"].startswith(outside))
    ]
    return revisions, team.owner.call("audit", kind="access")["results"]


def readable(reply):
    is_archive = reply.headers.get("content-type") == "application/gzip"
    return gzip.decompress(reply.content).decode(errors="replace") if is_archive else reply.text


def shows_chart(reply):
    """Its bytes cannot hold the marker."""
    return CHART in reply.content or b64encode(CHART) in reply.content


def is_turned_away(reply):
    return reply.status_code == 401 or reply.headers.get("location", "").startswith("/sign-in")


def is_on_a_page(text, replies):
    return any(text in reply.text for attempt, reply in replies if attempt[-1] == "session")


def leaks(replies):
    return [
        (attempt, reply.text)
        for attempt, reply in replies
        if MARKER in readable(reply).lower() or shows_chart(reply) or reply.is_server_error
    ]


def test_an_outsider_learns_and_changes_nothing(team, known):
    before = state(team, known)
    with closing(Team(team.product)) as others:
        others.project("notes", OURS)
        assert leaks(walk(others.owner, known, team.server)) == []
    assert state(team, known) == before


def test_a_viewer_changes_nothing_and_sees_no_private_project(team, known):
    team.owner.call("remove_project", project="notes", delete_notes=True)
    team.project("notes", OURS)
    viewer = team.person("viewer", "viewer")
    before = state(team, known)
    replies = list(walk(viewer, known, team.server))
    assert leaks(replies) == []
    assert any("Harvest early" in reply.text for _, reply in replies)
    assert is_on_a_page("Harvest early", replies)
    assert state(team, known) == before


def test_a_key_limited_to_a_folder_learns_and_changes_nothing_outside_it(team, known):
    agent = team.key(folders=["Team"])
    before = state(team, known, outside="team/")
    replies = list(walk(agent, known, team.server))
    assert leaks(replies) == []
    assert any("Harvest early" in reply.text for _, reply in replies)
    assert is_on_a_page("Harvest early", replies)
    assert state(team, known, outside="team/") == before
    assert state(team, known) != before
    stored = {revision["file_path"].lower() for revision in state(team, known)[0]}
    assert stored & {"team/shot.png", "team/taken.png"} == {"team/shot.png"}


@pytest.mark.parametrize("ended", ["expired", "revoked"])
def test_a_key_that_has_ended_gets_nowhere(team, known, ended):
    holder = team.key(manage=True, expires="3s" if ended == "expired" else "never")
    # So that the gate remembers the key when it ends, and it has a session.
    assert holder.cookie
    if ended == "revoked":
        team.owner.call("revoke_key", key="agent")
    wait_until(lambda: holder.post("whoami").status_code == 401)
    before = state(team, known)
    replies = list(walk(holder, known, team.server))
    assert leaks(replies) == []
    let_in = {reply.url.path.split("/")[1] for _, reply in replies if not is_turned_away(reply)}
    assert let_in <= {"healthz", "readyz", "s", ".well-known", "assets", "sign-in", "sign-out"}
    assert state(team, known) == before


def test_the_walk_would_show_a_leak(team, known):
    """With full rights, every operation that returns notes or names does return the marker."""
    tries = attempts(known)
    looking = [*takewhile(lambda name: name != "create_share", tries), "list_keys"]
    blind = [
        name
        for name in looking
        if not any(MARKER in team.owner.post(name, **each).text for each in tries[name])
    ]
    assert blind == []
    showing = {
        params.get("name", method)
        for path, method, params in other_messages(known)
        if MARKER in team.owner.send(path, method, **params).text
    }
    assert showing == {params.get("name", method) for _, method, params in other_messages(known)}
    assert MARKER in team.owner.mcp("resources/list").text
    chart = {"project": "notes", "identifier": "chart.png"}
    assert shows_chart(team.owner.mcp("tools/call", name="bm_read", arguments=chart))
    assert leaks([("backup", team.owner.http.get("/api/v1/backup"))])


def test_the_pages_would_show_a_leak(team, known):
    """With full rights they show the marker, no GET changes anything, and the forms are acted on."""
    tries, before = list(page_attempts(with_own_pages(team.owner, known))), state(team, known)
    looks = [each for each in tries if each[1] == "GET" or each[0].endswith("/preview")]
    forms = sorted((each for each in tries if each[1] == "POST"), key=lambda each: each[2] == "/sign-out")
    showing, accepted = set(), set()
    with browser_with(team.url, team.owner.cookie) as browser:
        for route, method, url, form in looks:
            reply = browser.request(method, url, data=form)
            assert not reply.is_server_error, url
            # The sidebar names the private project, which would let every page pass.
            if MARKER in re.sub(f"board.{MARKER}", "", reply.text):
                showing.add(route)
        assert state(team, known) == before
        for route, _, url, form in forms:
            if route not in accepted and not browser.post(url, data=form).is_error:
                accepted.add(route)
    blind, refused = {each[0] for each in looks} - showing, {each[0] for each in forms} - accepted
    assert (sorted(blind), refused) == (sorted(SHOWING_NO_NOTES), {"POST /sign-in"})
