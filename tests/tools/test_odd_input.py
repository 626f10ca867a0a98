"""Whatever an argument holds, the call works or is refused for a cause that the caller can correct."""

import json

import pytest

from scrubjay.api.operations import TOOLS
from scrubjay.api.schemas import input_schema

TEXTS = [
    "",
    " ",
    "a\0b",
    "\ud83d",
    "%_\\'\"*[",
    "🌱/🌿",
    "t" * 5000,
    "é" * 4000,
    "a\nb",
    "memory://%00%ff",
    "[[]]",
    ".md",
]
OTHERS = [
    10**400,
    -(2**31),
    2**31 - 1,
    float("nan"),
    True,
    ["\0", "🌱"],
    {"\0": "\0", "": [float("inf"), 10**400]},
]
CALLS = {
    "write": {"content": "x", "title": "A", "overwrite": True},
    "read": {"identifier": "A.md"},
    "edit": {"identifier": "A.md", "command": "append", "content": "x"},
    "move": {"path": "A.md", "destination": "B.md"},
    "delete": {"path": "A.md"},
    "list": {},
    "context": {"identifier": "A.md"},
    "find": {},
    "project": {"command": "recent"},
}
CORRECTABLE = {
    "INVALID_ARGUMENT",
    "NOT_FOUND",
    "TOO_LARGE",
    "ALREADY_EXISTS",
    "REVISION_CONFLICT",
    "AMBIGUOUS",
}


def error_of(project, tool, arguments):
    try:
        result = project.product.agent.result(tool, **{"project": project.name} | arguments)
    except RuntimeError as protocol_error:
        return str(protocol_error)
    return json.loads(result["content"][0]["text"])["error"] if result.get("isError") else None


def odd_calls(tool):
    [operation] = [each for each in TOOLS if each.name == tool]
    for name, schema in input_schema(operation)["properties"].items():
        is_free_text = schema["type"] == "string" and "enum" not in schema
        usual = {key: value for key, value in CALLS[tool].items() if (key, name) != ("path", "identifier")}
        for value in [*TEXTS, 10**400] if is_free_text else [*OTHERS, "\0"]:
            yield name, usual | {name: value}


@pytest.mark.parametrize("tool", CALLS)
def test_no_argument_causes_an_internal_error(product, tool):
    project, faults = product.new_project(), []
    project.put({"A.md": "# A\n"})
    for name, arguments in odd_calls(tool):
        error = error_of(project, tool, arguments)
        if error and error not in CORRECTABLE:
            faults.append((name, ascii(arguments[name])[:30], error))
        if not error and tool in ("move", "delete"):
            for path in project.paths():
                project.call("delete", path=path)
            project.put({"A.md": "# A\n"})
    assert faults == []
    project.wait_for_keywords()
    assert project.status().problems == []
    project.remove()


def test_odd_text_in_a_note_is_kept_and_the_note_stays_usable(project):
    body = "- [a\0b] nul\0 rutabaga #t\0g\n- r\0l [[x\0y]] [m](%00%ff.md)\n# h\0\n\x1b[0m 🌱 100%_\n"
    note = project.call(
        "write", title="Odd 🌱", content=body, metadata={"title": "n\0l", "nan": float("nan"), "big": 10**30}
    )
    project.call("edit", identifier=note["title"], command="append", content="\0" * 500)
    read = project.call("read", identifier=note["permalink"])
    assert body in read["content"]
    assert (read["frontmatter"]["nan"], read["frontmatter"]["big"]) == ("nan", str(10**30))
    assert len(project.context(note["id"])["relations"]) == 2
    assert project.found("rutabaga") == [note["file_path"]]


def test_a_title_of_any_length_in_a_file_finds_its_note(project):
    title = "".join(chr(0x4E00 + number * 7919 % 20_000) for number in range(5000))
    project.put({"Long.md": f"---\ntitle: {title}\npermalink: {title}\n---\n", "A.md": f"[[{title}]]\n"})
    assert project.links("A") == ["Long.md"]
    note = project.call("read", identifier="Long.md")
    assert project.call("read", identifier=note["permalink"])["title"] == title


def test_half_a_character_is_refused_by_name_on_both_faces(project, http):
    assert (
        "surrogate" in project.refused("INVALID_ARGUMENT", "write", title="A", content="cut \ud83d").message
    )
    body = json.dumps({"project": project.name, "title": "A", "content": "cut \ud83d"})
    assert "surrogate" in http.post("/api/v1/write", content=body).json()["message"]
