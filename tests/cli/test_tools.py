import json

import pytest

from scrubjay.api.operations import TOOLS


def test_flags_and_standard_input_become_arguments(embedded, project_here):
    tags = ["--tags", "veg", "--tags", "winter", "--metadata", '{"rows": 3}']
    embedded.cli(
        "tool", "write", "Leek", "Plot", "--directory", "beds", *tags, *project_here, stdin=b"Lift.\n"
    )
    embedded.cli("tool", "edit", "Leek Plot", "--command", "append", "--content", "- mulch", *project_here)
    note = embedded.json("tool", "read", "beds/Leek Plot.md", "--no-include-frontmatter", *project_here)
    assert note["content"].split() == ["Lift.", "-", "mulch"]
    assert (note["frontmatter"]["tags"], note["frontmatter"]["rows"]) == (["veg", "winter"], 3)


def test_a_refusal_exits_1_and_is_json_when_asked(embedded, project_here):
    done = embedded.run("tool", "read", "Nothing", "--json", *project_here)
    assert (done.returncode, json.loads(done.stdout)["error"]) == (1, "NOT_FOUND")
    assert done.stderr.startswith("NOT_FOUND: ")


def test_an_empty_pipe_does_not_empty_a_note(embedded, bound, refusal):
    project = bound()
    project.put({"Leeks.md": "Lift the leeks.\n"})
    assert "content" in refusal(embedded, "tool", "write", "Leeks", "--overwrite", "-p", project.name)
    assert project.stored("Leeks.md") == b"Lift the leeks.\n"


def test_help_lists_every_tool_and_its_flags_without_a_server(new_home):
    product = new_home()
    listed = {line.split()[0] for line in product.cli("tool", "--help").splitlines() if line.strip()}
    assert listed >= {tool.name.replace("_", "-") for tool in TOOLS}
    assert "--expected-checksum" in product.cli("tool", "edit", "--help")
    assert list(product.home.iterdir()) == []


def test_search_cites_lines(embedded, bound):
    project = bound()
    project.put({"Leeks.md": "# Leeks\n\nLift in November.\n"})
    printed = embedded.cli("search", "lift", "november", "--mode", "text", "-p", project.name)
    assert printed.startswith("1. Leeks.md#L3-L3 (Leeks)\nLift in November.")


@pytest.fixture
def project_here(bound):
    return "--project", bound().name
