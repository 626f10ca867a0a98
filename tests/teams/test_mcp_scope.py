"""What resources, completions, prompts and the connector show to a key."""

import pytest

from tests.teams.sse import Session
from tests.teams.test_connector import called

TEMPLATE = {"type": "ref/resource", "uri": "memory://{project}/{+identifier}"}


def completing(name, typed):
    context = {"arguments": {"project": "notes"}}
    return {"ref": TEMPLATE, "argument": {"name": name, "value": typed}, "context": context}


def test_a_key_for_one_folder_is_shown_no_other(team):
    team.project("notes", {"open/Plan.md": "Leeks.\n", "closed/Pay.md": "Leeks, hush.\n"})
    team.project("closed", {"open/Pay.md": "Leeks, hush.\n"})
    team.settle()
    agent = team.key(projects=["notes"], folders=["open"])
    listings = [
        ("resources/list", {}),
        ("completion/complete", completing("identifier", "")),
        ("prompts/get", {"name": "getting_started"}),
        ("prompts/get", {"name": "recent_activity"}),
        ("prompts/get", {"name": "continue_conversation", "arguments": {"topic": "leeks"}}),
        ("prompts/get", {"name": "search_knowledge_base", "arguments": {"query": "leeks"}}),
    ]
    uris = ["notes/closed/Pay.md", "notes/Pay", "notes/open/%2E%2E/closed/Pay.md", "closed/open/Pay.md"]
    with Session(agent) as session:

        def over_both(method, params):
            agent.send(session.path, method, **params)
            return session.next(), agent.mcp(method, **params).json()

        for listing in listings:
            for shown in map(str, over_both(*listing)):
                assert ("open/" in shown, "closed/" in shown, "Pay" in shown) == (True, False, False)
        for uri in uris:
            for reply in over_both("resources/read", {"uri": f"memory://{uri}"}):
                assert reply["error"]["data"]["error"] == "NOT_FOUND"
    assert [each["title"] for each in called(agent, "search", query="leeks")["results"]] == ["Plan"]
    hidden = team.owner.call("read", project="notes", identifier="Pay")["id"]
    assert called(agent, "fetch", id=hidden)["error"] == "NOT_FOUND"


@pytest.mark.full
@pytest.mark.parametrize("product", ["embedded"], indirect=True)
def test_completion_reaches_past_the_first_page_and_says_when_there_is_more(team):
    team.project("notes", {f"n{number}.md": "" for number in range(51)})
    for number in range(51):
        team.owner.call("project", command="create", name=f"p{number:02}")

    def completed(name, typed):
        return team.owner.mcp("completion/complete", **completing(name, typed)).json()["result"]["completion"]

    assert completed("project", "p5") == {"values": ["p50"], "hasMore": False}
    for cut in (completed("project", "p"), completed("identifier", "n")):
        assert (len(cut["values"]), cut["hasMore"]) == (50, True)
