"""The page that a share link shows: one note, and nothing of the project around it."""

from __future__ import annotations

import base64
import hashlib
import html
from collections.abc import Mapping

import nh3

from scrubjay.gateway.markup import FORMATTING_TAGS, WEB_ADDRESS, is_too_deep
from scrubjay.gateway.share_pages.markdown import public_html
from scrubjay.notes.head import read_head
from scrubjay.notes.lines import BOM, storable, with_newline
from scrubjay.notes.secrets import mask

_STYLE = """
:root{color-scheme:light dark;--page:#fcfbf9;--ink:#23262b;--soft:#5f6670;--line:#dcdad4;--tint:#f2f0eb;
--link:#235fa4;--mark:#fbeaa6}
@media(prefers-color-scheme:dark){:root{--page:#17191c;--ink:#dfe1e5;--soft:#9ba2ad;--line:#363a41;
--tint:#212429;--link:#8ab8f0;--mark:#574a16}}
body{margin:0;background:var(--page);color:var(--ink);font:1.0625rem/1.65 system-ui,sans-serif;
overflow-wrap:break-word;-webkit-text-size-adjust:100%}
main,footer{max-width:42rem;margin:0 auto;padding:clamp(1rem,5vw,3.5rem) 1.25rem}
footer{padding-top:0;color:var(--soft);font-size:.85rem}
h1,h2,h3,h4,h5,h6{line-height:1.25;margin:1.8em 0 .6em}
h1{font-size:1.9rem}h2{font-size:1.4rem}h3{font-size:1.15rem}main>h1:first-child{margin-top:0}
a[href]{color:var(--link);text-underline-offset:.15em}
p:empty{display:none}
code,kbd{font:.88em ui-monospace,SFMono-Regular,Menlo,Consolas,monospace;background:var(--tint);
padding:.12em .35em;border-radius:4px}
pre{background:var(--tint);padding:.9rem 1rem;border-radius:8px;overflow-x:auto;line-height:1.45}
pre code{padding:0}
blockquote{margin:1.2em 0;padding:0 1rem;border-left:3px solid var(--line);color:var(--soft)}
.callout{padding:.1rem 1rem;border-color:var(--link);border-radius:0 8px 8px 0;background:var(--tint);
color:inherit}
.callout p{margin:.6em 0}.callout-title{font-weight:600}
table{display:block;overflow-x:auto;border-collapse:collapse;margin:1.2em 0}
th,td{padding:.4rem .8rem;border-bottom:1px solid var(--line);text-align:start;vertical-align:top}
.center{text-align:center}.right{text-align:right}
li:has(>.box,>p>.box){list-style:none}.box{display:inline-block;width:1.1em;margin-inline-start:-1.4em}
mark{background:var(--mark);color:inherit}
hr{border:0;border-top:1px solid var(--line);margin:2em 0}
.footnote-definition{display:flex;gap:.5em;align-items:baseline;color:var(--soft);font-size:.9em}
.footnote-definition p{margin:.2em 0}
"""
_STYLE_HASH = base64.b64encode(hashlib.sha256(_STYLE.encode()).digest()).decode()

HEADERS: Mapping[str, str] = {
    "Content-Security-Policy": f"default-src 'none'; style-src 'sha256-{_STYLE_HASH}'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "X-Robots-Tag": "noindex, nofollow",
}

_CLEANER = nh3.Cleaner(
    tags=FORMATTING_TAGS,
    clean_content_tags={"script", "style", "template", "iframe", "noscript", "noembed", "noframes", "title"},
    attributes={"*": set(), "a": {"href"}, "ol": {"start"}},
    attribute_filter=lambda _tag, name, value: value if name != "href" or WEB_ADDRESS.match(value) else None,
    allowed_classes={
        "blockquote": {"callout"},
        "p": {"callout-title"},
        "span": {"box"},
        "div": {"footnote-definition"},
        "th": {"center", "right"},
        "td": {"center", "right"},
    },
    url_schemes={"http", "https", "mailto"},
    link_rel="noopener noreferrer nofollow",
)

_TOO_DEEP = "<p>This note cannot be shown: its lists, quotes or HTML are nested too deeply.</p>"


def render(title: str, path: str, text: str) -> str:
    head = read_head(path, text)
    # A block that is not valid YAML was still meant as frontmatter.
    body = text[head.frontmatter.body_offset :] if head.frontmatter else text.removeprefix(BOM)
    unsafe = public_html(with_newline(storable(body), "\n"))
    content = _TOO_DEEP if is_too_deep(unsafe) else _CLEANER.clean(unsafe)
    name = html.escape(mask(storable(title or head.title)), quote=False)
    heading = f"<h1>{name}</h1>"
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="robots" content="noindex, nofollow">
<title>{name}</title>
<style>{_STYLE}</style>
</head>
<body>
<main dir="auto">{heading}
{content.removeprefix(heading)}</main>
<footer>Shared with Scrubjay</footer>
</body>
</html>
"""
