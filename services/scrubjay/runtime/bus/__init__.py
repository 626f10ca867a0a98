"""Events between services. The queue is not the record: an event may be lost, doubled or late."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True)
class Message:
    data: bytes
    headers: Mapping[str, str]


class Subscription(Protocol):
    def receive(self, timeout: float) -> list[Message]:
        """Take the messages that have arrived, waiting up to `timeout` seconds for the first.

        A timeout of 0 does not wait. While the broker is down this returns nothing; it never raises.
        """


class Bus(Protocol):
    def publish(self, subject: str, message: Message) -> None:
        """Send without waiting. Never raises: a write must succeed while the broker is down."""

    def subscribe(self, subject: str, group: str) -> Subscription:
        """Every group gets each message; within a group, one subscriber does."""

    def close(self) -> None:
        """Also ends every `receive` that is waiting."""


def open_bus(url: str | None) -> Bus:
    """NATS JetStream at `url`, or an in-process queue without one."""
    if url:
        from scrubjay.runtime.bus.jetstream import JetStreamBus

        return JetStreamBus(url)
    from scrubjay.runtime.bus.memory import MemoryBus

    return MemoryBus()
