"""The project that a command means."""

import json

import pytest

from scrubjay.api.keys import CREATE_KEY
from scrubjay.api.projects import DEFAULT_PROJECT
from scrubjay.cli import calling


@pytest.mark.full
def test_a_url_wins_over_the_default_project(new_home, scrubjay, monkeypatch):
    # A home of its own, as a default project cannot be unset.
    product = new_home()
    usual, other = product.new_project(), product.new_project()
    usual.put({"Leeks.md": "Usual leeks.\n", "beds/north/Kale.md": "Usual kale.\n"})
    other.put({"Leeks.md": "Other leeks.\n"})
    other.settle()
    product.rest(DEFAULT_PROJECT, project=usual.name)
    monkeypatch.setenv("SCRUBJAY_URL", product.url)
    monkeypatch.setenv("SCRUBJAY_API_KEY", product.key)
    [listed] = json.loads(scrubjay("tool", "project", "list", "-p", other.name, "--json").stdout)["results"]
    url = f"memory://{other.name}/Leeks.md"
    expected = {
        "Leeks": "Usual leeks.\n",
        "memory://beds/north/Kale.md": "Usual kale.\n",
        url: "Other leeks.\n",
        f"memory://{listed['workspace']}/{other.name}/Leeks.md": "Other leeks.\n",
    }
    assert {identifier: scrubjay("cat", identifier).stdout for identifier in expected} == expected
    for command in ("tool read", "grep leeks", "inspect chunks"):
        assert "Other leeks." in scrubjay(*command.split(), url).stdout, command
    scrubjay("purge", url, "--yes")
    assert (other.paths(), usual.stored("Leeks.md")) == ([], b"Usual leeks.\n")

    # Folders are tried as a workspace's name, which a narrow key must not be refused for.
    monkeypatch.setenv("SCRUBJAY_API_KEY", product.rest(CREATE_KEY, name="one", projects=[usual.name]).key)
    calling.client().close()
    calling.client.cache_clear()
    assert scrubjay("cat", "memory://beds/north/Kale.md").stdout == "Usual kale.\n"


@pytest.mark.parametrize(
    "command",
    [
        "tool write Leeks --content text --project",
        "undo --since 1h --agent codex --project",
        "prune-history --older-than 1d --yes --project",
        "cloud push --name",
        "member remove ada --workspace",
        "project index",
    ],
)
def test_an_empty_name_is_refused_before_any_call(scrubjay, home, command):
    assert "is empty" in scrubjay(*command.split(), "", status=1).stderr
    assert list(home.root.iterdir()) == []
