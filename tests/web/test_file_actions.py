"""Uploading, moving and deleting."""

import pytest
from playwright.sync_api import expect

from tests.web.browsing import assert_usable


def act(page, name, destination=None):
    page.get_by_role("button", name=name, exact=True).click()
    if destination:
        page.get_by_label("New path").fill(destination)
    page.get_by_role("dialog").get_by_role("button", name=name).click()


@pytest.mark.parametrize("product", ["embedded"], indirect=True)
def test_files_are_uploaded_moved_and_deleted(page, project):
    project.put({"in/a.txt": "old a", "in/b.txt": "old b", "Home.md": "[[in/New]]"})
    page.goto(f"/p/{project.id}/folder?path=in")
    page.get_by_role("button", name="Upload").click()
    files = {"a.txt": b"new a", "b.txt": b"new b", "New.md": b"\xef\xbb\xbfnew\r\n"}
    page.get_by_label("Choose files").set_input_files(
        [{"name": name, "mimeType": "text/plain", "buffer": data} for name, data in files.items()]
    )
    a, b, new = (page.get_by_role("dialog").get_by_role("listitem").nth(at) for at in range(3))
    expect(new).to_contain_text("Uploaded.")
    assert project.call("read", identifier="in/a.txt")["content"] == "old a"
    assert_usable(page)
    a.get_by_role("button", name="Replace").click()
    b.get_by_role("button", name="Keep both").click()
    expect(b).to_contain_text("Uploaded as")
    with page.expect_navigation():
        page.get_by_role("button", name="Done").click()
    project.settle()
    stored = sorted(project.stored(path) for path in project.paths() if path.startswith("in/"))
    assert stored == sorted([*files.values(), b"old b"])

    act(page, "Move", "../outside")
    expect(page.get_by_role("alert")).to_contain_text("leaves the project")
    page.keyboard.press("Escape")
    act(page, "Move", "kept")
    expect(page.locator("#toasts")).to_contain_text("Links were repaired in 1 note.")
    page.goto(f"/n/{project.call('read', identifier='kept/New.md')['id']}")
    act(page, "Move", "alone/Renamed")
    expect(page.locator("#toasts")).to_contain_text("Moved.")
    assert project.stored("Home.md") == b"[[alone/Renamed]]"

    act(page, "Delete")
    expect(page.locator("#toasts")).to_contain_text("undo this in Activity")
    page.goto(f"/p/{project.id}/folder?path=kept")
    act(page, "Delete")
    page.wait_for_url(f"**/p/{project.id}")
    assert project.paths() == ["Home.md"]


@pytest.mark.parametrize("product", ["embedded"], indirect=True)
def test_an_upload_replaces_a_locked_note_only_on_purpose(page, project):
    locked = b"---\nlocked: true\nbroken: [\n---\n"
    project.put({"Locked.md": locked, "Open.md": "é\r\n".encode("utf-16")})
    before = project.revisions()
    page.goto(f"/p/{project.id}")
    page.get_by_role("button", name="Upload").click()
    page.get_by_label("Choose files").set_input_files(
        [{"name": name, "mimeType": "text/plain", "buffer": b"new"} for name in ("Locked.md", "Open.md")]
    )
    rows = page.get_by_role("dialog").get_by_role("listitem")
    expect(rows).to_contain_text(["A locked note", "That name is taken"])
    # Playwright declines a question that nobody listens for.
    page.get_by_role("button", name="Override the lock").click()
    assert project.revisions() == before

    project.call("edit", identifier="Open.md", command="append", content="meanwhile")
    page.once("dialog", lambda asked: asked.accept())
    page.get_by_role("button", name="Override the lock").click()
    page.get_by_role("button", name="Replace").click()
    expect(rows).to_contain_text(["Replaced.", "Someone changed it meanwhile"])
    project.settle()
    assert project.stored("Locked.md") == b"new"
