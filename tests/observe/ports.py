"""A process's operations port, as a probe and Prometheus see it."""

import socket

import httpx
from prometheus_client.parser import text_string_to_metric_families


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Port:
    def __init__(self, url=None):
        self.url = url or f"http://127.0.0.1:{free_port()}"
        self.env = {"SCRUBJAY_METRICS_PORT": self.url.rpartition(":")[2]}
        self._client = httpx.Client(base_url=self.url, trust_env=False, timeout=30)

    def probe(self, path):
        """The status and the text, or None while nothing listens."""
        try:
            response = self._client.get(path)
        except httpx.TransportError:
            return None
        return response.status_code, response.text.strip()

    def samples(self):
        text = self._client.get("/metrics").raise_for_status().text
        return [sample for family in text_string_to_metric_families(text) for sample in family.samples]

    def total(self, name, /, **labels):
        """The sum of the series with these labels, or None if there is none."""
        values = [s.value for s in self.samples() if s.name == name and labels.items() <= s.labels.items()]
        return sum(values) if values else None

    def watch(self, name, /, **labels):
        """Returns a function that says how much those series have grown since now."""
        before = self.total(name, **labels) or 0
        return lambda: (self.total(name, **labels) or 0) - before
