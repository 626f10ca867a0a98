"""A key that is limited to folders sees a project in which nothing else exists."""

import json
import re

import pytest

from tests.teams.team import encoded
from tests.teams.walk import OURS, THEIRS, Secrets, attempts

LOOKING = ("search", "read", "list", "find", "context", "schema", "chunks", "status", "doctor")
LOOKING += ("highlight", "resolve_links")
VARYING = {"id", "updated_at", "project", "permalink", "milliseconds"}


def comparable(reply, project):
    def steady(pairs):
        return {key: value for key, value in pairs if key not in VARYING}

    return json.loads(re.sub(rf"\b{project}\b", "it", reply.text), object_pairs_hook=steady)


def test_hidden_notes_change_no_answer_count_or_score(team):
    """Stronger than a search for markers: the same folder gives the same replies with and without them."""
    team.project("alone", OURS)
    team.project("among", OURS | THEIRS)
    team.settle()
    keys = {name: team.key(name, projects=[name], folders=["team"]) for name in ("alone", "among")}
    tries = attempts(Secrets(team.name, [], [], [], "", "", [], "unknown"))
    for operation in LOOKING:
        for arguments in tries[operation]:
            alone, among = (comparable(key.post(operation, **arguments), name) for name, key in keys.items())
            assert among == alone, (operation, arguments)


def test_a_move_repairs_links_inside_and_changes_no_note_outside(team):
    outside = {"hr/Pay.md": "[[Plan]] and [the plan](../team/Plan.md)\n", "hr/Scheme.md": "Another.\n"}
    team.project("notes", {"team/Plan.md": "[[../hr/Pay]]\n", "team/Rota.md": "[[Plan]]\n"} | outside)
    agent = team.key(folders=["team"])
    moved = agent.call("move", identifier="Plan", destination="team/old/Roadmap.md")
    assert moved["rewritten"] == ["team/Rota.md"]
    assert "outside this key's folders" in moved["warnings"][0]
    assert agent.call("read", identifier="Rota")["content"] == "[[Roadmap]]\n"
    for path, text in outside.items():
        note = team.owner.call("read", identifier=path)
        assert (note["content"], note["version"]) == (text, 1)


def test_a_write_outside_is_refused_alike_whatever_is_there(team):
    team.project("notes", {"hr/Pay.md": "x", "teams/Near.md": "x", "team.md": "x"})
    agent = team.key(folders=["team", "Équipe/Nord"])
    paths = ["hr/Pay.md", "hr/None.md", "teams/Near.md", "team.md", "équipe/Sud/A.md"]
    replies = {agent.post("write", identifier=path, content="y", overwrite=True).text for path in paths}
    assert [json.loads(reply)["error"] for reply in replies] == ["FORBIDDEN"]
    for path in ("TEAM/A.md", "e\u0301quipe/nord/deep/B.md"):
        assert agent.call("write", identifier=path, content="y")["action"] == "created"


def test_the_folders_above_show_only_the_way_down(team):
    team.project("notes", {"a/b/Mine.md": "leek", "a/c/Other.md": "leek", "a/Above.md": "leek"})
    agent = team.key(folders=["a/b"])
    assert [each["file_path"] for each in agent.call("list", path="a")["results"]] == ["a/b"]
    hits = agent.call("search", query="leek", path="a", mode="text")["results"]
    assert [each["file_path"] for each in hits] == ["a/b/Mine.md"]
    assert agent.call("delete", path="a", recursive=True)["deleted"] == ["a/b/Mine.md"]
    assert len(team.owner.call("list", glob="**")["results"]) == 2


def test_a_note_that_moves_across_the_edge_appears_and_vanishes_at_once(team):
    team.project("notes", {"team/Leaving.md": "leek\n", "hr/Coming.md": "parsnip\n"})
    team.settle()
    agent = team.key(folders=["team"])
    cursor = agent.call("changes")["cursor"]
    team.owner.call("move", identifier="Leaving", destination="hr/")
    team.owner.call("move", identifier="Coming", destination="team/")
    hits = agent.call("search", query="leek parsnip")["results"]
    assert [each["file_path"] for each in hits] == ["team/Coming.md"]
    revisions = agent.call("changes", cursor=cursor)["revisions"]
    assert [(each["action"], each["file_path"]) for each in revisions] == [
        ("deleted", "team/Leaving.md"),
        ("created", "team/Coming.md"),
    ]
    assert agent.refused("read", identifier="Coming", version=1) == "NOT_FOUND"


def test_a_limited_key_commits_what_it_uploaded_and_downloads_its_own(team):
    team.project("notes")
    agent = team.key(folders=["team"])
    blob = agent.http.put("/api/v1/blobs?project=notes", content=b"a picture").json()
    changes = [
        {"action": "put", "path": "team/a.png", "checksum": blob["checksum"]},
        {"action": "put", "path": "hr/b.md", "content": encoded("x")},
    ]
    assert [each["error"] for each in agent.call("commit", changes=changes)["outcomes"]] == [
        None,
        "FORBIDDEN",
    ]
    assert agent.http.get(f"/api/v1/blobs/{blob['checksum']}?project=notes").content == b"a picture"


def test_another_callers_request_id_does_not_replay_its_reply(team):
    team.project("notes", {"team/Plan.md": "x", "hr/Pay.md": "[[Plan]]"})
    move = {"identifier": "team/Plan.md", "destination": "team/Scheme.md", "request_id": "1"}
    assert team.owner.call("move", **move)["rewritten"] == ["hr/Pay.md"]
    assert team.key(folders=["team"]).refused("move", **move) == "INVALID_ARGUMENT"


@pytest.mark.parametrize(
    ("claimed", "typed"), [("hr/Pay", "hr/Pay"), ("notes/hr/Pay", "notes/hr/Pay"), ("pay", "Pay")]
)
def test_a_claimed_permalink_does_not_draw_in_what_others_write(team, claimed, typed):
    team.project("notes", {"hr/Pay.md": "x"})
    agent = team.key(folders=["team"])
    agent.call("write", identifier="team/Trap.md", content="x", metadata={"permalink": claimed})
    assert team.owner.refused("edit", identifier=typed, command="append", content="leek") == "AMBIGUOUS"
    assert team.owner.refused("write", identifier=typed, content="leek", overwrite=True) == "AMBIGUOUS"
    assert team.owner.call("edit", identifier="hr/Pay.md", command="append", content="leek")["version"] == 2
    assert agent.call("read", identifier="Trap")["version"] == 1
