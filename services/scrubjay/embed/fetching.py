"""`model fetch`: gets every model that the settings name."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from scrubjay.embed import transformers
from scrubjay.embed.model_files import copy_model, locate_model
from scrubjay.runtime.settings import Settings


def fetch_models(settings: Settings, folder: Path | None) -> Iterator[str]:
    """Yields a line about each. With a folder, the encoder is copied to it and the others beneath it."""
    if settings.encoder == "openai":
        yield f"{settings.model} runs behind its endpoint, so there is nothing to fetch."
    elif settings.encoder == "sentence-transformers":
        transformers.fetch("SentenceTransformer", settings.model, folder)
        yield _ready(settings.model, "SCRUBJAY_MODEL", folder)
    else:
        files = locate_model(settings.model)
        if folder:
            copy_model(files, folder)
        yield _ready(settings.model, "SCRUBJAY_MODEL", folder)
    if settings.reranker:
        beneath = folder / "reranker" if folder else None
        transformers.fetch("CrossEncoder", settings.reranker, beneath)
        yield _ready(settings.reranker, "SCRUBJAY_RERANKER", beneath)
    if settings.image_model:
        beneath = folder / "images" if folder else None
        transformers.fetch("SentenceTransformer", settings.image_model, beneath)
        yield _ready(settings.image_model, "SCRUBJAY_IMAGE_MODEL", beneath)


def _ready(name: str, variable: str, folder: Path | None) -> str:
    return f"{name} is ready." + (f" To use the copy, set {variable}={folder.absolute()}" if folder else "")
