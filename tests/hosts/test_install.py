import json
import os
import sys
import tomllib
from pathlib import Path

import pytest
from typer.testing import CliRunner

from scrubjay.api.errors import Refusal
from scrubjay.api.hosts.known import HOSTS
from scrubjay.cli.install import app
from scrubjay.client.home import Home
from scrubjay.client.login import Login, save_login
from scrubjay.hosts.settings_files import jsonc
from tests.support.agent import Agent
from tests.support.product import COMMAND

APPLICATIONS = "Library/Application Support" if sys.platform == "darwin" else ".config"
# The user's file, the repository's, and the field that lists the servers.
PLACES = {
    "claude-code": (".claude.json", ".mcp.json", "mcpServers"),
    "claude-desktop": (f"{APPLICATIONS}/Claude/claude_desktop_config.json", None, "mcpServers"),
    "codex": (".codex/config.toml", ".codex/config.toml", "mcp_servers"),
    "cursor": (".cursor/mcp.json", ".cursor/mcp.json", "mcpServers"),
    "vscode": (f"{APPLICATIONS}/Code/User/mcp.json", ".vscode/mcp.json", "servers"),
    "gemini": (".gemini/settings.json", ".gemini/settings.json", "mcpServers"),
    "opencode": (".config/opencode/opencode.json", "opencode.json", "mcp"),
    "windsurf": (".codeium/windsurf/mcp_config.json", None, "mcpServers"),
    "cline": (".cline/data/settings/cline_mcp_settings.json", None, "mcpServers"),
    "pi": (".pi/agent/mcp.json", ".pi/mcp.json", "mcpServers"),
}
TEAM, KEY = "https://memory.example", "k3Jx9QpL7vTz2WmB8nRc5YdH"


@pytest.fixture
def user(tmp_path, monkeypatch):
    """The user's folder. They work in a repository beside it."""
    for name in list(os.environ):
        if name.startswith(("SCRUBJAY_", "XDG_", "SSL_", "CLAUDE_", "CODEX_", "GEMINI_", "CLINE_", "PI_")):
            monkeypatch.delenv(name)
    for name in ("user", "repository"):
        (tmp_path / name).mkdir()
    monkeypatch.setenv("HOME", str(tmp_path / "user"))
    monkeypatch.setenv("SCRUBJAY_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path / "repository")
    return tmp_path / "user"


def run(*arguments):
    done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.stdout


def install(*arguments):
    return json.loads(run(*arguments, "--yes", "--json"))


def settings(path):
    return (tomllib if path.suffix == ".toml" else jsonc).loads(path.read_text("utf-8-sig"))


def entry(host, *arguments):
    return settings(Path(install(host, *arguments)["path"]))[PLACES[host][2]]["scrubjay"]


def seed(user, host, text):
    (path := user / PLACES[host][0]).parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


@pytest.mark.parametrize("host", PLACES)
def test_a_host_is_installed_once_and_undone_without_a_trace(user, host):
    own, _, servers = PLACES[host]
    assert install(host)["changed"]
    command = settings(user / own)[servers]["scrubjay"]["command"]
    assert Path(command[0] if host == "opencode" else command).is_absolute()
    assert (user / own).stat().st_mode & 0o777 == 0o600
    assert not install(host)["changed"]
    assert install(host, "--undo")["changed"]
    assert list(user.iterdir()) == []
    assert not install(host, "--undo")["changed"]


@pytest.mark.parametrize("host", PLACES)
def test_a_repository_gets_no_path_of_this_machine_and_no_file_gets_the_key(user, host, monkeypatch):
    monkeypatch.setenv("SCRUBJAY_URL", f"{TEAM}/mcp")
    monkeypatch.setenv("SCRUBJAY_API_KEY", KEY)
    assert "cloud login" in run(host, "--yes")
    if shared := PLACES[host][1]:
        install(host, "--scope", "project")
        assert "/" not in Path(shared).read_text().replace(f'"{TEAM}"', "")
    else:
        with pytest.raises(Refusal, match="--scope user"):
            install(host, "--scope", "project")
    written = "".join(path.read_text() for path in user.parent.rglob("*") if path.is_file())
    assert TEAM in written
    assert KEY not in written


def test_each_host_gets_its_own_spelling_and_a_teammates_key(user):
    flags, url = ("--scope", "project", "--url", TEAM, "-p", "app", "--read-only"), {"SCRUBJAY_URL": TEAM}
    start = {"command": "scrubjay", "args": ["mcp", "--project", "app", "--read-only"]}
    assert entry("claude-code", *flags) == start | {"env": url}
    assert entry("codex", *flags) == start | {
        "startup_timeout_sec": 60,
        "env_vars": ["SCRUBJAY_API_KEY"],
        "env": url,
    }
    assert entry("vscode", *flags) == start | {
        "type": "stdio",
        "env": url | {"SCRUBJAY_API_KEY": "${env:SCRUBJAY_API_KEY}"},
    }
    command = ["scrubjay", *start["args"]]
    assert entry("opencode", *flags) == {"type": "local", "command": command, "environment": url}


def test_the_help_names_every_host(user):
    assert set(HOSTS) == {*PLACES, "generic"}
    assert all(name in "".join(run("--help").split()) for name in HOSTS)


def test_nothing_is_written_in_a_dry_run_or_unasked(user):
    assert '+    "scrubjay": {' in run("cursor", "--dry-run")
    with pytest.raises(Refusal, match="--yes"):
        run("cursor")
    assert json.loads(run("generic"))["mcpServers"]["scrubjay"]["args"] == ["mcp"]
    assert sorted(path.name for path in user.parent.rglob("*")) == ["repository", "user"]


HAND_WRITTEN = [
    ("cursor", ""),
    ("cursor", "// none yet"),
    ("cursor", '{"mcpServers":{ }}'),
    ("cursor", '{"mcpServers": null}'),
    ("cursor", '\ufeff{\r\n\t// mine\r\n\t"mcpServers": {\r\n\t\t"a": {"url": "é"}, // why\r\n\t},\r\n}'),
    ("cursor", '{"mcpServers": {"scrubjay": {"url":"https://old.example"} /* old */}}\n'),
    ("cursor", '{"mcpServers": {"scrubjay": {\n // why\n "command":"old", "env": {"A":"1"}}}}\n'),
    ("codex", ""),
    ("codex", "model='x' # why"),
    ("codex", "[mcp_servers]\n"),
    (
        "codex",
        "\ufeff[mcp_servers.a]\r\ncommand='a'\r\n\r\n# About b\r\n[b]\r\n[mcp_servers.c]\r\nurl='c'\r\n",
    ),
    ("codex", "mcp_servers = { a = { command = 'a' } } # why\n"),
    ("codex", "mcp_servers.a.command = 'a'\n\n# About b\n[b]\n"),
    ("codex", "[mcp_servers.scrubjay]\nurl='https://old.example'\n\n# About b\n[b]\nc=1\n"),
    ("codex", "[mcp_servers.scrubjay]\r\ncommand='old' # why\r\n\r\n# About b\r\n[b]\r\nc=1\r\n"),
    ("codex", "[mcp_servers]\nscrubjay = {command='old', env={SCRUBJAY_URL='u'}} # why\n"),
    ("codex", "[[a]]\n[b]\n[[a]]\nnote='''\n[mcp_servers.scrubjay]\n'''\n"),
]


@pytest.mark.parametrize(("host", "text"), HAND_WRITTEN)
def test_a_hand_written_file_keeps_its_comments_and_gets_its_bytes_back(user, host, text):
    path, servers = seed(user, host, text), PLACES[host][2]
    before = settings(path)
    install(host, "--url", TEAM)
    assert entry(host, "--read-only")["args"] == ["mcp", "--read-only"]
    after, installed = settings(path), path.read_bytes().decode()
    assert after == before | {servers: (before.get(servers) or {}) | {"scrubjay": after[servers]["scrubjay"]}}
    for comment in ("// none yet", "// mine", "// why", "/* old */", "# why", "# About b\n[b]", "\ufeff"):
        assert (comment in installed.replace("\r", "")) == (comment in text.replace("\r", ""))
    assert installed.count("\r\n") == (installed.count("\n") if "\r" in text else 0)
    install(host, "--undo")
    assert path.read_bytes().decode() == text
    assert not install(host, "--undo")["changed"]


def test_undo_keeps_what_was_changed_since(user):
    path = seed(user, "codex", "model = 'a'\n")
    install("codex")
    later = "\n# About b\n[b]\nc = 1\n"
    path.write_text(path.read_text().replace("'a'", "'longer'").replace("= 60", "= 90") + later)
    install("codex", "--undo")
    assert path.read_text() == f"model = 'longer'\n{later}"

    path = seed(user, "claude-code", '{"mcpServers": {"scrubjay": {"url": "mine"}}}')
    install("claude-code")
    path.write_text(json.dumps(settings(path) | {"starts": 2}, indent=4))
    install("claude-code", "--undo")
    assert settings(path) == {"mcpServers": {"scrubjay": {"url": "mine"}}, "starts": 2}


def test_an_entry_written_between_two_installs_is_not_lost(user):
    first, second = (json.dumps({"mcpServers": {"scrubjay": {"url": url}}}) for url in "ab")
    for text in (first, second):
        path = seed(user, "pi", text)
        install("pi")
    for text in (second, first, first):
        install("pi", "--undo")
        assert path.read_text() == text


def test_the_users_additions_stay_but_their_key_never_goes_to_another_server(user):
    env = {"SCRUBJAY_URL": TEAM, "SCRUBJAY_API_KEY": KEY, "HTTPS_PROXY": "p"}
    seed(user, "cline", json.dumps({"mcpServers": {"scrubjay": {"command": "x", "timeout": 9, "env": env}}}))
    assert KEY not in run("cline", "--dry-run")
    same = entry("cline", "--url", TEAM)
    assert (same["timeout"], same["env"]) == (9, env | {"SCRUBJAY_HOME": os.environ["SCRUBJAY_HOME"]})
    assert "SCRUBJAY_API_KEY" not in entry("cline", "--url", "https://other.example")["env"]
    [receipt] = (user.parent / "home/installs").iterdir()
    assert receipt.stat().st_mode & 0o777 == 0o600


def test_the_shells_key_is_kept_from_another_server(user, monkeypatch):
    monkeypatch.setenv("SCRUBJAY_URL", TEAM)
    monkeypatch.setenv("SCRUBJAY_API_KEY", KEY)
    assert entry("gemini")["env"]["SCRUBJAY_API_KEY"] == "$SCRUBJAY_API_KEY"
    assert entry("gemini", "--url", "https://other.example")["env"]["SCRUBJAY_API_KEY"] == ""


def test_a_reference_goes_once_the_variable_holds_another_servers_key(user, monkeypatch):
    monkeypatch.setenv("SCRUBJAY_API_KEY", KEY)
    assert entry("cursor", "--url", TEAM)["env"]["SCRUBJAY_API_KEY"] == "${env:SCRUBJAY_API_KEY}"
    monkeypatch.setenv("SCRUBJAY_URL", "https://other.example")
    assert entry("cursor", "--url", TEAM)["env"]["SCRUBJAY_API_KEY"] == ""
    assert "teammates have to log in" in run("cursor", "--url", TEAM, "--scope", "project", "--yes")


@pytest.mark.parametrize(("value", "is_key"), [(KEY, True), ("${SCRUBJAY_API_KEY}", False), ("", False)])
def test_a_key_that_a_repositorys_entry_already_held_is_pointed_out(user, value, is_key):
    old = {"command": "x", "env": {"SCRUBJAY_URL": TEAM, "SCRUBJAY_API_KEY": value}}
    Path(".mcp.json").write_text(json.dumps({"mcpServers": {"scrubjay": old}}))
    assert ("do not commit it" in run("claude-code", "--url", TEAM, "--scope", "project", "--yes")) == is_key


def test_an_entry_that_was_turned_off_is_pointed_out(user):
    assert "turned off" not in run("pi", "--yes")
    seed(user, "codex", "[mcp_servers.scrubjay]\ncommand = 'x'\nenabled = false\n")
    seed(user, "cline", '{"mcpServers": {"scrubjay": {"command": "x", "disabled": true}}}')
    assert all("turned off" in run(host, "--yes") for host in ("codex", "cline"))


def test_a_read_only_file_is_left_alone(user):
    (path := seed(user, "cursor", "{}")).chmod(0o444)
    with pytest.raises(Refusal, match="read-only"):
        install("cursor")
    assert path.read_text() == "{}"
    assert not install("cursor", "--undo")["changed"]


def test_the_saved_login_is_used_only_when_asked_for(user):
    save_login(Home.from_environment(), Login(TEAM, KEY))
    assert "SCRUBJAY_URL" not in entry("windsurf")["env"]
    assert entry("windsurf", "--cloud")["env"]["SCRUBJAY_URL"] == TEAM


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["emacs"], "The hosts are: claude-code"),
        (["pi", "--cloud"], "not logged in"),
        (["pi", "--url", "memory.example"], "no server address"),
        (["pi", "--url", f"https://me:{KEY}@memory.example"], "may be a key"),
        (["pi", "--project", " "], "empty"),
        (["pi", "--file", "."], "not a plain file"),
        (["generic", "--undo"], "nothing to undo"),
        (["cursor"], "mcp.json is not valid JSON.*line 2"),
    ],
)
def test_bad_input_is_refused_and_changes_nothing(user, arguments, cause):
    broken = seed(user, "cursor", '{\n"a": }')
    with pytest.raises(Refusal, match=cause):
        install(*arguments)
    assert {path: path.read_text() for path in user.parent.rglob("*") if path.is_file()} == {
        broken: '{\n"a": }'
    }


def test_the_file_in_use_is_found(user, monkeypatch):
    Path("opencode.jsonc").write_text("{}")
    assert install("opencode", "--scope", "project")["path"].endswith("repository/opencode.jsonc")
    extension = user / APPLICATIONS / "Code/User/globalStorage/saoudrizwan.claude-dev/settings"
    extension.mkdir(parents=True)
    assert Path(install("cline")["path"]).parent == extension
    monkeypatch.setenv("CODEX_HOME", str(user / "work"))
    reply = install("codex")
    assert reply["path"] == str(user / "work/config.toml")
    assert reply["next_steps"][-1].endswith("scrubjay hook install --harness codex")


def test_the_entry_connects_without_the_shells_variables(product, project, user, monkeypatch):
    if product.is_embedded:
        monkeypatch.setenv("SCRUBJAY_HOME", str(product.home))
    else:
        save_login(Home.from_environment(), Login(product.url, product.key))
    server = entry("claude-desktop", "--project", project.name, *([] if product.is_embedded else ["--cloud"]))
    with Agent([server["command"], *server["args"]], server["env"]) as agent:
        agent.call("write", title="Lunch", content="On Fridays.")
    assert "On Fridays." in product.agent.text("read", identifier="Lunch", project=project.name)


@pytest.mark.parametrize("has_key", [True, False])
def test_a_repositorys_entry_connects_with_a_key_or_a_login(product, project, user, monkeypatch, has_key):
    if has_key:
        monkeypatch.setenv("SCRUBJAY_API_KEY", product.key)
    else:
        save_login(Home.from_environment(), Login(product.url, product.key))
    flags = "--scope", "project", "--url", product.url, "--project"
    with pytest.raises(Refusal, match="no project 'typo'"):
        install("cursor", *flags, "typo")
    assert list(Path().iterdir()) == []

    server = entry("cursor", *flags, project.name)
    # A host fills the reference in if it has the variable. If not, it may pass it as it stands.
    env = os.environ | server["env"] | ({"SCRUBJAY_API_KEY": product.key} if has_key else {})
    with Agent([COMMAND, *server["args"]], env) as agent:
        assert [each["name"] for each in agent.call("project", command="list")["results"]] == [project.name]


def test_a_project_is_checked_if_its_server_can_say(bound, user, monkeypatch):
    project = bound()
    monkeypatch.setenv("SCRUBJAY_HOME", str(project.product.home))
    for host in ("pi", "generic"):
        with pytest.raises(Refusal, match="no project 'typo'"):
            install(host, "--project", "typo")
    assert list(user.iterdir()) == []
    assert "not checked" not in run("pi", "--project", project.name, "--yes")

    assert "not checked. You are not logged in" in run("pi", "--url", TEAM, "--project", "app", "--yes")
    monkeypatch.setenv("SCRUBJAY_API_KEY", KEY)
    assert "not checked" in run("pi", "--url", project.product.url, "--project", "app", "--yes")
