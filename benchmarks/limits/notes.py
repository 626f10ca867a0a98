"""Trials of the limits on a note and its frontmatter."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterator
from functools import partial

from benchmarks.crowd import Target, wait_for
from benchmarks.limits.trials import (
    LAST_WORD,
    LIMITS,
    REFUSAL,
    Trial,
    filled,
    problems,
    refused,
    require,
    require_found,
    require_named,
    store,
)
from scrubjay.client.sdk import Client

_PATH = "large.md"
_END = f"\n\nA {LAST_WORD} dives for minnows.\n"
# A write adds the first three where they are missing.
_HEAD = "title: Large\ntype: note\npermalink: large\nbird: heron\n"
_PROSE = "The heron waits by pond {n} and watches the reeds until the light goes. " * 7 + "\n\n"
_SHAPES = {
    "one line": "The heron waits by pond {n}. ",
    "one word": "heron{n}",
    "Japanese": "鷺は池{n}のほとりで日が暮れるまで待つ。\n",
    "links": "[[Pond {n}]] ",
    "relations": "- near [[Pond {n}]]\n",
    "headings": "## Pond {n}\n",
    "observations": "- [depth] Pond {n} is deep #water\n",
    "tasks": "- [ ] Dredge pond {n}\n",
    "short paragraphs": "Pond {n}\n\n",
    "open brackets": "[[[",
}


def _largest_note(unit: str, _server: Target, client: Client) -> Iterator[str]:
    text = filled(unit, LIMITS.max_note_bytes, f"---\n{_HEAD}---\n", _END)
    written = client.write(text, identifier=_PATH)
    require(written.checksum == hashlib.sha256(text.encode()).hexdigest(), "other bytes were stored")
    yield "write"
    require(client.read(_PATH).content.rstrip() == text.rstrip(), "another text was read")
    yield "read"
    require_found(client, _PATH)
    yield "keyword"
    require(client.context(_PATH).results, "it has no context")
    yield "context"


def _largest_prose(server: Target, client: Client) -> Iterator[str]:
    """Encoding takes minutes whatever the shape, so only this one waits for it."""
    yield from _largest_note(_PROSE, server, client)
    wait_for(client)
    hits = client.search("a bird plunges to catch small fish", mode="semantic").results
    require(hits and LAST_WORD in hits[0].text, "its last passage is not found by meaning")
    yield "meaning"
    with refused(LIMITS.max_note_bytes):
        client.edit(_PATH, "append", "!")
    yield f"{REFUSAL} of an append"


def _too_large_note(_server: Target, client: Client) -> Iterator[str]:
    text = filled(_SHAPES["links"], LIMITS.max_note_bytes + 1)
    with refused(LIMITS.max_note_bytes):
        client.write(text, identifier=_PATH)
    yield f"{REFUSAL} of a write"
    with refused(LIMITS.max_note_bytes):
        store(client, _PATH, [text.encode()])
    yield f"{REFUSAL} of an upload"


def _many_keys(size: int) -> str:
    return filled("key{n}: pond {n}\n", size, _HEAD, "\n")


def _many_names(size: int) -> str:
    return filled("- Pond {n}\n", size, f"{_HEAD}aliases:\n", "\n")


def _nested(levels: int) -> str:
    return f"{_HEAD}nest: {'[' * (levels - 1)}egg{']' * (levels - 1)}\n"


def _aliased(size: int) -> str:
    """A scalar counts for its length and one more."""
    copies, rest = divmod(size, 64)
    anchors = f"{_HEAD}reed: &r {'r' * 63}\nblank: &b ''\n"
    return f"{anchors}copies: [{', '.join(['*r'] * copies + ['*b'] * rest)}]\n"


def _frontmatter(make: Callable[[int], str], limit: int, _server: Target, client: Client) -> Iterator[str]:
    client.write(f"---\n{make(limit)}---{_END}", identifier=_PATH)
    yield "write"
    require(client.read(_PATH).frontmatter.get("bird") == "heron", "its properties are not read")
    yield "read"
    require_found(client, _PATH)
    require(client.search(filters={"bird": "heron"}).results, "no filter finds it")
    yield "search"
    yield from _unread_frontmatter(make(limit + 1), limit, client)


def _alias_bomb(_server: Target, client: Client) -> Iterator[str]:
    levels = (f"k{n + 1}: &k{n + 1} [{', '.join([f'*k{n}'] * 10)}]\n" for n in range(20))
    yield from _unread_frontmatter(f"k0: &k0 egg\n{''.join(levels)}", LIMITS.max_frontmatter_bytes, client)


def _unread_frontmatter(yaml: str, limit: int, client: Client) -> Iterator[str]:
    """A file is stored as it is, so there the block is left unread, and `status` says why."""
    text = f"---\n{yaml}---\nA pond.\n"
    with refused(limit):
        client.write(text, identifier="past.md", tags=["pond"])
    yield REFUSAL
    store(client, "past.md", [text.encode()])
    wait_for(client, "parse")
    require_named(limit, problems(client))
    yield "reported"


TRIALS = (
    Trial("note: prose", _largest_prose),
    *(Trial(f"note: {name}", partial(_largest_note, unit)) for name, unit in _SHAPES.items()),
    Trial("note: a byte more", _too_large_note),
    Trial("frontmatter: keys", partial(_frontmatter, _many_keys, LIMITS.max_frontmatter_bytes)),
    Trial("frontmatter: other names", partial(_frontmatter, _many_names, LIMITS.max_frontmatter_bytes)),
    Trial("frontmatter: depth", partial(_frontmatter, _nested, LIMITS.max_frontmatter_depth)),
    Trial("frontmatter: YAML aliases", partial(_frontmatter, _aliased, LIMITS.max_frontmatter_bytes)),
    Trial("frontmatter: aliases of aliases", _alias_bomb),
)
