"""What a host tells a hook."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from scrubjay.api.errors import Code, Refusal

Harness = Literal["claude", "codex", "pi"]
HOST_NAMES: dict[Harness, str] = {"claude": "Claude Code", "codex": "Codex", "pi": "Pi"}


@dataclass(frozen=True)
class Event:
    harness: Harness
    folder: Path
    # The host's id for it. Empty when the host gave none.
    conversation: str = ""
    transcript: Path | None = None
    # In place of a transcript.
    messages: list[object] | None = None
    # A transcript may lag behind by this message.
    last_reply: str = ""
    is_manual: bool = False
    query: str = ""

    @classmethod
    def parse(cls, harness: Harness, data: bytes) -> Event:
        try:
            given: Any = json.loads(data.strip() or b"{}")
        except (ValueError, RecursionError):
            given = None
        if not isinstance(given, dict):
            raise Refusal(Code.INVALID_ARGUMENT, "The hook's input is not a JSON object.")

        def text(key: str) -> str:
            if isinstance(value := given.get(key), str | None):
                return value or ""
            raise Refusal(Code.INVALID_ARGUMENT, f"In the hook's input, {key} is not text.")

        folder, transcript = Path(text("cwd")).resolve(), text("transcript_path")
        return cls(
            harness,
            folder,
            text("session_id") or transcript,
            folder / Path(transcript).expanduser() if transcript else None,
            given["messages"] if isinstance(given.get("messages"), list) else None,
            text("last_assistant_message"),
            text("trigger") == "manual",
            text("query").strip(),
        )
