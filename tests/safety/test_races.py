from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from tests.support.project import write_files
from tests.support.waiting import wait_until


def append_together(project, agents, each):
    """Returns the lines sent, having checked that each got a version of its own."""
    project.put({"Log.md": "# Log\n"})
    lines = [[f"- writer {writer} line {line}" for line in range(each)] for writer in range(len(agents))]

    def append(agent, own):
        edit = {"project": project.name, "identifier": "Log.md", "command": "append"}
        return [agent.call("edit", content=line, **edit)["version"] for line in own]

    with ThreadPoolExecutor(len(agents)) as writers:
        versions = [version for own in writers.map(append, agents, lines) for version in own]
    assert sorted(versions) == list(range(2, len(agents) * each + 2))
    return sorted(line for own in lines for line in own)


def items(project):
    return sorted(line for line in project.stored("Log.md").decode().splitlines() if line.startswith("-"))


def test_race_appends(project):
    with project.product.connect() as other:
        sent = append_together(project, [project.product.agent, other], each=25)
    assert items(project) == sent


def test_sixteen_writers_append_to_one_note_and_every_line_lands_once(project):
    sent = append_together(project, [project.product.agent] * 16, each=5)
    assert (len(sent), items(project)) == (80, sent)


def test_race_two_clients(new_home):
    product = new_home()
    notes = write_files(product.home / "notes", {f"{n}.md": f"Bed {n} is dug.\n" for n in range(100)})
    with ThreadPoolExecutor(2) as starting:
        first, second = starting.map(lambda _: product.connect(), range(2))
    with first, second:
        write_files(notes, {"Late.md": "A late zucchetta.\n"})
        for agent in (first, second):
            wait_until(lambda agent=agent: agent.call("search", query="zucchetta", mode="text")["results"])
            [hit] = agent.call("search", query="zucchetta", mode="text", items="passages")["results"]
            assert (hit["file_path"], hit["version"]) == ("Late.md", 1)
        started = [
            child.pid for each in (first, second) for child in psutil.Process(each.process.pid).children()
        ]
        assert len(started) == 1
        assert [project["name"] for project in first.call("project", command="list")["results"]] == ["main"]


def test_race_killed(embedded, bound):
    project = bound()
    texts = {word: f"{word} grows here.\n\n" * 300 for word in ("quince", "medlar")}
    landed = []

    def overwrite_by_turns():
        for word in [*texts] * 5:
            project.call("write", identifier="Tree.md", content=texts[word], overwrite=True)
            landed.append(word)

    with ThreadPoolExecutor(1) as writer:
        writing = writer.submit(overwrite_by_turns)
        wait_until(lambda: len(landed) >= 2)
        embedded.kill()
        on_disk = (project.folder / "Tree.md").read_text()
        writing.result()
    assert sorted(on_disk.count(word) for word in texts) == [0, 300]
    project.settle()
    assert len(project.revisions()) == len(landed) == 10
    assert project.stored("Tree.md").count(b"medlar") == 300
    assert (project.found("medlar"), project.found("quince")) == (["Tree.md"], [])
    assert [file.name for file in project.folder.iterdir()] == ["Tree.md"]


@pytest.mark.parametrize(
    "count", [200, pytest.param(10_000, marks=[pytest.mark.full, pytest.mark.timeout(600)])]
)
def test_mcp_clean_stdio(new_home, tmp_path, count):
    product = new_home(env={"SCRUBJAY_MODEL": str(tmp_path)})
    write_files(product.home / "notes", {f"{n // 100}/{n}.md": f"Seed lot{n}x.\n" for n in range(count)})
    # The agent fails on anything but protocol. With no model, indexing never ends, so nothing waited for it.
    agent = product.connect()
    found = wait_until(lambda: agent.call("search", query=f"lot{count - 1}x")["results"], 500)
    assert found[0]["file_path"] == f"{(count - 1) // 100}/{count - 1}.md"
    assert agent.close() == 0
