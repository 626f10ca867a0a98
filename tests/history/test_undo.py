"""Taking back what one key did."""

from tests.history.helpers import actions, save, texts
from tests.support.project import read_files, write_files

LINES = "".join(f"line {n}\n" for n in range(9))


def test_undo_takes_back_one_keys_changes_and_keeps_everyone_elses(team):
    person, agent = team.owner, team.key()
    team.put("notes", dict.fromkeys(["Shared.md", "Clash.md", "Gone.md", "Pond.md"], LINES))
    team.put("notes", {"Index.md": "See [[Pond]].\n"})
    team.project("other", {"Log.md": LINES})
    here = {"project": "notes"}
    before = save(agent, "Early.md", "before the time\n")
    since = agent.call("history", identifier=before["id"], **here)["results"][0]["at"].replace("+", "999+")

    agent.call("edit", identifier="Shared", command="append", content="- agent", **here)
    person.call("edit", identifier="Shared", command="append", content="- person", **here)
    agent.call("edit", identifier="Shared", command="find_replace", find_text="line 1", content="one", **here)
    save(agent, "Clash.md", LINES.replace("line 4", "agent"))
    save(person, "Clash.md", LINES.replace("line 4", "person"))
    agent.call("delete", identifier="Gone", **here)
    agent.call("move", identifier="Pond", destination="old/Bog.md", **here)
    save(agent, "Junk.md", "junk\n")
    save(agent, "Adopted.md", "agent\n")
    save(person, "Adopted.md", "agent\nperson\n")
    save(agent, "Log.md", "", project="other")
    spoiled, journal = texts(person), person.call("changes", **here)["revisions"]

    planned = person.call("undo", key="agent", since=since, dry_run=True)
    assert (texts(person), person.call("changes", **here)["revisions"]) == (spoiled, journal)
    done = person.call("undo", key="agent", since=since)
    assert done == planned | {"dry_run": False}
    assert actions(done) == {
        **dict.fromkeys(["Shared.md", "Index.md", "Log.md"], "reverted"),
        **dict.fromkeys(["Clash.md", "Adopted.md"], "skipped"),
        "Gone.md": "restored",
        "Pond.md": "moved",
        "Junk.md": "deleted",
    }
    undone = texts(person)
    assert undone.pop("Shared.md").split() == [*LINES.split(), "-", "person"]
    assert undone == {
        **dict.fromkeys(["Gone.md", "Pond.md"], LINES),
        **{path: spoiled[path] for path in ("Clash.md", "Adopted.md", "Early.md")},
        "Index.md": "See [[Pond]].\n",
    }
    assert texts(person, "other") == {"Log.md": LINES}
    assert person.call("changes", **here)["revisions"][: len(journal)] == journal
    assert person.call("undo", key="agent", since=since)["counts"] == {"skipped": 2}


def test_undo_asks_which_key_and_is_not_for_every_key(team):
    team.owner.call("add_member", name="ann")
    mine, hers = team.key(), team.key(member="ann")
    save(mine, "a/Mine.md", "x")
    save(hers, "a/Hers.md", "x")
    asked = {"key": "agent", "since": "1h"}
    assert team.owner.refused("undo", **asked) == "AMBIGUOUS"
    assert team.owner.refused("undo", since="1h") == "INVALID_ARGUMENT"
    assert team.key("narrow", folders=["a"]).refused("undo", **asked) == "FORBIDDEN"
    assert "Nothing was changed" in team.owner.call("undo", key="typo", since="1h")["warnings"][0]
    once = {"key": hers.record["id"], "since": "1h", "request_id": "once"}
    assert team.owner.call("undo", **once) == team.owner.call("undo", **once)
    assert list(texts(team.owner)) == ["a/Mine.md"]


def test_a_note_that_a_person_locked_since_is_left(team):
    agent = team.key()
    team.put("notes", {"Theirs.md": LINES, "Ours.md": LINES})
    save(agent, "Theirs.md", f"---\nlocked: true\n---\n{LINES}")
    save(agent, "Ours.md", f"{LINES}more\n")
    team.owner.call("edit", identifier="Ours", command="set_metadata", metadata={"locked": True})
    assert actions(team.owner.call("undo", key="agent", since="1h")) == {
        "Theirs.md": "reverted",
        "Ours.md": "skipped",
    }


def test_on_a_laptop_undo_spares_hand_edits_and_reaches_the_disk(bound, tmp_path):
    project = bound(write_files(tmp_path / "vault", {"Plan.md": LINES}))
    project.call("edit", identifier="Plan", command="find_replace", find_text="line 1", content="agent")
    project.call("write", title="Junk", content="junk")
    edited = (project.folder / "Plan.md").read_text()
    write_files(project.folder, {"Plan.md": f"{edited}by hand\n"})
    shown = project.product.cli("undo", "--key", "local key", "--since", "1h", "--project", project.name)
    assert "Files: 1 deleted, 1 reverted." in shown
    assert read_files(project.folder) == {"Plan.md": f"{LINES}by hand\n".encode()}


def test_a_deleted_file_that_someone_has_put_back_is_not_doubled(team):
    agent = team.key()
    team.put("notes", {"Same.md": LINES, "Other.md": LINES})
    for path, text in {"Same.md": LINES, "Other.md": "new\n"}.items():
        agent.call("delete", identifier=path)
        save(team.owner, path, text)
    team.owner.call("undo", key="agent", since="1h")
    assert texts(team.owner) == {"Same.md": LINES, "Other.md": "new\n", "Other (restored).md": LINES}
