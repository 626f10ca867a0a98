"""`tidy` from end to end: the report, the commit and its undo."""

import json
import shlex

from scrubjay.api.journal import COMMIT
from scrubjay.api.tidying import APPLY_TIDY, TIDY
from tests.history.helpers import save, texts
from tests.support.project import write_files

STORY = "Leeks are sown indoors in March. They move to the north bed in June. The bed is hoed every week. "
STORY += "The first leeks are lifted in November, before the ground freezes."
KEY = "AKIA" + "Q" * 8 + "7XW2M4RB"
NOTES = {
    "Seed List.md": "What to order, for the [[Leeks]].\n\n- [fact] The seed order goes out in January\n",
    "Leeks.md": f"{STORY}\n",
    "old/Leeks copy.md": f"{STORY} Ann mulches them.\n",
    "Shed.md": "Tools.\n",
    "Aphids.md": "Aphids attack the broad beans. Ladybirds eat aphids, and soapy water helps.\n",
    "Blackfly.md": "Black aphids cover broad beans in May. Spray soapy water, or wait for ladybirds.\n",
    "Plan.md": "See [[SeedList]], [[Shed]], [[Leekz]], [[2025/Leeks]], [[Gone]], [[Hut]] ![[map.png]].\n",
    "Gone.md": "Soon deleted.\n",
    "Diary.md": "\ufeffI checked the Seed List.\r\n\r\n- [fact] Our seed order always goes out in January\r\n"
    "- [fact] The seed order goes out in February\r\n- [crop] Kale likes frost\r\n"
    "- [crop] Kale likes frost\r\n- [offer] @valid[2020-01-01,2020-02-01) Free compost ^c1\r\n"
    "- [offer] @valid[2020-01-01,2020-02-01) Free straw [superseded_by:: c1] ^s1\r\n",
    "Locked.md": "---\nlocked: true\n---\nOn the Seed List, and [[seed_list]].\n",
    "Offer.md": "---\nexpires: 2021-01-01\n---\nFrom the Seed List, at half price.\n",
}


def test_the_report_then_one_commit_and_its_undo(project):
    product, here = project.product, {"project": project.name}
    project.put(NOTES)
    project.call("delete", identifier="Gone")
    rename = {"action": "move", "source": "Shed.md", "path": "Barn.md"}
    product.rest(COMMIT, changes=[rename], **here)
    project.settle()
    report = product.rest(TIDY, **here)

    [copies] = report.duplicate_notes
    assert [(note.file_path, note.only_here) for note in copies.notes] == [
        ("old/Leeks copy.md", "Ann mulches them."),
        ("Leeks.md", None),
    ]
    assert len(copies.summary) == 2
    assert all(sentence in STORY for sentence in copies.summary)
    assert {
        cluster.fixable: [(fact.file_path, fact.line) for fact in cluster.facts]
        for cluster in report.duplicate_facts
    } == {True: [("Diary.md", 5), ("Diary.md", 6)], False: [("Diary.md", 3), ("Seed List.md", 3)]}
    assert {link.target: (link.suggestion, link.reason, link.fixable) for link in report.broken_links} == {
        "SeedList": ("Seed List.md", "spelling", True),
        "seed_list": ("Seed List.md", "spelling", False),
        "Shed": ("Barn.md", "renamed", True),
        "Leekz": ("Leeks.md", "typo", False),
        "2025/Leeks": ("Leeks.md", "folder", False),
        "Gone": (None, "deleted", False),
        "Hut": (None, None, False),
    }
    assert [link.target for link in report.missing_attachments] == ["map.png"]
    assert "Barn.md" in [note.file_path for note in report.orphans]
    assert [(each.file_path, each.fact, each.ended) for each in report.expired] == [
        ("Offer.md", None, "2021-01-01"),
        ("Diary.md", f"{project.name}/diary#^c1", "2020-02-01"),
    ]
    assert [(link.file_path, link.mention) for link in report.suggested_links if link.mention] == [
        ("Diary.md", "Seed List")
    ]
    related = {link.file_path: link for link in report.suggested_links if not link.mention}
    assert (list(related), related["Aphids.md"].target_path) == (["Aphids.md"], "Blackfly.md")
    assert "aphids" in related["Aphids.md"].shared_words
    assert "* Plan.md#L1 [[Shed]] -> Barn.md (renamed)" in report.as_text()

    journal = project.revisions()
    planned = product.rest(APPLY_TIDY, dry_run=True, **here)
    assert planned.counts == report.fixable == {"repeats": 1, "broken-links": 2, "mentions": 1}
    assert product.rest(APPLY_TIDY, dry_run=True, only=["repeats"], **here).counts == {"repeats": 1}
    assert (planned.commit, project.revisions()) == (None, journal)
    printed = product.cli("tidy", "--apply", "--project", project.name)
    diary = NOTES["Diary.md"].replace("the Seed List", "the [[Seed List]]")
    diary = diary.replace("frost\r\n- [crop] Kale likes frost", "frost [confirmed:: 2]")
    assert project.stored("Diary.md") == diary.encode()
    assert project.stored("Plan.md").startswith(b"See [[Seed List]], [[Barn]], [[Leekz]], [[2025/Leeks]]")
    assert len(project.revisions()) == len(journal) + 2
    again = product.rest(APPLY_TIDY, **here)
    assert (again.counts, again.commit, len(project.revisions())) == ({}, None, len(journal) + 2)

    project.call("edit", identifier="Plan", command="append", content="Later.")
    product.cli(*shlex.split(printed.rpartition("To take it back: scrubjay ")[2]))
    assert project.stored("Diary.md") == NOTES["Diary.md"].encode()
    assert project.stored("Plan.md").split() == [*NOTES["Plan.md"].encode().split(), b"Later."]


def test_a_key_tidies_and_undoes_only_in_its_folders(team):
    repeat = "- [is] x\n- [is] x\n"
    notes = {"a/One.md": f"On the Seed List, and [[pay-scale]].\n\n{repeat}", "b/Two.md": repeat}
    notes |= {"a/Seed List.md": "", "Seed List.md": "", "a/Pay Scale.md": "", "pay-scale.md": ""}
    team.put("notes", notes)
    narrow, once = team.key(folders=["a"]), {"request_id": "once"}
    assert team.key("viewer", read_only=True).refused("apply_tidy") == "FORBIDDEN"
    done = narrow.call("apply_tidy", **once)
    assert narrow.call("apply_tidy", **once) == done
    # Its link to pay-scale is sound, and a bare [[Seed List]] would lead elsewhere for everyone else.
    tidy = "On the [[a/Seed List|Seed List]], and [[pay-scale]].\n\n- [is] x [confirmed:: 2]\n"
    assert texts(team.owner) == notes | {"a/One.md": tidy}
    assert narrow.call("undo", commit="once")["counts"] == {"reverted": 1}
    assert texts(team.owner) == notes

    both = team.owner.call("apply_tidy", only=["repeats"])["commit"]
    assert [each["file_path"] for each in narrow.call("undo", commit=both)["results"]] == ["a/One.md"]
    assert narrow.refused("undo", commit="typo") == "NOT_FOUND"
    assert team.owner.refused("undo", commit=both, key="owner") == "INVALID_ARGUMENT"


def test_names_and_facts_are_masked(team):
    fact = f"- [fact] @valid[2020-01-01,2020-01-02) The key is {KEY} ^k1\n"
    text = f"{STORY} {KEY}\n\n- {KEY} [[Plain]]\n- [[{KEY} gone]] ![[{KEY}.png]]\n- [is] x\n- [is] x\n{fact}"
    team.put("notes", {f"{KEY}.md": text, f"{KEY} 2.md": text, f"{KEY} 3.md": "", "Plain.md": ""})
    save(team.owner, "Links.md", f"[[{KEY}_2]]")
    calls = [("tidy", {}), ("orphans", {}), ("graph", {"format": "dot"}), ("apply_tidy", {})]
    for operation, arguments in calls:
        reply = json.dumps(team.owner.call(operation, **arguments), ensure_ascii=False)
        assert "•" in reply
        assert KEY.lower() not in reply.lower()


def test_a_hand_edit_of_a_moment_ago_is_tidied_and_not_overwritten(bound, tmp_path):
    project = bound(write_files(tmp_path / "vault", {"Log.md": "- [is] x\n- [is] x\n"}))
    write_files(project.folder, {"Log.md": "- [is] x\n- [is] x\n- [of] by hand\n"})
    project.product.rest(APPLY_TIDY, project=project.name)
    assert project.stored("Log.md") == b"- [is] x [confirmed:: 2]\n- [of] by hand\n"


def test_a_repair_that_would_break_a_strict_schema_is_skipped(project):
    schema = "type: schema\nentity: person\nschema: {works_at: Firm}\nsettings: {validation: strict}"
    person = "---\ntype: person\n---\n- works_at [[{}]]\n".format
    notes = {"Person.md": f"---\n{schema}\n---\n", "Ann.md": person("big_co"), "Bob.md": person("old_oak")}
    project.put(notes | {"Big Co.md": "---\ntype: firm\n---\n", "Old Oak.md": "---\ntype: tree\n---\n"})
    done = project.product.rest(APPLY_TIDY, project=project.name)
    assert [(each.kind, each.file_path) for each in done.changes] == [
        ("skipped", "Bob.md"),
        ("broken-links", "Ann.md"),
    ]
