"""Finds an encoder's files: in a local folder, or in the Hugging Face cache that every home shares."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path

from scrubjay.runtime.errors import Unavailable

_WEIGHTS = "onnx/model_quantized.onnx"
_TOKENIZER = "tokenizer.json"


@dataclass(frozen=True)
class ModelFiles:
    weights: Path
    tokenizer: Path


def locate_model(model: str) -> ModelFiles:
    """`model` is a folder or a hub name. The hub is asked only for what is not cached yet."""
    folder = Path(model).expanduser()
    if folder.is_absolute() or model.startswith(".") or folder.is_dir():
        return ModelFiles(_in_folder(folder, _WEIGHTS), _in_folder(folder, _TOKENIZER))
    return ModelFiles(_from_hub(model, _WEIGHTS), _from_hub(model, _TOKENIZER))


def _in_folder(folder: Path, name: str) -> Path:
    if not (folder / name).is_file():
        raise Unavailable(
            f"The model folder {folder} has no {name}. Fill it with `scrubjay model fetch --to`."
        )
    return folder / name


def _from_hub(model: str, name: str) -> Path:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        cached = try_to_load_from_cache(model, name)
        return Path(cached if isinstance(cached, str) else hf_hub_download(model, name))
    except Exception as error:
        # The hub's client passes on whatever its HTTP library raises.
        raise Unavailable(
            f"The model {model} could not be downloaded ({type(error).__name__}). Run `scrubjay model fetch` "
            "with a network, or set SCRUBJAY_MODEL to a folder that holds it."
        ) from error


def copy_model(files: ModelFiles, folder: Path) -> None:
    for source, name in ((files.weights, _WEIGHTS), (files.tokenizer, _TOKENIZER)):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(source.read_bytes())
