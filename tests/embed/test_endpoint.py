"""The OpenAI-compatible encoder, and a change of model."""

import json
import threading

import pytest

from scrubjay.embed.endpoint import EndpointEncoder
from scrubjay.embed.model import Model
from scrubjay.runtime.errors import Unavailable
from scrubjay.runtime.settings import Settings
from tests.safety.garden import QUESTION, planted
from tests.support.waiting import wait_until
from tests.support.web import serving


def first(project, query):
    reply = project.call("search", query=query, explain=True)
    return reply["results"][0]["file_path"], " ".join(reply["warnings"])


def test_search_ranks_through_an_endpoint_and_outlasts_its_outage(new_home, endpoint):
    prefixes = {"SCRUBJAY_QUERY_PREFIX": "query: ", "SCRUBJAY_DOCUMENT_PREFIX": "passage: "}
    product = new_home(env=endpoint.env | prefixes | {"SCRUBJAY_LOG_LEVEL": "DEBUG"})
    project = planted(product.new_project())
    assert first(project, QUESTION) == ("Refunds.md", "")
    assert f"query: {QUESTION}" in endpoint.texts
    assert any(text.startswith("passage: Refunds: ") for text in endpoint.texts)

    endpoint.refuses = lambda _texts: True
    project.call("write", title="Car", content="The engine will not start.")
    found, warnings = first(project, "engine")
    assert found == "Car.md"
    assert "keyword only" in warnings
    assert "HTTP 503" in warnings
    said = warnings + wait_until(lambda: "HTTP 503" in (status := product.cli("status")) and status)

    endpoint.refuses = lambda _texts: False
    assert project.settle().problems == []
    assert first(project, "broken automobile") == ("Car.md", "")
    assert endpoint.key not in said + (product.home / "server.log").read_text()


@pytest.mark.full
def test_a_changed_model_embeds_anew_while_search_answers_and_vectors_never_mix(new_home, endpoint):
    product = new_home()
    project = planted(product.new_project())
    assert project.found(QUESTION, "semantic")[0] == "Refunds.md"

    product.close()
    product.env |= endpoint.env | {"SCRUBJAY_MODEL": "mirror", "SCRUBJAY_DOCUMENT_PREFIX": "- "}
    released = threading.Event()
    endpoint.refuses = lambda texts: texts[0].startswith("- ") and not released.wait(50)
    wait_until(lambda: not project.call("search", query="november")["fresh"])
    reply = project.call("search", query="november", explain=True)
    assert reply["results"][0]["file_path"] == "Leeks.md"
    assert [stage["count"] for stage in reply["explain"] if stage["name"] == "vector index"] == [0]
    assert not reply["results"][0]["signals"].get("cosine")

    released.set()
    project.settle()
    assert first(project, QUESTION) == ("Refunds.md", "")


@pytest.mark.parametrize(
    "data", [None, [], [{"index": 0}], *([{"index": 0, "embedding": bad}] for bad in (None, [], [None], "x"))]
)
def test_an_answer_that_holds_no_vector_is_an_outage(data):
    with (
        serving(lambda *_request: (200, json.dumps({"data": data}).encode())) as url,
        pytest.raises(Unavailable, match="not a list of embeddings"),
    ):
        EndpointEncoder(url, "", "model").encode(["kale"])


def test_no_request_holds_more_texts_than_text_embeddings_inference_takes():
    def answer(_path, _headers, body):
        texts = json.loads(body)["input"]
        data = [{"index": index, "embedding": [1, int(text)]} for index, text in enumerate(texts)]
        return (413, b"") if len(texts) > 32 else (200, json.dumps({"data": data}).encode())

    with serving(answer) as url:
        encoded = EndpointEncoder(url, "", "model").encode([str(number) for number in range(70)])
    assert [round(each.vector[1] / each.vector[0]) for each in encoded] == list(range(70))


def test_vectors_of_another_size_are_never_taken():
    vector = [1, 0]
    with serving(lambda *_: (200, json.dumps({"data": [{"index": 0, "embedding": vector}]}).encode())) as url:
        model = Model(Settings(encoder="openai", encoder_url=url))
        vector.append(0)
        with pytest.raises(Unavailable, match="changed in size"):
            model.documents(["kale"])


def test_there_is_nothing_to_fetch_for_an_endpoint(new_home, endpoint):
    assert "nothing to fetch" in new_home(env=endpoint.env).cli("model", "fetch")
    assert endpoint.texts == []
