"""The encoder with no server around it: ONNX Runtime and the tokenizer, on every core."""

from __future__ import annotations

import os
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from scrubjay.embed.model_files import ModelFiles
from scrubjay.embed.onnx import MOST_TOKENS

_CORES = os.cpu_count() or 1


class Way(NamedTuple):
    batch: int
    runs_at_once: int

    def __str__(self) -> str:
        return f"batches of {self.batch}, {self.runs_at_once} at once"


# The server may use only the first: in a batch, each int8 vector shifts with its neighbours.
WAYS = (Way(1, _CORES), Way(4, _CORES), Way(16, _CORES), Way(16, 1))


def seconds_to_encode(files: ModelFiles, texts: Sequence[str], way: Way) -> float:
    """Loading is not counted. Texts are sorted by their tokens, so a batch has next to no padding."""
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(files.tokenizer))
    tokenizer.no_padding()
    tokenizer.enable_truncation(MOST_TOKENS)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = _CORES // way.runs_at_once
    session = onnxruntime.InferenceSession(files.weights, options, providers=["CPUExecutionProvider"])
    inputs = [node.name for node in session.get_inputs()]

    def encode(batch: list[list[int]]) -> None:
        ids, mask = np.zeros((2, len(batch), len(batch[-1])), np.int64)
        for row, pieces in enumerate(batch):
            ids[row, : len(pieces)], mask[row, : len(pieces)] = pieces, 1
        feed = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        session.run(None, {name: feed[name] for name in inputs})

    started = time.perf_counter()
    by_length = sorted((each.ids for each in tokenizer.encode_batch(texts)), key=len)
    batches = [by_length[start : start + way.batch] for start in range(0, len(by_length), way.batch)]
    with ThreadPoolExecutor(way.runs_at_once) as pool:
        list(pool.map(encode, batches))
    return time.perf_counter() - started
