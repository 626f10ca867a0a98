"""Both sides change."""

import random
import threading

import pytest

from tests.folders.helpers import append, eventually, heads, ids, posix_only, problems, text_of, unplugged
from tests.support.agent import Refused
from tests.support.project import read_files, write_files


def replace(project, path, old, new):
    return project.call("edit", identifier=path, command="find_replace", find_text=old, content=new)


def in_step(project):
    project.settle()
    return {path: project.stored(path) for path in heads(project)} == read_files(project.folder)


def test_edits_to_different_lines_merge(vault):
    project = vault({"Plan.md": "one\r\ntwo\r\nthree\r\n"})
    with unplugged(project) as folder:
        replace(project, "Plan.md", "one", "ONE")
        write_files(folder, {"Plan.md": "one\r\ntwo\r\nTHREE\r\n"})
    assert in_step(project)
    assert read_files(project.folder) == {"Plan.md": b"ONE\r\ntwo\r\nTHREE\r\n"}


def test_a_clash_keeps_both_and_says_so(vault):
    project = vault({"Plan.md": "sow in May\n"})
    with unplugged(project) as folder:
        replace(project, "Plan.md", "May", "June")
        write_files(folder, {"Plan.md": "sow in April\n"})
    assert in_step(project)
    [(copy, reason)] = problems(project).items()
    assert "Plan.md" in reason
    assert read_files(project.folder) == {"Plan.md": b"sow in June\n", copy: b"sow in April\n"}
    (project.folder / copy).unlink()
    eventually(lambda: not problems(project))


def test_an_edit_beats_a_delete(vault):
    project = vault({"Hand.md": "a\n", "Agent.md": "b\n", "Both.md": "c\n"})
    with unplugged(project) as folder:
        project.call("delete", identifier="Hand.md")
        write_files(folder, {"Hand.md": "edited\n"})
        replace(project, "Agent.md", "b", "edited too")
        (folder / "Agent.md").unlink()
        project.call("delete", identifier="Both.md")
    assert in_step(project)
    assert read_files(project.folder) == {"Hand.md": b"edited\n", "Agent.md": b"edited too\n"}


def test_an_edit_follows_a_rename_made_on_the_other_side(vault):
    project = vault({"a.md": "a\n", "b.md": "b\n"})
    before = ids(project)
    with unplugged(project) as folder:
        project.call("move", identifier="a.md", destination="by agent.md")
        write_files(folder, {"a.md": "A\n"})
        (folder / "b.md").rename(folder / "by hand.md")
        replace(project, "b.md", "b", "B")
    assert in_step(project)
    assert read_files(project.folder) == {"by agent.md": b"A\n", "by hand.md": b"B\n"}
    assert ids(project) == {"by agent.md": before["a.md"], "by hand.md": before["b.md"]}


def test_two_notes_can_swap_names(vault):
    project = vault({"a.md": "first\n", "b.md": "second\n"})
    with unplugged(project):
        for source, destination in (("a.md", "c.md"), ("b.md", "a.md"), ("c.md", "b.md")):
            project.call("move", path=source, destination=destination)
    assert in_step(project)
    assert read_files(project.folder) == {"a.md": b"second\n", "b.md": b"first\n"}


@posix_only
def test_what_is_written_to_a_replaced_file_is_recovered(vault):
    project = vault({"Log.md": "- one\n"})
    with (project.folder / "Log.md").open("ab") as log:
        append(project, "Log.md", "- agent")
        log.write(b"- late\n")
    eventually(lambda: "late" in text_of(project, "Log.md"))
    assert project.stored("Log.md").splitlines() == [b"- one", b"- agent", b"- late"]


@pytest.mark.parametrize("seed", [1, *(pytest.param(seed, marks=pytest.mark.full) for seed in range(2, 8))])
@posix_only
def test_no_line_is_lost_between_a_person_and_an_agent(vault, seed):
    paths = [f"{folder}{name}.md" for folder in ("", "sub/") for name in "abc"]
    project = vault({path: f"- start of {path}\n" for path in paths[:4]})
    written = {f"- start of {path}" for path in paths[:4]}
    agent_done, may_edit = threading.Event(), threading.Semaphore(0)

    def person():
        rng, number = random.Random(seed), 0
        # The random delay spreads the edits over every moment of the agent's call.
        while may_edit.acquire() and not agent_done.wait(rng.random() * 0.015):
            file, number = project.folder / rng.choice(paths), number + 1
            try:
                if rng.random() < 0.1:
                    file.rename(project.folder / f"renamed by hand {number}.md")
                else:
                    file.parent.mkdir(exist_ok=True)
                    with file.open("ab") as opened:
                        opened.write(f"\n- hand {number}\n".encode())
                    written.add(f"- hand {number}")
            except FileNotFoundError:
                continue

    thread = threading.Thread(target=person)
    thread.start()
    try:
        rng = random.Random(-seed)
        for number in range(70):
            may_edit.release(2)
            try:
                if rng.random() < 0.1:
                    project.call("move", path=rng.choice(paths), destination=f"moved by agent {number}.md")
                else:
                    append(project, rng.choice(paths), f"- agent {number}")
                    written.add(f"- agent {number}")
            except Refused as refusal:
                if refusal.code != "NOT_FOUND":
                    raise
    finally:
        agent_done.set()
        may_edit.release()
        thread.join()

    def lost():
        return written - set(b"\n".join(read_files(project.folder).values()).decode().splitlines())

    assert len(written) > 50
    project.settle()
    eventually(lambda: not lost())
    assert in_step(project)
