"""One subscriber's share of a JetStream consumer, pulled ahead so that `receive` needs no round trip."""

from __future__ import annotations

import asyncio
from contextlib import suppress

from nats.js import JetStreamContext
from nats.js.api import ConsumerConfig

from scrubjay.runtime.bus import Message
from scrubjay.runtime.bus.memory import Inbox

STREAM = "scrubjay"
SUBJECT_PREFIX = "scrubjay."

_BATCH = 200
_IDLE_SECONDS = 2


class Consumer:
    def __init__(self, subject: str, group: str, loop: asyncio.AbstractEventLoop) -> None:
        self._name = f"{group}_{subject}".replace(".", "_")
        self._subject = SUBJECT_PREFIX + subject
        self._loop = loop
        self._inbox = Inbox()
        self._taken = asyncio.Event()

    def receive(self, timeout: float) -> list[Message]:
        messages = self._inbox.receive(timeout)
        if messages:
            with suppress(RuntimeError):  # the loop is closed
                self._loop.call_soon_threadsafe(self._taken.set)
        return messages

    def close(self) -> None:
        self._inbox.close()

    async def pull(self, stream: JetStreamContext) -> None:
        """Feed the inbox until something fails. Runs on the bus's loop."""
        config = ConsumerConfig(filter_subject=self._subject, max_deliver=2)
        subscription = await stream.pull_subscribe(self._subject, self._name, STREAM, config)
        pending = 0
        while True:
            # A busy subscriber leaves the rest to the others in its group.
            while len(self._inbox) >= _BATCH:
                self._taken.clear()
                await self._taken.wait()
            try:
                # A fetch lingers until it is full, so ask only for what is known to be there.
                wanted = min(max(pending, 1), _BATCH)
                fetched = await subscription.fetch(wanted, _IDLE_SECONDS if wanted == 1 else 0.05)
            except TimeoutError:
                pending = (await subscription.consumer_info()).num_pending or 0  # raises if it was deleted
                continue
            for message in fetched:
                self._inbox.add(Message(message.data, message.headers or {}))
                await message.ack()
            pending = fetched[-1].metadata.num_pending if fetched else 0
