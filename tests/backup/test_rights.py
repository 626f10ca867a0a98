"""Who may back up what, and what a restore cannot give them."""

import json
from contextlib import closing

import pytest

from scrubjay.api.errors import Refusal
from tests.backup.archives import changed, load, members, packed, rows, save
from tests.teams.team import Team


def names_in(path):
    described = ("/workspace.json", "/project.json")
    return [json.loads(data)["name"] for name, data in members(path).items() if name.endswith(described)]


def test_a_backup_holds_what_its_maker_manages(team, tmp_path):
    team.project("shared", {"A.md": "a"})
    team.project("board", {"B.md": "b"}, visibility="private")
    editor, viewer = team.person("ed", "editor"), team.person("vi", "viewer")
    editor.call("project", command="create", name="mine")
    assert names_in(save(team.product, tmp_path / "editor", editor.key)) == ["mine"]
    assert names_in(save(team.product, tmp_path / "owner", team.owner.key)) == ["board", "mine", "shared"]
    assert rows(members(tmp_path / "owner"), "project.json")[0]["access"] is None
    everything = save(team.product, tmp_path / "server", workspace=team.name)
    assert names_in(everything) == [team.name, "board", "mine", "shared"]
    assert editor.key.encode() not in b"".join(members(everything).values())
    for holder, project, code in [
        (editor, "shared", "FORBIDDEN"),
        (editor, "board", "NOT_FOUND"),
        (viewer, None, "FORBIDDEN"),
        (team.key("writer"), None, "FORBIDDEN"),
    ]:
        with pytest.raises(Refusal) as caught:
            save(team.product, tmp_path / "refused", holder.key, project=project)
        assert caught.value.code == code
    assert sorted(path.name for path in tmp_path.iterdir()) == ["editor", "owner", "server"]


def test_a_members_restore_brings_no_rights_and_is_recorded(team, tmp_path):
    editor, other = team.person("ed", "editor"), team.person("other", "editor")
    with closing(Team(team.product)) as elsewhere:
        elsewhere.person("other", "owner")
        old = elsewhere.project("diary", {"A.md": "a"}, visibility="private")
        elsewhere.owner.call("share_project", project="diary", add=["other"])
        elsewhere.owner.call("default_project", project="diary")
        link = elsewhere.owner.call("create_share", project="diary", identifier="A.md")["url"]
        file = save(team.product, tmp_path / "b", workspace=elsewhere.name)
        with pytest.raises(Refusal, match="no workspace"):
            load(team.product, file, editor.key, workspace=elsewhere.name)
    accounts = {name: data for name, data in members(file).items() if not name.startswith("projects/")}
    accounts = changed(accounts, "backup.json", lambda records: records[0]["parts"].pop())
    assert team.owner.http.put("/api/v1/backup/accounts", content=packed(accounts)).status_code == 403
    for holder in (team.person("vi", "viewer"), team.key("writer")):
        with pytest.raises(Refusal) as caught:
            load(team.product, file, holder.key)
        assert caught.value.code == "FORBIDDEN"

    restored = load(team.product, file, editor.key)
    [project] = editor.call("project", command="list")["results"]
    assert (restored.accounts, project["visibility"], project["is_default"]) == ([], "private", False)
    assert project["id"] != old["id"]
    assert (other.projects(), editor.http.get(link).status_code) == ([], 404)
    assert team.holder(elsewhere.owner.key).post("whoami").status_code == 401
    # Not even as a repeat does it show to someone who has the same file.
    with pytest.raises(Refusal, match="already exists"):
        load(team.product, file, other.key)
    assert load(team.product, file, editor.key).projects[0].state == "restored earlier"
    events = team.owner.call("audit", kind="access", project="diary")["results"]
    assert [(each["action"], each["author"]) for each in events] == [("restored project", "ed")]


def test_a_project_of_an_unknown_workspace_is_private(sample, team, tmp_path):
    contents = changed(members(sample), "projects/1/project.json", lambda r: r[0].update(workspace="hr"))
    (file := tmp_path / "b").write_bytes(packed(contents))
    choices = [(file, {}), (file, {"workspace": team.name}), (sample, {}), (sample, {"private": True})]
    tried = [load(team.product, path, team.owner.key, dry_run=True, **choice) for path, choice in choices]
    assert [each.projects[0].visibility for each in tried] == ["private", "workspace", "workspace", "private"]
    assert {each.projects[0].state for each in tried} == {"would be restored"}
    assert team.owner.projects() == []


def test_a_restore_keeps_to_the_quota(sample, team):
    size = sum(len(data) for name, data in members(sample).items() if "/blobs/" in name)
    team.server.call("set_workspace", name=team.name, quota=str(size - 1))
    assert team.owner.http.put("/api/v1/backup/project", content=sample.read_bytes()).status_code == 413
    team.server.call("set_workspace", name=team.name, quota=str(size))
    load(team.product, sample, team.owner.key)
    assert team.owner.call("list_workspaces")["results"][0]["stored_bytes"] == size


def test_the_administrator_recovers_a_whole_workspace(team, tmp_path):
    ann, bo = team.person("ann", "editor"), team.person("bo", "editor")
    ann.call("project", command="create", name="board", visibility="private")
    ann.call("write", project="board", title="Plan", directory="hr", content="Harvest early.")
    agent, ended = team.key(member="ann", projects=["board"], folders=["hr"]), team.key("ended")
    team.owner.call("revoke_key", key="ended")
    link = ann.call("create_share", project="board", identifier="Plan")["url"]
    team.server.call("set_workspace", name=team.name, quota="1", email_domains=["example.com"])

    def standing():
        listed = [team.owner.call(f"list_{kind}")["results"] for kind in ("members", "workspaces", "shares")]
        listed[0] = [each for each in listed[0] if each["name"] != "admin"]
        return listed, team.owner.call("list_keys", all=True), ann.call("project", command="list")

    before, trail = standing(), team.owner.call("audit")["results"]
    file = save(team.product, tmp_path / "b", workspace=team.name)
    team.server.call("remove_workspace", name=team.name, delete_notes=True)
    assert load(team.product, file, dry_run=True).accounts[0].state == "would be restored"
    assert team.name not in team.server.call("whoami")["workspaces"]

    restored = load(team.product, file)
    assert [each.state for each in (*restored.accounts, *restored.projects)] == ["restored"] * 2
    assert standing() == before
    after = team.owner.call("audit")["results"]
    assert [each["action"] for each in after[:2]] == ["restored project", "restored the accounts of"]
    assert after[2:] == trail
    assert "Harvest early" in agent.call("read", identifier="Plan")["content"]
    assert "Harvest early" in bo.http.get(link).text
    assert (bo.projects(), ended.post("whoami").status_code) == ([], 401)

    ann.call("share_project", project="board", remove=["ann"])
    again = load(team.product, file)
    assert [each.state for each in (*again.accounts, *again.projects)] == ["restored earlier"] * 2
    assert ann.projects() == []


def test_accounts_never_go_into_a_workspace_in_use(team, tmp_path):
    with closing(Team(team.product)) as elsewhere:
        contents = members(save(team.product, tmp_path / "b", workspace=elsewhere.name))
    aimed = changed(
        contents, "workspaces/1/workspace.json", lambda records: records[0].update(name=team.name)
    )
    (tmp_path / "b").write_bytes(packed(aimed))
    assert load(team.product, tmp_path / "b").accounts[0].state == "left out"
    assert team.holder(elsewhere.owner.key).post("whoami").status_code == 401
