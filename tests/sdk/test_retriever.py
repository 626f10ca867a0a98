import asyncio
import subprocess
import sys

import pytest
from langchain_core.tools import create_retriever_tool
from pydantic import ValidationError

from scrubjay import Client, Refusal
from scrubjay.integrations.langchain import ScrubjayRetriever

NOTES = {
    "ops/Cache.md": "---\ntags: [db]\n---\n# Cache\n\nSessions are in Redis.\n\nRedis has no backups.\n",
    "Garden.md": "- [tip] Lift leeks before the frost [source:: user] ^leeks1\n",
}


def test_each_document_is_the_lines_that_its_citation_reads(memory, project):
    project.put(NOTES)
    project.settle()
    retriever = ScrubjayRetriever(client=memory, k=2)
    documents = retriever.invoke("redis")
    assert {each.metadata["source"] for each in documents} == {"ops/Cache.md#L6-L6", "ops/Cache.md#L8-L8"}
    for document in documents:
        assert memory.read(document.metadata["citation"]).content.strip() == document.page_content
        assert memory.read(document.id).content.strip() == document.page_content
    assert asyncio.run(retriever.ainvoke("redis")) == documents
    assert len(retriever.invoke("redis", k=1)) == len(asyncio.run(retriever.ainvoke("redis", k=1))) == 1

    [fact] = retriever.invoke("leeks", mode="text")
    assert (fact.metadata["source"], fact.metadata["fact_source"]) == ("Garden.md#L1-L1", "user")
    tagged = ScrubjayRetriever(client=memory, search_kwargs={"tags": ["db"], "mode": "text"})
    assert tagged.invoke("leeks") == []
    assert "Lift leeks" in create_retriever_tool(retriever, "notes", "The notes").invoke({"query": "leeks"})


def test_a_misplaced_argument_is_refused():
    with pytest.raises(ValidationError, match="project"):
        ScrubjayRetriever(client=Client(), project="main")
    with pytest.raises(Refusal, match="tgas"):
        ScrubjayRetriever(client=Client()).invoke("q", tgas=["db"])


def test_without_the_extra_the_error_says_how_to_get_it():
    code = """if True:
        import sys
        sys.modules["langchain_core"] = sys.modules["langgraph"] = None
        for name in ("langchain", "langgraph"):
            try:
                __import__(f"scrubjay.integrations.{name}")
            except ImportError as error:
                print(error)
    """
    said = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert said.count("pip install 'scrubjay[langchain]'") == 2
