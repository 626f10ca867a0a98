"""A note's frontmatter for a reader. Its values are text, but for wikilinks, web addresses and tags."""

from __future__ import annotations

import json
import re
from html import escape

from markupsafe import Markup

from scrubjay.gateway.web.markdown.inline import Inline
from scrubjay.gateway.web.markdown.links import Links, Target
from scrubjay.gateway.web.markdown.sanitising import Seal
from scrubjay.gateway.web.visit import Visit
from scrubjay.notes.head import Head
from scrubjay.notes.property_links import WIKILINK
from scrubjay.notes.standard_links import Wikilink

_WEB_ADDRESS = re.compile(r"https?://\S+")
# The page shows these in its own way, or they only name the note.
_UNSHOWN = ("title", "permalink")


def render_properties(
    visit: Visit, path: str, head: Head, unresolved: dict[str, str | None]
) -> dict[str, list[Markup]]:
    """Adds to `unresolved`."""
    texts = {name: _texts(value) for name, value in head.properties.items() if name not in _UNSHOWN}
    found = (link for values in texts.values() for text in values for link in WIKILINK.finditer(text))
    links = Links(visit, path, (Target(Wikilink.of(link[2]).target) for link in found))
    inline = Inline(Seal(), links, lambda _: None, unresolved=unresolved)
    shown = {name: [_value(inline, text) for text in values] for name, values in texts.items()}
    if "tags" in shown:
        shown["tags"] = [inline.tag(name) for name in head.tags]
    return {name: [inline.seal.clean(each) for each in values] for name, values in shown.items() if values}


def _texts(value: object) -> list[str]:
    match value:
        case None | "":
            return []
        case str():
            return [value]
        # To YAML, an unquoted `[[Link]]` is a list in a list.
        case [[str(name)]]:
            return [f"[[{name}]]"]
        case list():
            return [text for each in value for text in _texts(each)]
        case dict():
            return [f"{name}: {', '.join(_texts(each))}" for name, each in value.items()]
    return [json.dumps(value)]


def _value(inline: Inline, text: str) -> str:
    if _WEB_ADDRESS.fullmatch(text):
        return inline.web_link(text, escape(text))
    parts, reached = [], 0
    for found in WIKILINK.finditer(text):
        link = Wikilink.of(found[2])
        shown = inline.link(Target(link.target, False, link.fragment), escape(link.label or link.words))
        parts += [escape(text[reached : found.start()]), shown]
        reached = found.end()
    return "".join([*parts, escape(text[reached:])])
