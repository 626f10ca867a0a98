"""A small MCP client over stdio. It sends exactly what it is given, which the official one would not."""

import itertools
import json
import subprocess
import threading
from concurrent.futures import Future


class Refused(Exception):
    def __init__(self, body):
        super().__init__(body)
        self.body, self.code, self.message = body, body["error"], body["message"]


class Agent:
    """Safe to call from several threads. Anything but protocol on stdout fails every call."""

    def __init__(self, command, env):
        self.process = subprocess.Popen(command, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._ids = itertools.count(1)
        self._waiting = {}
        self._lock = threading.Lock()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()
        hello = {"name": "test-agent", "version": "1"}
        self.hello = self.request(
            "initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=hello
        )

    def request(self, method, /, **params):
        number = next(self._ids)
        reply = self._waiting[number] = Future()
        line = json.dumps({"jsonrpc": "2.0", "id": number, "method": method, "params": params})
        with self._lock:
            self.process.stdin.write(line.encode() + b"\n")
            self.process.stdin.flush()
        return reply.result(timeout=150)

    def result(self, tool, /, **arguments):
        return self.request("tools/call", name=f"bm_{tool}", arguments=arguments)

    def text(self, tool, /, **arguments):
        result = self.result(tool, **arguments)
        text = result["content"][0]["text"]
        if result.get("isError"):
            raise Refused(json.loads(text))
        return text

    def call(self, tool, /, **arguments):
        return json.loads(self.text(tool, output_format="json", **arguments))

    def close(self):
        """Closes stdin, as a host does, and returns the exit status."""
        self.process.stdin.close()
        try:
            return self.process.wait(30)
        finally:
            self.process.kill()
            self._reader.join()
            self.process.stdout.close()

    def __enter__(self):
        return self

    def __exit__(self, *_exception):
        self.close()

    def _read(self):
        try:
            for message in map(json.loads, self.process.stdout):
                reply = self._waiting.pop(message["id"])
                if "error" in message:
                    reply.set_exception(RuntimeError(message["error"]))
                else:
                    reply.set_result(message["result"])
        finally:
            for reply in list(self._waiting.values()):
                reply.set_exception(ConnectionError("stdout closed, or held more than protocol"))
