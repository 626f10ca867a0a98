"""The real Pi in its RPC mode, with a scripted model on loopback in place of a provider."""

import json
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Model(ThreadingHTTPServer):
    """Speaks OpenAI's chat completions. A reply is text, or a tool's name and arguments."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Completions)
        self.replies, self.requests = [], []
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()


class _Completions(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        reply = self.server.replies.pop(0) if self.server.replies else "Done."
        choice = {"delta": {"content": reply}, "finish_reason": "stop"}
        if not isinstance(reply, str):
            function = {"name": reply[0], "arguments": json.dumps(reply[1])}
            call = {"index": 0, "id": f"call{len(self.server.requests)}", "function": function}
            choice = {"delta": {"tool_calls": [call]}, "finish_reason": "tool_calls"}
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        self.wfile.write(f"data: {json.dumps({'choices': [choice]})}\n\ndata: [DONE]\n\n".encode())

    def log_message(self, *_arguments):
        pass


class Pi:
    def __init__(self, command, folder, agent_folder, env):
        self.model = Model()
        provider = {
            "baseUrl": f"http://127.0.0.1:{self.model.server_port}/v1",
            "api": "openai-completions",
            "apiKey": "none",
            "models": [{"id": "scripted"}],
        }
        agent_folder.mkdir(parents=True, exist_ok=True)
        (agent_folder / "models.json").write_text(json.dumps({"providers": {"test": provider}}))
        # So that even a short conversation has something to compact.
        (agent_folder / "settings.json").write_text(json.dumps({"compaction": {"keepRecentTokens": 1}}))
        flags = ["--mode", "rpc", "--offline", "--no-session", "--provider", "test", "--model", "scripted"]
        self._process = subprocess.Popen(
            [*command, *flags],
            cwd=folder,
            env=env | {"PI_CODING_AGENT_DIR": str(agent_folder)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.events = []

    def send(self, command, **fields):
        self._process.stdin.write(json.dumps({"type": command, **fields}).encode() + b"\n")
        self._process.stdin.flush()
        response = self._read_until("response")
        assert response["success"], response
        return response.get("data")

    def prompt(self, text, *replies):
        """Returns, once Pi is idle again, the texts of the extension's notices."""
        self.model.replies += replies
        start = len(self.events)
        if self.send("prompt", message=text)["disposition"] == "started":
            self._read_until("agent_settled")
        return [event["message"] for event in self.events[start:] if event.get("method") == "notify"]

    @property
    def context(self):
        """What the model was last sent."""
        return json.dumps(self.model.requests[-1]["messages"])

    @property
    def tool_result(self):
        return [each for each in self.model.requests[-1]["messages"] if each["role"] == "tool"][-1]["content"]

    def close(self):
        with self._process:
            self._process.terminate()
        self.model.close()

    def _read_until(self, kind):
        for line in self._process.stdout:
            self.events.append(event := json.loads(line))
            assert event["type"] != "extension_error", event
            if event["type"] == kind:
                return event
        raise AssertionError(f"Pi ended before its {kind}.")
