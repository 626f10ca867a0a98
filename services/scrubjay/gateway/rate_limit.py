"""A token bucket for each key, person and share link. Each replica keeps its own."""

from __future__ import annotations

import math
import time

from cachetools import TTLCache

from scrubjay.api.errors import Code, Refusal

_MINUTE = 60


class RateLimits:
    """For the event loop only, so it takes no lock."""

    def __init__(self) -> None:
        # When each bucket will be full again. One that has rested for a minute is.
        self._full_at: TTLCache[str, float] = TTLCache(100_000, _MINUTE)

    def spend(self, who: str, per_minute: int) -> None:
        now = time.monotonic()
        full_at = max(self._full_at.get(who, now), now) + _MINUTE / per_minute
        if (wait := full_at - now - _MINUTE) > 1e-6:
            seconds = math.ceil(wait)
            message = f"That is more than {per_minute:,} requests a minute. Try again in {seconds} s."
            raise Refusal(Code.RATE_LIMITED, message, retry_after=seconds)
        self._full_at[who] = full_at
