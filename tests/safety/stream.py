"""Writers that keep making notes and appending to one, and remember what they were told about each."""

import itertools
import threading
from concurrent.futures import ThreadPoolExecutor

from tests.support.agent import Refused
from tests.support.waiting import wait_until


class Stream:
    def __init__(self, project, writers=4):
        self.acknowledged, self.refused, self.unknown = [], [], {}
        self._project, self._numbers, self._stopping = project, itertools.count(), threading.Event()
        self._writers, self._pool = writers, ThreadPoolExecutor(writers)

    def __enter__(self):
        self._running = [self._pool.submit(self._write) for _ in range(self._writers)]
        return self

    def __exit__(self, *_exception):
        self._stopping.set()
        self._pool.shutdown()
        for writer in self._running:
            writer.result()

    def wait_for_more(self, count, answers=lambda stream: len(stream.acknowledged)):
        wanted = answers(self) + count
        wait_until(lambda: answers(self) >= wanted, 120)

    def send(self, word, **arguments):
        if word.startswith("note"):
            return self._project.call("write", title=word, content=f"The seed lot is {word}.", **arguments)
        line = f"- [lot] {word}"
        return self._project.call("edit", identifier="Log.md", command="append", content=line, **arguments)

    def _write(self):
        while not self._stopping.is_set():
            number = next(self._numbers)
            word = f"{'note' if number % 2 else 'line'}{number}x"
            try:
                self.send(word)
            except Refused as refusal:
                if refusal.code == "UNAVAILABLE":
                    self.refused.append(word)
                elif refusal.code == "OUTCOME_UNKNOWN":
                    self.unknown[word] = refusal.body["request_id"]
                else:
                    raise
            else:
                self.acknowledged.append(word)
