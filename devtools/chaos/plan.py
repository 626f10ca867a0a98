"""Which faults a run has, in which order and for how long. The seed decides all of it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random

from devtools.stores import STORES

# Each with the process that it needs to itself.
WIPES = {
    "delete stream": "nats",
    "wipe keywords": "meilisearch",
    "wipe keywords live": "meilisearch",
    "wipe vectors": "search",
    "wipe vectors live": "search",
}
# Longer than a lease, and than every timeout between the parts.
_LONG_PAUSE_SECONDS = 14


@dataclass(frozen=True)
class Fault:
    kind: str
    process: str
    # The wait before it, and how long the process then stays down or paused.
    delay: float
    seconds: float


def plan(seed: int, count: int, replicas: Mapping[str, Sequence[str]]) -> list[list[Fault]]:
    """Rounds of faults. A whole round has every kind, on every service and store."""
    random, rounds = Random(seed), []
    while count > 0:
        rounds.append(_round(random, replicas)[:count])
        count -= len(rounds[-1])
    return rounds


def _round(random: Random, replicas: Mapping[str, Sequence[str]]) -> list[Fault]:
    parts = [*replicas.values(), *([store] for store in STORES)]
    chosen = [(kind, random.choice(names)) for kind in ("kill", "pause", "terminate") for names in parts]
    random.shuffle(chosen)
    # Early, because the refill that follows a wipe would hide an earlier fault's harm to the index.
    for wipe in WIPES.items():
        chosen.insert(random.randrange(6), wipe)
    return [Fault(kind, name, random.uniform(0, 1.5), _seconds(random, kind)) for kind, name in chosen]


def _seconds(random: Random, kind: str) -> float:
    if kind != "pause":
        return random.uniform(0, 2)
    return _LONG_PAUSE_SECONDS if random.random() < 0.25 else random.uniform(0.2, 6)
