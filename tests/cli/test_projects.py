import uuid

import pytest

from tests.support.project import Project, read_files, write_files

NOTES = {
    "Leeks.md": b"Lift the leeks.\r\n",
    "beds/Caf\xe9.md": "Purée".encode("utf-16"),
    "plan.png": b"\x89PNG\0",
}


@pytest.fixture
def name():
    return f"p{uuid.uuid4().hex[:8]}"


def snapshot(folder):
    return read_files(folder), {path: path.stat().st_mtime_ns for path in [folder, *folder.rglob("*")]}


def test_a_projects_life(product, refusal, tmp_path, name):
    vault = write_files(tmp_path / "vault", NOTES)
    before, project = snapshot(vault), Project(product, name, name, None)
    assert product.cli("project", "add", name, vault).startswith(f"{name}: 3 files, indexed")
    assert {path: project.stored(path) for path in project.paths()} == NOTES
    assert snapshot(vault) == before
    assert "already exists" in refusal(product, "project", "add", name)

    product.cli("project", "default", name)
    assert f"{name} (default)" in product.cli("project", "list")
    assert [(each["name"], each["files"]) for each in product.json("project", "info")["projects"]] == [
        (name, 3)
    ]

    moved = write_files(vault.rename(tmp_path / "moved"), {"New.md": "A quince."})
    assert "is not a folder" in refusal(product, "project", "move", name, tmp_path / "mistyped")
    assert "4 files, indexed" in product.cli("project", "move", name, moved)
    write_files(moved, {"Newer.md": "A medlar."})
    assert "5 files, indexed" in product.cli("project", "index", name)
    assert (project.found("medlar"), len(project.revisions())) == (["Newer.md"], 5)

    before = snapshot(moved)
    if not product.is_embedded:
        assert "--delete-notes" in refusal(product, "project", "remove", name)
    product.cli("project", "remove", name, *([] if product.is_embedded else ["--delete-notes"]))
    assert "NOT_FOUND" in refusal(product, "project", "info", name)
    assert snapshot(moved) == before
    assert not any(str(moved) in file.read_text() for file in product.home.glob("folders/*.json"))


def test_a_missing_folder_is_made_and_the_user_is_told(embedded, tmp_path, name):
    done = embedded.run("project", "add", name, tmp_path / "mistyped", "--no-wait")
    assert done.returncode == 0
    assert f"{tmp_path / 'mistyped'} did not exist, so a new, empty folder was made" in done.stderr
    assert list((tmp_path / "mistyped").iterdir()) == []
    embedded.cli("project", "remove", name)


@pytest.mark.cluster
def test_a_missing_folder_cannot_be_uploaded(cluster, refusal, tmp_path, name):
    assert "is not a folder" in refusal(cluster, "project", "add", name, tmp_path / "mistyped")
    assert name not in cluster.cli("project", "list")
