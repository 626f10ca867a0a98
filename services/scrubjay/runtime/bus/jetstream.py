"""The cluster's bus: one JetStream stream, and a durable pull consumer for each subject and group.

A thread runs the asyncio client. After any failure it connects again and recreates whatever is missing.
"""

from __future__ import annotations

import asyncio
import logging
import threading
from collections import deque
from contextlib import suppress

from nats.aio.client import Client
from nats.js import JetStreamContext
from nats.js.api import StreamConfig
from nats.js.errors import NotFoundError

from scrubjay.runtime.bus import Message
from scrubjay.runtime.bus.consumer import STREAM, SUBJECT_PREFIX, Consumer
from scrubjay.runtime.bus.memory import MOST_WAITING
from scrubjay.runtime.metrics import OUTAGES

log = logging.getLogger(__name__)

_STREAM_CONFIG = StreamConfig(STREAM, subjects=[f"{SUBJECT_PREFIX}>"], max_age=3600, max_bytes=128 << 20)
_RETRY_SECONDS = 0.5
_CHECK_SECONDS = 2


class JetStreamBus:
    def __init__(self, url: str) -> None:
        self._url = url
        self._consumers: list[Consumer] = []
        self._outbox: deque[tuple[str, Message]] = deque(maxlen=MOST_WAITING)
        self._has_work = asyncio.Event()
        self._connected = False
        self._closed = False
        self._loop = asyncio.new_event_loop()
        self._task = self._loop.create_task(self._stay_connected())
        self._thread = threading.Thread(target=self._run, name="bus", daemon=True)
        self._thread.start()

    def publish(self, subject: str, message: Message) -> None:
        self._outbox.append((SUBJECT_PREFIX + subject, message))
        self._wake()

    def subscribe(self, subject: str, group: str) -> Consumer:
        consumer = Consumer(subject, group, self._loop)
        self._consumers.append(consumer)
        if self._closed:
            consumer.close()
        self._wake()
        return consumer

    def close(self) -> None:
        self._closed = True
        for consumer in self._consumers:
            consumer.close()
        self._wake()
        self._thread.join(1 if self._connected else 0)  # lets it send what is left
        with suppress(RuntimeError):
            self._loop.call_soon_threadsafe(self._task.cancel)
        self._thread.join(2)

    def _wake(self) -> None:
        with suppress(RuntimeError):  # the loop is closed
            self._loop.call_soon_threadsafe(self._has_work.set)

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop), suppress(asyncio.CancelledError):
            self._loop.run_until_complete(self._task)

    async def _stay_connected(self) -> None:
        warned = False
        while not self._closed:
            try:
                await self._session()
            except Exception as error:
                OUTAGES.labels("bus").inc()
                if self._connected or not warned:
                    cause = error.exceptions[0] if isinstance(error, ExceptionGroup) else error
                    # The class alone, since a message might quote the URL and its password.
                    log.warning("NATS is unavailable (%s); reconnecting", type(cause).__name__)
                self._connected, warned = False, True
                await asyncio.sleep(_RETRY_SECONDS)

    async def _session(self) -> None:
        client, lost = Client(), asyncio.Event()

        async def on_lost() -> None:
            lost.set()

        async def on_error(error: Exception) -> None:
            log.debug("NATS client: %s", type(error).__name__)

        try:
            await client.connect(
                self._url,
                allow_reconnect=False,
                max_reconnect_attempts=1,
                reconnect_time_wait=0,
                closed_cb=on_lost,
                error_cb=on_error,
            )
            stream = client.jetstream(timeout=3)
            try:
                await stream.stream_info(STREAM)
            except NotFoundError:
                await stream.add_stream(_STREAM_CONFIG)
            self._connected = True
            async with asyncio.TaskGroup() as group:
                tasks = [group.create_task(_watch(stream, lost))]
                while True:
                    self._has_work.clear()
                    # The first task is the watch, and each of the others serves one consumer.
                    for consumer in self._consumers[len(tasks) - 1 :]:
                        tasks.append(group.create_task(consumer.pull(stream)))
                    closing = self._closed
                    await self._send(client)
                    if closing:
                        break
                    await self._has_work.wait()
                for task in tasks:
                    task.cancel()
        finally:
            with suppress(Exception):
                await asyncio.wait_for(client.close(), 1)

    async def _send(self, client: Client) -> None:
        while self._outbox:
            subject, message = self._outbox.popleft()
            await client.publish(subject, message.data, headers=dict(message.headers) or None)


async def _watch(stream: JetStreamContext, lost: asyncio.Event) -> None:
    """Raise once the connection or the stream is gone. Publishing would never tell."""
    while True:
        with suppress(TimeoutError):
            await asyncio.wait_for(lost.wait(), _CHECK_SECONDS)
        await stream.stream_info(STREAM)
