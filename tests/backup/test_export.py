"""Exports: a folder of the exact files, or one JSON document."""

import base64
import json
import random

import pytest

from scrubjay.api.errors import Refusal
from scrubjay.transfer.export_folder import export_folder
from scrubjay.transfer.export_json import export_json
from tests.backup.archives import FILES, connect, put_large, with_history
from tests.support.project import as_bytes, read_files, write_files

LARGE = random.Random(3).randbytes(2_200_001)


def test_both_forms_hold_every_files_exact_bytes(project, product, tmp_path):
    put_large(with_history(project), "large.raw", LARGE)
    expected = {path: as_bytes(content) for path, content in FILES.items()} | {"large.raw": LARGE}
    expected["heaps/Compost.md"] = expected.pop("Compost.md")
    expected["beds/Leeks.md"] = project.stored("beds/Leeks.md")
    del expected["Gone.md"]
    assert product.json("export", tmp_path / "new/out", "--project", project.name)["files"] == 7
    assert read_files(tmp_path / "new/out") == expected

    product.cli("export", tmp_path / "out.json", "--project", project.name)
    files = {each["file_path"]: each for each in json.loads((tmp_path / "out.json").read_bytes())["files"]}
    assert expected == {
        path: base64.b64decode(each["content_base64"])
        if "content_base64" in each
        else each["content"].encode()
        for path, each in files.items()
    }
    leeks = files["beds/Leeks.md"]
    assert (leeks["title"], leeks["frontmatter"], leeks["version"]) == ("Leeks", {"aliases": ["Alliums"]}, 2)
    assert "content_base64" not in leeks


@pytest.fixture
def notes(embedded):
    project = embedded.new_project()
    project.put({"a/One.md": "one", "Two.md": "two", "a/.GIT/config": "[core]"})
    with connect(embedded) as client:
        yield client, project.id
    project.remove()


def test_nothing_is_overwritten_unasked(notes, tmp_path):
    mine = {"Two.md": b"my own", "Other.md": b"not the project's"}
    write_files(tmp_path, mine)
    with pytest.raises(Refusal, match=r"Two\.md already exists"):
        export_folder(*notes, tmp_path)
    with pytest.raises(Refusal, match="already exists"):
        export_json(*notes, "notes", tmp_path / "Two.md")
    with pytest.raises(Refusal, match="not a folder"):
        export_folder(*notes, tmp_path / "Two.md", overwrite=True)
    assert read_files(tmp_path) == mine
    exported = export_folder(*notes, tmp_path, overwrite=True)
    assert read_files(tmp_path) == mine | {"Two.md": b"two", "a/One.md": b"one"}
    assert [each.file_path for each in exported.left_out] == ["a/.GIT/config"]
    assert export_folder(*notes, tmp_path) == exported


@pytest.mark.parametrize(("link", "target"), [("a", "."), ("Two.md", "Theirs.md")])
def test_no_link_leads_an_export_out_of_its_folder(notes, tmp_path, link, target):
    outside = write_files(tmp_path / "outside", {"Theirs.md": "theirs"})
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / link).symlink_to(outside / target)
    with pytest.raises(Refusal, match="in the way"):
        export_folder(*notes, tmp_path / "out", overwrite=True)
    assert read_files(outside) == {"Theirs.md": b"theirs"}
