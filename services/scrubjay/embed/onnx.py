"""A mean-pooled sentence encoder on ONNX Runtime."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterator, Sequence

import numpy as np

from scrubjay.embed.cores import Cores
from scrubjay.embed.encoder import Encoded
from scrubjay.embed.model_files import ModelFiles

MOST_TOKENS = 256


class OnnxEncoder:
    def __init__(self, files: ModelFiles) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(files.tokenizer))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MOST_TOKENS)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        # It would plan and keep a block of memory for each length of text, and be no quicker.
        options.enable_mem_pattern = False
        self._session = onnxruntime.InferenceSession(
            files.weights, options, providers=["CPUExecutionProvider"]
        )
        self._inputs = {node.name for node in self._session.get_inputs()}
        self._cores = Cores(min(os.cpu_count() or 1, 8), self._encode)
        with files.weights.open("rb") as weights:
            # By content, so that the same model from a folder or from the hub shares its vectors.
            self.identity = hashlib.file_digest(weights, "sha256").hexdigest()

    def encode(self, texts: Sequence[str]) -> Iterator[Encoded]:
        # A query does not wait for a core to come free.
        return map(self._encode, texts) if len(texts) == 1 else self._cores.encode(texts)

    def _encode(self, text: str) -> Encoded:
        """One text a run: int8 scales follow the batch, which would shift each result."""
        pieces = self._tokenizer.encode(text)
        ids = np.array([pieces.ids], dtype=np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        tokens = self._session.run(None, {name: feed[name] for name in self._inputs})[0][0]
        return Encoded.of_tokens(tokens, pieces.offsets)
