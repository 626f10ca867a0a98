"""A LangChain retriever. Needs the `langchain` extra."""

from __future__ import annotations

from typing import Any

from pydantic import ConfigDict, Field

from scrubjay.api.search import SEARCH, Hit, Hits, Search
from scrubjay.client.async_sdk import AsyncClient
from scrubjay.client.sdk import Client
from scrubjay.integrations.extras import needing_extra

with needing_extra("langchain"):
    from langchain_core.callbacks import AsyncCallbackManagerForRetrieverRun, CallbackManagerForRetrieverRun
    from langchain_core.documents import Document
    from langchain_core.retrievers import BaseRetriever


class ScrubjayRetriever(BaseRetriever):
    """A document for each of the `k` best passages, with its citation in the metadata.

    `search_kwargs` are further arguments of `Client.search`. `invoke` takes them too, and `k`.
    """

    # LangChain would drop a misplaced `project=`, and search another one.
    model_config = ConfigDict(extra="forbid")

    client: Client
    k: int = Field(default=4, ge=1)
    search_kwargs: dict[str, Any] = Field(default_factory=dict)

    def _get_relevant_documents(
        self, query: str, *, run_manager: CallbackManagerForRetrieverRun, **options: Any
    ) -> list[Document]:
        return _documents(self.client.call(SEARCH, self._search(query, options)))

    async def _aget_relevant_documents(
        self, query: str, *, run_manager: AsyncCallbackManagerForRetrieverRun, **options: Any
    ) -> list[Document]:
        return _documents(await AsyncClient(self.client).call(SEARCH, self._search(query, options)))

    def _search(self, query: str, options: dict[str, Any]) -> Search:
        given = {"items": "passages", **self.search_kwargs, **options, "query": query}
        # LangChain passes on its own flag.
        given.pop("verbose", None)
        return Search.parse({"page_size": given.pop("k", self.k), **given})


def _documents(hits: Hits) -> list[Document]:
    return [Document(hit.text, id=_id(hit), metadata=_metadata(hit, hits)) for hit in hits.results]


def _id(hit: Hit) -> str:
    return f"{hit.id}#L{hit.start_line}-L{hit.end_line}"


def _metadata(hit: Hit, hits: Hits) -> dict[str, Any]:
    """Chains cite `source`, so who a fact came from is `fact_source`."""
    fields = hit.model_dump(exclude={"text", "excerpt"})
    if "source" in fields:
        fields["fact_source"] = fields["source"]
    return fields | {"source": hit.citation, "confidence": hits.confidence}
