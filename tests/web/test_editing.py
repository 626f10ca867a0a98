"""People at the editor."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.browsing import assert_usable
from tests.web.editor import Editor, editor_of

embedded_only = pytest.mark.parametrize("product", ["embedded"], indirect=True)


def test_two_people_merge_then_clash(new_page, project):
    project.put({"Plan.md": "\ufeff\r\none\r\n\r\ntwo\r\n\r\n</textarea>&amp; three"})
    ann, bob = (Editor(new_page(), editor_of(project, "Plan.md")) for _ in range(2))
    ann.replace("one", "Ann's")
    ann.save()
    ann.expect_saved()
    bob.replace("three", "Bob's")
    bob.save()
    expect(bob.state).to_contain_text("merged")
    expect(bob.text).to_have_value("\nAnn's\n\ntwo\n\n</textarea>&amp; Bob's")

    bob.replace("two", "red")
    bob.save()
    expect(bob.state).to_have_text("Saved.")
    ann.replace("two", "blue")
    ann.save()
    expect(ann.page.get_by_role("region", name="Their text").locator("mark").first).to_have_text("red")
    expect(ann.text).to_have_value(re.compile("blue"))
    assert b"blue" not in project.stored("Plan.md")
    assert_usable(ann.page)
    project.call("move", identifier="Plan.md", destination="old/")
    ann.choose("Keep my lines")
    ann.expect_saved()
    expect(ann.problem).to_contain_text("moved to old/Plan.md")
    assert (
        project.stored("old/Plan.md").decode() == "\ufeff\r\nAnn's\r\n\r\nblue\r\n\r\n</textarea>&amp; Bob's"
    )


@embedded_only
def test_typed_text_is_never_lost(page, project):
    project.put({"Log.md": "start\n"})
    address = editor_of(project, "Log.md")
    editor = Editor(page, address)
    editor.text.fill("start\nmine\n")
    page.route("**/rewrite", lambda route: route.abort(), times=1)
    editor.save()
    expect(editor.problem).to_contain_text("cannot be reached")

    # The save lands and is merged, but its answer is lost, and then the tab is closed.
    project.call("edit", identifier="Log.md", command="append", content="theirs")
    page.route("**/rewrite", lambda route: (route.fetch(), route.abort()), times=1)
    editor.save()
    expect(editor.problem).to_contain_text("cannot be reached")
    assert b"mine" in project.stored("Log.md")
    page, closed = page.context.new_page(), page
    closed.close()
    editor = Editor(page, address)
    expect(editor.text).to_have_value("start\nmine\n")

    def type_meanwhile(route):
        editor.replace("start", "typed meanwhile")
        route.continue_()

    page.route("**/rewrite", type_meanwhile, times=1)
    with page.expect_response("**/rewrite"):
        editor.save()
    expect(editor.state).to_contain_text("Not saved yet")
    page.reload()
    expect(editor.text).to_have_value("typed meanwhile\nmine\n")
    editor.save()
    editor.expect_saved()
    assert project.stored("Log.md").split() == b"typed meanwhile theirs mine".split()

    project.call("delete", identifier="Log.md")
    editor.replace("mine", "after a deletion")
    editor.save()
    editor.choose("Bring it back, and save")
    editor.expect_saved()
    assert b"after a deletion" in project.stored("Log.md")

    editor.text.fill("stranded")
    project.call("delete", identifier="Log.md")
    page.reload()
    expect(page.get_by_label("What you had typed")).to_have_value("stranded")
    editor.choose("Keep it as a new note")
    expect(editor.text).to_have_value("stranded")


@embedded_only
def test_a_note_is_made_with_a_link_and_an_image(page, project):
    project.put({"a/Plan.md": "", "b/Plan.md": "", "ideas/Taken.md": ""})
    editor = Editor(page, f"/p/{project.id}/new?folder=ideas&title=Taken")
    editor.text.press_sequentially("See [[pla")
    expect(page.get_by_role("option")).to_have_count(2)
    assert_usable(page)
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(editor.text).to_have_value("See [[a/Plan]]")
    editor.text.evaluate("""async (area) => {
        const canvas = new OffscreenCanvas(9, 9), clipboardData = new DataTransfer();
        canvas.getContext("2d");
        clipboardData.items.add(new File([await canvas.convertToBlob()], "my [shot].png"));
        area.dispatchEvent(new ClipboardEvent("paste", {clipboardData}));
    }""")
    expect(page.get_by_role("region", name="Preview").locator("img")).to_have_js_property("naturalWidth", 9)
    editor.save()
    expect(editor.problem).to_have_text("ideas/Taken.md already exists. Choose another name.")
    page.get_by_label("Title").fill("Fresh")
    editor.save()
    page.wait_for_url(re.compile(r"/n/\w+$"))
    assert project.links("ideas/Fresh.md") == ["a/Plan.md"]
    assert b"![[my-shot--" in project.stored("ideas/Fresh.md")
    assert page.evaluate("Object.keys(localStorage).filter((key) => key.includes('draft'))") == []
