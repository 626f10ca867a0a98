"""A note's history, and a project's activity."""

from difflib import unified_diff

import pytest
from playwright.sync_api import expect

from scrubjay.api.activity import ACTIVITY
from scrubjay.gateway.web.past.diffs import rows_of
from tests.teams.team import Team
from tests.web.browsing import assert_usable

on_embedded = pytest.mark.parametrize("product", ["embedded"], indirect=True)


def compared(before, after):
    diff = "".join(unified_diff(before.splitlines(True), after.splitlines(True), "a", "b", n=0))
    return [
        (row.kind, row.number, "".join(f"[{text}]" if changed else text for text, changed in row.pieces))
        for row in rows_of(diff)
    ]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_changed_words_are_marked(end):
    before, after = (
        "-- Sow the leeks in May\nsame\n東京に住む\n",
        "-- Sow the red onions in May\nsame\n京都に住む\n",
    )
    assert compared(before.replace("\n", end), after.replace("\n", end)) == [
        ("removed", 1, "-- Sow the [leeks] in May"),
        ("added", 1, "-- Sow the [red onions] in May"),
        ("gap", 0, ""),
        ("removed", 3, "[東]京に住む"),
        ("added", 3, "京[都]に住む"),
    ]


def test_a_rewritten_or_huge_line_is_shown_without_marks():
    for before, after in [("one thing\n", "quite another\n"), ("a b " * 9000 + "\n", "b a " * 9000 + "\n")]:
        assert compared(before, after) == [("removed", 1, before[:-1]), ("added", 1, after[:-1])]


def test_activity_is_by_commit_and_pages_through_all_of_it(project):
    project.put({f"n{number}.md": f"{number}\n" for number in range(5)})
    project.call("move", identifier="n0.md", destination="old/n0.md")
    project.call("delete", identifier="n1.md")

    def past(**asked):
        return project.product.rest(ACTIVITY, project=project.id, **asked)

    first = past(commits=2, list_actors=True)
    [deleted], [moved] = (commit.files for commit in first.results)
    assert (deleted.action, deleted.is_gone, moved.moved_from, moved.is_gone) == (
        "deleted",
        True,
        "n0.md",
        False,
    )
    rest = past(before=first.older_before, files=3)
    [put] = rest.results
    [more] = past(before=put.more_before).results
    assert (put.count, rest.older_before, more.more_before) == (5, None, None)
    assert [file.file_path for file in put.files + more.files] == [f"n{n}.md" for n in range(4, -1, -1)]
    assert first.results[0].agent in first.agents
    assert past(agent=first.results[0].agent).results == first.results
    assert past(author="nobody").results == []


@on_embedded
def test_a_key_for_one_folder_sees_no_other_path_and_a_reader_no_buttons(product, site):
    team = Team(product)
    project = team.project("notes", {"hr/Pay.md": "pay\n", "hr/Rota.md": "rota\n", "team/Plan.md": "plan\n"})
    team.owner.call("move", identifier="hr/Rota.md", destination="team/Rota.md")
    team.owner.call("move", identifier="team/Plan.md", destination="hr/Plan.md")
    limited = team.key(projects=["notes"], folders=["team"], read_only=True)
    seen = [
        (commit["count"], file["action"], file["file_path"], file["moved_from"], file["is_gone"])
        for commit in limited.call("activity")["results"]
        for file in commit["files"]
    ]
    assert seen == [(1, "created", "team/Rota.md", None, False), (1, "created", "team/Plan.md", None, True)]
    shown = site.get(f"/p/{project['id']}/activity", headers={"Authorization": f"Bearer {limited.key}"}).text
    assert [word for word in ("team/Rota.md", "Undo", "hr/") if word in shown] == ["team/Rota.md"]
    team.close()


@on_embedded
def test_restoring_refuses_a_note_that_changed_meanwhile(page, project):
    project.put({"Plan.md": "Sow the leeks in May\n"})
    project.call("edit", identifier="Plan.md", command="find_replace", find_text="May", content="<b>June")
    page.goto(f"/n/{project.call('read', identifier='Plan.md')['id']}/history")
    expect(page.locator(".diff del")).to_have_text(["May"])
    expect(page.locator(".diff ins")).to_have_text(["<b>June"])
    assert_usable(page)

    project.call("edit", identifier="Plan.md", command="append", content="And water them.")
    page.get_by_role("button", name="Restore version 1").click()
    expect(page.locator("#toasts")).to_contain_text("nothing was restored")
    assert b"water" in project.stored("Plan.md")
    page.reload()
    page.get_by_role("button", name="Restore version 1").click()
    expect(page.get_by_text("Version 4")).to_be_visible()
    assert project.stored("Plan.md") == b"Sow the leeks in May\n"


@on_embedded
def test_activity_is_live_and_can_be_undone(page, project):
    def hide(hidden):
        page.evaluate(
            """value => {
                Object.defineProperty(document, "hidden", {value, configurable: true});
                document.dispatchEvent(new Event("visibilitychange"));
            }""",
            hidden,
        )

    commits = page.locator(".timeline > li")
    page.route("**/api/v1/feed?*", lambda route: route.fulfill(status=503), times=1)
    page.goto(f"/p/{project.id}/activity")
    expect(page.locator("#live")).to_have_text("Live")
    project.put({"Plan.md": "Sow the leeks in May\n", "Spare.md": "spare\n"})
    project.call("edit", identifier="Plan.md", command="find_replace", find_text="May", content="June")
    expect(commits).to_have_count(2)
    commits.first.get_by_text("What changed").click()
    expect(page.locator(".diff ins")).to_have_text(["June"])

    with page.expect_event("requestfailed", lambda request: "/feed" in request.url):
        hide(True)
    project.call("delete", identifier="Spare.md")
    hide(False)
    page.get_by_role("button", name="Bring back Spare.md").click()
    expect(commits).to_have_count(4)
    expect(page.get_by_role("button", name="Bring back")).to_have_count(0)
    assert project.stored("Spare.md") == b"spare\n"

    page.once("dialog", lambda asked: asked.accept())
    commits.last.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("alert")).to_contain_text("Plan.md was left as it is")
    assert_usable(page)
    commits.filter(has=page.locator(".diff")).get_by_role("button", name="Undo").click()
    expect(page.locator("#toasts")).to_have_text("Undone in 1 file.")
    assert project.stored("Plan.md") == b"Sow the leeks in May\n"

    project.put({f"bulk/{number}.md": f"{number}\n" for number in range(300)})
    expect(commits.first).to_contain_text("300 files")
    expect(page.locator(".diff ins")).to_be_visible()
    page.get_by_role("link", name="295 more in this change").click()
    expect(page.locator(".changed")).to_have_count(200)
    page.goto(f"/p/{project.id}/activity")
    agent = project.revisions()[2].agent
    page.get_by_label("Whose changes").select_option(f"agent:{agent}")
    expect(commits).to_have_count(2)
