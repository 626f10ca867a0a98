"""The editor among other tabs, a slow network, a lapsed session and files as people save them."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.editor import Editor, editor_of

pytestmark = pytest.mark.parametrize("product", ["embedded"], indirect=True)

PROSE = "# Café\n\nThe “crème brûlée” costs €5 — déjà vu, naïve garçon.\n\nWe lifted the leeks.\n\nÀ bientôt"


def test_a_hit_is_opened_and_corrected_however_its_file_was_saved(page, project):
    windows = PROSE.replace("\n", "\r\n")
    # What the file holds, and its text after a save.
    files = {
        "Marked.md": (windows.encode("utf-8-sig"), "\ufeff" + windows),
        "Mac.md": (PROSE.replace("\n", "\r").encode(), PROSE.replace("\n", "\r")),
        "Wide.md": (windows.encode("utf-16"), windows),
        "Western.md": (windows.encode("cp1252"), windows),
    }
    project.put({path: data for path, (data, _) in files.items()})
    project.settle()
    for path, (data, text) in files.items():
        page.goto(f"/p/{project.id}/search?query=leeks&mode=text")
        page.locator(".hit", has_text=path).click()
        expect(page.locator(".cited", has_text="We lifted the leeks.")).to_be_in_viewport()
        editor = Editor(page, editor_of(project, path))
        expect(editor.text).to_have_value(PROSE)
        editor.replace("lifted", "sold")
        editor.save()
        expect(editor.state).to_have_text("Saved.")
        expect(editor.problem).to_have_text("" if data == text.encode() else re.compile("now saved as UTF-8"))
        assert project.stored(path).decode() == text.replace("lifted", "sold")

    page.get_by_role("link", name="History").click()
    expect(page.locator(".diff ins")).to_have_text(["sold"])
    expect(page.locator(".timeline > li").first).to_contain_text("on the web")
    page.goto(f"/p/{project.id}/activity")
    page.get_by_role("button", name="Undo").first.click()
    expect(page.locator(".timeline > li")).to_have_count(len(files) + 2)
    assert project.stored(path) == data


def test_signing_out_and_in_loses_and_doubles_nothing(page, project):
    def sign_in(tab):
        tab.get_by_label("Key").fill(project.product.key)
        tab.keyboard.press("Enter")
        expect(tab.get_by_role("button", name="Sign out")).to_be_visible()

    project.put({"Log.md": "start\n"})
    editor = Editor(page, editor_of(project, "Log.md"))
    editor.text.fill("start\nmine\n")
    page.route("**/rewrite", lambda route: (route.fetch(), route.abort()), times=1)
    editor.save()
    expect(editor.problem).to_contain_text("cannot be reached")
    editor.replace("mine", "mine, and more")
    editor.choose("Sign out")
    sign_in(page)
    editor = Editor(page, editor_of(project, "Log.md"))
    expect(editor.text).to_have_value("start\nmine, and more\n")

    other = page.context.new_page()
    other.goto("/projects")
    watching = page.context.new_page()
    watching.goto(f"/p/{project.id}/activity")
    other.get_by_role("button", name="Sign out").click()
    expect(other.get_by_label("Key")).to_be_visible()
    watching.evaluate("dispatchEvent(new Event('online'))")
    expect(watching.locator("#live")).to_contain_text("Signed out")
    editor.save()
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Sign in, in a new tab").click()
    sign_in(opened.value)
    editor.save()
    editor.expect_saved()
    assert project.stored("Log.md") == b"start\nmine, and more\n"


def test_a_draft_displaces_nothing_and_is_in_one_tab_only(page, project):
    project.put({"Log.md": "start\n"})
    address = editor_of(project, "Log.md")
    first = Editor(page, address)
    first.text.fill("start\nhalf a\n")
    # Were both tabs to save that line, each in its own wording, the merge would keep both.
    second = Editor(page.context.new_page(), address)
    expect(second.problem).to_contain_text("Another tab")
    expect(second.text).to_have_value("start\n")

    def type_early(route):
        first.text.fill("early\n")
        first.choose("Save")
        route.continue_()

    page.route("**/editor.js*", type_early, times=1)
    page.reload()
    expect(first.problem).to_contain_text("earlier draft")
    expect(first.text).to_have_value("early\n")
    first.save()
    first.expect_saved()
    page.reload()
    expect(first.text).to_have_value("start\nhalf a\n")


def test_a_clash_in_a_long_note_is_settled_without_retyping_it(page, project):
    lines = "".join(f"line {number}\n" for number in range(1500))
    project.put({"Long.md": f"first\n{lines}last\n"})
    editor = Editor(page, editor_of(project, "Long.md"))
    editor.text.evaluate("""(area) => {
        area.setRangeText("mine", 0, 5);
        area.addEventListener("input", () => (area.dataset.inputs = Number(area.dataset.inputs ?? 0) + 1));
    }""")
    for word in ("first", "last"):
        project.call("edit", identifier="Long.md", command="find_replace", find_text=word, content="theirs")
    editor.save()
    editor.choose("Keep my lines")
    editor.expect_saved()
    assert project.stored("Long.md").decode() == f"mine\n{lines}theirs\n"
    # Each one copies the whole draft.
    assert int(editor.text.get_attribute("data-inputs")) < 10


def test_completing_inside_a_link_keeps_its_heading_and_label(page, project):
    project.put({"Plan.md": "", "Log.md": "[[old#Aims|our aims]]"})
    editor = Editor(page, editor_of(project, "Log.md"))
    editor.text.evaluate("(area) => area.setSelectionRange(2, 2)")
    page.keyboard.type("pla")
    page.get_by_role("option", name="Plan").click()
    expect(editor.text).to_have_value("[[Plan#Aims|our aims]]")
