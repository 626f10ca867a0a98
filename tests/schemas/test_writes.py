"""What a schema does to a tool's write."""

from contextlib import closing

from tests.backup.archives import as_project, load, save
from tests.schemas.samples import note, schema
from tests.teams.team import Team


def append(project, content, identifier="Ann.md"):
    return project.call("edit", identifier=identifier, command="append", content=content)["warnings"]


def refuse_append(project, content, identifier="Ann.md"):
    refusal = project.refused(
        "INVALID_ARGUMENT", "edit", identifier=identifier, command="append", content=content
    )
    return [(each["field"], each["kind"]) for each in refusal.body["faults"]]


def replace(project, identifier, old, new):
    return project.call("edit", identifier=identifier, command="find_replace", find_text=old, content=new)[
        "warnings"
    ]


def test_strict_refuses_warn_warns_and_off_is_silent(project):
    project.call("write", title="Person", directory="schemas", content=schema())
    refusal = project.refused(
        "INVALID_ARGUMENT", "write", title="Ann", note_type="Person", content="- [age] x"
    )
    assert refusal.message == (
        "Ann.md would break the schema schemas/Person.md, which is strict, so nothing was saved. "
        'name is required. Add `- [name] …`. age must be an integer, not "x".'
    )
    written = project.call("write", title="Ann", content=note("[name] Ann", "works_at [[Acme]]"))
    assert written["warnings"] == ["works_at leads to [[Acme]], which does not exist yet."]
    project.call("write", title="Acme", note_type="organization", content="x")
    assert append(project, "- [age] 41") == []
    assert refuse_append(project, "- [age] 42") == [("age", "cardinality")]
    for old, new in [("[[Acme]]", "[[Ann]]"), ("type: person", "type: person\nnick: [")]:
        project.refused(
            "INVALID_ARGUMENT", "edit", identifier="Ann", command="find_replace", find_text=old, content=new
        )
    project.refused("INVALID_ARGUMENT", "write", title="Bob", content=note("[name] Bob", "works_at [[Bob]]"))
    project.refused("INVALID_ARGUMENT", "write", title="Ann", content="Nothing.", overwrite=True)
    project.refused(
        "INVALID_ARGUMENT", "edit", identifier="Acme", command="set_metadata", metadata={"type": "person"}
    )

    replace(project, "Person", "strict", "warn")
    assert append(project, "- [age] 42") == [
        "The note breaks the schema schemas/Person.md: age takes one value, and has 2."
    ]
    replace(project, "Person", "warn", "off")
    assert append(project, "- [age] 43") == []


def test_sync_always_lands_and_the_note_can_be_repaired_in_steps(project):
    project.put({"Person.md": schema().replace("\n", "\r\n").encode("utf-16")})
    broken = note("[age] x", "[level] boss")
    if project.folder:
        (project.folder / "Ann.md").write_text(broken)
    else:
        project.put({"Ann.md": broken})
    assert project.call("schema", command="validate")["results"][0]["fault_count"] == 3
    assert refuse_append(project, "- [works_at] Acme") == [("works_at", "type")]
    assert len(replace(project, "Ann", "[age] x", "[age] 4")) == 2
    assert len(append(project, "- [name] Ann")) == 1
    assert replace(project, "Ann", "boss", "senior") == []


def test_which_schema_applies(project):
    project.put(
        {
            "Person.md": schema("age: string"),
            "Person (conflict).md": schema("bio: string"),
            "Ann.md": note("[age] 1"),
        }
    )
    assert append(project, "x") == [
        "2 schemas describe person. Person.md applies, and Person (conflict).md does not."
    ]
    project.put(
        {
            "new/Person.md": schema("count?: integer", version=2),
            "Guest rules.md": schema("door: string", entity="guest"),
        }
    )
    assert refuse_append(project, "- [count] x") == [("count", "type")]
    own = {
        "guest": "door",
        "[[Guest rules]]": "door",
        '"Guest rules"': "door",
        "{email: string}\nsettings: {validation: strict}": "email",
    }
    for named, missing in own.items():
        refusal = project.refused(
            "INVALID_ARGUMENT", "write", title="Bob", content=note(properties=f"schema: {named}")
        )
        assert [each["field"] for each in refusal.body["faults"]] == [missing]
    written = project.call("write", title="Orders", content="A table.", metadata={"schema": "public"})
    assert written["warnings"] == ["The `schema` property of Orders.md names no schema."]
    project.call("delete", identifier="new/Person.md")
    assert len(append(project, "- [count] x")) == 1


def test_a_malformed_schema_blocks_nothing_and_is_reported(project):
    [warning] = project.call("write", title="Person", content=schema("name: string\nage: int"))["warnings"]
    assert "schema.age has the unknown type `int`" in warning
    malformed, missing = project.call("write", title="Ann", content=note())["warnings"]
    assert ("schema.age" in malformed, "name is required" in missing) == (True, True)
    project.put(
        {"Task.md": schema("due: string, as in: May", entity="task"), "All.md": schema(entity="schema")}
    )
    assert (
        "not valid YAML at line 6"
        in project.call("write", title="Dig", content=note(type="task"))["warnings"][0]
    )
    report = project.call("schema", command="validate")
    assert [(each["file_path"], each["faults"][0]["field"]) for each in report["results"]] == [
        ("Ann.md", "name"),
        ("Person.md", "schema.age"),
        ("Task.md", "frontmatter"),
    ]
    assert replace(project, "Person", ": int", ": integer") == []


def test_what_a_key_cannot_see_does_not_bind_it(product):
    with closing(Team(product)) as team:
        hidden = {"hr/Pay.md": schema("salary: integer"), "hr/Boss.md": note(type="secret")}
        team.project("notes", hidden | {"team/Task.md": schema("owner?: Person", entity="task")})
        agent = team.key(folders=["team"])

        def write(holder, title, content):
            return holder.post("write", title=title, directory="team", content=content).json()

        assert write(agent, "Ann", note())["warnings"] == []
        assert write(agent, "Bob", note(properties="schema: Pay"))["warnings"] == [
            "The `schema` property of team/Bob.md names no schema."
        ]
        task = note("owner [[Boss]]", type="task")
        assert write(agent, "Dig", task)["warnings"] == ["owner leads to [[Boss]], which does not exist yet."]
        assert "has type secret" in write(team.owner, "Sow", task)["message"]
        assert [holder.call("schema", command="validate")["failed"] for holder in (agent, team.owner)] == [
            0,
            3,
        ]
        assert "version: 1" in agent.call("schema", command="infer", note_type="person")["schema_note"]
        refusal = agent.post("schema", command="diff", note_type="person").json()
        assert refusal["message"].endswith("The types in use are: person (2), task (1).")


def test_a_restored_project_keeps_its_schemas(project, product, tmp_path):
    project.put({"Person.md": schema(), "Ann.md": note()})
    archive = save(product, tmp_path / "backup.tar.gz", project=project.name)
    [restored] = load(product, archive, projects=[project.name], name=f"{project.name}-copy").projects
    copy = as_project(product, restored)
    assert refuse_append(copy, "- [age] x") == [("age", "type")]
    assert copy.call("schema", command="validate")["failed"] == 1
    copy.remove()


def test_a_single_value_is_replaced_by_superseding_it(project):
    project.put({"Person.md": schema(), "Ann.md": note("[name] Ann ^ann")})
    age = {"identifier": "Ann", "category": "age"}
    first = project.call("remember", text="41", tags=["hr"], source="user", **age)
    project.refused("INVALID_ARGUMENT", "remember", text="42", **age)
    second = project.call("remember", text="42", supersedes=first["fact"], **age)
    third = project.call("remember", text="43", supersedes=second["fact"], valid_from="2999-01-01", **age)
    assert [each["warnings"] for each in (first, second, third)] == [[], [], []]
    assert "name is required" in project.refused("INVALID_ARGUMENT", "delete", identifier="Ann#^ann").message
    assert project.call("schema", command="validate")["passed"] == 1
