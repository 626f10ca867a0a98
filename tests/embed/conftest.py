import json
from types import SimpleNamespace

import pytest

from scrubjay.embed.model_files import locate_model
from scrubjay.embed.onnx import OnnxEncoder
from scrubjay.runtime.settings import Settings
from tests.support.web import serving

KEY = "sk-hunter2"


@pytest.fixture(scope="session")
def encoder():
    return OnnxEncoder(locate_model(Settings.model_fields["model"].default))


@pytest.fixture
def endpoint(encoder):
    """An OpenAI-compatible server with real vectors. It answers with an error while `refuses` says so."""
    state = SimpleNamespace(key=KEY, texts=[], refuses=lambda _texts: False)

    def answer(path, headers, body):
        request = json.loads(body)
        if path != "/v1/embeddings" or headers["authorization"] != f"Bearer {KEY}":
            return 401, b"{}"
        if state.refuses(request["input"]):
            return 503, f"overloaded for {KEY}".encode()
        state.texts += request["input"]
        # Another model of the same size: as good by itself, and nonsense beside the first.
        sign = -1 if request["model"] == "mirror" else 1
        vectors = [(3 * sign * each.vector).tolist() for each in encoder.encode(request["input"])]
        data = [{"index": index, "embedding": vector} for index, vector in enumerate(vectors)]
        return 200, json.dumps({"data": data[::-1]}).encode()

    with serving(answer) as url:
        state.env = {
            "SCRUBJAY_ENCODER": "openai",
            "SCRUBJAY_ENCODER_URL": f"{url}/v1",
            "SCRUBJAY_ENCODER_KEY": KEY,
            "SCRUBJAY_MODEL": "minilm",
        }
        yield state
