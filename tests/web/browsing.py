"""A person at a real Chromium."""

from functools import cache
from pathlib import Path

from devtools import node

WIDE, NARROW = {"width": 1360, "height": 860}, {"width": 390, "height": 800}


@cache
def _axe():
    return (node.packages(Path(__file__).with_name("axe")) / "node_modules/axe-core/axe.min.js").read_text()


def barriers(page):
    """What axe finds against WCAG 2.2 AA and its best practices."""
    page.evaluate(_axe())
    found = page.evaluate("axe.run({resultTypes: ['violations'], preload: false})")["violations"]
    return [(rule["id"], element["html"][:200]) for rule in found for element in rule["nodes"]]


def assert_usable(page):
    """Wide and light, then narrow and dark: no barrier, and no scrolling sideways."""
    for size, theme in ((NARROW, "dark"), (WIDE, "light")):
        page.set_viewport_size(size)
        page.emulate_media(color_scheme=theme)
        assert barriers(page) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]


def watch(page, address, faults):
    """Notes every script error, every breach of the page's policy, and every request to another site."""
    page.on("pageerror", lambda error: faults.append(f"script error: {error}"))
    page.on("console", lambda said: "Content Security Policy" in said.text and faults.append(said.text))
    page.on("request", lambda asked: asked.url.startswith(address) or faults.append(f"fetched {asked.url}"))
