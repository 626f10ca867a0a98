"""A sentence encoder on ONNX Runtime."""

from __future__ import annotations

import hashlib
import os

import numpy as np
from numpy.typing import NDArray

from scrubjay.embed.model_files import ModelFiles

_MOST_TOKENS = 256


class OnnxEncoder:
    """Thread-safe, and it releases the GIL: use a thread for each core."""

    def __init__(self, files: ModelFiles) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        tokenizer = Tokenizer.from_file(files.tokenizer)
        tokenizer.padding, tokenizer.truncation = None, Truncation(_MOST_TOKENS)
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            files.weights, options, providers=["CPUExecutionProvider"]
        )
        self._inputs = {node.name for node in self._session.get_inputs()}
        self.dimensions = len(self.encode(""))
        with files.weights.open("rb") as weights:
            # By content, so that the same model from a folder or from the hub shares its vectors.
            self.id = hashlib.file_digest(weights, "sha256").hexdigest()[:16]

    def encode(self, text: str) -> NDArray[np.float32]:
        """A unit vector. One text a run: int8 scales follow the batch, which would shift each result."""
        ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        tokens = self._session.run(None, {name: feed[name] for name in self._inputs})[0][0]
        mean: NDArray[np.float32] = tokens.mean(axis=0)
        return mean / np.linalg.norm(mean)
