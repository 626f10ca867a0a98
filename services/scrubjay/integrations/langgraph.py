"""A LangGraph store whose items are notes. Needs the `langchain` extra."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import islice
from posixpath import join
from typing import Any

from scrubjay.api.errors import Code, Refusal
from scrubjay.api.reading import Note
from scrubjay.client.async_sdk import in_thread
from scrubjay.client.sdk import Client
from scrubjay.integrations.extras import needing_extra
from scrubjay.integrations.item_filter import passes
from scrubjay.integrations.item_notes import from_markdown, from_property, name_for, to_markdown, to_property
from scrubjay.notes.paths import fold, parent_of

with needing_extra("langchain"):
    from langgraph.store.base import (
        BaseStore,
        GetOp,
        Item,
        ListNamespacesOp,
        MatchCondition,
        Op,
        PutOp,
        Result,
        SearchItem,
        SearchOp,
    )

Namespace = tuple[str, ...]

# A store's query is whatever someone said: it has no operators, and may be long or cut inside an emoji.
_NOT_WORDS = re.compile(r'["*():\ud800-\udfff]')
_LONGEST_QUERY = 4000


class ScrubjayStore(BaseStore):
    """Each namespace is a folder beneath `folder`, in the client's project. Other notes there are ignored."""

    def __init__(self, client: Client, folder: str = "langgraph") -> None:
        self._client = client
        self._root = "/".join(name for name in folder.split("/") if name not in ("", "."))

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        """As in LangGraph's own stores, reads see what was there before the batch."""
        ops = list(ops)
        puts = {(op.namespace, op.key): op for op in ops if isinstance(op, PutOp)}.values()
        bodies = [None if op.value is None else to_markdown(op.value) for op in puts]
        results = [self._answer(op) for op in ops]
        for op, body in zip(puts, bodies, strict=True):
            self._delete(op) if body is None else self._write(op, body)
        return results

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return await in_thread(self.batch, list(ops))

    def _answer(self, op: Op) -> Result:
        if isinstance(op, GetOp):
            return self._get(op)
        if isinstance(op, SearchOp):
            return list(islice(self._search(op), op.offset, op.offset + op.limit))
        return self._namespaces(op) if isinstance(op, ListNamespacesOp) else None

    def _write(self, op: PutOp, body: str) -> None:
        self._client.write(
            body,
            title=name_for(op.key),
            directory=self._folder(op.namespace),
            note_type="langgraph-item",
            metadata={
                "namespace": [to_property(label) for label in op.namespace],
                "key": to_property(op.key),
                "indexed": op.index is not False,
            },
            overwrite=True,
        )

    def _delete(self, op: PutOp) -> None:
        with self._unless_missing():
            self._client.delete(path=self._path(op.namespace, op.key))

    def _get(self, op: GetOp) -> Item | None:
        item = self._read(self._path(op.namespace, op.key))
        # A note elsewhere may answer to the path as its permalink.
        return item if item and (item.namespace, item.key) == (tuple(op.namespace), op.key) else None

    def _read(self, identifier: str) -> Item | None:
        with self._unless_missing():
            note = self._client.read(identifier, include_frontmatter=False)
            labels = note.frontmatter.get("namespace")
            namespace = tuple(map(from_property, labels)) if isinstance(labels, list) else ()
            key = from_property(note.frontmatter.get("key"))
            if fold(note.file_path) == fold(self._path(namespace, key)):
                at = datetime.fromisoformat(note.updated_at)
                return Item(value=_value_of(note), key=key, namespace=namespace, created_at=at, updated_at=at)
        return None

    def _search(self, op: SearchOp) -> Iterator[SearchItem]:
        folder = self._folder(op.namespace_prefix)
        words = _NOT_WORDS.sub(" ", op.query or "").lower().strip()[:_LONGEST_QUERY]
        found = self._matches(folder, words) if words else ((path, None) for path in self._paths(folder))
        for identifier, score in found:
            if (item := self._read(identifier)) and passes(item.value, op.filter or {}):
                yield SearchItem(
                    item.namespace, item.key, item.value, item.created_at, item.updated_at, score
                )

    def _matches(self, folder: str, words: str) -> Iterator[tuple[str, float | None]]:
        """By id, since a path that looks like a secret comes back masked."""
        with self._unless_missing():
            for hit in self._client.each(
                self._client.search, words, path=folder, filters={"indexed": True}, compact=True, page_size=50
            ):
                yield hit.id, hit.score

    def _paths(self, folder: str) -> Iterator[str]:
        with self._unless_missing():
            for entry in self._client.each(self._client.list, folder, glob="**/*.md", sort="updated_desc"):
                yield entry.file_path

    def _namespaces(self, op: ListNamespacesOp) -> list[Namespace]:
        conditions = op.match_conditions or ()
        prefix = next((tuple(each.path) for each in conditions if each.match_type == "prefix"), ())
        by_folder: dict[str, Namespace] = {}
        for path in self._paths(self._folder(prefix[: (*prefix, "*").index("*")])):
            if parent_of(path) not in by_folder and (item := self._read(path)):
                by_folder[parent_of(path)] = item.namespace
        fitting = (each for each in by_folder.values() if all(_fits(each, one) for one in conditions))
        return sorted({each[: op.max_depth] for each in fitting})[op.offset : op.offset + op.limit]

    def _folder(self, namespace: Namespace) -> str:
        return join(self._root, *map(name_for, namespace))

    def _path(self, namespace: Namespace, key: str) -> str:
        return join(self._folder(namespace), f"{name_for(key)}.md")

    @contextmanager
    def _unless_missing(self) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            if refusal.code != Code.NOT_FOUND:
                raise
            # A missing project is refused with the same code, and must not pass for an empty store.
            self._client.list(page_size=1)


def _value_of(note: Note) -> dict[str, Any]:
    try:
        return from_markdown(note.content)
    except ValueError as error:
        advice = "Correct the note, or put the item again."
        raise Refusal(Code.INVALID_ARGUMENT, f"{note.file_path} holds no value: {error}. {advice}") from None


def _fits(namespace: Namespace, condition: MatchCondition) -> bool:
    wanted = condition.path
    labels = namespace if condition.match_type == "prefix" else namespace[len(namespace) - len(wanted) :]
    return len(namespace) >= len(wanted) and all(
        pattern in ("*", label) for pattern, label in zip(wanted, labels, strict=False)
    )
