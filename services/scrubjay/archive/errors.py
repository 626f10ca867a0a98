"""Why a file cannot be restored."""

from __future__ import annotations

from scrubjay.api.errors import Code, Refusal


class Damaged(Refusal):
    def __init__(self, cause: str) -> None:
        super().__init__(Code.INVALID_ARGUMENT, f"The backup is damaged: {cause}. Use another copy.")
        self.cause = cause


class Foreign(Refusal):
    def __init__(self) -> None:
        message = "That is not a Scrubjay backup. Give the file as `scrubjay backup` wrote it."
        super().__init__(Code.INVALID_ARGUMENT, message)


class Unfinished(Refusal):
    """The server met `failure` after it had begun to send the archive."""

    def __init__(self, failure: Refusal) -> None:
        super().__init__(Code.INVALID_ARGUMENT, f"The backup was never finished. {failure.message}")
        self.failure = failure
