"""bm_remember, and what the other tools do with a fact's id."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from scrubjay.api.errors import Refusal
from scrubjay.api.memory import REMEMBER
from scrubjay.api.shares import CREATE_SHARE
from scrubjay.notes.days import today


def block(reply):
    return reply["fact"].rpartition("#^")[2]


def lines(project, path):
    return [line for line in project.stored(path).decode().splitlines() if line.startswith("- ")]


def test_a_facts_life(project):
    given = {"category": "decision", "tags": ["db"], "source": "agent", "trust": 0.9}
    old = project.call("remember", text="Orders use Redis", valid_from="2025-06-01", **given)
    assert (old["action"], old["file_path"], old["conflicts"]) == ("created", f"inbox/{today()}.md", [])
    assert old["fact"] == f"{old['permalink']}#^{block(old)}"

    again = project.call("remember", text="orders use Redis.")
    assert (again["action"], again["fact"]) == ("reinforced", old["fact"])

    new = project.call("remember", text="Orders use Postgres", valid_from="2025-09-01")
    assert [each["fact"] for each in new["conflicts"]] == [old["fact"]]
    assert "superseded" not in project.stored(old["file_path"]).decode()

    ended = project.call("remember", text="Orders use Postgres", supersedes=old["fact"])
    assert (ended["fact"], ended["superseded"], ended["conflicts"]) == (new["fact"], old["fact"], [])
    fields = f"[source:: agent] [trust:: 0.9] [confirmed:: 2] [superseded_by:: ^{block(new)}]"
    assert lines(project, old["file_path"]) == [
        f"- [decision] @effective[2025-06-01,2025-09-01) Orders use Redis #db {fields} ^{block(old)}",
        f"- [fact] @effective[2025-09-01,) Orders use Postgres ^{block(new)}",
    ]
    project.refused("REVISION_CONFLICT", "remember", text="Orders use Mongo", supersedes=old["fact"])

    corrected = project.call("remember", text="Orders use PostgreSQL", identifier=new["fact"], trust=0.5)
    assert (corrected["action"], corrected["fact"]) == ("corrected", new["fact"])
    project.call("edit", identifier=new["fact"], command="find_replace", find_text="Orders", content="Sales")
    assert project.call("read", identifier=new["fact"])["content"] == (
        f"- [fact] @effective[2025-09-01,) Sales use PostgreSQL [trust:: 0.5] ^{block(new)}\n"
    )

    assert project.call("delete", identifier=new["fact"])["deleted"] == [new["fact"]]
    assert len(lines(project, old["file_path"])) == 1
    assert project.found("PostgreSQL") == []
    project.refused("NOT_FOUND", "delete", identifier=new["fact"])


def test_a_handwritten_fact_in_another_note_is_superseded_in_one_commit(project):
    before = "# Café\r\n\r\n- [hours] Opens at 8\r\n- [hours] Closed on Sundays\r\n"
    project.put({"Café.md": before.encode("utf-16"), "News.md": "# News\n"})
    project.settle()
    [conflict] = project.call("remember", text="The café opens at 9", identifier="News")["conflicts"]
    assert "fact" not in conflict
    new = project.call(
        "remember", text="The café opens at 10", identifier="News", supersedes=conflict["citation"]
    )
    ending = f"@effective[,{today()}) Opens at 8 [superseded_by:: ^{block(new)}] ^{new['superseded'][-8:]}"
    assert project.stored("Café.md").decode().lstrip("\ufeff") == before.replace("Opens at 8", ending)
    assert len({revision.at for revision in project.revisions()[-2:]}) == 1


def test_without_a_note_a_successor_goes_below_the_fact_that_it_ends(project):
    project.put({"Plan.md": "- [plan] Sow in May ^sow\n- [plan] Lift in June\n"})
    project.call("move", identifier="Plan", destination="Beds.md")
    new = project.call("remember", text="Sow in April", supersedes=f"{project.name}/plan#^sow")
    assert (new["action"], new["file_path"]) == ("superseded", "Beds.md")
    assert lines(project, "Beds.md")[1] == f"- [plan] @effective[{today()},) Sow in April ^{block(new)}"


def test_a_fact_in_a_file_just_made_by_hand_is_found(bound):
    project = bound()
    (project.folder / "A.md").write_text("- [plan] Sow ^sow\n- [plan] Hoe\n")
    project.call("delete", identifier="A#^sow")
    (project.folder / "B.md").write_text("- [plan] Lift ^lift\n")
    assert project.call("remember", text="Dig", supersedes="B#^lift")["file_path"] == "B.md"
    assert lines(project, "A.md") == ["- [plan] Hoe"]


def test_agents_that_say_the_same_at_once_make_one_fact(project):
    project.put({"Plan.md": "- [plan] Sow in May\n"})
    with ThreadPoolExecutor(6) as pool:
        texts = ["Sow in May", "Lift in June"] * 3
        replies = list(
            pool.map(lambda text: project.product.rest(REMEMBER, project=project.id, text=text), texts)
        )
    assert len({reply.fact for reply in replies}) == 2
    assert "[confirmed:: 4]" in lines(project, "Plan.md")[0]
    assert ["[confirmed:: 3]" in line for line in lines(project, f"inbox/{today()}.md")] == [True]


def test_a_retry_is_not_a_repeat(project):
    first, second = (project.call("remember", text="Sow in May", request_id="once") for _ in range(2))
    assert first == second
    assert "confirmed" not in project.stored(first["file_path"]).decode()


def test_a_part_of_a_note_never_stands_for_all_of_it(project):
    project.put({"Plan.md": "# Beds\n\n- [plan] Sow ^sow\n- [plan] Lift\n\nA remark. ^remark\n"})
    for part in ("[[Plan#^sow]]", "Plan#^sow", "Plan.md#L4-L4", "[[Plan#Beds|beds]]"):
        project.refused("INVALID_ARGUMENT", "write", identifier=part, content="x", overwrite=True)
        project.refused("INVALID_ARGUMENT", "move", identifier=part, destination="Other.md")
        project.refused("INVALID_ARGUMENT", "history", identifier=part, command="restore", version=1)
        if "^" not in part:
            project.refused("INVALID_ARGUMENT", "delete", identifier=part)
    with pytest.raises(Refusal, match="share all of it"):
        project.product.rest(CREATE_SHARE, project=project.id, identifier="[[Plan#^sow]]")
    project.refused("NOT_FOUND", "delete", identifier="Plan#^remark")
    assert "ends on line 6" in project.call("read", identifier="[[Plan#^remark]]")["warnings"][0]
    assert project.context("Plan#^sow")["file_path"] == "Plan.md"
    assert len(project.call("history", identifier="Plan#^sow")["results"]) == 1


def test_an_id_never_leads_to_another_fact(project):
    project.put({"A.md": "- [plan] Sow ^1\n- [plan] Lift ^2\n- [plan] Dig ^2\n", "B.md": "- [plan] Hoe ^1\n"})
    project.refused("NOT_FOUND", "delete", identifier="Gone#^1")
    project.refused("AMBIGUOUS", "remember", text="Weed", supersedes="^1")
    assert "A.md#L2, A.md#L3" in project.refused("AMBIGUOUS", "delete", identifier="A#^2").message
    project.call("remember", text="Weed", supersedes="A.md#L3")
    assert ["superseded" in line for line in lines(project, "A.md")] == [False, False, True, False]


def test_a_fact_is_not_left_where_it_would_not_hold(project):
    project.put(
        {
            "Expired.md": "---\nexpires: 2020-01-01\n---\n- [pay] Wages come on Fridays\n",
            "Old.md": "- [leave] Leave is twenty days\n- [leave] Ask Omar ^omar\n",
            "New.md": "- supersedes [[Old]]\n- [store] Uses Redis ^redis\n",
            "Billing.md": "- [store] Uses Postgres\n",
        }
    )
    for arguments in (
        {"text": "Wages come on Fridays"},
        {"text": "Leave is twenty days"},
        {"text": "Ask Priya", "supersedes": "Old#^omar"},
    ):
        assert project.call("remember", **arguments)["file_path"] == f"inbox/{today()}.md"
    assert project.call("remember", text="Uses Postgres", supersedes="New#^redis")["file_path"] == "New.md"
    assert "only while its note" in project.call("remember", text="Rain", identifier="Old")["warnings"][0]
    project.call("remember", text="Drones deliver", valid_from="2999")
    assert "does not hold today" in project.call("remember", text="Drones deliver")["warnings"][0]


def test_bad_input_changes_nothing(project):
    project.put({"Locked.md": "---\nlocked: true\n---\n- [plan] Sow ^sow\n", "Open.md": "Text\n"})
    for code, arguments in [
        ("INVALID_ARGUMENT", {"valid_from": "2026-02-30"}),
        ("INVALID_ARGUMENT", {"ttl": "30"}),
        ("INVALID_ARGUMENT", {"ttl": "2020-01-01"}),
        ("INVALID_ARGUMENT", {"trust": 1.5}),
        ("INVALID_ARGUMENT", {"source": "rumour"}),
        ("INVALID_ARGUMENT", {"text": ""}),
        ("TOO_LARGE", {"text": "a" * 1001}),
        ("NOT_FOUND", {"identifier": "Opn"}),
        ("NOT_FOUND", {"identifier": "Open#^none"}),
        ("NOT_FOUND", {"supersedes": "Open#^none"}),
        ("NOT_FOUND", {"supersedes": "Open.md"}),
        ("LOCKED", {"identifier": "Open", "supersedes": "Locked#^sow"}),
    ]:
        project.refused(code, "remember", **{"text": "Rain"} | arguments)
    project.refused("LOCKED", "delete", identifier="Locked#^sow")
    project.refused(
        "INVALID_ARGUMENT", "edit", identifier="Open", command="set_metadata", metadata={"expires": "x"}
    )
