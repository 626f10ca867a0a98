"""`cloud login`, and what the commands and the stdio bridge do with the saved login."""

import json
import os
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from types import SimpleNamespace

import pytest

from scrubjay.api.errors import Refusal
from scrubjay.client import device_flow
from scrubjay.client.home import Home
from scrubjay.client.login import Login, save_login, saved_login, server_of
from tests.support.agent import Refused
from tests.support.product import Product
from tests.support.web import serving


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path / "laptop", tmp_path)


@pytest.fixture
def laptop(home):
    return Product(home.root)


@pytest.fixture
def logged_in(home, hosted):
    """Commands that are pointed at the server, with no key but the saved login."""
    save_login(home, Login(hosted.url, tokens=device_flow.sign_in(hosted.url, print)))
    return Product(home.root, {"SCRUBJAY_URL": hosted.url})


def refusal(product, *arguments, **options):
    done = product.run(*arguments, **options)
    assert (done.returncode, "Traceback" in done.stderr) == (1, False), done.stderr
    return done.stderr


def change_tokens(home, **changes):
    login = saved_login(home)
    save_login(home, replace(login, tokens=replace(login.tokens, **changes)))
    return saved_login(home)


def test_a_device_login_lasts_until_logout(hosted, issuer, home, laptop):
    issuer.poll_errors = ["authorization_pending"]
    done = laptop.run("cloud", "login", f"{hosted.url}/mcp", "--json")
    assert f"{issuer.url}/activate" in done.stderr
    assert "WDJB-MJHT" in done.stderr
    assert (json.loads(done.stdout)["member"], json.loads(done.stdout)["manages"]) == (issuer.person, True)
    assert saved_login(home).bearer not in done.stdout + done.stderr
    assert home.login_file.stat().st_mode & 0o777 == 0o600
    assert laptop.json("cloud", "api-key", "create", "agent")["key"]
    assert home.last_server() is None

    assert laptop.json("cloud", "logout")["revoked"]
    assert (issuer.refresh_tokens, home.login_file.exists()) == ({}, False)
    assert "scrubjay cloud login" in refusal(laptop, "cloud", "status")


@pytest.mark.parametrize(
    ("error", "message"),
    [("access_denied", "was denied"), ("expired_token", "has expired"), ("invalid_client", "invalid_client")],
)
def test_polling_slows_down_and_ends_when_told(hosted, issuer, monkeypatch, error, message):
    waits, issuer.poll_errors = [], ["slow_down", "authorization_pending", error]
    monkeypatch.setattr(device_flow, "time", SimpleNamespace(sleep=waits.append, monotonic=time.monotonic))
    with pytest.raises(Refusal, match=message):
        device_flow.sign_in(hosted.url, print)
    assert waits == [0.1, 5.1, 5.1]


def test_no_token_is_fetched_for_a_server_under_another_name(hosted, issuer):
    with pytest.raises(Refusal, match="gives its address as"):
        device_flow.sign_in(hosted.url.replace("127.0.0.1", "localhost"), print)
    assert not issuer.requests


def test_a_login_that_does_not_work_is_not_saved(hosted, issuer, embedded, home, laptop):
    issuer.person = "stranger@example.org"
    assert "member add" in refusal(laptop, "cloud", "login", hosted.url)
    assert "--key" in refusal(laptop, "cloud", "login", embedded.url)
    assert "valid key" in refusal(laptop, "cloud", "login", hosted.url, "--key", stdin=b"sj_wrong\n")
    assert "no key" in refusal(laptop, "cloud", "login", hosted.url, "--key")
    assert not home.login_file.exists()


def test_plain_http_beyond_loopback_takes_a_flag(home):
    login = Login("http://notes.example.com", "key")
    with pytest.raises(Refusal, match="--allow-http"):
        server_of(home, login)
    assert server_of(home, replace(login, allow_http=True)).key == "key"


def test_a_key_is_typed_without_echo(hosted, laptop):
    ours, theirs = os.openpty()
    command = [*laptop.command, "cloud", "login", hosted.url, "--key"]
    ends = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    with (
        subprocess.Popen(command, env=laptop.env, start_new_session=True, **ends),
        os.fdopen(ours, "r+b", buffering=0) as terminal,
    ):
        os.close(theirs)
        shown = b""
        while b"API key:" not in shown:
            shown += terminal.read(4096)
        terminal.write(hosted.owner.key.encode() + b"\n")
        while b"through owner" not in shown:
            shown += terminal.read(4096)
    assert hosted.owner.key.encode() not in shown
    assert laptop.json("cloud", "status")["credential"] == "saved key"


def test_a_saved_key_goes_only_to_its_own_server(hosted, home, laptop):
    laptop.cli("cloud", "login", hosted.url, "--key", stdin=hosted.owner.key.encode())
    assert "Harvest" in Product(home.root, {"SCRUBJAY_URL": hosted.url}).cli("tool", "read", "Plan.md")
    seen = []
    with serving(lambda _path, headers, _body: seen.append(str(headers)) or (404, b"")) as url:
        elsewhere = Product(home.root, {"SCRUBJAY_URL": url})
        refusal(elsewhere, "status")
        assert f"not logged in to {url}" in refusal(elsewhere, "cloud", "status")
    assert [hosted.owner.key in headers for headers in seen] == [False]


def test_a_running_bridge_follows_the_login(logged_in, issuer, home):
    def read(_=None):
        return agent.call("read", identifier="Plan.md")["content"]

    with logged_in.connect() as agent, ThreadPoolExecutor(8) as threads:
        assert read() == "Harvest early.\n"
        # Due for renewal; then refused by the server before its time.
        for changes in ({"renew_at": 0}, {"access": issuer.token(exp=1)}):
            before, grants = change_tokens(home, **changes), issuer.requests["/token"]
            assert set(threads.map(read, range(8))) == {"Harvest early.\n"}
            assert issuer.requests["/token"] == grants + 1
            assert saved_login(home).tokens.refresh != before.tokens.refresh
        logged_in.cli("cloud", "logout")
        with pytest.raises(Refused, match="FORBIDDEN"):
            read()


def test_processes_share_one_refresh(logged_in, issuer, home):
    change_tokens(home, renew_at=0)
    with ThreadPoolExecutor(3) as threads:
        members = {each["member"] for each in threads.map(lambda _: logged_in.json("cloud", "status"), "abc")}
    assert (members, issuer.requests["/token"]) == ({issuer.person}, 2)


def test_an_outage_does_not_end_a_login_but_the_issuer_can(logged_in, issuer, home):
    issuer.is_down, due = True, change_tokens(home, renew_at=0)
    assert server_of(home, due).key == due.bearer
    expired = change_tokens(home, renew_at=0, expires_at=0)
    with pytest.raises(Refusal, match="cannot be renewed"):
        server_of(home, expired)
    issuer.is_down = False
    assert server_of(home, expired).key != due.bearer
    issuer.refresh_tokens.clear()
    with pytest.raises(Refusal, match=r"has ended\. Run `scrubjay cloud login`"):
        server_of(home, change_tokens(home, renew_at=0))


def test_a_chosen_workspace_is_kept_and_can_be_left_when_it_is_gone(logged_in, hosted, issuer):
    other = f"{hosted.name}-two"
    assert logged_in.json("cloud", "status")["workspace"] == hosted.name
    hosted.server.call("create_workspace", name=other)
    hosted.server.call("add_member", name=issuer.person, workspace=other)
    assert "no workspace" in refusal(logged_in, "cloud", "workspace", "set-default", "default")
    logged_in.cli("cloud", "workspace", "set-default", other)
    assert logged_in.json("cloud", "status")["workspace"] == other
    hosted.server.call("remove_workspace", name=other)
    assert logged_in.json("cloud", "workspace", "set-default", hosted.name)["workspace"] == hosted.name


def test_a_damaged_login_is_named_and_can_be_forgotten(home, laptop):
    home.create()
    home.login_file.write_text("[]")
    assert "login.json is damaged" in refusal(laptop, "cloud", "status")
    laptop.cli("cloud", "logout")
    assert not home.login_file.exists()
