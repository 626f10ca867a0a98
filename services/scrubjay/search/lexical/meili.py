"""The cluster's keyword index, in Meilisearch: an index for each workspace.

Its search tokenizes, forgives and truncates in its own way, and allows one prefix a query. Its filters are
exact. So an entry lists its tokens and their prefixes as filter values, and every query is a filter.
"""

from __future__ import annotations

import hashlib
import json
import secrets
import threading
from collections.abc import Iterator, Sequence
from typing import Any

from scrubjay.search.entries import FileEntries, Within
from scrubjay.search.lexical import Matches
from scrubjay.search.lexical.meili_http import MeiliHttp, Refused
from scrubjay.search.tokens import SHORTEST_PREFIX, Term

_SETTINGS = {
    "searchableAttributes": ["unused"],  # an empty list would mean all of them
    "filterableAttributes": ["terms", "places", "file", "project"],
    "displayedAttributes": ["id"],
    "rankingRules": ["length:asc"],
    "pagination": {"maxTotalHits": 1_000_000_000},
}
_GENERATION_ID = "generation"
_NOT_SET_UP = ("index_not_found", "document_not_found", "invalid_search_filter")
_VALUES_PER_REQUEST = 400_000
_IDS_PER_REQUEST = 10_000

Document = dict[str, Any]


class MeiliIndex:
    def __init__(self, url: str, key: str) -> None:
        self._http = MeiliHttp(url, key)
        self._setup_lock = threading.Lock()

    def generation(self, workspace_id: str) -> str:
        index = _index(workspace_id)
        return self._find_generation(index) or self._set_up(index)

    def replace(self, workspace_id: str, files: Sequence[FileEntries[list[str]]]) -> None:
        if not files:
            return
        index, latest = _index(workspace_id), {file.file_id: file for file in files}
        self._http.settle(index)
        self.generation(workspace_id)
        held = dict(self._digests(index, _any_of("file", list(latest))))
        tasks = [
            self._http.call("POST", f"/indexes/{index}/documents?primaryKey=id", batch)
            for batch in _changed_documents(list(latest.values()), held)
        ]
        wanted = {key for file in latest.values() for key in file.entries}
        stale = [key for key in held if key not in wanted]
        for start in range(0, len(stale), _IDS_PER_REQUEST):
            batch = stale[start : start + _IDS_PER_REQUEST]
            tasks.append(self._http.call("POST", f"/indexes/{index}/documents/delete-batch", batch))
        self._http.finish(tasks)

    def match(self, within: Within, queries: Sequence[Sequence[Term]], limit: int) -> list[Matches]:
        if not queries or not within.places or (within.file_ids is not None and not within.file_ids):
            return [Matches([], 0) for _ in queries]
        scope = [_any_of("places", within.places)]
        if within.file_ids is not None:
            scope.append(_any_of("file", within.file_ids))
        searches = [
            {
                "indexUid": _index(within.workspace_id),
                "filter": [
                    *(f'terms = "{_value(term.text, term.matches_longer)}"' for term in terms),
                    *scope,
                ],
                "hitsPerPage": limit,  # unlike `limit`, makes the total exact
                "attributesToRetrieve": ["id"],
            }
            for terms in queries
        ]
        try:
            reply = self._http.call("POST", "/multi-search", {"queries": searches})
        except Refused as refusal:
            if refusal.code not in _NOT_SET_UP:
                raise
            self.generation(within.workspace_id)
            reply = self._http.call("POST", "/multi-search", {"queries": searches})
        return [
            Matches([hit["id"] for hit in found["hits"]], found["totalHits"]) for found in reply["results"]
        ]

    def remove_project(self, workspace_id: str, project_id: str) -> None:
        if self._find_generation(_index(workspace_id)):
            path = f"/indexes/{_index(workspace_id)}/documents/delete"
            self._http.finish([self._http.call("POST", path, {"filter": _any_of("project", [project_id])})])

    def remove_workspace(self, workspace_id: str) -> None:
        if self._find_generation(_index(workspace_id)):
            self._http.finish([self._http.call("DELETE", f"/indexes/{_index(workspace_id)}")])

    def erase_deleted(self) -> None:
        """Meilisearch reuses freed pages in its own time."""

    def discard(self, workspace_ids: Sequence[str]) -> None:
        for workspace_id in workspace_ids:
            self.remove_workspace(workspace_id)

    def close(self) -> None:
        self._http.close()

    def _find_generation(self, index: str) -> str:
        try:
            return str(self._http.call("GET", f"/indexes/{index}/documents/{_GENERATION_ID}")["generation"])
        except Refused as refusal:
            if refusal.code not in _NOT_SET_UP:
                raise
            return ""

    def _set_up(self, index: str) -> str:
        """The generation is a document, so it goes when the others do. It is written last."""
        with self._setup_lock:
            if not self._find_generation(index):
                self._http.finish([self._http.call("PATCH", f"/indexes/{index}/settings", _SETTINGS)])
            if not self._find_generation(index):  # another replica may have got there meanwhile
                marker = [{"id": _GENERATION_ID, "generation": secrets.token_hex(8)}]
                self._http.finish(
                    [self._http.call("POST", f"/indexes/{index}/documents?primaryKey=id", marker)]
                )
            return self._find_generation(index)

    def _digests(self, index: str, condition: str) -> Iterator[tuple[str, str]]:
        request: dict[str, Any] = {
            "filter": condition,
            "fields": ["id", "digest"],
            "offset": 0,
            "limit": 2_000,
        }
        while True:
            page = self._http.call("POST", f"/indexes/{index}/documents/fetch", request)
            yield from ((document["id"], document["digest"]) for document in page["results"])
            request["offset"] += request["limit"]
            if request["offset"] >= page["total"]:
                return


def _changed_documents(files: list[FileEntries[list[str]]], held: dict[str, str]) -> Iterator[list[Document]]:
    """The entries that are new or differ, in batches far below the payload limit."""
    batch: list[Document] = []
    values = 0
    for file in files:
        scope = {"file": file.file_id, "project": file.project_id, "places": list(file.places)}
        for key, tokens in file.entries.items():
            digest = hashlib.blake2b(json.dumps([scope, tokens]).encode(), digest_size=8).hexdigest()
            if held.get(key) == digest:
                continue
            terms = list({value for token in set(tokens) for value in _values(token)})
            batch.append({"id": key, "digest": digest, "length": len(tokens), "terms": terms, **scope})
            values += len(terms) + len(file.places) + 10
            if values > _VALUES_PER_REQUEST:
                yield batch
                batch, values = [], 0
    if batch:
        yield batch


def _values(token: str) -> Iterator[str]:
    yield _value(token, prefix=False)
    for length in range(SHORTEST_PREFIX, len(token) + 1):
        yield _value(token[:length], prefix=True)


def _value(text: str, prefix: bool) -> str:
    """Filters fold case and accents, so anything but plain lower-case ASCII is spelled in hex."""
    if not (text.isascii() and text.isalnum() and text == text.lower()):
        text = "_" + text.encode(errors="replace").hex()
    return f"{text}-" if prefix else text


def _any_of(field: str, ids: Sequence[str]) -> str:
    return f"{field} IN {json.dumps(list(ids))}"


def _index(workspace_id: str) -> str:
    return f"scrubjay-{workspace_id}"
