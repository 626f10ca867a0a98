"""Keeps a note's own HTML apart from ours.

Our attributes start with a random seal, which the sanitiser takes off. A note cannot know it, and so can
use no id, class, data attribute, picture or address of this site.
"""

from __future__ import annotations

import re
import secrets
from functools import partial
from html import escape, unescape

import nh3
from markupsafe import Markup

from scrubjay.gateway.markup import FORMATTING_TAGS, WEB_ADDRESS, is_too_deep
from scrubjay.gateway.web.markdown.tree import TooDeep

_NOTES_TAGS = FORMATTING_TAGS | {"ins", "small", "abbr", "cite", "q", "ruby", "rt", "rp"}
_OUR_TAGS = {"img", "figure", "figcaption"}
_NOTES_ATTRIBUTES = {"title", "start", "open", "colspan", "rowspan"}
_OUR_ATTRIBUTES = {
    *("href", "src", "alt", "width", "loading", "dir"),
    *("id", "class", "data-lines", "role", "aria-label", "tabindex"),
}
_HTML = re.compile(
    r"<!--(?:(?!<!--).)*?-->"
    r"""|</?([a-z][a-z0-9]*+)(?:\s++[\w:-]++(?:\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'|[^\s"'<>]++))?)*+\s*+/?>|<""",
    re.IGNORECASE | re.DOTALL,
)
_SOURCE = re.compile(r"""\ssrc\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]*))""", re.IGNORECASE)


class Seal:
    def __init__(self) -> None:
        # Without the slash, the sanitiser would read it as the start of an address's scheme.
        self._secret = f"{secrets.token_hex(8)}/"
        self._cleaner = nh3.Cleaner(
            tags=_NOTES_TAGS | _OUR_TAGS,
            attributes={"*": _NOTES_ATTRIBUTES | _OUR_ATTRIBUTES},
            attribute_filter=partial(_kept, self._secret),
            url_schemes={"http", "https", "mailto"},
            link_rel="noreferrer",
        )

    def tag(self, name: str, content: str | None = "", /, **attributes: object) -> str:
        """`content` is HTML, or None for a tag that has no end. `data_lines` stands for data-lines."""
        written = "".join(
            f' {key.strip("_").replace("_", "-")}="{self._secret}{escape(str(value))}"'
            for key, value in attributes.items()
            if value is not None
        )
        return f"<{name}{written}>" + ("" if content is None else f"{content}</{name}>")

    def clean(self, html: str) -> Markup:
        if is_too_deep(html):
            raise TooDeep
        return Markup(self._cleaner.clean(html))


def _kept(secret: str, tag: str, name: str, value: str) -> str | None:
    if value.startswith(secret):
        return value.removeprefix(secret)
    is_web_link = (tag, name) == ("a", "href") and WEB_ADDRESS.match(value)
    return value if is_web_link or name in _NOTES_ATTRIBUTES or name == "rel" else None


def typed_html(html: str) -> str:
    """Any other tag stays visible as text: `List<String>` loses nothing, and `<title>` swallows nothing.

    This is for the reader's sake. Safety is the sanitiser's job.
    """

    def shown(found: re.Match[str]) -> str:
        name = (found[1] or "").lower()
        if name == "img" and (source := _SOURCE.search(found[0])):
            address = escape(unescape(source[1] or source[2] or source[3] or ""))
            return f'<a href="{address}">{address}</a>'
        if found[0].startswith("<!--"):
            return ""
        return found[0] if name in _NOTES_TAGS else escape(found[0])

    return _HTML.sub(shown, html)
