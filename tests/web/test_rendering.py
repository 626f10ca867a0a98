"""What a note's page holds, without a browser."""

import random

import pytest
from bs4 import BeautifulSoup

from scrubjay.api.keys import CREATE_KEY
from scrubjay.gateway.web.markdown.parts import part_at, parts_of
from scrubjay.gateway.web.markdown.rendering import MOST_EMBEDS
from scrubjay.gateway.web.markdown.sanitising import Seal

embedded_only = pytest.mark.parametrize("product", ["embedded"], indirect=True)
SVG = '<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>'


def address(project, path):
    return f"/n/{project.call('read', identifier=path, include_content=False)['id']}"


def prose(site, project, path, **options):
    response = site.get(address(project, path), **options)
    assert response.status_code == 200, response.text
    return BeautifulSoup(response.text, "html.parser").select_one("article > .prose")


def texts(html, selector):
    return [" ".join(each.get_text(" ").split()) for each in html.select(selector)]


def test_links_lead_where_the_graph_says_and_only_within_reach(site, project):
    project.put(
        {
            "team/Start.md": "[[Plan]] [x](Plan.md) [[pay#Two words|wages]] "
            "[[../Plan#^b1]] [[Nobody]]\n\n![[Pay]]",
            "Plan.md": "root",
            "team/Plan.md": "near",
            "hr/Pay.md": "zebra",
        }
    )
    start = prose(site, project, "team/Start.md")
    links = [link["href"] for link in start.select("p > a")]
    root, near, pay = (address(project, path) for path in ("Plan.md", "team/Plan.md", "hr/Pay.md"))
    assert links[:4] == [root, near, f"{pay}#h-two-words", f"{root}#%5Eb1"]
    assert project.links("team/Start.md")[:5] == ["Plan.md", "team/Plan.md", "hr/Pay.md", "Plan.md", None]
    assert links[4] == f"/p/{project.id}/new?folder=team&title=Nobody"
    assert texts(start, "figure p") == ["zebra"]

    key = project.product.rest(CREATE_KEY, name=project.name, folders=["team"], read_only=True).key
    headers = {"Authorization": f"Bearer {key}"}
    narrowed = prose(site, project, "team/Start.md", headers=headers)
    assert [link["href"] for link in narrowed.select("a")] == [near, near]
    assert texts(narrowed, ".unresolved") == ["wages", "../Plan > ^b1", "Nobody", "Pay"]
    assert {site.get(pay + page, headers=headers).status_code for page in ("", "/raw", "/context")} == {404}


MARKUP = """---
title: Tour
---
# Tour
%% hidden
still hidden %%
==a **b**== a == b #tag \\#no #12 `%%c%% #d` List<String> https://example.com/a.[^n] ^first

> [!warning]- Mind
> below

- [x] done
  - [idea] inner

| a |
|--:|
| [[#Tour\\|top]] |

```
one
two
```
![far](https://example.com/x.png) ![[pic.svg|40]] 100%% sure

[^n]: Foot
"""


@embedded_only
@pytest.mark.parametrize("saved", [MARKUP, "\ufeff" + MARKUP.replace("\n", "\r\n")], ids=["clean", "windows"])
def test_obsidians_markup_and_the_lines_of_each_block(site, project, saved):
    project.put({"Tour.md": saved, "pic.svg": SVG})
    html = prose(site, project, "Tour.md")
    assert {each["data-lines"]: each.text.strip() for each in html.select("[data-lines]")} == {
        "7-7": "a b a == b #tag #no #12 %%c%% #d List<String> https://example.com/a.1",
        "9-9": "Mind",
        "10-10": "below",
        "12-12": "done",
        "13-13": "idea inner",
        "15-15": "a",
        "17-17": "top",
        "20-20": "one",
        "21-21": "two",
        "23-23": "far  100%% sure",
        "25-25": "Foot",
    }
    assert (texts(html, "mark"), texts(html, ".tag"), texts(html, ".category")) == (
        ["a b"],
        ["#tag"],
        ["idea"],
    )
    assert [each["id"] for each in html.select("[id]")] == ["^first", "fn-1"]
    assert [a["href"] for a in html.select(".external")] == [
        "https://example.com/a",
        "https://example.com/x.png",
    ]
    assert [(img["src"], img["width"]) for img in html("img")] == [
        (address(project, "pic.svg") + "/raw", "40")
    ]
    assert html.select("details.callout.warn:not([open])")
    assert html.select(".task.done")


@embedded_only
def test_embeds_take_a_section_or_block_and_neither_loop_nor_multiply(site, project):
    project.put(
        {
            "Host.md": "![[Guest#Two]]\n\n![[Guest#^item]]\n\n![[Guest#^table]]\n\n"
            "![[Loop]]\n\n![[Guest#None]]",
            "Guest.md": "# One\n- a ^item\n- b\n\n|t|\n|-|\n\n^table\n# Two\nsecond\n## Sub\n# Three\nthird",
            "Loop.md": "round ![[Host]] ![[Loop]]",
            "Many.md": "![[Guest]]\n\n" * 100,
        }
    )
    host = prose(site, project, "Host.md")
    assert texts(host, "figure") == ["Guest > Two second Sub", "Guest a", "Guest t", "Loop round Host Loop"]
    assert texts(host, "p > a")[-1] == "Guest > None"
    assert not host.select("figure [id], figure [data-lines]")
    assert len(prose(site, project, "Many.md")("figure")) == MOST_EMBEDS


@embedded_only
def test_no_mixture_of_markup_fails_or_brings_attributes_of_its_own(site, project):
    pieces = [
        *"[]()#^|\\*`>-éa<:\0",
        *("[[", "]]", "![[", "==", "%%", "```", "1.", "<!--", "-->", "[^1]", "[!x]", "[x]", "~~", "&#0;"),
        *(
            "\n",
            "\n\n",
            " ",
            "    ",
            "|-|",
            "- [",
            "<div ",
            "</div>",
            "<table>",
            '"',
            "<a href=",
            "<img src=",
        ),
        '<p id="own" class="own" data-lines="own" data-back role="own">',
        *('<a href="/own">', "(javascript:own)"),
    ]
    chance = random.Random(10)
    notes = {f"{n}.md": "".join(chance.choices(pieces, k=400)) for n in range(20)}
    project.put(notes)
    for path in notes:
        for element in prose(site, project, path)(True):
            assert "data-back" not in element.attrs
            assert not {"own", "['own']", "/own", "javascript:own"} & set(map(str, element.attrs.values()))


@embedded_only
def test_a_note_nested_too_deeply_is_shown_as_typed(site, project):
    notes = {"Quotes.md": ">" * 5000 + " a", "Tags.md": "<div>" * 5000}
    project.put(notes)
    for path, text in notes.items():
        assert texts(prose(site, project, path), "[data-lines='1-1']") == [text]


def test_a_web_link_survives_whatever_the_seal_is():
    for seal in (Seal() for _ in range(50)):
        assert 'href="https://example.com"' in seal.clean(seal.tag("a", "x", href="https://example.com"))


def test_a_long_text_is_cut_between_blocks_and_loses_no_line():
    text = "a\n\n" * 1400 + "```\n" + "b\n\n" * 500 + "```\n\n## Far away\nc ^id\n~~~\n" + "d\n" * 7000
    parts = parts_of(text, 4)
    assert [line for part in parts for line in part.lines] == text.splitlines()
    assert [(part.lines[0], part.fence) for part in parts] == [("a", ""), ("## Far away", ""), ("d", "~~~")]
    places = ["", "L4", f"L{parts[1].first}-L9999", "h-far-away", "^id", "L999999", "h-none"]
    assert [part_at(parts, place) for place in places] == [0, 0, 1, 1, 1, 2, 0]


def test_a_files_bytes_cannot_run_and_are_sent_once(site, project):
    files = {
        "a.svg": SVG.encode(),
        "é;b.html": b"<script>alert(1)</script>",
        "c.gif": b"GIF89a",
        "d.bin": b"",
    }
    project.put(files)
    sent = {}
    for path, data in files.items():
        response = site.get(raw := address(project, path) + "/raw")
        assert response.content == data
        assert response.headers["content-security-policy"].startswith("sandbox;")
        assert response.headers["x-content-type-options"] == "nosniff"
        assert site.get(raw, headers={"If-None-Match": response.headers["etag"]}).status_code == 304
        sent[path] = response.headers["content-type"], response.headers["content-disposition"]
    assert list(sent.values()) == [
        ("image/svg+xml", "attachment; filename*=UTF-8''a.svg"),
        ("application/octet-stream", "attachment; filename*=UTF-8''%C3%A9%3Bb.html"),
        ("image/gif", "inline; filename*=UTF-8''c.gif"),
        ("application/octet-stream", "attachment; filename*=UTF-8''d.bin"),
    ]
