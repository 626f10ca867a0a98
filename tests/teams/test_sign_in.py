"""A server as an OAuth resource: how a client finds the issuer, who gets in, and with what rights."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx
import httpx2
import pytest
from mcp import Client
from mcp.client.oauth import BrowserAuth
from mcp.client.streamable_http import streamable_http_client

from scrubjay.api.sign_in import METADATA_PATH
from tests.support.issuer import CLIENT_ID, running_issuer, sign_in_settings
from tests.support.product import Product
from tests.support.waiting import wait_until
from tests.teams.sse import Session
from tests.teams.team import Team

NOTE = {"project": "notes", "title": "Leeks", "content": "Lift in November."}
SCOPES = "openid email scrubjay:read scrubjay:write"


def get(url, **headers):
    return httpx.get(url, headers=headers, trust_env=False)


def challenged(reply):
    return reply.status_code, reply.headers.get("www-authenticate")


def asking(team, error=None, scope=SCOPES, path="/mcp"):
    where = f'resource_metadata="{team.url}{METADATA_PATH}{path}", scope="{scope}"'
    return f'Bearer error="{error}", {where}' if error else f"Bearer {where}"


@pytest.mark.parametrize("path", ["", "/mcp", "/mcp/connector", "/sse"])
def test_anyone_can_read_the_metadata(hosted, issuer, path):
    metadata = get(f"{hosted.url}{METADATA_PATH}{path}").json()
    assert (metadata["resource"], metadata["authorization_servers"]) == (hosted.url + path, [issuer.url])
    assert (metadata["scopes_supported"], metadata["scrubjay_login_client_id"]) == (SCOPES.split(), CLIENT_ID)


def test_without_an_issuer_there_is_no_metadata(embedded):
    reply = get(f"{embedded.url}{METADATA_PATH}/mcp")
    assert (reply.status_code, reply.json()["error"]) == (404, "NOT_FOUND")
    assert challenged(get(f"{embedded.url}/mcp")) == (401, "Bearer")


def test_a_missing_or_bad_token_is_challenged(hosted, issuer):
    assert challenged(get(f"{hosted.url}/mcp?access_token={issuer.token()}")) == (401, asking(hosted))
    for token, reason in [(issuer.token(exp=1), "expired"), (issuer.token(aud="other"), "another server")]:
        for reply in (hosted.holder(token).mcp("tools/list"), hosted.holder(token).post("whoami")):
            assert challenged(reply) == (401, asking(hosted, "invalid_token"))
            assert reason in reply.json()["message"]
        assert token not in (hosted.product.home / "server.log").read_text()


@pytest.mark.parametrize("path", ["/mcp/connector", "/sse"])
def test_each_endpoint_is_a_resource_of_its_own(hosted, issuer, path):
    assert challenged(get(hosted.url + path)) == (401, asking(hosted, path=path))
    assert hosted.holder(issuer.token(aud=hosted.url + path)).post("whoami").status_code == 200


def test_an_sse_session_takes_a_renewed_token_and_asks_for_more_scope(hosted, issuer):
    reader = hosted.holder(issuer.token(scope="scrubjay:read"))
    with Session(reader) as session:
        refused = reader.send(session.path, "tools/call", name="bm_write", arguments=NOTE)
        assert challenged(refused) == (403, asking(hosted, "insufficient_scope", path="/sse"))
        assert session.next()["result"]["isError"]
        hosted.holder(issuer.token()).send(session.path, "tools/call", name="bm_write", arguments=NOTE)
        assert "Created Leeks.md" in str(session.next())


def test_an_invitation_is_taken_once_by_a_verified_email(hosted, issuer):
    for stranger in (issuer.token("bob@example.org"), issuer.token(email_verified=False)):
        reply = hosted.holder(stranger).mcp("tools/list")
        assert (challenged(reply), "member add" in reply.text) == ((403, None), True)
    hosted.holder(issuer.token()).call("write", **NOTE)
    written = hosted.owner.call("audit", kind="notes")["results"][0]
    assert {issuer.person, "sign-in via connector"} <= set(written.values())
    # From now on they are known by their subject, and their address is no use to anyone else.
    assert hosted.holder(issuer.token(email="new@example.org")).call("whoami")["member"] == issuer.person
    assert hosted.holder(issuer.token(sub="another")).post("whoami").status_code == 403


def test_an_email_domain_lets_people_in_but_not_back_in(hosted, issuer):
    domain = issuer.person.partition("@")[2]
    hosted.product.cli("workspace", "set", hosted.name, "--email-domain", domain)
    for token in (issuer.token(f"bob@sub.{domain}"), issuer.token(f"eve@{domain}", email_verified=None)):
        assert hosted.holder(token).post("whoami").status_code == 403
    bob = hosted.holder(issuer.token(f"bob@{domain}"))
    assert (bob.call("whoami")["role"], bob.projects()) == ("viewer", ["notes"])
    # More scope would not help a viewer, so none is asked for.
    assert challenged(bob.post("write", **NOTE)) == (403, None)
    hosted.owner.call("remove_member", name=f"bob@{domain}")
    assert challenged(bob.post("whoami")) == (403, None)


def test_too_little_scope_is_challenged_on_mcp_and_rest(hosted, issuer):
    reader, more = hosted.holder(issuer.token(scope="scrubjay:read")), asking(hosted, "insufficient_scope")
    assert reader.tools() & {"bm_read", "bm_write", "bm_edit", "bm_move", "bm_delete"} == {"bm_read"}
    assert "Harvest" in reader.mcp("tools/call", name="bm_read", arguments={"identifier": "Plan"}).text
    assert challenged(reader.mcp("tools/call", name="bm_write", arguments=NOTE)) == (403, more)
    assert challenged(reader.post("write", **NOTE)) == (403, more)
    assert challenged(reader.http.put("/api/v1/blobs?project=notes", content=b"x")) == (403, more)
    assert challenged(hosted.holder(issuer.token(scope="openid")).mcp("tools/list")) == (403, more)
    assert hosted.owner.refused("read", project="notes", identifier="Leeks") == "NOT_FOUND"

    to_manage = asking(hosted, "insufficient_scope", f"{SCOPES} scrubjay:manage")
    assert challenged(hosted.holder(issuer.token()).post("create_key", name="mine")) == (403, to_manage)
    assert hosted.holder(issuer.token(scope="scrubjay:manage")).call("create_key", name="mine")["key"]
    # A key cannot ask for more.
    refused = hosted.key(read_only=True).mcp("tools/call", name="bm_write", arguments=NOTE)
    assert (challenged(refused), refused.json()["result"]["isError"]) == ((200, None), True)


def test_keys_rotate_while_serving(hosted, issuer):
    old = hosted.holder(issuer.token())
    assert old.post("whoami").status_code == 200
    issuer.rotate()
    new = hosted.holder(issuer.token())
    wait_until(lambda: new.post("whoami").status_code == 200, 10)
    del issuer.published[:-1]
    wait_until(lambda: old.post("whoami").status_code == 401, 10)
    assert new.post("whoami").status_code == 200


def test_a_server_starts_and_takes_keys_while_its_issuer_is_down(new_home):
    with running_issuer() as issuer:
        issuer.is_down = True
        env = sign_in_settings(issuer, "https://notes.example.com") | {"SCRUBJAY_OIDC_KEYS_SECONDS": "3"}
        with closing(Team(new_home(env=env))) as team:
            team.owner.call("add_member", name=issuer.person)
            ann = team.holder(issuer.token())
            ann.http.headers["host"] = "notes.example.com"
            assert (challenged(ann.post("whoami")), ann.refused("whoami")) == ((503, None), "UNAVAILABLE")
            issuer.is_down = False
            wait_until(lambda: ann.post("whoami").status_code == 200, 10)
            team.project("notes", {"Plan.md": "Harvest early.\n"})
            link = team.owner.call("create_share", project="notes", identifier="Plan.md")
            assert link["url"].startswith("https://notes.example.com/s/")


@pytest.mark.parametrize(
    ("path", "call", "said"),
    [
        ("/mcp", ("bm_write", NOTE), "Created Leeks.md"),
        ("/mcp/connector", ("search", {"query": "early"}), "Plan"),
    ],
)
def test_the_official_client_finds_the_issuer_and_signs_in(hosted, issuer, path, call, said):
    async def session():
        async with httpx2.AsyncClient(follow_redirects=True, trust_env=False) as browser:
            pages = []

            async def open_url(url):
                pages.append(asyncio.create_task(browser.get(url)))

            async with (
                httpx2.AsyncClient(auth=BrowserAuth("test", open_url=open_url), trust_env=False) as http,
                Client(streamable_http_client(hosted.url + path, http_client=http)) as client,
            ):
                await asyncio.gather(*pages)
                return await client.call_tool(*call)

    assert said in asyncio.run(session()).content[0].text
    asked = issuer.forms["/authorize"]
    assert (asked["resource"], "scrubjay:manage" in asked["scope"]) == (hosted.url + path, False)


@pytest.mark.cluster
@pytest.mark.full
def test_first_sign_ins_that_race_on_a_cluster_join_once(tmp_path):
    from devtools.cluster import Cluster

    with (
        running_issuer() as issuer,
        Cluster(tmp_path / "cluster", sign_in_settings(issuer, "https://notes.example.com")) as cluster,
        closing(Team(Product(tmp_path, cluster.client_env), email_domains=["example.com"])) as team,
        ThreadPoolExecutor(8) as threads,
    ):
        team.owner.call("add_member", name="ann@example.org")
        people = ["ann@example.org", "bob@example.com"] * 4
        holders = [team.holder(issuer.token(person, azp="a\0b")) for person in people]
        assert list(threads.map(lambda holder: holder.call("whoami")["member"], holders)) == people
        assert str(team.owner.call("audit", kind="access")).count("joined as") == 2
        team.project("notes")
        assert holders[0].call("write", **NOTE)["file_path"] == "Leeks.md"
