"""The optional last stage: a cross-encoder reads the query beside each of the best passages."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from scrubjay.rpc.v1.embed_pb2 import RerankRequest
from scrubjay.rpc.v1.embed_pb2_grpc import EmbedServiceStub
from scrubjay.runtime.grpc_client import Peer
from scrubjay.search.candidates import Candidate
from scrubjay.search.entries import file_of
from scrubjay.search.question import Floats

RERANKED = 20
# By itself the cross-encoder ranks worse than the second stage, so it only adjusts.
RERANK_WEIGHT = 0.02


def reranker_logits(
    embed: Peer[EmbedServiceStub], query: str, candidates: Sequence[Candidate], rows: Sequence[int]
) -> Floats:
    """For each candidate; zero for those not in `rows`. Each is read with the passage before it."""
    before = {(file_of(each.key), each.position + 1): f"{each.plain} " for each in candidates}
    texts = [
        each.indexed_text[: each.label_length]
        + before.get((file_of(each.key), each.position), "")
        + each.plain
        for each in (candidates[row] for row in rows)
    ]
    logits = np.zeros(len(candidates), np.float32)
    logits[list(rows)] = embed.call(embed.stub.Rerank, RerankRequest(query=query, texts=texts)).logits
    return logits
