"""The HTML of a shared note."""

import base64
import hashlib
import re
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scrubjay.gateway.share_pages.page import HEADERS, render
from scrubjay.notes.secrets import MASK
from tests.support.secrets import KEY_LINES, TOKEN, key_block


def content(text):
    page = render("Plan", "hidden/Plan.md", text)
    return page.partition("<h1>Plan</h1>")[2].rpartition("</main>")[0].strip()


def assert_inert(markup):
    class Checker(HTMLParser):
        def handle_starttag(self, tag, attributes):
            assert tag not in ("script", "style", "img", "svg", "iframe", "form", "input", "meta", "base")
            for name, value in attributes:
                assert name in ("href", "rel", "class", "start")
                assert name != "href" or value.lower().startswith(("http://", "https://", "mailto:"))

    Checker().feed(markup)


def test_the_page_stands_alone_and_its_policy_allows_only_its_own_style():
    page = render("Q&A </title><script>", "hidden/Plan.md", "Hello")
    [style] = re.findall(r"<style>(.*?)</style>", page, re.DOTALL)
    digest = base64.b64encode(hashlib.sha256(style.encode()).digest()).decode()
    policy = HEADERS["Content-Security-Policy"]
    assert policy.startswith(f"default-src 'none'; style-src 'sha256-{digest}';")
    assert "frame-ancestors 'none'" in policy
    assert "<title>Q&amp;A &lt;/title&gt;&lt;script&gt;</title>" in page
    assert 'name="robots" content="noindex' in page
    assert not re.search(r"hidden|<script|src=|url\(|@import", page)


def test_a_heading_that_repeats_the_title_is_shown_once():
    assert render("Q&A", "Q.md", "# Q&A\n\nHello").count("<h1>") == 1


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        "<img src=x onerror=alert(1)>",
        "<svg><a xlink:href='javascript:alert(1)'>x</a></svg>",
        "[x](javascript:alert(1)) [y](JaVa&#x09;Script:alert(1)) <javascript:alert(1)>",
        "[x](data:text/html,hi) [y](//other.example) <a href=' /n/1' onclick=x>z</a>",
        "<p style='position:fixed' id=x>a</p><style>*{}</style><base href=https://other.example>",
        "<form action=https://other.example><input name=key></form><meta http-equiv=refresh content=0>",
        "<math><mtext><table><mglyph><style><!--</style><img src=x onerror=alert(1)>",
        '![<script>"](x) [[a|<script>]] [](<%3Cscript%3E>)',
        "> [!note] <iframe src=https://other.example>",
    ],
)
def test_nothing_runs_or_loads(text):
    assert_inert(content(text))


@pytest.mark.parametrize(
    "text",
    [
        "---\nowner: hidden\n---\nShown",
        "\ufeff---\r\nowner: [hidden\r\n---\r\nShown",
        "Shown %% hidden %%",
        "Shown\n\n%%\nhidden\n\n```\nhidden\n```\n%%",
        "Shown %% hidden\n\nhidden",
        "%% ` %% Shown %% hidden ` %%",
        "%%\n```\n%%\nShown\n```\ncode\n```\n%% hidden %%",
        "Shown <!-- hidden\n\nhidden -->",
        "Shown ![[hidden]] ![[hidden.png|300]] ![](hidden.png) <img src=hidden.png alt=hidden>",
        "![Shown](hidden/a.png 'hidden')",
        "[[hidden/Shown]] [[hidden/Shown.md#hidden]] [[hidden|Shown]] [[hidden/Shown#^hidden]]",
        "| a |\n| - |\n| [[hidden\\|Shown]] |",
        "<div>\n[[hidden/Shown]] ![[hidden]] %% hidden %%\n</div>",
        "[Shown](hidden/a.md 'hidden') [Shown][ref]\n\n[ref]: hidden.md\n[unused]: hidden.md",
        "[](hidden/Shown.md) [hidden/Shown.md](hidden/Shown.md) <memory://hidden/Shown>",
        "<a href='hidden.md' title=hidden>Shown</a>",
        "[![Shown](hidden.png)](hidden.md)",
        "- [fact] Shown ^hidden",
    ],
)
def test_nothing_private_shows(text):
    shown = content(text)
    assert "Shown" in shown
    assert "hidden" not in shown
    assert "href" not in shown


def test_web_links_stay_links():
    rel = 'rel="noopener noreferrer nofollow"'
    assert content("[a](https://a.example/?b=1&c) <me@a.example>") == (
        f'<p><a href="https://a.example/?b=1&amp;c" {rel}>a</a> '
        f'<a href="mailto:me@a.example" {rel}>me@a.example</a></p>'
    )


def test_secrets_are_masked():
    text = "\n".join([f"{TOKEN} [a](https://a.example/?t={TOKEN}) [[{TOKEN}]]", "```", *key_block(), "```"])
    page = render(f"Key {TOKEN}", "Key.md", text)
    assert f"<title>Key {MASK}</title>" in page
    assert not any(secret in page for secret in (TOKEN[4:], *KEY_LINES))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("| a | b |\n| - | -: |\n| 1 | 2 |", '<td>1</td><td class="right">2</td>'),
        ("- [x] Done\n- [ ] Open", '<li><span class="box">☑</span> Done</li>\n<li><span class="box">☐'),
        ("> [!tip]- Mind *this*\n> Body", '<p class="callout-title">Mind <em>this</em></p><p>Body</p>'),
        ("> [!warning]\n> Body", '<blockquote class="callout"><p class="callout-title">Warning</p>'),
        ("é\n```sh\n[[ -f a ]] %% ==b== <!--\n```", "<pre><code>[[ -f a ]] %% ==b== &lt;!--\n</code></pre>"),
        ("`%%` ==bright== [[a|*b*]] [[#Steps]]", "<p><code>%%</code> <mark>bright</mark> *b* Steps</p>"),
        ("Fact[^1]\n\n[^1]: Source", "<p>Fact<sup>1</sup></p>"),
        ("a\0b \ud800", "a\ufffdb \ufffd"),
        ("<div>" * 5000, "nested too deeply"),
        (">" * 5000, "nested too deeply"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_markup(text, expected):
    assert expected in content(text)


PIECES = [
    "[[",
    "]]",
    "![",
    "](",
    ")",
    "|",
    "%%",
    "<!--",
    "-->",
    "`",
    "```",
    "\n",
    "> ",
    "[!a]",
    "é",
    "<",
    ">",
]
PIECES += ['<a href="', '"', "</a>", "<script>", "javascript:", "<img src=x ", "==", "<code>", "- [ ] ", " "]


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_markup_comes_out_inert(text):
    assert_inert(content(text))
