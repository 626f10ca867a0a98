"""Administration: what each caller is offered, and that the forms do what they say."""

import re
from contextlib import closing

import httpx
import pytest
from playwright.sync_api import expect

from tests.teams.team import Team
from tests.web.admin_pages import copied, get, post, tabs
from tests.web.browsing import assert_usable

embedded_only = pytest.mark.parametrize("product", ["embedded"], indirect=True)
EVERY_TAB = ["members", "access", "keys", "shares", "snapshots", "audit"]


@pytest.fixture
def team(product):
    with closing(Team(product)) as team:
        yield team


@embedded_only
def test_each_caller_is_offered_what_they_may_do_and_told_why_not(team):
    assert "No projects yet" in get(team.owner, "/admin/snapshots").text
    team.project("notes", {"team/Plan.md": "Harvest early.\n"})
    team.owner.call("create_snapshot", name="mark")
    viewer, editor, agent = team.person("vi", "viewer"), team.person("ed", "editor"), team.key()
    for holder, offered, reason in [
        (team.person("ad", "admin"), EVERY_TAB, ""),
        (editor, EVERY_TAB[:-1], "your role here is editor"),
        (viewer, ["members", "keys", "snapshots"], "your role here is viewer"),
        (agent, ["snapshots"], "Yours is for working with notes"),
        (team.key("narrow", folders=["team"]), [], "This is not open to you"),
    ]:
        assert tabs(get(holder, "/admin")) == offered
        for closed in set(EVERY_TAB) - set(offered):
            reply = get(holder, f"/admin/{closed}")
            assert (reply.status_code, reason in reply.text) == (403, True)

    def forms(holder, tab):
        return set(re.findall(r'method="post" action="/admin/([\w/]+)"', get(holder, f"/admin/{tab}").text))

    assert forms(team.owner, "members") == {"members", "members/role", "members/remove"}
    assert forms(editor, "members") == forms(viewer, "snapshots") == set()
    assert forms(editor, "snapshots") == {"snapshots", "snapshots/delete"}
    assert forms(agent, "snapshots") == {"snapshots"}
    assert "the editor who created it" in get(editor, "/admin/access").text
    note = f"/n/{team.owner.call('read', identifier='Plan')['id']}"
    assert ["Create link" in get(each, note).text for each in (editor, viewer, agent)] == [True, False, False]
    assert post(editor, "/admin/members", name="friend").status_code == 403


@embedded_only
def test_a_form_changes_only_the_member_and_the_workspace_that_it_names(team):
    here = {"workspace": team.name}
    assert "&lt;b&gt;ann" in post(team.server, "/admin/members", **here, name="<b>Ann", role="admin").text
    assert "ann" not in str(team.server.call("list_members"))
    again = post(team.server, "/admin/members", **here, name=" <b>ANN", role="viewer")
    assert again.json()["error"] == "ALREADY_EXISTS"
    assert post(team.server, "/admin/members/role", **here, name="gone", role="admin").status_code == 404
    members = team.owner.call("list_members")["results"]
    assert {each["name"]: each["role"] for each in members} == {"admin": "owner", "<b>ann": "admin"}
    assert post(team.owner, "/admin/snapshots", name="nowhere").status_code == 400


@embedded_only
def test_a_link_is_made_switched_off_extended_and_revoked(team):
    team.project("notes", {"Plan.md": "Harvest early.\n"})
    note = team.owner.call("read", identifier="Plan")
    link = copied(post(team.owner, f"/n/{note['id']}/share", expires="1d"), "secret")
    [share] = team.owner.call("list_shares")["results"]
    assert link.rpartition("/")[2] not in get(team.owner, "/admin/shares").text
    for change, status, shown in [
        ({"state": "disabled"}, 404, "Switch on"),
        ({"state": "active"}, 200, "Switch off"),
        ({"expires": "never"}, 200, "never expires"),
        ({"state": "revoked"}, 404, "No share links"),
    ]:
        assert shown in post(team.owner, "/admin/shares", id=share["id"], **change).text
        assert httpx.get(link, trust_env=False).status_code == status


def test_a_snapshot_shows_old_text_and_a_reloaded_restore_loses_nothing(team):
    project = team.project("notes", {"a/Plan.md": "<i>Early.\n", "Gone.md": "Gone.\n", "x.bin": b"\0\xff"})
    mark = {"project": project["id"], "snapshot": team.owner.call("create_snapshot")["id"]}
    team.owner.call("write", identifier="a/Plan.md", content="Late.", overwrite=True)
    team.owner.call("delete", identifier="Gone.md")
    for path, shown in [("a/Plan.md", "&lt;i&gt;Early."), ("Gone.md", "Gone.\n"), ("x.bin", "is not text")]:
        assert shown in get(team.owner, "/admin/snapshots/files", **mark, path=path).text

    preview = get(team.owner, "/admin/snapshots/restore", **mark, path="a").text
    assert "Late." in team.owner.call("read", identifier="a/Plan.md")["content"]
    form = dict(re.findall(r'type="hidden" name="(\w+)" value="(.*?)"', preview))
    assert "Restored." in post(team.owner, "/admin/snapshots/restore", **form).text
    assert "Early." in team.owner.call("read", identifier="a/Plan.md")["content"]
    assert team.owner.refused("read", identifier="Gone.md") == "NOT_FOUND"
    team.owner.call("write", identifier="a/Plan.md", content="Later.", overwrite=True)
    assert "Restored." in post(team.owner, "/admin/snapshots/restore", **form).text
    assert "Later." in team.owner.call("read", identifier="a/Plan.md")["content"]


def test_an_admin_invites_a_member_and_gives_them_a_project_and_a_key(team, new_page):
    team.project("board", {"support/Refunds.md": "Thirty days.\n", "Pay.md": "Secret.\n"})
    page = new_page(team.owner.key)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.on("dialog", lambda question: question.accept())
    addresses = []
    page.on("request", lambda request: addresses.append(request.url))

    def press(name):
        page.get_by_role("button", name=name).click()

    def go(tab):
        page.get_by_role("link", name=tab, exact=True).click()

    page.goto("/admin")
    press("Invite")
    page.get_by_label("Email address or name").fill("ann@example.com")
    page.keyboard.press("Enter")
    press("Change role of ann")
    page.get_by_role("radio", name="Viewer").check()
    press("Save")
    expect(page.get_by_role("listitem").filter(has_text="ann@").locator(".chip")).to_have_text("viewer")

    go("Project access")
    press("Make private")
    page.get_by_label("Share with").select_option("ann@example.com")
    press("Share")
    expect(page.get_by_role("button", name="Stop sharing with ann")).to_be_visible()

    go("Keys")
    press("New key")
    page.get_by_label("Name").fill("support-bot")
    page.get_by_label("Owner").first.select_option("ann@example.com")
    page.get_by_role("checkbox", name="board").check()
    page.get_by_label("Only these folders").fill("support\n\n")
    page.get_by_label("Permission").select_option("Manage access")
    press("Create key")
    expect(page.get_by_role("alert")).to_contain_text("could lift its own limits")
    assert_usable(page)
    page.get_by_label("Permission").select_option("Read only")
    press("Create key")
    expect(page.get_by_role("button", name="Copy the key")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_have_text("Copied.")
    bot = team.holder(page.evaluate("navigator.clipboard.readText()"))
    assert bot.call("read", identifier="Refunds")["content"] == "Thirty days.\n"
    assert bot.refused("read", identifier="Pay") == "NOT_FOUND"
    press("Done")
    expect(page.get_by_role("listitem").filter(has_text="support-bot")).to_contain_text("read only")
    assert bot.key not in page.content() + "".join(addresses)
    assert_usable(page)
    press("Revoke support-bot")
    expect(page.get_by_text("support-bot")).to_have_count(0)

    page.goto(f"/n/{team.owner.call('read', identifier='Refunds')['id']}")
    press("Share")
    press("Create link")
    assert "Thirty days." in httpx.get(page.locator("#secret").inner_text(), trust_env=False).text
    press("Done")
    expect(page.locator("#secret")).to_have_count(0)

    go("Administration")
    press("Remove ann")
    expect(page.get_by_text("ann@")).to_have_count(0)
    go("Audit trail")
    for change in ("removed member ann@example.com", "revoked key support-bot", "shared project board"):
        expect(page.get_by_role("main")).to_contain_text(change)


@embedded_only
def test_a_project_goes_back_to_a_snapshot_after_a_preview(team, new_page):
    team.project("notes", {"Plan.md": "Early.\n"})
    page = new_page(team.owner.key)
    page.on("dialog", lambda question: question.accept())
    page.goto("/admin/snapshots")
    page.get_by_role("button", name="New snapshot").click()
    page.get_by_label("Name").fill("before")
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name="Browse before")).to_be_visible()
    team.put("notes", {"New.md": "New.\n"})
    page.get_by_role("link", name="Restore… before").click()
    expect(page.get_by_text("A restore would change nothing.")).to_be_visible()
    page.get_by_role("link", name="Preview deleting newer files too").click()
    expect(page.get_by_role("listitem")).to_contain_text("deleted")
    assert_usable(page)
    page.get_by_role("button", name="Restore now").click()
    expect(page.get_by_text("Restored. 1 file deleted.")).to_be_visible()
    assert team.owner.refused("read", identifier="New.md") == "NOT_FOUND"
    page.get_by_role("link", name="Snapshots").click()
    page.get_by_role("button", name="Delete before").click()
    expect(page.get_by_text("No snapshots yet")).to_be_visible()
    page.goto("/connect")
    page.get_by_text("Edit its settings by hand").click()
    assert_usable(page)
