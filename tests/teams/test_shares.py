"""Public links."""

import httpx
import pytest

from tests.support.waiting import wait_until

NOTE = "---\nowner: quince\n---\nLift them, as [[hr/Pay|agreed]]. ![[Pay]]\n\n<script>alert(1)</script>\n"


@pytest.fixture
def ann(team):
    team.project("notes", {"Leeks.md": NOTE, "hr/Pay.md": "parsnip\n", "a.png": b"\x89PNG"})
    return team.person("ann", "editor")


def view(link):
    return httpx.get(link["url"], trust_env=False, verify=False)


def test_a_link_shows_its_note_as_it_is_now_and_nothing_else(team, ann):
    link = ann.call("create_share", identifier="Leeks")
    page = view(link)
    assert "Lift them, as agreed." in page.text
    assert [word for word in ("parsnip", "hr/", "quince", "<script") if word in page.text] == []
    assert "default-src 'none'" in page.headers["content-security-policy"]
    assert link["url"].rpartition("/")[2] not in ann.post("list_shares").text + team.owner.post("audit").text
    ann.call("edit", identifier="Leeks", command="append", content="Then mulch.")
    ann.call("move", identifier="Leeks", destination="beds/")
    assert "Then mulch." in view(link).text


def test_a_link_is_disabled_enabled_and_revoked(team, ann):
    link = ann.call("create_share", identifier="Leeks")
    assert team.person("bea", "editor").refused("set_share", id=link["id"], state="disabled") == "NOT_FOUND"
    for state, status in [("disabled", 404), ("active", 200), ("revoked", 404)]:
        assert ann.call("set_share", id=link["id"], state=state)["state"] == state
        assert view(link).status_code == status
    assert ann.refused("set_share", id=link["id"], state="active") == "INVALID_ARGUMENT"
    assert view(link).text == view({"url": link["url"][:-4]}).text


def test_a_link_expires_and_can_be_extended(ann):
    link = ann.call("create_share", identifier="Leeks", expires="1s")
    wait_until(lambda: view(link).status_code == 404)
    assert ann.call("list_shares")["results"] == []
    ann.call("set_share", id=link["id"], expires="1d")
    assert view(link).status_code == 200


@pytest.mark.parametrize(
    ("operation", "arguments"),
    [
        ("add_member", {"name": "ann", "role": "viewer"}),
        ("remove_member", {"name": "ann"}),
        ("share_project", {"project": "notes", "visibility": "private"}),
        ("remove_project", {"project": "notes", "delete_notes": True}),
    ],
)
def test_a_link_ends_with_its_makers_right_to_the_note(team, ann, operation, arguments):
    link = ann.call("create_share", identifier="Leeks")
    team.owner.call(operation, **arguments)
    assert view(link).status_code == 404


def test_a_deleted_notes_link_shows_no_successor(ann):
    link, note = ann.call("create_share", identifier="Leeks"), ann.call("read", identifier="Leeks")
    ann.call("delete", identifier="Leeks")
    for title in ("Leeks", note["id"]):
        ann.call("write", title=title, content="Another.")
    assert view(link).status_code == 404


def test_only_editors_share_and_only_notes(team, ann):
    assert team.person("bea", "viewer").refused("create_share", identifier="Leeks") == "FORBIDDEN"
    assert ann.refused("create_share", identifier="a.png") == "INVALID_ARGUMENT"


def test_a_link_in_another_workspace_is_listed_and_changed_by_its_id(team, ann):
    link = team.server.call("create_share", project=f"{team.name}/notes", identifier="Leeks")
    assert link["id"] in team.server.post("list_shares").text
    team.server.call("set_share", id=link["id"], state="revoked")
    assert view(link).status_code == 404
