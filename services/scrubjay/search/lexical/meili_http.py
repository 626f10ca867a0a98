"""Meilisearch's HTTP API and its task queue.

The official client opens a connection for each request and shares mutable headers between threads.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import httpx
from tenacity import RetryError, Retrying, retry_if_result, stop_after_delay, wait_exponential

from scrubjay.runtime.errors import Unavailable, cause_of
from scrubjay.runtime.metrics import OUTAGES
from scrubjay.runtime.silence import Silence

_TASK_SECONDS = 120
_UNFINISHED = ("enqueued", "processing")


class Refused(Unavailable):
    def __init__(self, code: str) -> None:
        super().__init__(f"Meilisearch refused: {code}")
        self.code = code


class MeiliHttp:
    def __init__(self, url: str, key: str) -> None:
        self._client = httpx.Client(
            base_url=url,
            headers={"Accept-Encoding": "identity"} | ({"Authorization": f"Bearer {key}"} if key else {}),
            timeout=httpx.Timeout(5, connect=2),
            # Meilisearch drops an idle connection after 5 s.
            limits=httpx.Limits(max_keepalive_connections=16, keepalive_expiry=4),
            # No proxy from the environment, but its SSL_CERT_FILE.
            trust_env=False,
            verify=httpx.create_ssl_context(),
        )
        self._silence = Silence("Meilisearch does not answer", "lexical", self._times_out)

    def call(self, method: str, path: str, body: object = None) -> Any:
        if self._client.is_closed:
            raise Unavailable("the connection to Meilisearch is closed")
        self._silence.refuse_if_silent()
        try:
            response = self._client.request(method, path, json=body)
            reply = response.json()
        except httpx.TimeoutException as error:
            raise self._silence.noticed() from error
        except (httpx.HTTPError, ValueError) as error:
            OUTAGES.labels("lexical").inc()
            raise Unavailable(f"Meilisearch cannot be reached: {cause_of(error)}") from error
        if not response.is_success:
            # These two are how it says that an index is yet to be set up.
            if response.status_code not in (400, 404):
                OUTAGES.labels("lexical").inc()
            raise Refused(reply.get("code", f"HTTP {response.status_code}"))
        return reply

    def finish(self, tasks: Iterable[Any]) -> None:
        """Wait for tasks just enqueued. A write is refused only here, never when it is sent."""
        for task in tasks:
            ended = self._ended(task["taskUid"])
            if ended["status"] != "succeeded":
                OUTAGES.labels("lexical").inc()
                raise Refused((ended.get("error") or {}).get("code", ended["status"]))

    def settle(self, index: str) -> None:
        """Wait for whatever an earlier writer left in the queue, whether or not it succeeds."""
        newest = self.call("GET", f"/tasks?indexUids={index}&statuses={','.join(_UNFINISHED)}&limit=1")
        for task in newest["results"]:
            self._ended(task["uid"])

    def close(self) -> None:
        self._client.close()

    def _times_out(self) -> bool:
        try:
            self._client.get("/health")
        except (httpx.HTTPError, RuntimeError) as error:  # the second once the client is closed
            return isinstance(error, httpx.TimeoutException)
        return False

    def _ended(self, task_id: int) -> Any:
        poll = Retrying(
            retry=retry_if_result(lambda task: task["status"] in _UNFINISHED),
            wait=wait_exponential(0.005, max=0.1, exp_base=1.3),
            stop=stop_after_delay(_TASK_SECONDS),
        )
        try:
            return poll(self.call, "GET", f"/tasks/{task_id}")
        except RetryError:
            OUTAGES.labels("lexical").inc()
            raise Unavailable(f"Meilisearch has not finished a task in {_TASK_SECONDS} s") from None
