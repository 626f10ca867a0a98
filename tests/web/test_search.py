"""The search page and the top bar's box."""

import html
import random
import re

import pytest
from playwright.sync_api import expect

from scrubjay.api.highlighting import HIGHLIGHT
from scrubjay.gateway.web.searching.reasons import SIGNALS
from scrubjay.gateway.web.searching.unfinished import so_far
from scrubjay.search.highlights import spans_of
from scrubjay.search.query import parse_query
from scrubjay.search.tokens import located_tokens, tokenize
from scrubjay.search.weights import parts_of
from tests.web.browsing import assert_usable

on_embedded = pytest.mark.parametrize("product", ["embedded"], indirect=True)

NOTES = {
    "beds/Leeks.md": "---\ntype: crop\ntags: [winter]\n---\nSown in March.\n\n## Harvest\n\n"
    "We lifted the leeks before the frost.\n\n- [ ] wash the leeks\n",
    "Compost.md": "🌱 Leaf mould and `<script>alert(1)</script>` leek tops go on the compost heap.\n\n"
    "- [rule] @effective[2025-01-01,2026-01-01) Turn the heap weekly\n",
}


@pytest.mark.parametrize(
    ("query", "text", "marked"),
    [
        ("lifting the berries", "She Lifted the berry, and lifts.", ["Lifted", "berry", "lifts"]),
        ("cafe strasse", "🌱 Cafe\u0301 in der Straße", ["Cafe\u0301", "Straße"]),
        ('"leaf mould"', "Leaf-mould is no leaf.", ["Leaf-mould"]),
        ("comp NOT heap", "A compost heap", ["compost"]),
        ("404", "404, not 4040", ["404"]),
        ("東京都", "私は東京都に住む", ["東京都"]),
        ("ガイド", "このｶﾞｲﾄﾞを読む", ["ｶﾞｲﾄﾞ"]),
        ("كتاب", "هذا كِتَاب جديد", ["كِتَاب"]),
        ("ข้าว", "ฉันกินข้าวแล้ว", ["ข้าว"]),
        ("МОСКВА", "Это москва.", ["москва"]),
    ],
)
def test_what_matched_is_marked(query, text, marked):
    assert [text[span.start : span.end] for span in spans_of(text, parse_query(query).words)] == marked


def test_located_tokens_are_the_tokens_that_are_indexed():
    pieces = [*"aB1 -_'’\n東京がｶกิ้서울ßİﬁ½™æ🌱\u0301\u00ad\u200b\u200d", "ｶﾞ", "か\u3099", "किताब", "x" * 41]
    chance = random.Random(1)
    for _ in range(2000):
        text = "".join(chance.choices(pieces, k=8))
        assert [token for token, _, _ in located_tokens(text)] == tokenize(text), ascii(text)


def test_a_query_is_well_formed_at_every_keystroke():
    query = '("leaf mould" OR (leek* AND NOT frost)) AND tag:winter'
    assert [query[:end] for end in range(len(query)) if parse_query(so_far(query[:end])).warning] == []
    assert so_far(query) == query


def test_every_signal_that_counts_has_words():
    class Every(dict):
        def __missing__(self, name):
            return 1

        get = dict.__getitem__

    regimes = [(Every(), False), (Every(tokens=1), False), (Every(tokens=1), True)]
    assert {name for regime in regimes for name in parts_of(*regime)} == set(SIGNALS)


@on_embedded
def test_filters_marks_and_refusals(site, project):
    project.put(NOTES)
    project.settle()

    def shown(**fields):
        return site.get(f"/p/{project.id}/search", params=fields).raise_for_status().text

    def titles(**fields):
        found = re.findall(r'class="hit".*?<bdi>(.*?)</bdi>', shown(**fields), re.S)
        return sorted(re.sub("</?mark>", "", title) for title in found)

    assert titles() == titles(query="leek", since="7d") == titles(query='(leek OR "') == ["Compost", "Leeks"]
    for only in ({"tags": "winter"}, {"note_types": "crop"}, {"path": "beds"}, {"items": "tasks"}):
        assert titles(query="leek", **only) == ["Leeks"]
    assert titles(query="tag:winter") == titles(query="lee", mode="title") == ["Leeks"]
    assert titles(query="heap", valid_at="2025-06-01") == ["Compost"]
    assert titles(query="heap", valid_at="2024-06-01") == []
    assert "<mark>compost</mark>" in shown(query="compsot", mode="text")
    assert "&lt;<mark>script</mark>&gt;" in shown(query="<script>")
    assert "<script>" not in shown(query="<script>", tags='"><script>', since="<script>")
    assert "since is 'soon'" in html.unescape(shown(since="soon"))
    for odd in ({"query": "\0"}, {"page": "x"}, {"page": "99"}, {"path": "../.."}, {"query": "a " * 9000}):
        assert 'name="query"' in shown(**odd)

    for asked in ({"items": "passages"}, {"mode": "text"}):
        hits = project.product.rest(HIGHLIGHT, project=project.id, query="leek frost", explain=True, **asked)
        assert sum(hits.results[0].score_parts.values()) == pytest.approx(hits.results[0].score, abs=0.002)


def test_searching_by_keyboard(page, project):
    project.put(NOTES)
    project.settle()
    leeks = project.call("read", identifier="Leeks")["id"]
    page.goto(f"/p/{project.id}")
    page.keyboard.press("/")
    page.keyboard.type('"lifting fros')
    expect(page.locator("#quick .hit").first.locator("mark")).to_have_text(["lifted", "frost"])
    assert_usable(page)
    page.keyboard.press("Escape")
    expect(page.locator("#quick")).to_be_hidden()
    page.keyboard.press("Enter")
    expect(page.get_by_text("High confidence")).to_be_visible()
    page.get_by_text("Why this result").first.click()
    expect(page.get_by_role("rowheader", name="Score")).to_be_visible()
    page.get_by_role("search").get_by_text("Filters").click()
    assert_usable(page)

    page.get_by_label("Tags").fill("winter")
    page.wait_for_url("**tags=winter")
    page.get_by_role("link", name="All projects").click()
    page.wait_for_url(f"{project.product.url}/search?*")
    expect(page.locator(".hit .place")).to_contain_text([project.name])
    expect(page.get_by_role("searchbox")).to_be_focused()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    page.wait_for_url(f"**/n/{leeks}#L9-L9")


@on_embedded
def test_a_late_answer_is_dropped_and_an_outage_is_told(page, project):
    project.put(NOTES)
    project.settle()
    page.goto(f"/p/{project.id}/search?mode=text")
    page.route("**/hits?query=frost*", lambda route: None)
    with page.expect_request("**/hits?query=frost*"):
        page.get_by_role("searchbox").fill("frost")
    with page.expect_event("requestfailed", lambda request: "frost" in request.url):
        page.get_by_role("searchbox").fill("mould")
    expect(page.locator(".hit strong")).to_have_text(["Compost"])

    page.route("**/hits?query=heap*", lambda route: route.abort())
    page.get_by_role("searchbox").fill("heap")
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    page.get_by_role("searchbox").fill("lifted")
    page.keyboard.press("Enter")
    page.wait_for_url("**/n/*#L9-L9")
