"""Imports into a running server, and their repeats."""

import json
import subprocess
import sys

import pytest

from scrubjay.api.errors import Refusal
from scrubjay.api.journal import COMMIT
from scrubjay.api.projects import PROJECT
from scrubjay.client.sdk import Client
from scrubjay.transfer.importers.importing import import_export
from scrubjay.transfer.importers.ledger import AGENT
from tests.importers.exports import CHATGPT, SAMPLES, chat, saved


@pytest.fixture
def run(project):
    """An import in this process, which is quicker than the command."""
    with Client(project.product.url, project.product.key, agent=AGENT) as client:
        [target] = project.product.rest(PROJECT, command="list", project=project.id).results

        def run(path, kind="chatgpt", folder="in", **options):
            return import_export(client, target, kind, path, folder, **options)

        run.client = client
        yield run


def test_the_command_imports_notes_that_can_be_read_and_found(project):
    report = project.product.json("import", "chatgpt", CHATGPT, "--project", project.name)
    assert project.paths() == sorted(report["created"])
    assert len(report["created"]) == 4
    assert project.found("centimetres") == report["created"][:1]
    assert all(b"## User" in project.stored(path) for path in report["created"])
    assert {each.agent for each in project.revisions()} == {AGENT}


def test_a_repeat_follows_the_export_and_keeps_what_people_did(project, run, tmp_path):
    file = saved(tmp_path / "c.json", [chat(id, f"About {id}") for id in "abcde"])
    edited, moved, deleted, grown, same = run(file).created
    if project.folder:
        project.settle()
        (project.folder / edited).write_text("By hand\n")
    else:
        project.call("edit", identifier=edited, command="append", content="By hand")
    project.call("move", identifier=moved, destination="Kept/Mine.md")
    project.call("delete", path=deleted)

    later = [chat(id, f"About {id}", "An answer", title="Renamed", updated=1772449999) for id in "abcd"]
    report = run(newer := saved(tmp_path / "newer.json", [*later, chat("e", "About e")]))
    assert (report.created, report.updated) == ([], ["Kept/Mine.md", grown])
    assert (report.edited, report.deleted, report.unchanged) == ([edited], [deleted], [same])
    assert project.paths() == sorted([edited, "Kept/Mine.md", grown, same])

    before = project.revisions()
    assert (run(newer).updated, run(file).updated, project.revisions()) == ([], [], before)
    assert len(run(newer, restore_deleted=True).created) == 1
    project.settle()
    assert b"By hand" in project.stored(edited)
    assert b"An answer" in project.stored(grown)


def test_an_interrupted_import_is_finished_by_a_repeat_in_the_bulk_lane(project, run, tmp_path, monkeypatch):
    monkeypatch.setattr("scrubjay.transfer.importers.storing._BATCH_CHANGES", 2)
    file = saved(tmp_path / "c.json", [chat(id, "Hello") for id in "abcde"])
    call, lanes = run.client.call, []

    def interrupted_once(operation, arguments):
        reply = call(operation, arguments)
        if operation is COMMIT:
            lanes.append(arguments.bulk)
            if len(lanes) == 1:
                raise KeyboardInterrupt
        return reply

    monkeypatch.setattr(run.client, "call", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        run(file)
    report = run(file)
    assert (len(report.unchanged), len(report.created), len(project.paths())) == (2, 3, 5)
    assert lanes == [True] * 3


def test_clashing_and_climbing_names_stay_apart_inside_the_folder(project, run):
    paths = run(SAMPLES / "claude/projects.json", "claude projects").created
    assert project.paths() == sorted(paths)
    assert [path.rpartition("/")[0] for path in paths] == ["in/Allotment 2026-27"] * 4


def test_relations_lead_to_the_right_twin_in_each_folder(project, run):
    for folder in ("home", "work"):
        bed, pump, _twin, barrel = run(SAMPLES / "mcp-memory/memory.jsonl", "memory-json", folder).created
        assert (project.links(bed), project.links(pump)) == ([pump, None], [barrel])


def entity(name, *observations, type="person"):
    return {"type": "entity", "name": name, "entityType": type, "observations": observations}


def knows(source, target):
    return {"type": "relation", "from": source, "to": target, "relationType": "knows"}


def test_a_namesake_in_another_memory_file_replaces_nothing_unasked(project, run, tmp_path):
    def memory(*records, **options):
        return run(saved(tmp_path / "memory.json", records), "memory-json", **options)

    [ann] = memory(entity("Ann", "Keeps bees"), knows("Ann", "Bo")).created
    grown = [entity("Ann", "Keeps bees", "Sells honey"), entity("Bo"), knows("Ann", "Bo")]
    assert memory(*grown).updated == [ann]

    before = project.stored(ann)
    for other, lost in [
        ([entity("Ann", "Runs payroll"), *grown[1:]], "'- [note] Keeps bees' and 1 more"),
        (grown[:2], "'- knows [[Bo]]'"),
        ([grown[0] | {"entityType": "boat"}, *grown[1:]], "'type: person'"),
    ]:
        report = memory(*other)
        [skipped] = report.skipped
        assert (report.updated, skipped.position, skipped.is_failure) == ([], "memory.json, record 1", True)
        assert skipped.reason.startswith(f"{ann} would lose {lost},")
    with pytest.raises(Refusal, match="--replace"):
        memory(knows("Ann", "Bo"))
    assert project.stored(ann) == before

    file = saved(tmp_path / "later.json", [entity("Ann", "Runs payroll")])
    arguments = [file, "--project", project.name, "--folder", "in", "--replace"]
    assert project.product.json("import", "memory-json", *arguments)["updated"] == [ann]


@pytest.mark.parametrize(
    ("kind", "sample"),
    [("memory-json", "mcp-memory/memory.jsonl"), ("claude projects", "claude/projects.json")],
)
def test_a_folder_does_not_take_over_the_import_of_one_inside_it(run, kind, sample):
    for folder in ("in/work", "in", ""):
        created = run(SAMPLES / sample, kind, folder).created
        assert (len(created), run(SAMPLES / sample, kind, folder).unchanged) == (4, created)


def test_what_cannot_be_imported_gets_a_plain_error_and_status_1(embedded, bound, tmp_path):
    project = bound()
    (page := tmp_path / "page.json").write_text("<html>")
    (cut := tmp_path / "cut.json").write_text(json.dumps([chat("a", "One"), chat("b", "Two")])[:-30])
    for arguments, cause, notes in [
        ([page], "not valid JSON", 0),
        ([CHATGPT, "--folder", "../out"], "OUTSIDE_PROJECT", 0),
        ([cut], "Skipped cut.json, after record 1", 1),
    ]:
        done = embedded.run("import", "chatgpt", *arguments, "--project", project.name)
        assert (done.returncode, "Traceback" in done.stderr, len(project.paths())) == (1, False, notes)
        assert cause in done.stdout + done.stderr


_PEAK = """
import sys
from scrubjay.cli import main
try:
    main()
finally:
    print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0], file=sys.stderr)
"""


@pytest.mark.full
@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
def test_memory_does_not_grow_with_the_export(new_home, tmp_path):
    """Holding the 40 MB that are read, or the notes that they make, would break the bound."""
    product = new_home()
    project = product.new_project()
    with (file := tmp_path / "conversations.json").open("w") as export:
        for number in range(80):
            export.write("[,"[bool(number)] + json.dumps(chat(str(number), "a" + " " * 500_000 + "z")))
        export.write("]")
    arguments = ["import", "chatgpt", file, "--project", project.name, "--no-wait"]
    done = subprocess.run(
        [sys.executable, "-c", _PEAK, *arguments], env=product.env, capture_output=True, text=True
    )
    assert "80 created" in done.stdout, done.stderr
    assert int(done.stderr) < 85_000
