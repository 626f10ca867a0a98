import pytest

from scrubjay.api.errors import Refusal
from scrubjay.cli.run import load_settings
from scrubjay.runtime.settings import Settings


def test_the_environment_wins_over_the_file_and_is_not_written_to_it(home, monkeypatch):
    text = 'max_page_size = 7\nmax_graph_depth = 2\nlog_level = "debug"\n'
    home.config_file.write_text(text)
    monkeypatch.setenv("SCRUBJAY_MAX_PAGE_SIZE", "9")
    monkeypatch.setenv("SCRUBJAY_MAX_GRAPH_DEPTH", "")
    settings = load_settings(home)
    assert (settings.max_page_size, settings.max_graph_depth, settings.log_level) == (9, 2, "DEBUG")
    assert home.config_file.read_text() == text


@pytest.mark.parametrize(
    ("text", "named"),
    [
        (b"port = ", "is not TOML"),
        (b"model = '\xff'", "is not TOML"),
        (b"prot = 80", "prot: "),
        (b"port = 70000", "port: "),
        (b"sweep_seconds = inf", "sweep_seconds: "),
        (b"catalog_url = 'mysql://ann:hunter2@db/notes'", "catalog_url: write it as postgresql://"),
        (b"bus_url = 'nats://ann:hunter2@bus:port'", "bus_url: "),
        (b"lexical_url = 'localhost:7700'", "lexical_url: "),
        (b"blobs_url = 'https://s3.example'", "blobs_url: write it as https://host:port/bucket"),
        (b"blobs_url = 'https://ann:hunter2@s3.example/notes'", "blobs_url: "),
    ],
)
def test_a_bad_setting_is_named_and_its_value_is_not(home, text, named):
    home.config_file.write_bytes(text)
    with pytest.raises(Refusal) as caught:
        load_settings(home)
    assert named in caught.value.message
    assert str(home.config_file) in caught.value.message
    assert "hunter2" not in caught.value.message


def test_a_bad_setting_reaches_the_user_through_a_background_start(new_home, refusal):
    assert "max_page_size: " in refusal(new_home(env={"SCRUBJAY_MAX_PAGE_SIZE": "many"}), "status")


def test_every_setting_is_described():
    assert [name for name, field in Settings.model_fields.items() if not field.description] == []


@pytest.mark.parametrize(
    "name", [name for name in Settings.model_fields if name.endswith(("_key", "_token"))]
)
def test_a_key_from_a_file_loses_its_newline(home, monkeypatch, name):
    monkeypatch.setenv(f"SCRUBJAY_{name.upper()}", "c0ffee\r\n")
    assert getattr(load_settings(home), name) == "c0ffee"
