"""A reranker is an improvement, never a need."""

from tests.safety.garden import QUESTION, planted


def test_search_answers_without_a_reranker_that_cannot_be_loaded_and_says_so(new_home, tmp_path):
    product = new_home(env={"SCRUBJAY_RERANKER": str(tmp_path), "HF_HUB_OFFLINE": "1"})
    reply = planted(product.new_project()).call("search", query=QUESTION)
    assert reply["results"][0]["file_path"] == "Refunds.md"
    assert "Not reranked" in reply["warnings"][0]
    assert "UNAVAILABLE" in product.run("model", "fetch").stderr
