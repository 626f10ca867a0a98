"""API keys: how they are kept, how they end, and that none outgrows its owner."""

from contextlib import closing

import pytest

from tests.support.waiting import wait_until
from tests.teams.team import Team

READING = {
    "bm_search",
    "bm_recall",
    "bm_find",
    "bm_read",
    "bm_list",
    "bm_context",
    "bm_history",
    "bm_schema",
    "bm_man",
    "bm_project",
}


def test_a_key_is_shown_once(team):
    agent = team.key()
    assert agent.call("whoami")["key"] == "agent"
    assert agent.key not in team.owner.post("list_keys", all=True).text + team.owner.post("audit").text


def test_a_read_only_key_or_viewer_is_offered_no_write_tool(team):
    team.project("notes")
    for holder in (team.key(read_only=True), team.person("ann", "viewer")):
        assert holder.tools() == READING
        assert holder.refused("write", title="A", content="x") == "FORBIDDEN"
        assert holder.refused("project", command="create", name="more") == "FORBIDDEN"
    assert team.key("writer").tools() == READING | {
        "bm_write",
        "bm_edit",
        "bm_move",
        "bm_delete",
        "bm_remember",
    }


def test_a_key_follows_its_owners_role_grants_and_membership(team):
    team.project("board", visibility="private")
    ann = team.person("ann", "editor")
    team.owner.call("share_project", project="board", add=["ann"])
    agent = team.key(by=ann, projects=["board"])
    agent.call("write", title="A", content="x")
    team.owner.call("add_member", name="ann", role="viewer")
    assert agent.refused("write", title="B", content="x") == "FORBIDDEN"
    assert agent.call("read", identifier="A")
    team.owner.call("share_project", project="board", remove=["ann"])
    assert agent.refused("read", project="board", identifier="A") == "NOT_FOUND"
    team.owner.call("remove_member", name="ann")
    assert "Revoked" in team.owner.call("revoke_key", key=agent.record["id"])["message"]
    team.owner.call("add_member", name="ann")
    assert {holder.post("whoami").status_code for holder in (ann, agent)} == {401}


def test_an_agents_key_manages_nothing_though_its_owner_could(team):
    team.project("notes", {"A.md": "x"})
    agent = team.key()
    assert agent.refused("create_key", name="mine") == "FORBIDDEN"
    assert agent.refused("add_member", name="friend") == "FORBIDDEN"
    assert agent.refused("create_share", identifier="A") == "FORBIDDEN"
    assert agent.refused("remove_project", project="notes", delete_notes=True) == "FORBIDDEN"


def test_a_key_for_a_removed_project_does_not_widen(team):
    team.project("notes")
    team.project("other")
    agent = team.key(projects=["notes"])
    assert agent.refused("project", command="create", name="more") == "FORBIDDEN"
    team.owner.call("remove_project", project="notes")
    team.project("notes")
    assert agent.projects() == []


def test_keys_and_links_end_with_the_key_that_made_them(team):
    team.project("notes", {"A.md": "x"})
    team.owner.call("add_member", name="ann")
    ann = team.key("laptop", member="ann", manage=True, expires="2d")
    second = team.key("second", by=ann, manage=True, expires="never")
    third = team.key("third", by=second)
    link = second.call("create_share", identifier="A")["url"]
    assert third.record["expires_at"] == ann.record["expires_at"]
    assert "2 more" in team.owner.call("revoke_key", key=ann.key)["message"]
    assert {holder.post("whoami").status_code for holder in (ann, second, third)} == {401}
    assert team.owner.http.get(link).status_code == 404


def test_members_handle_only_their_own_keys_and_admins_none_of_an_owner(team):
    ann, admin = team.person("ann", "editor"), team.person("bea", "admin")
    assert [key["member"] for key in ann.call("list_keys")["results"]] == ["ann"]
    assert ann.refused("revoke_key", key=admin.record["id"]) == "NOT_FOUND"
    assert ann.refused("create_key", name="x", member="bea") == "FORBIDDEN"
    assert admin.refused("create_key", name="x", member="admin") == "FORBIDDEN"
    assert admin.refused("revoke_key", key="owner") == "FORBIDDEN"
    assert admin.refused("revoke_key", key="laptop") == "AMBIGUOUS"
    assert ann.refused("create_key", name="x", rate_limit=10**6) == "FORBIDDEN"


@pytest.mark.parametrize(
    ("code", "arguments"),
    [
        ("INVALID_ARGUMENT", {"folders": ["/"]}),
        ("INVALID_ARGUMENT", {"folders": [""]}),
        ("INVALID_ARGUMENT", {"projects": [""]}),
        ("INVALID_ARGUMENT", {"projects": ""}),
        ("OUTSIDE_PROJECT", {"folders": ["../up"]}),
        ("NOT_FOUND", {"projects": ["nowhere"]}),
        ("NOT_FOUND", {"member": "nobody"}),
        ("INVALID_ARGUMENT", {"expires": "2020-01-01"}),
        ("INVALID_ARGUMENT", {"expires": "3 days ago"}),
        ("INVALID_ARGUMENT", {"expires": "99999 years"}),
        ("INVALID_ARGUMENT", {"manage": True, "read_only": True}),
        ("ALREADY_EXISTS", {"name": "owner"}),
    ],
)
def test_a_bad_request_makes_no_key(team, code, arguments):
    team.project("notes")
    assert team.owner.refused("create_key", **{"name": "new"} | arguments) == code
    assert [key["name"] for key in team.owner.call("list_keys")["results"]] == ["owner"]


def test_past_its_rate_a_key_is_told_how_long_to_wait_and_others_go_on(team):
    slow, other = team.key("slow", rate_limit=3), team.key("other", rate_limit=3)
    replies = [slow.post("whoami") for _ in range(4)] + [slow.mcp("tools/list")]
    assert [reply.status_code for reply in replies] == [200, 200, 200, 429, 429]
    assert replies[-1].json()["error"] == "RATE_LIMITED"
    assert 1 <= int(replies[-1].headers["retry-after"]) <= 20
    assert other.post("whoami").status_code == 200


def test_a_bucket_refills(team):
    holder = team.key(rate_limit=120)
    wait_until(lambda: holder.post("whoami").status_code == 429)
    wait_until(lambda: holder.post("whoami").status_code == 200, 10)


def test_no_key_is_made_for_a_project_that_its_owner_cannot_see(team):
    team.project("board", visibility="private")
    team.owner.call("add_member", name="ann")
    assert team.owner.refused("create_key", name="x", member="ann", projects=["board"]) == "INVALID_ARGUMENT"


def test_a_name_in_two_workspaces_revokes_neither_key(team):
    with closing(Team(team.product)) as other:
        ours, theirs = team.key(team.name), other.key(team.name)
        listed = {key["id"] for key in team.server.call("list_keys")["results"]}
        assert {ours.record["id"], theirs.record["id"]} <= listed
        assert team.server.refused("revoke_key", key=team.name) == "AMBIGUOUS"
        team.server.call("revoke_key", key=team.name, workspace=other.name)
        assert [holder.post("whoami").status_code for holder in (ours, theirs)] == [200, 401]
