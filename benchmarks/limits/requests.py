"""Trials of the limits on a query, a page, a walk of links, a path and a key's rate."""

from __future__ import annotations

import json
import random
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from itertools import count
from typing import Any

from benchmarks.crowd import Target, import_notes, wait_for
from benchmarks.limits.trials import (
    LAST_WORD,
    LIMITS,
    REFUSAL,
    Trial,
    filled,
    key_beside,
    refused,
    require,
    require_found,
    require_named,
)
from scrubjay.api.graph import GRAPH
from scrubjay.client.sdk import Client
from scrubjay.client.sockets import socket_to

_QUERIES = {
    "distinct words": "pond{n} ",
    "alternatives": "pond{n} OR ",
    "prefixes": "pond{n}* OR ",
    "phrases": '"by pond{n}" OR ',
    "Japanese": "鷺は池{n}で待つ",
}
_LAYER, _LINKS = 200, 50


def _ponds(client: Client) -> None:
    import_notes(client, ((f"{n}.md", f"A heron waits by pond{n}. 鷺は池{n}で待つ。") for n in range(300)))
    wait_for(client)


def _longest_query(unit: str, _server: Target, client: Client) -> Iterator[str]:
    _ponds(client)
    yield "(import)"
    most = LIMITS.max_query_characters
    query = filled(unit, most - 5 if unit.isascii() else 3 * most)[: most - 5] + "heron"
    for mode in ("hybrid", "text"):
        require(client.search(query, mode=mode).results, f"{mode} search finds nothing")
        yield mode
    client.recall(query)
    yield "recall"
    for call in (client.search, client.recall):
        with refused(most):
            call(query + "s")
    yield REFUSAL


def _largest_page(_server: Target, client: Client) -> Iterator[str]:
    _ponds(client)
    yield "(import)"
    most = LIMITS.max_page_size
    calls: dict[str, Callable[..., Any]] = {
        "search": partial(client.search, "heron"),
        "list": client.list,
        "context": partial(client.context, "*"),
        "recent": partial(client.project, "recent"),
    }
    for name, call in calls.items():
        require(len(call(page_size=most).results) == most, f"the page of {name} is not full")
        yield name
    for call in calls.values():
        with refused(most):
            call(page_size=most + 1)
    yield REFUSAL


def _deepest_walk(_server: Target, client: Client) -> Iterator[str]:
    """Layers of notes, in which each links to many of the next, so that the walk must go all the way."""
    most, chance = LIMITS.max_graph_depth, random.Random(0)
    texts = {"start.md": " ".join(f"[[1-{n}]]" for n in range(_LAYER))}
    for layer in range(1, most + 2):
        for n in range(_LAYER):
            targets = chance.sample(range(_LAYER), _LINKS)
            texts[f"{layer}-{n}.md"] = " ".join(f"[[{layer + 1}-{each}]]" for each in targets)
    import_notes(client, texts.items())
    wait_for(client, "parse")
    yield "(import)"
    [found] = client.context("start", depth=most, max_related=LIMITS.max_page_size).results
    require(len(found.related) == LIMITS.max_page_size, "related notes are missing")
    yield "context"
    graph = client.call(GRAPH, GRAPH.arguments(identifier="start", depth=most))
    require(len(graph.nodes) == 1 + most * _LAYER, f"the graph has {len(graph.nodes):,} notes")
    yield f"graph of {len(graph.edges):,} links"
    with refused(most):
        client.context("start", depth=most + 1)
    with refused(most):
        client.call(GRAPH, GRAPH.arguments(identifier="start", depth=most + 1))
    yield REFUSAL


def _longest_path(folder: str, _server: Target, client: Client) -> Iterator[str]:
    most, step = LIMITS.max_path_bytes, len(folder.encode())
    folders, rest = divmod(most - len("n.md"), step)
    path = f"{folder * folders}{'n' * rest}n.md"
    client.write(f"A {LAST_WORD}.", identifier=path)
    yield "write"
    require(client.read(path).file_path == path, "it has another path")
    require_found(client, path)
    yield "read and search"
    with refused(most):
        client.write("A heron.", identifier=path.replace("n.md", "nn.md"))
    yield REFUSAL


def _highest_rate(server: Target, client: Client) -> Iterator[str]:
    """Without the SDK, which waits when it is told to."""
    most, key = LIMITS.rate_limit, key_beside(server, client)
    began = time.monotonic()
    with closing(socket_to(server.url)) as connection:
        for answered in count():
            connection.request("POST", "/api/v1/whoami", b"{}", {"authorization": f"Bearer {key}"})
            response = connection.getresponse()
            body = json.load(response)
            if response.status != 200:
                # The allowance fills again while it is spent.
                allowed = most * (1 + (time.monotonic() - began) / 60)
                require(most <= answered <= allowed, f"{answered:,} requests were answered")
                require_named(most, body["message"])
                yield f"refused after {answered:,} requests"
                return


TRIALS = (
    *(Trial(f"query: {name}", partial(_longest_query, unit)) for name, unit in _QUERIES.items()),
    Trial("page size", _largest_page),
    Trial("graph depth", _deepest_walk),
    Trial("path: long names", partial(_longest_path, "é" * 100 + "/")),
    Trial("path: many folders", partial(_longest_path, "a/")),
    Trial("rate", _highest_rate),
)
