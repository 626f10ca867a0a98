"""A browser signs in at the issuer, and behind a TLS proxy."""

from contextlib import closing
from http.cookies import SimpleCookie

import pytest

from tests.support.issuer import CLIENT_ID
from tests.support.product import Product
from tests.support.sessions import browser_with, session_cookie


@pytest.fixture
def browser(hosted):
    with browser_with(hosted.url) as browser:
        yield browser


def way_back(browser, **query):
    """The address that the issuer sends the browser to."""
    at_issuer = browser.get("/sign-in/start", params=query).headers["location"]
    return browser.get(at_issuer).headers["location"]


def seconds_of_session(reply):
    [cookie] = [SimpleCookie(each) for each in reply.headers.get_list("set-cookie") if "session" in each]
    return int(next(iter(cookie.values()))["max-age"])


def test_a_member_signs_in_at_the_issuer_and_is_out_once_removed(browser, hosted, issuer):
    in_another_tab = way_back(browser, next="//a.example")
    reply = browser.get(way_back(browser, next="/n/1?a=%20;b#L10-L14"))
    assert reply.headers["location"] == "/n/1?a=%20;b#L10-L14"
    assert seconds_of_session(reply) == pytest.approx(12 * 3600, abs=60)
    asked = issuer.forms["/authorize"]
    assert (asked["client_id"], asked["code_challenge_method"]) == (CLIENT_ID, "S256")
    assert browser.get(in_another_tab).headers["location"] == "/"
    me = browser.post("/api/v1/whoami").json()
    assert (me["member"], me["manages"]) == (issuer.person, True)
    hosted.owner.call("remove_member", name=issuer.person)
    assert browser.post("/api/v1/whoami").status_code == 401


def test_an_answer_counts_only_once_and_in_the_browser_that_asked(browser, hosted, issuer):
    back = way_back(browser)
    with browser_with(hosted.url) as another:
        assert "another browser" in another.get(back).text
    assert "another sign-in service" in browser.get(back.replace("iss=http", "iss=other")).text
    assert "(access_denied)" in browser.get(back.replace("code=", "error=access_denied&a=")).text
    assert "(invalid_grant)" in browser.get(back.replace("code=", "code=a")).text
    issuer.is_down = True
    assert browser.get(back).status_code == 503
    assert browser.get("/projects").status_code == 303
    issuer.is_down = False
    assert [browser.get(back).status_code for _ in range(2)] == [303, 401]


def test_someone_who_is_not_invited_is_told_so(browser, issuer):
    issuer.person = "stranger@elsewhere.example"
    refused = browser.get(way_back(browser))
    assert (refused.status_code, "member of no workspace" in refused.text) == (403, True)


def test_a_connectors_token_does_not_outlast_itself_as_a_session(browser, hosted, issuer):
    for client, seconds in (("connector", issuer.lifetime), (CLIENT_ID, 12 * 3600)):
        ticket = hosted.holder(issuer.token(azp=client)).call("create_ticket")["ticket"]
        reply = browser.post("/sign-in", data={"ticket": ticket})
        assert seconds_of_session(reply) == pytest.approx(seconds, abs=60)
        assert not browser.post("/api/v1/whoami").json()["manages"]


@pytest.mark.full
def test_the_command_opens_a_browser_with_the_saved_login(hosted, issuer, tmp_path):
    laptop = Product(tmp_path / "laptop", {"BROWSER": f"sh -c 'echo \"$0\" > {tmp_path}/opened' %s"})
    laptop.cli("cloud", "login", hosted.url)
    assert laptop.cli("web", "--cloud") == f"Opened {hosted.url} in your browser.\n"
    ticket = (tmp_path / "opened").read_text().strip().partition("#ticket=")[2]
    with browser_with(hosted.url, session_cookie(hosted.url, ticket=ticket)) as browser:
        assert issuer.person in browser.get("/projects").text


@pytest.mark.full
def test_behind_tls_the_cookie_is_secure_and_a_restart_keeps_it(tmp_path):
    proxied = {"host": "notes.example.com", "origin": "https://notes.example.com"}
    with closing(Product(tmp_path, {"SCRUBJAY_PUBLIC_URL": proxied["origin"]})) as server:
        with browser_with(server.url) as browser:
            given = browser.post("/sign-in", data={"key": server.key}, headers=proxied).headers["set-cookie"]
        assert given.startswith("__Host-")
        assert "Secure" in given.split("; ")
        server.cli("stop")
        with browser_with(server.url) as browser:
            browser.headers.update({**proxied, "cookie": given.partition(";")[0]})
            assert browser.post("/api/v1/whoami").status_code == 200
            assert (
                browser.post("/api/v1/whoami", headers={"origin": "http://notes.example.com"}).status_code
                == 403
            )
