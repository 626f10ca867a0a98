"""Reading notes in a browser."""

import json
from pathlib import Path

from playwright.sync_api import expect

from tests.web.browsing import assert_usable
from tests.web.test_rendering import address, embedded_only

CACHE = """---
tags: [ops]
owner: "[[Ann]]"
---
## Facts
- [decision] @effective[2020-01-01,2021-01-01) Use Redis [source:: agent] [trust:: 0.8] ^old
- [decision] @effective[2021-01-01,) Use Valkey ^new
- [plan] @effective[2999-01-01,) Use nothing

> [!tip]- Folded
> inside

{filler}
| Size | Cost |
| --- | --- |
| small | 1 |
| large | 9 |
""".format(filler="Words.\n\n" * 40)


def test_a_citation_is_followed_and_copied(page, project):
    project.put({"ops/Cache.md": CACHE, "Start.md": "Intro\n\n- needs [[Cache]]\n"})
    note, cited = address(project, "Cache"), page.locator(".cited")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(f"{note}#L97-L97")
    expect(cited).to_have_text(["large9"])
    expect(cited).to_be_in_viewport()
    page.evaluate("location.hash = '#L11'")
    expect(cited).to_have_text(["inside"])
    expect(cited).to_be_in_viewport()

    facts = page.locator("#context [data-line]")
    expect(facts).to_contain_text(["Ended", "Current", "Not yet true"])
    expect(facts.first).to_contain_text("until 2021-01-01 · source: agent · trust 80%")
    expect(page.locator(".ended")).to_contain_text(["Use Redis"])
    expect(page.get_by_role("link", name="Create Ann")).to_be_visible()
    assert_usable(page)

    page.locator("article li", has_text="Valkey").hover()
    page.locator("#cite").click()
    expect(page.get_by_role("status")).to_have_text("Copied.")
    assert page.evaluate("navigator.clipboard.readText()") == f"{project.product.url}{note}#L7-L7"
    page.locator("article tbody").select_text()
    page.keyboard.press("c")
    expect(cited).to_have_text(["small1", "large9"])

    page.locator("#context").get_by_role("link", name="Start").click()
    expect(cited).to_have_text(["needs Cache"])


@embedded_only
def test_the_tree_long_notes_and_documents(page, project):
    pdf = Path(__file__).parents[1] / "documents/files/report.pdf"
    many = {f"big/{n:03}.txt": "" for n in range(120)}
    long = "".join(f"line {n}\n" for n in range(1, 7001))
    project.put({**many, "big/zz/Deep.md": "deep", "long.log": long, "report.pdf": pdf.read_bytes()})
    tree = page.get_by_role("navigation", name="Folders")
    page.goto(address(project, "big/119.txt"))
    expect(tree.locator("[aria-current]")).to_have_text("119.txt")
    expect(tree.locator("[aria-current]")).to_be_in_viewport()
    tree.get_by_role("button", name="Show more").click()
    expect(tree.locator("ul ul a")).to_have_text([path.removeprefix("big/") for path in many])
    for key in ("Home", "ArrowDown", "ArrowRight"):
        page.keyboard.press(key)
    expect(tree.get_by_role("link", name="Deep")).to_be_visible()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Deep")
    page.get_by_role("navigation", name="Breadcrumb").get_by_role("link", name="zz").click()
    expect(tree.locator("[aria-current]")).to_have_text("zz")
    assert_usable(page)

    page.goto(address(project, "long.log") + "#L6500-L6501")
    expect(page.locator(".cited")).to_have_text(["line 6500", "line 6501"])
    page.get_by_role("link", name="Earlier").first.click()
    expect(page.locator("[data-lines]").first).to_have_text("line 1")

    project.settle()
    third = project.call("read", identifier="report.pdf", start_line=3, end_line=3)["content"].strip()
    page.goto(address(project, "report.pdf") + "#L3-L3")
    assert third
    expect(page.locator(".cited")).to_have_text([third])


ODD = "<img src=x onerror=alert(1)>\"'{{7*7}}"
SCRIPTED = f"""---
title: {json.dumps(ODD + "</title><script>alert(1)</script>")}
tags: [{json.dumps(ODD)}]
{json.dumps(ODD)}: {json.dumps([f"[[{ODD}]]", "javascript:alert(1)", {"nested": ODD}, "w" * 300])}
---
<script>alert(1)</script><style>body {{ display: none }}</style><base href="/elsewhere/">

<div id="toasts" class="top" data-back data-lines="1-99"
  style="position: fixed" onclick="alert(1)">click</div>

<form action="/projects" method="post"><button>send</button></form><iframe src="/"></iframe>

<svg onload=alert(1)><math><mtext><table><mglyph><style><img src=x onerror=alert(1)>

[a](javascript:alert(1)) <a href="jav&#x09;ascript:alert(1)">b</a> <a href="/sign-out">c</a>
![d](data:text/html,x)
![[drawing.svg]] [[{ODD}|{ODD}]]

## {ODD}
- [a&amp;"] {ODD}

> [!x] {ODD}

</div></article></main><plaintext><div title="

The end.
"""


@embedded_only
def test_a_note_full_of_script_stays_text(page, project):
    folder = "<b onclick=alert(1)>'&amp;"
    drawing = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9" onload="alert(1)"/>'
    project.put({f"{folder}/{folder}.md": SCRIPTED, "drawing.svg": drawing})
    dialogs = []
    page.on("dialog", lambda dialog: (dialogs.append(dialog.message), dialog.dismiss()))
    page.goto(address(project, f"{folder}/{folder}.md"))
    expect(page.locator("#context [data-line]")).to_contain_text(ODD)
    expect(page.locator("#tree summary")).to_have_text(folder)
    expect(page.get_by_role("heading", level=1)).to_contain_text(ODD)
    expect(page.locator(".properties")).to_contain_text(f"nested: {ODD}")
    expect(page.locator("article").get_by_text("The end.")).to_be_visible()
    expect(page.locator("article img")).to_have_js_property("naturalWidth", 9)
    assert page.get_by_text("click", exact=True).evaluate("element => element.attributes.length") == 0
    assert page.locator("article .prose").locator("script, style, form, iframe, svg, base").count() == 0
    for link in page.locator("article a[href]").all():
        assert link.get_attribute("href").startswith(f"/p/{project.id}/")
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 390

    page.get_by_role("navigation", name="Breadcrumb").get_by_role("link", name=folder).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(folder)
    page.goto(address(project, "drawing.svg"))
    expect(page.locator("article img")).to_have_js_property("naturalWidth", 9)
    with page.expect_download():
        page.evaluate("location.assign(location.pathname + '/raw')")
    assert dialogs == []
