"""`import document`."""

import pytest

from tests.documents.samples import problems, sample
from tests.support.project import write_files


def run(project, path, *options):
    return project.product.run("import", "document", path, "--project", project.name, *options)


def test_the_note_follows_its_source_until_someone_edits_it(project, tmp_path):
    file, note = tmp_path / "rain.csv", "in/rain.csv.md"

    def imported(text):
        file.write_text(text)
        done = run(project, file, "--folder", "in")
        return (done.stdout + done.stderr).partition(":")[0]

    assert imported("Day,Fall\nMonday,[[4]]\n") == "Created"
    assert (project.links(note), problems(project)) == (["in/rain.csv"], {})
    revisions = project.revisions()
    assert (imported(file.read_text()), project.revisions()) == ("Unchanged", revisions)
    assert imported("Day,Fall\nFriday,9\n") == "Updated"
    assert project.stored(note).endswith(b"Day: Friday | Fall: 9\n")
    project.call("edit", identifier=note, command="append", content="The gauge leaked.")
    revisions = project.revisions()
    assert (imported("Day,Fall\nSunday,0\n"), project.revisions()) == ("ALREADY_EXISTS", revisions)


@pytest.mark.full
def test_a_file_in_a_bound_folder_gets_its_note_there(bound):
    project = bound()
    write_files(project.folder, {"papers/No #1.pdf": sample("report.pdf")})
    project.product.cli("import", "document", project.folder / "papers/No #1.pdf")
    assert "## Page 2" in (project.folder / "papers/No #1.pdf.md").read_text()
    note = project.context("papers/No #1.pdf.md")
    assert [(each["type"], each["resolved"]) for each in note["relations"]] == [
        ("derived_from", "papers/No #1.pdf")
    ]
    assert note["observations"] == []


@pytest.mark.full
def test_a_refusal_names_its_cause_and_replaces_nothing(project, tmp_path):
    project.put({"locked.pdf": sample("locked.pdf"), "a.txt": "Kale", "a.txt.md": "Mine", "b.txt": "Theirs"})
    write_files(tmp_path, {"b.txt": "Another", "c.zip": ""})
    revisions = project.revisions()
    for path, cause in {
        "locked.pdf": "Encrypted",
        "a.txt": "written or edited by someone",
        "gone.pdf": "neither a file here nor in",
        tmp_path / "b.txt": "has another b.txt",
        tmp_path / "c.zip": "is no PDF",
        tmp_path: "is a folder",
    }.items():
        done = run(project, path)
        assert (done.returncode, cause in done.stderr) == (1, True), done.stderr
    assert project.revisions() == revisions
