import os

import pytest

from scrubjay import Client


@pytest.fixture
def memory(project):
    with Client(project.product.url, project.product.key, project=project.name) as client:
        yield client


@pytest.fixture
def local(embedded, bound):
    """A client and its project on the embedded profile, for what does not depend on the server."""
    project = bound()
    with Client(embedded.url, embedded.key, project=project.name) as client:
        yield client, project


@pytest.fixture(autouse=True)
def no_outside_settings(monkeypatch, tmp_path):
    """The developer's own home, model accounts and tracing play no part."""
    for name in list(os.environ):
        if name.startswith(("SCRUBJAY_", "OPENAI_", "ANTHROPIC_", "OLLAMA_", "LANGCHAIN_", "LANGSMITH_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("SCRUBJAY_HOME", str(tmp_path / "home"))
