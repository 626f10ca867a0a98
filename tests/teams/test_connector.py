"""ChatGPT's `search` and `fetch`."""

import json
from contextlib import closing

from scrubjay.api import headers
from tests.teams.team import Team

PLAN = "# Plan\n\nSow in March.\n\n## Harvest\n\nLift the leeks in November.\n"


def called(holder, tool, /, **arguments):
    result = holder.send("/mcp/connector", "tools/call", name=tool, arguments=arguments).json()["result"]
    [text] = result["content"]
    reply = json.loads(text["text"])
    assert result.get("structuredContent") == (None if result["isError"] else reply)
    return reply


def test_search_covers_every_project_and_fetch_reads_what_it_cites(team):
    reader = team.key(read_only=True)
    assert called(reader, "search", query="leeks") == {"results": []}
    team.project("garden", {"Plan.md": PLAN})
    team.project("Kitchen Notes", {"Soup.md": "Leeks and potatoes.\n"})
    team.settle()
    tools = reader.send("/mcp/connector", "tools/list").json()["result"]["tools"]
    assert {each["name"]: each["annotations"]["readOnlyHint"] for each in tools} == {
        "search": True,
        "fetch": True,
    }

    plan, soup = called(reader, "search", query="lift the leeks")["results"]
    address = f"{team.url}/n/{team.owner.call('read', project='garden', identifier='Plan')['id']}"
    assert (plan, soup["title"]) == (
        {"id": address[-16:], "title": "Plan", "url": f"{address}#L7-L7"},
        "Soup",
    )
    whole = called(reader, "fetch", id=plan["id"])
    assert (whole["id"], whole["text"], whole["url"]) == (plan["id"], PLAN, address)
    assert (whole["metadata"]["project"], whole["metadata"]["file_path"]) == ("garden", "Plan.md")
    cited = called(reader, "fetch", id=plan["url"])
    assert (cited["text"], cited["url"]) == ("Lift the leeks in November.\n", plan["url"])
    assert called(reader, "fetch", id="memory://kitchen-notes/soup")["title"] == "Soup"

    assert called(reader, "fetch", id="Soup")["message"].endswith("Find it with search.")

    reader.http.headers[headers.PROJECT] = "garden"
    assert called(reader, "search", query="lift the leeks")["results"] == [plan]
    hidden, absent = (called(reader, "fetch", id=each) for each in (soup["id"], "0" * 16))
    assert str(hidden).replace(soup["id"], "0" * 16) == str(absent)
    assert absent["error"] == called(reader, "bm_read", identifier="Plan")["error"] == "NOT_FOUND"
    assert called(reader, "fetch")["error"] == "INVALID_ARGUMENT"


def test_a_long_note_is_fetched_in_parts(team):
    log = "".join(f"{number} {'word ' * 200}\n" for number in range(150))
    team.project("logs", {"Log.md": log})
    first = called(team.owner, "fetch", id="Log")
    rest = called(team.owner, "fetch", id=first["metadata"]["continues_at_id"])
    assert (first["text"] + rest["text"], "continues_at_id" in rest["metadata"]) == (log, False)


def test_parts_cover_a_long_line_and_end_where_the_citation_does(team):
    lines = ["First\n", "".join(f"{number} " for number in range(50_000)) + "\n", "Third\n", "Last\n"]
    team.project("logs", {"Log.txt": "".join(lines)})
    parts, rest = [], "Log.txt#L1-L3"
    while rest:
        parts.append(called(team.owner, "fetch", id=rest))
        rest = parts[-1]["metadata"].get("continues_at_id")
    assert "".join(part["text"] for part in parts) == "".join(lines[:3])
    cited = [part["url"].partition("#")[2] for part in parts]
    assert (cited[0], set(cited[1:-1]), cited[-1]) == ("L1-L1", {"L2-L2"}, "L2-L3")


def test_a_person_searches_all_their_workspaces(hosted, issuer):
    with closing(Team(hosted.product)) as second:
        second.project("notes", {"Rota.md": "Harvest late.\n"})
        second.owner.call("add_member", name=issuer.person, role="viewer")
        person = hosted.holder(issuer.token())
        found = called(person, "search", query="harvest")["results"]
        texts = {called(person, "fetch", id=each["id"])["text"] for each in found}
        assert texts == {"Harvest early.\n", "Harvest late.\n"}
