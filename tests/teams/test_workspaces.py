"""Workspaces, roles, private projects, quotas and the audit trail."""

from contextlib import closing

import pytest

from scrubjay.api import headers
from tests.teams.team import Team, encoded


def test_projects_of_one_name_in_two_workspaces_share_nothing(team):
    with closing(Team(team.product)) as other:
        team.project("notes", {"A.md": "leek\n"})
        theirs = other.project("notes", {"A.md": "parsnip\n"})
        assert team.owner.call("search", query="parsnip", mode="text", all_projects=True)["results"] == []
        for name in (theirs["id"], f"{other.name}/notes"):
            assert team.owner.refused("read", project=name, identifier="A") == "NOT_FOUND"
        unknown, known = (team.owner.post("whoami", workspace=name).text for name in ("nowhere", other.name))
        assert known == unknown.replace("nowhere", other.name)
        both = [f"{team.name}/notes", f"{other.name}/notes"]
        assert team.server.refused("search", query="leek", projects=both) == "INVALID_ARGUMENT"


def test_workspace_slash_project_works_everywhere(team):
    name = f"{team.name}/Field Notes"
    [created] = team.server.call("project", command="create", name=name)["results"]
    assert (created["name"], created["workspace"]) == (name, team.name)
    assert name in team.server.projects()
    assert team.server.call("write", project=name, title="A", content="leek")["project"] == name
    for holder in (team.server, team.owner):
        for project in (name, created["id"], name.lower()):
            assert holder.call("search", project=project, query="leek")["results"]
        url = f"memory://{team.name}/field-notes/a"
        assert "leek" in holder.call("read", identifier=url)["content"]
        assert "leek" in holder.mcp("resources/read", uri=url).json()["result"]["contents"][0]["text"]
    with team.product.connect("--project", name) as agent:
        assert agent.call("read", identifier="A")["project"] == name
    assert team.owner.projects() == ["Field Notes"]
    team.server.http.headers[headers.WORKSPACE] = team.name
    assert team.server.call("read", identifier="A")["project"] == "Field Notes"


def test_a_locked_connection_does_not_reach_a_namesake_elsewhere(team, project):
    team.project(project.name, {"A.md": "x"})
    locked = team.holder(team.product.key)
    locked.http.headers[headers.PROJECT] = project.name
    assert locked.refused("read", project=f"{team.name}/{project.name}", identifier="A") == "NOT_FOUND"
    assert locked.refused("project", command="list", workspace=team.name) == "NOT_FOUND"
    assert locked.projects() == [project.name]


def test_a_private_project_is_seen_by_its_members_and_admins(team):
    ann, bea, admin = team.person("ann", "editor"), team.person("bea", "editor"), team.person("cy", "admin")
    ann.call("project", command="create", name="plans", visibility="private")
    assert [holder.projects() for holder in (ann, bea, admin)] == [["plans"], [], ["plans"]]
    assert team.key(by=admin).projects() == []
    assert team.key("named", by=admin, projects=["plans"]).projects() == ["plans"]
    assert ann.call("share_project", project="plans", add=["Bea"])["members"] == ["ann", "bea"]
    assert bea.call("write", title="A", content="x")
    assert bea.refused("share_project", project="plans", visibility="workspace") == "FORBIDDEN"
    assert bea.refused("remove_project", project="plans", delete_notes=True) == "FORBIDDEN"
    ann.call("share_project", project="plans", remove=["bea"])
    assert bea.projects() == []
    ann.call("share_project", project="plans", visibility="workspace")
    assert bea.projects() == ["plans"]


def test_the_administrators_private_projects_are_closed_to_keys_that_name_no_member(team):
    team.project("born", visibility="private")
    team.project("made")
    team.owner.call("share_project", project="made", visibility="private")
    agent = team.key()
    assert agent.projects() == []
    agent.call("project", command="create", name="own", visibility="private")
    assert agent.projects() == ["own"]


def test_an_editor_cannot_turn_everyones_commands_to_a_project(team):
    team.project("board", set_default=True)
    ann = team.person("ann", "editor")
    assert ann.refused("project", command="create", name="mine", set_default=True) == "FORBIDDEN"
    ann.call("project", command="create", name="mine")
    assert ann.refused("default_project", project="mine") == "FORBIDDEN"


def test_a_project_in_an_unknown_workspace_is_refused_for_that(team):
    refusal = team.server.post("project", command="create", name="nowhere/notes").json()
    assert "no workspace 'nowhere'" in refusal["message"]


def test_a_role_alone_changes_the_domains_that_there_are(team):
    assert team.server.refused("set_workspace", name=team.name, domain_role="editor") == "INVALID_ARGUMENT"
    for change, role in [({"email_domains": "example.com"}, "viewer"), ({"domain_role": "editor"}, "editor")]:
        changed = team.server.call("set_workspace", name=team.name, **change)
        assert changed["email_domains"] == {"example.com": role}


def test_nobody_gives_or_takes_a_role_above_their_own(team):
    editor, admin, owner = (team.person(role + "-1", role) for role in ("editor", "admin", "owner"))
    assert editor.refused("add_member", name="new", role="viewer") == "FORBIDDEN"
    assert admin.refused("add_member", name="admin-1", role="owner") == "FORBIDDEN"
    assert admin.refused("add_member", name="owner-1", role="viewer") == "FORBIDDEN"
    assert admin.refused("remove_member", name="owner-1") == "FORBIDDEN"
    assert admin.refused("remove_workspace", name=team.name) == "FORBIDDEN"
    assert owner.refused("remove_member", name="admin") == "FORBIDDEN"
    assert owner.refused("set_workspace", name=team.name, email_domains=["example.com"]) == "FORBIDDEN"
    assert admin.call("add_member", name="editor-1")["role"] == "editor"
    assert owner.call("add_member", name="admin-1", role="owner")["role"] == "owner"


def test_a_quota_counts_every_way_in_and_every_project(team):
    team.server.call("set_workspace", name=team.name, quota="10KB")
    team.project("one", {"A.md": "a" * 4000})
    team.project("two")
    upload = team.owner.http.put("/api/v1/blobs?project=two", content=b"b" * 4000)
    assert upload.status_code == 200
    put = {"action": "put", "path": "C.md", "content": encoded("c" * 3000)}
    assert team.owner.refused("commit", project="two", changes=[put]) == "TOO_LARGE"
    assert team.owner.http.put("/api/v1/blobs?project=two", content=b"d" * 3000).status_code == 413
    refusal = team.owner.post("edit", project="one", identifier="A", command="append", content="more").json()
    assert "quota of 10,000 bytes" in refusal["message"]
    assert team.owner.call("list_workspaces")["results"][0]["stored_bytes"] == 8000
    team.owner.call("move", project="one", identifier="A", destination="B.md")
    team.owner.call("remove_project", project="two")
    assert team.owner.call("edit", project="one", identifier="B", command="append", content="more")


def test_revisions_and_the_audit_trail_name_the_member_and_the_key(team):
    team.project("notes")
    agent = team.key("nightly", by=team.person("ann@example.com", "editor"))
    agent.call("write", title="A", content="x")
    team.owner.call("revoke_key", key="nightly")
    [recent] = team.owner.call("project", command="recent")["results"]
    assert (recent["author"], recent["key"]) == ("ann@example.com", "nightly")
    events = team.owner.call("audit")["results"]
    assert [(each["author"], each["key"], each["action"], each["subject"]) for each in events[:5]] == [
        ("admin", "owner", "revoked key", "nightly"),
        ("ann@example.com", "nightly", "created", "A.md"),
        ("ann@example.com", "laptop", "created key", "nightly"),
        ("admin", events[-1]["key"], "created key", "laptop"),
        ("admin", "owner", "added member", "ann@example.com"),
    ]
    assert team.owner.call("audit", key=agent.record["id"])["results"] == [events[1]]
    assert team.owner.call("audit", member="Ann@example.com", kind="access")["results"] == [events[2]]
    assert team.owner.call("audit", page=2, page_size=2)["results"] == events[2:4]


@pytest.mark.parametrize(
    "arguments", [{"name": "a/b"}, {"name": "--"}, {"quota": "lots"}, {"email_domains": "x"}]
)
def test_a_bad_request_makes_no_workspace(team, arguments):
    before = team.server.call("whoami")["workspaces"]
    assert team.server.refused("create_workspace", **{"name": "new"} | arguments) == "INVALID_ARGUMENT"
    assert team.server.call("whoami")["workspaces"] == before


def test_agents_delete_projects_only_where_the_server_allows_it(team, new_home):
    team.project("notes")
    assert "bm_project_delete" not in team.owner.tools()
    assert team.owner.refused("project_delete", name="notes") == "FORBIDDEN"
    if team.product.is_embedded:
        with closing(Team(new_home(env={"SCRUBJAY_ALLOW_PROJECT_DELETE": "true"}))) as allowing:
            allowing.project("notes", {"A.md": "x"})
            assert "bm_project_delete" in allowing.owner.tools() - allowing.key().tools()
            assert allowing.owner.refused("project_delete", name="notes") == "INVALID_ARGUMENT"
            allowing.owner.call("project_delete", name="notes", delete_notes=True)
            assert allowing.owner.projects() == []
