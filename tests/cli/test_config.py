import io
import json

import pytest

from scrubjay.cli.run import load_settings
from scrubjay.runtime.settings import Settings

SECRETS = [name for name, field in Settings.model_fields.items() if not field.repr]


def test_a_change_keeps_comments_and_takes_nothing_from_the_environment(scrubjay, home, monkeypatch):
    home.config_file.write_text("# Café rules\nport = 8000  # the firewall's\n\nrate_limit = 5\n")
    monkeypatch.setenv("SCRUBJAY_MAX_PAGE_SIZE", "9")
    scrubjay("config", "set", "port", "8001", "allow-share-links", "no", "model", "0042")
    scrubjay("config", "unset", "rate_limit")
    assert home.config_file.read_text() == (
        '# Café rules\nport = 8001  # the firewall\'s\n\nallow_share_links = false\nmodel = "0042"\n'
    )
    assert home.config_file.stat().st_mode & 0o777 == 0o600


def test_each_value_names_its_source(scrubjay, home, monkeypatch):
    monkeypatch.setenv("SCRUBJAY_MAX_PAGE_SIZE", "9")
    assert "SCRUBJAY_MAX_PAGE_SIZE is set" in scrubjay("config", "set", "max_page_size=7", "port=80").stderr
    listed = json.loads(scrubjay("config", "list", "--json").stdout)["results"]
    found = {each["name"]: (each["value"], each["source"]) for each in listed}
    assert [found[name] for name in ("max_page_size", "port", "rate_limit")] == [
        (9, "environment"),
        (80, "file"),
        (6000, "default"),
    ]
    assert scrubjay("config", "get", "SCRUBJAY_PORT").stdout == "80\n"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["set", "port", "70000"], "port: "),
        (["set", "max_page_size", "many"], "max_page_size: "),
        (["set", "prot", "80"], "Did you mean port?"),
        (["set", "port"], "Give a value"),
        (["set", "api_key", "hunter2"], "only from the environment"),
        (["set", "catalog_url", "mysql://ann:hunter2@db/notes"], "catalog_url: write it as"),
        (["set", "port", "80", "oidc_issuer", "https://id.example"], "set public_url too"),
        (["unset", "encoder_url"], "encoder_url: "),
    ],
)
def test_a_change_that_would_stop_the_server_is_refused(scrubjay, home, monkeypatch, words, cause):
    monkeypatch.setenv("SCRUBJAY_MAX_PAGE_SIZE", "9")
    scrubjay("config", "set", "encoder", "openai", "encoder_url", "http://localhost:11434/v1")
    before = home.config_file.read_bytes()
    told = scrubjay("config", *words, status=1).stderr
    assert (cause in told, "hunter2" in told) == (True, False), told
    assert home.config_file.read_bytes() == before


def test_a_file_with_two_faults_is_mended_one_at_a_time(scrubjay, home):
    home.config_file.write_text('prot = 80\nrate_limit = "lots"\n')
    assert "prot: " in scrubjay("config", "list").stderr
    assert "rate_limit: " in scrubjay("config", "unset", "prot").stderr
    scrubjay("config", "set", "rate_limit", "5")
    assert load_settings(home).rate_limit == 5


def test_a_file_that_is_no_toml_is_left_alone(scrubjay, home):
    home.config_file.write_text("port = ")
    assert "is not TOML" in scrubjay("config", "set", "port", "80", status=1).stderr
    assert home.config_file.read_text() == "port = "


def test_a_linked_file_from_notepad_is_read_and_changed(scrubjay, home, tmp_path):
    (tmp_path / "dotfile.toml").write_bytes(b"\xef\xbb\xbfport = 80\r\n")
    home.config_file.symlink_to(tmp_path / "dotfile.toml")
    assert load_settings(home).port == 80
    scrubjay("config", "set", "port", "81")
    assert (home.config_file.is_symlink(), load_settings(home).port) == (True, 81)


def test_no_secret_is_printed(scrubjay, home, monkeypatch):
    values = dict.fromkeys(SECRETS, "hunter2") | {
        "admin_key": "-",
        "catalog_url": "postgresql://ann:hunter2@db/notes",
        "bus_url": "nats://hunter2@bus:4222",
        "lexical_url": "http://ann:hunter2@index:7700",
        "otlp_endpoint": "https://traces.example?key=hunter2",
    }
    monkeypatch.setenv("SCRUBJAY_API_KEY", "hunter2")
    monkeypatch.setattr("sys.stdin", io.StringIO("hunter2\n"))
    printed = [scrubjay("config", "set", *(word for pair in values.items() for word in pair))]
    for words in (["list"], ["get", "admin_key"], ["get", "api_key"]):
        printed += [scrubjay("config", *words), scrubjay("config", *words, "--json")]
    assert [done.args for done in printed if "hunter2" in done.stdout + done.stderr] == []
    assert load_settings(home).admin_key == "hunter2"


def test_only_a_change_under_a_running_server_needs_a_restart(scrubjay, embedded, monkeypatch):
    def needs_restart(*words):
        return json.loads(scrubjay("config", *words, "--json").stdout)["restart_needed"]

    assert not needs_restart("set", "log_level", "info")
    assert embedded.server
    monkeypatch.setenv("SCRUBJAY_HOME", str(embedded.home))
    assert needs_restart("set", "log_level", "info")
    assert not needs_restart("set", "log_level", "info")
    assert "scrubjay stop" in scrubjay("config", "unset", "log_level").stderr


@pytest.mark.parametrize("value", ["-", "caf\udce9"], ids=["empty input", "not UTF-8"])
def test_a_value_that_did_not_arrive_leaves_the_old_one(scrubjay, home, monkeypatch, value):
    scrubjay("config", "set", "encoder_key", "hunter2")
    monkeypatch.setattr("sys.stdin", io.StringIO())
    assert "Nothing was changed" in scrubjay("config", "set", "encoder_key", value, status=1).stderr
    assert load_settings(home).encoder_key == "hunter2"
