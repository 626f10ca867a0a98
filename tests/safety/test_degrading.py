"""With a part down, the rest answers and says what is missing."""

import pytest

from scrubjay.api.health import STATUS
from tests.safety.garden import NOTES, QUESTION, is_found_both_ways, planted
from tests.support.project import write_files
from tests.support.waiting import wait_until


def search(project, query):
    reply = project.call("search", query=query)
    return [hit["file_path"] for hit in reply["results"]][:1], " ".join(reply["warnings"])


@pytest.mark.cluster
@pytest.mark.full
def test_without_embed_search_answers_by_keyword(team_project, without):
    planted(team_project)
    with without("embed"):
        team_project.call("write", title="Quince", content="A quince.")
        found, warnings = search(team_project, "quince")
        assert found == ["Quince.md"]
        assert "keyword only" in warnings
        assert "embed" in warnings
    team_project.settle()
    assert search(team_project, QUESTION) == (["Refunds.md"], "")


@pytest.mark.cluster
@pytest.mark.full
def test_without_meilisearch_search_answers_by_meaning(cluster, team_project, without):
    planted(team_project)
    with without("meilisearch"):
        team_project.call("write", title="Quince", content="A quince.")
        found, warnings = search(team_project, QUESTION)
        assert found == ["Refunds.md"]
        assert "meaning only" in warnings
        assert team_project.found("leeks AND november NOT refund", "hybrid") == ["Leeks.md"]
        assert wait_until(lambda: cluster.rest(STATUS, project=team_project.id).unavailable.get("lexical"))
    assert team_project.settle().problems == []
    assert team_project.found("quince") == ["Quince.md"]


@pytest.mark.cluster
@pytest.mark.full
def test_without_nats_the_sweep_carries_the_pipeline(team_project, without):
    with without("nats"):
        assert is_found_both_ways(planted(team_project))


@pytest.mark.cluster
@pytest.mark.full
def test_writes_and_reads_need_only_ingest_blobs_and_catalog(team_project, without):
    with without("parse", "embed", "search", "nats", "meilisearch"):
        for path, text in NOTES.items():
            team_project.call("write", identifier=path, content=text)
        team_project.call("edit", identifier="Leeks", command="append", content="Then mulch.")
        team_project.call("write", title="Old", content="[[Leeks]]")
        team_project.call("move", identifier="Old", destination="New.md")
        team_project.call("delete", identifier="New.md")
        assert "Then mulch." in team_project.call("read", identifier="Leeks")["content"]
        assert team_project.paths() == sorted(NOTES)
        assert "search" in team_project.refused("UNAVAILABLE", "search", query="leeks").message
    team_project.settle()
    assert is_found_both_ways(team_project)


@pytest.mark.cluster
@pytest.mark.full
def test_without_the_blob_store_a_write_is_refused(team_project, without):
    with without("minio"):
        team_project.refused("UNAVAILABLE", "write", title="Quince", content="A quince.")
    assert team_project.call("write", title="Quince", content="A quince.")["version"] == 1


@pytest.mark.full
def test_with_no_model_keywords_work_until_a_fetched_folder_brings_meaning(embedded, new_home, tmp_path):
    model = tmp_path / "model"
    model.mkdir()
    product = new_home(env={"SCRUBJAY_MODEL": str(model), "HF_HUB_OFFLINE": "1"})
    added = product.cli("project", "add", "garden", write_files(tmp_path / "vault", NOTES))
    assert f"embed is unavailable: The model folder {model} has no" in added
    answer = product.cli("search", "november")
    assert "Leeks.md#L1-L1" in answer
    assert "keyword only" in answer

    assert f"SCRUBJAY_MODEL={model}" in embedded.cli("model", "fetch", "--to", model)
    product.cli("stop")
    assert product.json("status", "--wait")["unavailable"] == {}
    reply = product.json("search", QUESTION)
    assert (reply["results"][0]["file_path"], reply["warnings"]) == ("Refunds.md", [])
