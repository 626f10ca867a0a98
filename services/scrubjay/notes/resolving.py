"""Resolves links among a fixed set of files, by the rules of `catalog.links`."""

from typing import NamedTuple

from scrubjay.notes.head import Head
from scrubjay.notes.link_syntax import Link
from scrubjay.notes.names import Rank, link_keys, names_of
from scrubjay.notes.paths import fold


class _Claim(NamedTuple):
    """The least wins."""

    rank: Rank
    depth: int
    path_key: str
    path: str


class Resolver:
    def __init__(self, project_slug: str) -> None:
        self._project_slug = project_slug
        self._best: dict[str | None, _Claim] = {}

    def add(self, path: str, head: Head) -> None:
        for key, rank in names_of(self._project_slug, path, head):
            claim = _Claim(rank, path.count("/"), fold(path), path)
            self._best[key] = min(claim, self._best.get(key, claim))

    def resolve(self, source_path: str, link: Link) -> str | None:
        keys = link_keys(source_path, link)
        if keys is None:
            return None
        tries = [] if link.markdown else [(keys.key, Rank.PATH)]
        for key, worst in [*tries, (keys.near_key, Rank.PATH), (keys.key, Rank.ALIAS)]:
            if (claim := self._best.get(key)) and claim.rank <= worst:
                return claim.path
        return None
