"""sentence-transformers with real models."""

import pytest

from tests.support.waiting import wait_until

pytestmark = [pytest.mark.full, pytest.mark.timeout(900)]

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
NOTES = {
    "A.md": "Los clientes recuperan su dinero en treinta días.",
    "B.md": "每天清晨给西红柿浇水。",
    "C.md": "Der Zug nach Berlin fährt um acht Uhr ab.",
    "D.md": "Lift leeks in November, before the ground freezes.",
    "E.md": "Leeks taste good in a soup.",
}


def indexed(product):
    project = product.new_project()
    project.put(NOTES)
    assert project.settle(400).problems == []
    return project


def test_a_question_in_one_language_finds_a_note_in_another(new_home):
    product = new_home(env={"SCRUBJAY_ENCODER": "sentence-transformers", "SCRUBJAY_MODEL": MULTILINGUAL})
    assert f"{MULTILINGUAL} is ready" in product.cli("model", "fetch")
    project = indexed(product)
    for question, path in {
        "can customers get a refund?": "A.md",
        "when should I water the tomatoes?": "B.md",
        "Когда отправляется поезд?": "C.md",
    }.items():
        reply = project.call("search", query=question, explain=True)
        assert (reply["results"][0]["file_path"], reply["warnings"]) == (path, []), question
        [encoding] = [stage for stage in reply["explain"] if stage["name"] == "encode"]
        assert encoding["count"] > 0, "it gave no token vectors"


def test_a_fetched_copy_of_the_reranker_scores_the_answer_highest(new_home, tmp_path):
    said = new_home(env={"SCRUBJAY_RERANKER": RERANKER}).cli("model", "fetch", "--to", tmp_path)
    copies = {"SCRUBJAY_MODEL": str(tmp_path), "SCRUBJAY_RERANKER": str(tmp_path / "reranker")}
    assert all(f"{name}={folder}" in said for name, folder in copies.items())
    project = indexed(new_home(env=copies | {"HF_HUB_OFFLINE": "1"}))

    def reranked():
        reply = project.call("search", query="when are leeks harvested?", explain=True)
        assert reply["results"], "search must answer while the reranker loads"
        return not reply["warnings"] and reply["results"]

    best, *others = wait_until(reranked, 300)
    assert best["file_path"] == "D.md"
    assert best["signals"]["reranker"] > max(hit["signals"]["reranker"] for hit in others)
