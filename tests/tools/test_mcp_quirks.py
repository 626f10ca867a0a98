"""What MCP hosts send, and what they need to get back."""

import json

import jsonschema
import pytest

from scrubjay.api.operations import TOOLS
from tests.support.agent import Refused


def test_mcp_stringified_list(project):
    for number, tags in enumerate([["a", "b"], '["a","b"]', "a, b", "['a', 'b']", "[a, b]"]):
        note = project.call("write", title=f"Note {number}", content="x", tags=tags)
        assert project.call("read", identifier=note["id"])["frontmatter"]["tags"] == ["a", "b"]


def test_mcp_stringified_values(project):
    project.put({f"{number}.md": "" for number in range(6)})
    project.call("write", title=2026, content="x", metadata='{"rows": 3}', tags=None, directory=None)
    assert project.call("read", identifier="2026", section=None)["frontmatter"]["rows"] == 3
    assert len(project.call("list", page_size="5", sort=None)["results"]) == 5
    project.refused("ALREADY_EXISTS", "write", title="2026", content="y", overwrite="false")


def test_mcp_plain_schemas(product):
    tools = {tool["name"]: tool for tool in product.agent.request("tools/list")["tools"]}
    assert {f"bm_{operation.name}" for operation in TOOLS} - tools.keys() == {"bm_project_delete"}
    for operation in (each for each in TOOLS if f"bm_{each.name}" in tools):
        tool = tools[f"bm_{operation.name}"]
        schema = tool["inputSchema"]
        jsonschema.Draft202012Validator.check_schema(schema)
        assert all(isinstance(parameter["type"], str) for parameter in schema["properties"].values())
        assert "$ref" not in json.dumps(schema)
        assert not set(operation.arguments.synonyms) & set(schema["properties"])
        for example in tool["description"].split("Example: ")[1:]:
            jsonschema.validate(json.loads(example), schema)
            operation.arguments.parse(json.loads(example))

    def hinted(hint):
        return {name.removeprefix("bm_") for name, tool in tools.items() if tool["annotations"][hint]}

    assert (
        hinted("readOnlyHint")
        == hinted("idempotentHint")
        == {"recall", "search", "find", "read", "list", "context", "schema", "man"}
    )
    assert hinted("destructiveHint") == {"write", "edit", "delete"}


def test_mcp_result_shape(project):
    agent = project.product.agent
    assert agent.result("list", project=project.name)["content"] == [
        {"type": "text", "text": "Nothing is there."}
    ]
    empty = agent.result("list", project=project.name, output_format="json")
    assert empty["structuredContent"] == json.loads(empty["content"][0]["text"])
    assert (empty["structuredContent"]["results"], empty["isError"]) == ([], False)
    failed = agent.result("read", project=project.name, identifier="Nothing")
    assert failed["isError"]
    assert set(json.loads(failed["content"][0]["text"])) == {"error", "message"}


def test_an_unknown_tool_argument_or_format_is_refused_with_the_known_ones(project):
    assert "bm_read" in project.refused("NOT_FOUND", "fetch").message
    assert "page_size" in project.refused("INVALID_ARGUMENT", "list", limit=5).message
    with pytest.raises(Refused, match="text or json"):
        project.text("list", output_format="xml")
