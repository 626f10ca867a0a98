"""Counts and times a piece of work under its outcome, which is OK or named as a refusal's code is."""

from __future__ import annotations

import logging
import time
from dataclasses import dataclass

from opentelemetry import trace
from prometheus_client import Counter, Histogram

from scrubjay.api.errors import Code, Refusal
from scrubjay.runtime.errors import InDoubt, Unavailable

log = logging.getLogger(__name__)

OK = "OK"
# A bug of ours.
INTERNAL = "INTERNAL"
# The caller went away, or a batch's project was removed.
CANCELLED = "CANCELLED"
# No key, or one that is not known.
UNAUTHENTICATED = "UNAUTHENTICATED"
# The outcomes that are the server's fault, and not the caller's.
FAILURES = (Code.UNAVAILABLE.value, Code.OUTCOME_UNKNOWN.value, INTERNAL)


@dataclass(frozen=True)
class Meter:
    # Has the histogram's labels, and then `outcome`.
    counter: Counter
    histogram: Histogram
    # What is raised when the caller hangs up.
    hang_ups: tuple[type[Exception], ...] = ()

    def expect(self, *labels: str) -> None:
        """Start at zero, or Prometheus would not see the first failure as an increase."""
        for outcome in (OK, *FAILURES):
            self.counter.labels(*labels, outcome)

    def measure(self, *labels: str) -> Measurement:
        return Measurement(self, labels)

    def outcome_of(self, error: BaseException) -> str:
        if isinstance(error, Refusal):
            return error.code.value
        if isinstance(error, Unavailable):
            return (Code.OUTCOME_UNKNOWN if isinstance(error, InDoubt) else Code.UNAVAILABLE).value
        return (
            INTERNAL if isinstance(error, Exception) and not isinstance(error, self.hang_ups) else CANCELLED
        )


@dataclass
class Measurement:
    meter: Meter
    labels: tuple[str, ...]
    # For work that is refused without raising to set.
    outcome: str = OK

    def __enter__(self) -> Measurement:
        self._start = time.perf_counter()
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        seconds = time.perf_counter() - self._start
        outcome = self.meter.outcome_of(error) if error else self.outcome
        self.meter.counter.labels(*self.labels, outcome).inc()
        self.meter.histogram.labels(*self.labels).observe(seconds)
        span = trace.get_current_span()
        span.set_attribute("scrubjay.outcome", outcome)
        if outcome in FAILURES:
            span.set_status(trace.StatusCode.ERROR)
        log.debug("%s: %s in %.1f ms", " ".join(self.labels), outcome, 1000 * seconds)
