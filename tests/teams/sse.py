"""A legacy SSE session, opened by hand so that a test can post to it as anyone."""

import json


class Session:
    def __init__(self, holder, headers=None):
        self._opening = holder.http.stream("GET", "/sse", headers=headers)

    def __enter__(self):
        reply = self._opening.__enter__().raise_for_status()
        self._data = (line.removeprefix("data: ") for line in self._lines(reply) if line.startswith("data: "))
        self.path = next(self._data)
        return self

    def __exit__(self, *exception):
        self._opening.__exit__(*exception)

    def next(self):
        """The next message, or None when the server has ended the stream."""
        return json.loads(next(self._data, "null"))

    @staticmethod
    def _lines(reply):
        """Only a line feed ends a line. httpx would also cut at U+2028."""
        rest = ""
        for text in reply.iter_text():
            *lines, rest = (rest + text).split("\n")
            yield from lines
