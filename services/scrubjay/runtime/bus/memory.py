"""The embedded profile's bus: a bounded queue for each group, inside one process."""

from __future__ import annotations

import threading
from collections import deque

from scrubjay.runtime.bus import Message

MOST_WAITING = 50_000
MOST_RECEIVED = 500


class Inbox:
    """Messages waiting to be received. When it is full the oldest go, and the sweep makes up for them."""

    def __init__(self) -> None:
        self._messages: deque[Message] = deque(maxlen=MOST_WAITING)
        self._changed = threading.Condition()
        self._closed = False

    def __len__(self) -> int:
        return len(self._messages)

    def add(self, message: Message) -> None:
        with self._changed:
            self._messages.append(message)
            self._changed.notify()

    def receive(self, timeout: float) -> list[Message]:
        with self._changed:
            if timeout > 0:
                self._changed.wait_for(lambda: self._messages or self._closed, timeout)
            return [self._messages.popleft() for _ in range(min(len(self._messages), MOST_RECEIVED))]

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()


class MemoryBus:
    def __init__(self) -> None:
        self._groups: dict[str, dict[str, Inbox]] = {}
        self._lock = threading.Lock()
        self._closed = False

    def publish(self, subject: str, message: Message) -> None:
        with self._lock:
            for inbox in self._groups.get(subject, {}).values():
                inbox.add(message)

    def subscribe(self, subject: str, group: str) -> Inbox:
        with self._lock:
            inbox = self._groups.setdefault(subject, {}).setdefault(group, Inbox())
            if self._closed:
                inbox.close()
            return inbox

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for groups in self._groups.values():
                for inbox in groups.values():
                    inbox.close()
