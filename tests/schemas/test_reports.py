"""bm_schema, and the `schema` commands."""

import json

from scrubjay.notes.secrets import MASK
from tests.schemas.samples import note, schema


def test_validate_pages_the_failures(project):
    people = {
        f"p/{n}.md": note("[name] A", "works_at [[Acme]]", f"[age] {'x' if n % 2 == 0 else n}")
        for n in range(9)
    }
    project.put(
        {
            "Person.md": schema(),
            "Task.md": schema(entity="task", validation="off"),
            "Dig.md": note(type="task"),
            "Plain.md": "No type.\n",
            "Acme.md": note(type="organization", properties="schema: {name: string}"),
            "Guest.md": note("works_at [[Dig]]", "[name] G", type="guest", properties="schema: person"),
            "picture.png": b"\x89PNG",
            **people,
        }
    )

    def failing(**arguments):
        report = project.call("schema", command="validate", **arguments)
        return (
            [each["file_path"] for each in report["results"]],
            report["passed"],
            report["failed"],
            report["has_more"],
        )

    assert failing(page_size=3) == (["Acme.md", "Guest.md", "p/0.md"], 4, 7, True)
    assert failing(page_size=3, page=3) == (["p/8.md"], 4, 7, False)
    assert failing(note_type="Person", page_size=1) == (["p/0.md"], 4, 5, True)
    assert failing(identifier="Person", page_size=1) == (["Guest.md"], 4, 6, True)
    assert failing(identifier="p/1.md") == ([], 1, 0, False)
    assert project.text("schema", command="validate", identifier="Guest") == (
        "Guest.md (schema: Person.md)\n"
        "- Line 5: works_at must lead to a note of type Organization, and [[Dig]] has type task.\n"
        "0 passed, 1 failed."
    )
    assert project.call("schema", command="validate", note_type="task")["skipped"] == 1
    assert (
        "person (9)" in project.refused("NOT_FOUND", "schema", command="validate", note_type="persn").message
    )
    project.refused("NOT_FOUND", "schema", command="infer", note_type="persn")
    for bad in (
        {},
        {"threshold": 2},
        {"identifier": "picture.png"},
        {"identifier": "Dig", "note_type": "task"},
    ):
        project.refused("INVALID_ARGUMENT", "schema", command="infer", **bad)


def test_the_commands_infer_save_validate_and_diff(project, product):
    def run(*arguments):
        return product.run("schema", *arguments, "--project", project.name)

    people = {f"{name}.md": note(f"[name] {name}", "works_at [[Acme]]") for name in ("Ann", "Bob")}
    project.put(people | {"Acme.md": note(type="organization")})
    drafted = run("infer", "person").stdout
    assert "schema:\n  name: string\n  works_at: Organization\n" in drafted
    assert project.call("write", title="Person", content=drafted)["warnings"] == []
    passing = run("validate")
    assert (passing.returncode, passing.stdout) == (0, "2 passed, 0 failed.\n")

    project.put({"Cy.md": note("[name] Cy", "[email] cy@example.com")})
    failing = run("validate", "Cy.md", "--json")
    assert (failing.returncode, json.loads(failing.stdout)["valid"]) == (1, False)
    assert run("diff").stdout == (
        "Person.md: email is in 1 of 3 notes, and not in the schema. Add `email?: string`.\n"
        "Person.md: works_at is in 2 of 3 notes, but required. It could be optional.\n"
    )
    assert (
        project.call("schema", command="diff", identifier="Cy", threshold=0.5)["drift"][0]["change"]
        == "optional"
    )
    project.call(
        "write", title="Newer person", content=project.text("schema", command="infer", note_type="person")
    )
    assert project.call("schema", command="validate")["valid"]


def test_reports_mask_secrets(project):
    key = "AKIA" + "Q" * 8 + "7XW2M4RB"
    project.put(
        {"Person.md": schema(), f"{key}.md": note(f"[age] {key}", f"[{key}] x", f"works_at [[{key}]]")}
    )
    replies = [
        project.text("schema", command=each, note_type="person") for each in ("validate", "infer", "diff")
    ]
    assert MASK in replies[0]
    assert key.lower() not in "".join(replies).lower()
