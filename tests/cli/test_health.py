import pytest

from tests.support.project import write_files


def test_status_waits_for_a_hand_edit_and_names_problems(embedded, bound):
    project = bound()
    write_files(project.folder, {"Leeks.md": "Lift.", "Broken.md": "---\ntags: [\n---\n"})
    printed = embedded.cli("status", "--wait", "-p", project.name)
    assert printed.startswith(f"{project.name}: 2 files, indexed")
    assert "Broken.md: " in printed


def test_status_gives_up_at_its_timeout_with_the_reason(new_home, refusal, tmp_path):
    product = new_home(env={"SCRUBJAY_MODEL": str(tmp_path)})
    product.agent.call("write", title="Leeks", content="Lift.")
    message = refusal(product, "status", "--wait", "--timeout", "0.2")
    assert "Indexing has not finished" in message
    assert "main: 1 files, 1 to " in message


@pytest.mark.parametrize("flags", [[], ["--search"], ["--embeddings"]], ids=str)
def test_reindex_returns_when_everything_is_found_again(embedded, bound, flags):
    project = bound()
    project.put({"Leeks.md": "Lift the leeks."})
    [status] = embedded.json("reindex", *flags, "-p", project.name)["projects"]
    assert not any(status["pending"].values())
    assert project.found("leeks") == project.found("harvest vegetables", "semantic") == ["Leeks.md"]
