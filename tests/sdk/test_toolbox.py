import asyncio
import json

import pytest
from jsonschema import Draft202012Validator
from pydantic import TypeAdapter

from scrubjay import Client, Refusal, Toolbox


def names(toolbox):
    return {tool["name"] for tool in toolbox.for_anthropic()}


def test_definitions_have_each_library_s_shape():
    # They take seconds to import, which every collection of the suite would pay.
    from anthropic.types import ToolParam
    from openai.types.chat import ChatCompletionFunctionToolParam
    from openai.types.responses import FunctionToolParam

    toolbox = Toolbox(Client())
    for shape, tools in [
        (ToolParam, toolbox.for_anthropic()),
        (ChatCompletionFunctionToolParam, toolbox.for_openai()),
        (FunctionToolParam, toolbox.for_openai_responses()),
    ]:
        assert [set(tool) for tool in TypeAdapter(list[shape]).validate_python(tools)] == list(
            map(set, tools)
        )
    for tool in toolbox.for_anthropic():
        Draft202012Validator.check_schema(tool["input_schema"])


def test_which_tools_are_offered():
    assert {"bm_project", "bm_write"} <= names(Toolbox(Client()))
    assert "bm_project_delete" not in names(Toolbox(Client()))
    assert names(Toolbox(Client(), only=["bm_read"])) == {"bm_read"}
    assert names(Toolbox(Client(), read_only=True)).isdisjoint({"bm_edit", "bm_history", "bm_project"})
    with pytest.raises(Refusal, match="no tool 'bm_write'"):
        Toolbox(Client(), read_only=True, only=["bm_write"])
    confined = Toolbox(Client(project="main"))
    assert "bm_project" not in names(confined)
    assert not any(
        "project" in name for t in confined.for_anthropic() for name in t["input_schema"]["properties"]
    )


def test_a_call_gives_the_text_that_mcp_gives(local):
    memory, project = local
    toolbox = Toolbox(memory)
    assert not toolbox.run("bm_write", '{"title": "Café", "content": "Open late.", "tags": "a, b"}').is_error
    for tool in ("read", "context"):
        result = asyncio.run(toolbox.arun(f"bm_{tool}", {"identifier": "Café", "project": project.name}))
        assert result == (project.text(tool, identifier="Café"), False)
    for nothing in ("", None):
        assert "Café.md" in toolbox.run("bm_list", nothing).text


def test_a_model_s_mistakes_come_back_as_text_and_change_nothing(local):
    memory, project = local
    write = {"title": "A", "content": "b"}
    for toolbox, name, arguments, code in [
        (Toolbox(memory), "bm_wrote", write, "NOT_FOUND"),
        (Toolbox(memory), "bm_write", '{"title": "A", "cont', "INVALID_ARGUMENT"),
        (Toolbox(memory), "bm_write", "[1]", "INVALID_ARGUMENT"),
        (Toolbox(memory), "bm_write", [1], "INVALID_ARGUMENT"),
        (Toolbox(memory), "bm_write", '{"title": "A", "content": "\\ud800"}', "INVALID_ARGUMENT"),
        (Toolbox(memory), "bm_write", write | {"colour": "red"}, "INVALID_ARGUMENT"),
        (Toolbox(memory), "bm_read", {"identifier": "Absent"}, "NOT_FOUND"),
        (Toolbox(memory), "bm_write", write | {"project": "other"}, "FORBIDDEN"),
        (Toolbox(memory), "bm_search", {"all_projects": "true"}, "FORBIDDEN"),
        (Toolbox(memory), "bm_recall", {"q": "x", "projects": "other"}, "FORBIDDEN"),
        (Toolbox(memory, read_only=True), "bm_write", write, "NOT_FOUND"),
    ]:
        text, is_error = toolbox.run(name, arguments)
        assert (json.loads(text)["error"], is_error) == (code, True)
    assert project.paths() == []


def test_a_url_does_not_lead_out_of_the_project(local, bound):
    memory, other = local[0], bound(local[1].folder.with_name("other"))
    other.put({"Plan.md": "Theirs."})
    for tool in ("bm_read", "bm_context", "bm_history", "bm_delete"):
        assert Toolbox(memory).run(tool, {"identifier": f"memory://{other.name}/plan"}).is_error
