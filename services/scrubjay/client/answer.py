"""What a server said, and the refusal that it amounts to."""

from __future__ import annotations

import json
from contextlib import suppress
from dataclasses import dataclass

from scrubjay.api.errors import Code, Refusal


@dataclass(frozen=True)
class Answer:
    status: int
    body: bytes
    # An earlier attempt may have reached the server too.
    resent: bool = False

    def in_doubt(self, refusal: Refusal) -> bool:
        """Whether a change may have landed in spite of this refusal: earlier, or behind a proxy."""
        if refusal.code == Code.RATE_LIMITED:
            return self.resent
        return refusal.code == Code.UNAVAILABLE and (self.resent or self.status in (500, 502, 504))

    def refusal(self) -> Refusal:
        with suppress(ValueError, LookupError, TypeError):
            return Refusal.from_dict(json.loads(self.body))
        if self.status == 413:
            return Refusal(
                Code.TOO_LARGE, "The request is larger than the server takes. Send less at a time."
            )
        if self.status == 429:
            return Refusal(Code.RATE_LIMITED, "The server is getting too many requests. Try again later.")
        return Refusal(
            Code.UNAVAILABLE,
            f"The answer (HTTP {self.status}) is not Scrubjay's. Check SCRUBJAY_URL and the server's log.",
        )
