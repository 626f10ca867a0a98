"""bm_project, and naming the project in other calls."""

import uuid

import pytest

from scrubjay.api.projects import REMOVE_PROJECT
from tests.support.agent import Refused


def refusal(agent, tool, /, **arguments):
    with pytest.raises(Refused) as caught:
        agent.call(tool, **arguments)
    return caught.value


def test_a_project_is_named_by_name_workspace_or_id_and_never_remembered(project, product):
    other = product.new_project()
    note = project.call("write", title="A", content="x")
    for name in (project.name.upper(), f"default/{project.name}", project.id):
        assert product.agent.call("read", project=name, identifier="A")["id"] == note["id"]
    assert refusal(product.agent, "read", identifier="A").code == "INVALID_ARGUMENT"
    assert refusal(product.agent, "list", project=f"elsewhere/{project.name}").code == "NOT_FOUND"
    other.remove()


def test_creating_and_listing_projects(project, product):
    agent, name = product.agent, f"Jardin é {uuid.uuid4().hex[:8]}"
    [made] = agent.call("project", command="create", name=name, set_default=True, workspace="default")[
        "results"
    ]
    assert (made["name"], made["is_default"]) == (name, True)
    assert {f"{name} (default)", project.text("project", command="list")} <= {
        *agent.text("project", command="list").splitlines()
    }
    pages = [agent.call("project", command="list", page=page, page_size=1) for page in (1, 2)]
    assert pages[0]["has_more"]
    assert pages[0]["results"] != pages[1]["results"]
    assert refusal(agent, "project", command="create", name=name.upper()).code == "ALREADY_EXISTS"
    for bad in (None, " ", "a/b", "x" * 101):
        assert refusal(agent, "project", command="create", name=bad).code == "INVALID_ARGUMENT"
    assert refusal(agent, "project", command="list", workspace="elsewhere").code == "NOT_FOUND"
    product.rest(REMOVE_PROJECT, project=name)


def test_creating_a_project_is_repeated_safely(product, tmp_path):
    name = f"p{uuid.uuid4().hex[:8]}"
    create = {"command": "create", "name": name, "request_id": name}
    create["path"] = str(tmp_path / "vault") if product.is_embedded else None
    assert product.agent.call("project", **create) == product.agent.call("project", **create)
    misuse = refusal(product.agent, "project", command="create", name=f"{name}-2", request_id=name)
    assert misuse.code == "INVALID_ARGUMENT"
    product.rest(REMOVE_PROJECT, project=name)


def test_recent_lists_the_newest_changes_with_their_authors(project):
    for title in "ABC":
        project.call("write", title=title, content="x")
    project.call("edit", identifier="A", command="append", content="y")
    recent = project.call("project", command="recent", since="2 weeks", items="notes", page_size=2)
    assert [(note["title"], note["action"]) for note in recent["results"]] == [
        ("A", "updated"),
        ("C", "created"),
    ]
    assert recent["has_more"]
    last = project.text("project", command="recent", page=2, page_size=2)
    key = "local key" if project.product.is_embedded else "admin key"
    assert last.endswith(f"{project.name}: B.md created by admin ({key}, test-agent)")
    assert project.text("project", command="recent", since="2999-01-01") == "There are none."


def test_a_project_can_be_removed_while_it_is_being_indexed(product):
    for _ in range(10):
        project = product.new_project()
        project.put({f"{number}.md": f"Note {number}.\n" for number in range(12)})
        project.remove()
        assert refusal(product.agent, "list", project=project.id).code == "NOT_FOUND"


def test_a_refused_creation_leaves_the_default_and_the_disk_alone(new_home, tmp_path):
    home = new_home()

    def create(name, folder):
        return home.agent.call("project", command="create", name=name, path=str(folder), set_default=True)

    assert create("first", tmp_path / "first")["results"][0]["is_default"]
    with pytest.raises(Refused, match="INVALID_ARGUMENT"):
        create("second", tmp_path / "new" / ("a" * 300))
    listed = home.agent.call("project", command="list")["results"]
    assert [each["name"] for each in listed if each["is_default"]] == ["first"]
    assert not (tmp_path / "new").exists()
    assert "history is gone" in home.cli("project", "remove", "first")


def test_recent_lists_what_is_in_the_changed_notes(project):
    project.call("write", title="Pond", content="- [depth] Two feet\n- feeds [[Bog]]\n- [ ] Clear the weed\n")

    def recent(items, **arguments):
        return [
            hit["text"]
            for hit in project.call("project", command="recent", items=items, **arguments)["results"]
        ]

    assert recent("observations") == ["- [depth] Two feet"]
    assert recent("relations") == ["- feeds [[Bog]]"]
    assert recent("tasks") == ["- [ ] Clear the weed"]
    assert recent("tasks", since="2999-01-01") == []
