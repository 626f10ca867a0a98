"""bm_man, and what the tool list and the instructions cost each conversation."""

import json

import pytest

from scrubjay.api.errors import Refusal
from scrubjay.api.manual import manual
from scrubjay.api.manual_text import MEANINGS
from scrubjay.api.operations import TOOLS
from scrubjay.api.schemas import input_schema
from scrubjay.gateway.mcp.server import INSTRUCTIONS
from scrubjay.gateway.mcp.tools import described
from scrubjay.notes.tokens import estimate_tokens


def test_each_page_explains_every_argument_of_its_tool():
    undescribed = set()
    for tool in TOOLS:
        rows = [line.strip("|").split(" | ") for line in manual(TOOLS, tool.name).content.split("\n")]
        meanings = {row[0].strip(" `"): row[3].strip() for row in rows if row[0].startswith(" `")}
        properties = input_schema(tool)["properties"]
        assert list(meanings) == list(properties)
        assert all(meanings.values()), tool.name
        undescribed |= {name for name, schema in properties.items() if "description" not in schema}
    assert undescribed == set(MEANINGS)


def test_a_page_is_found_by_any_spelling_or_by_its_words():
    for name in ("bm_project_delete", "project-delete", " BM-Project_delete "):
        assert manual(TOOLS, name).content.startswith("# bm_project_delete\n")
    assert [each.name for each in manual(TOOLS, query="REPLACE_section heading").results] == ["bm_edit"]
    assert manual(TOOLS, query="(zebra").results == []
    assert "`**/*.md`" in manual(TOOLS, "list").content
    with pytest.raises(Refusal, match="The pages are: bm_recall, "):
        manual(TOOLS, "../nothing")


def test_the_tool_and_the_resource_serve_the_manual(project):
    agent = project.product.agent
    assert project.text("man", page="edit") == manual(TOOLS, "edit").content
    [whole] = agent.request("resources/read", uri="memory://man")["contents"]
    assert all(agent.text("man", page=each["name"]) in whole["text"] for each in agent.call("man")["results"])


def test_the_tool_list_and_instructions_stay_small():
    """An estimate. test_typescript.py counts with a real tokenizer."""
    tools = [described(f"bm_{tool.name}").model_dump(by_alias=True, exclude_none=True) for tool in TOOLS]
    assert estimate_tokens(json.dumps(tools, separators=(",", ":"))) <= 5000
    assert len(INSTRUCTIONS.encode()) < 2000
