"""The graph pages."""

import pytest
from playwright.sync_api import expect

from tests.support.waiting import wait_until
from tests.web.browsing import assert_usable

embedded_only = pytest.mark.parametrize("product", ["embedded"], indirect=True)

ODD = "<img src=x onerror=alert(1)> Café"
NOTES = {
    "garden/Hub.md": "[[Beans]]\n\n- feeds [[Peas]]\n",
    "garden/Beans.md": "[[Far]]",
    "garden/Peas.md": f"---\ntitle: {ODD}\ntype: crop\n---\n",
    "shed/Far.md": "",
    "shed/Rake.md": "[[Hub]]",
    "Alone.md": "",
}
# Counts the frames that the page asks for. The tests wait for their own without being counted.
COUNT_FRAMES = """{
  const ask = requestAnimationFrame.bind(window);
  window.asked = 0;
  window.requestAnimationFrame = (draw) => (window.asked++, ask(draw));
  window.twoFrames = () => new Promise((done) => ask(() => ask(done)));
}"""


def opened(page, address, summary):
    page.add_init_script(COUNT_FRAMES)
    page.goto(address)
    expect(page.locator("#graph-state")).to_have_text(summary)
    return page.locator("canvas")


def picture(page):
    return hash(page.evaluate("twoFrames().then(() => document.querySelector('canvas').toDataURL())"))


def titles(page, heading):
    return page.get_by_role("list", name=heading).locator("bdi")


def test_links_are_followed_by_keyboard_and_by_mouse(page, project):
    project.put(NOTES)
    project.settle()
    canvas = opened(page, f"/p/{project.id}/graph", "6 notes, 4 links")
    expect(page.locator("#legend button")).to_have_text(["garden 3", "shed 2", "Top folder 1"])
    page.get_by_label("Colour by").select_option("type")
    page.locator("#legend").get_by_role("button", name="crop").click()
    expect(titles(page, "1 note found")).to_have_text([ODD])
    page.get_by_label("Colour by").select_option("folder")

    page.get_by_label("Find a note").fill("CAFE")
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name=ODD)).to_be_focused()
    page.get_by_role("button", name="Hub feeds").press("Enter")
    expect(titles(page, "Links to 2 notes")).to_have_text(["Beans", ODD])
    expect(titles(page, "Linked from 1 note")).to_have_text(["Rake"])
    assert_usable(page)

    page.get_by_role("link", name="Its neighbourhood").click()
    expect(page.locator("#graph-state")).to_have_text("4 notes, 3 links")
    page.get_by_role("navigation", name="Depth").get_by_role("link", name="2").click()
    expect(page.locator("#graph-state")).to_have_text("5 notes, 4 links")
    assert_usable(page)

    # A note alone is drawn in the middle.
    alone = project.call("read", identifier="Alone.md")["id"]
    page.goto(f"/n/{alone}/graph")
    expect(page.locator("#graph-state")).to_have_text("1 note, 0 links")
    before = picture(page)
    canvas.click()
    expect(page.locator("#chosen-title")).to_have_text("Alone")
    canvas.click(position={"x": 20, "y": 100})
    expect(page.locator("#chosen")).to_be_hidden()
    assert picture(page) == before
    canvas.dblclick()
    page.wait_for_url(f"**/n/{alone}")


@embedded_only
def test_the_picture_moves_comes_back_the_same_and_rests(page, project):
    project.put(NOTES)
    project.settle()
    canvas = opened(page, f"/p/{project.id}/graph", "6 notes, 4 links")
    fitted = picture(page)
    box, touch = canvas.bounding_box(), page.context.new_cdp_session(page)
    x, y = box["x"] + 20, box["y"] + 100

    def drag():
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x + 40, y, steps=2)
        page.mouse.up()

    def wheel():
        page.mouse.move(x, y)
        page.mouse.wheel(0, -100)

    def pinch():
        for kind, apart in (("touchStart", 40), ("touchMove", 90), ("touchEnd", 0)):
            fingers = [{"x": x + 100 + side * apart, "y": y} for side in (-1, 1) if apart]
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})

    for move in (
        drag,
        wheel,
        pinch,
        lambda: canvas.press("ArrowLeft"),
        lambda: canvas.press("-"),
        page.get_by_role("button", name="Zoom in").click,
        page.get_by_role("button", name="Beans").hover,
    ):
        move()
        wait_until(lambda: picture(page) != fitted)
        page.get_by_role("button", name="Fit").click()
        assert picture(page) == fitted

    page.emulate_media(reduced_motion="no-preference")
    page.reload()
    expect(page.locator("#graph-state")).to_have_text("6 notes, 4 links")
    assert picture(page) == fitted
    asked = page.evaluate("asked")
    picture(page)
    assert page.evaluate("asked") == asked


@embedded_only
def test_a_graph_says_when_it_is_empty_cut_short_or_refused(page, project):
    page.goto(f"/p/{project.id}/graph")
    expect(page.get_by_role("heading", name="No notes to draw")).to_be_visible()
    project.put(NOTES)
    project.settle()
    opened(page, f"/p/{project.id}/graph?max_notes=2", "2 notes, 1 link")
    expect(page.locator("main .notice:visible")).to_contain_text(["these are the 2 best linked notes"])
    page.get_by_role("link", name="Draw up to 8").click()
    expect(page.locator("#graph-state")).to_have_text("6 notes, 4 links")
    expect(page.locator("#cut-short")).to_be_hidden()
    opened(page, f"/p/{project.id}/graph?path=shed", "2 notes, 0 links")
    page.goto(f"/p/{project.id}/graph?path=../up")
    expect(page.get_by_role("alert")).to_contain_text("..")


@embedded_only
def test_a_depth_that_cannot_be_drawn_is_refused(site, project):
    project.put({"Hub.md": ""})
    note = project.call("read", identifier="Hub.md")["id"]
    replies = [site.get(f"/n/{note}/graph", params={"depth": each}) for each in ("5", "0", "6", "deep")]
    assert [reply.status_code for reply in replies] == [200, 400, 400, 400]
