"""import basic-memory, on a config.json with each form of entry."""

import pytest

from scrubjay.api.errors import Refusal
from scrubjay.transfer.importers.basic_memory import ignored, listed_projects
from tests.importers.exports import saved
from tests.support.project import Project, read_files, write_files


def test_each_project_is_bound_once_and_its_files_are_not_changed(product, tmp_path):
    files = {"Pond.md": b"# Pond\r\n", "venv/Readme.md": b"Not a note"}
    taken = product.new_project()
    new, old = f"{taken.name}-new", f"{taken.name}-old"
    projects = {
        new: {"path": str(write_files(tmp_path / "new", files)), "mode": "local"},
        old: str(write_files(tmp_path / "old", files)),
        "remote": {"path": "", "mode": "cloud", "local_sync_path": None},
        "gone": {"path": str(tmp_path / "gone")},
        taken.name: str(write_files(tmp_path / "other", files)),
    }
    config = write_files(tmp_path / "config", {".bmignore": "\ufeff# Tools\r\nvenv\r\n"})
    saved(config / "config.json", {"projects": projects, "default_project": new})

    def actions(*flags):
        return [row["action"] for row in product.json("import", "basic-memory", config, *flags)["results"]]

    assert actions("--dry-run") == ["would add"] * 2 + ["skipped"] * 3
    assert actions() == ["added"] * 2 + ["skipped"] * 3
    assert actions() == ["unchanged"] * 2 + ["skipped"] * 3
    assert (read_files(tmp_path / "new"), (tmp_path / "gone").exists(), taken.paths()) == (files, False, [])
    for name in (new, old):
        assert Project(product, name, name, None).found("Pond") == ["Pond.md"]
        assert Project(product, name, name, None).paths() == ["Pond.md"]
        product.cli("project", "remove", name, "--delete-notes")
    taken.remove()


@pytest.mark.parametrize(("text", "cause"), [("{", "not valid JSON"), ("[]", "lists no `projects`")])
def test_a_wrong_config_names_the_cause(tmp_path, text, cause):
    with pytest.raises(Refusal, match=cause):
        listed_projects(write_files(tmp_path, {"config.json": text}) / "config.json")


def test_an_ignore_rule_that_cannot_be_kept_is_not_dropped(tmp_path):
    with pytest.raises(Refusal, match="--no-bmignore"):
        ignored(write_files(tmp_path, {".bmignore": "*.log\n!keep.log"}) / "config.json")
