"""One home, one `scrubjay mcp`, and projects on two servers."""

import socket
from contextlib import closing
from dataclasses import replace

import pytest

from scrubjay.api.projects import PROJECT
from scrubjay.api.search import SEARCH
from scrubjay.client.home import Home
from scrubjay.client.login import Login, save_login
from scrubjay.client.routes import Route, Routes, changing_routes
from scrubjay.client.side_by_side import SideBySide
from tests.support.agent import Refused
from tests.support.product import Product
from tests.support.project import write_files
from tests.teams.team import Team


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    """A home with the personal projects `diary` and `twin`."""
    with closing(Product(tmp_path_factory.mktemp("laptop"))) as laptop:
        for name in ("diary", "twin"):
            laptop.rest(PROJECT, command="create", name=name)
            laptop.agent.call("write", project=name, title="Mine", content=f"My {name} harvest of quince.")
        yield laptop


@pytest.fixture(scope="module")
def team(embedded):
    with closing(Team(embedded)) as team:
        team.ids = {
            name: team.project(name, {"Ours.md": f"The {name} harvest of leeks."})["id"]
            for name in ("handbook", "twin", "unlisted")
        }
        team.settle()
        yield team


@pytest.fixture
def home(own, team):
    home = Home(own.home, own.home)
    save_login(home, Login(team.url, team.owner.key))
    with changing_routes(home) as routes:
        routes[:] = [Route("handbook", f"{team.name}/handbook", team.ids["handbook"], team.url)]
    return home


@pytest.fixture
def silent(home):
    """In the team server's place, one that takes connections and says nothing."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        save_login(home, Login(url, "key"))
        with changing_routes(home) as routes:
            routes[:] = [replace(route, url=url) for route in routes]
        yield listener


def places(agent):
    return {each["name"]: each["location"] for each in agent.call("project", command="list")["results"]}


def sources(reply):
    return [hit["project"] for hit in reply["results"]]


def test_a_call_goes_to_the_project_that_it_names(own, team, home):
    agent, full_name = own.agent, f"{team.name}/handbook"
    for named in ("handbook", "HANDBOOK", full_name, team.ids["handbook"]):
        assert "leeks" in agent.call("read", project=named, identifier="Ours")["content"]
    for url, word in [("handbook/ours", "leeks"), (f"{full_name}/ours", "leeks"), ("diary/mine", "quince")]:
        assert word in agent.call("read", identifier=f"memory://{url}")["content"]
        assert word in agent.request("resources/read", uri=f"memory://{url}")["contents"][0]["text"]
    agent.call("write", project="handbook", title="Shared", content="For everyone.")
    assert "For everyone" in team.owner.call("read", project="handbook", identifier="Shared")["content"]
    agent.call("delete", project="handbook", identifier="Shared")
    assert places(agent) == {"diary": "local", "twin": "local", "handbook": "team"}
    assert set(sources(agent.call("project", command="recent"))) == {"diary", "twin", "handbook"}
    assert "leeks" in own.cli("tool", "read", "memory://handbook/ours")
    assert "handbook: 1 files" in own.cli("project", "info", "handbook")


def test_resources_prompts_and_completions_cover_both_servers(own, home):
    agent = own.agent

    def prompt(name, **arguments):
        return agent.request("prompts/get", name=name, arguments=arguments)["messages"][0]["content"]["text"]

    def completed(name, **others):
        asked = {"argument": {"name": name, "value": ""}, "context": {"arguments": others}}
        template = {"type": "ref/resource", "uri": "memory://{project}/{+identifier}"}
        return set(agent.request("completion/complete", ref=template, **asked)["completion"]["values"])

    uris = {each["uri"] for each in agent.request("resources/list")["resources"]}
    assert uris == {
        f"memory://{each}" for each in ("man", "diary/Mine.md", "twin/Mine.md", "handbook/Ours.md")
    }
    assert all(agent.request("resources/read", uri=uri)["contents"][0]["text"] for uri in uris)
    assert {"diary:", "handbook:"} <= set(prompt("recent_activity").split())
    assert "of leeks" in prompt("search_knowledge_base", query="harvest", project="handbook")
    assert "of quince" in prompt("continue_conversation", topic="harvest", project="diary")
    assert completed("project", project="diary") == {"diary", "twin", "handbook"}
    assert completed("identifier", project="handbook") == {"Ours.md"}


def test_undo_covers_the_personal_projects_and_cloud_undo_the_teams(own, team, home):
    own.agent.call("write", project="handbook", title="Slip", content="Wrong.")
    asked = ["--since", "1h", "--dry-run"]
    personal = own.json("undo", "--key", "local key", *asked)
    assert (set(sources(personal)), "cloud undo" in personal["warnings"][0]) == ({"diary", "twin"}, True)
    theirs = own.json("cloud", "undo", "--key", "owner", *asked)
    assert "Slip.md" in [each["file_path"] for each in theirs["results"]]
    own.agent.call("delete", project="handbook", identifier="Slip")


def test_a_search_of_both_is_merged_by_score_and_paged(own, home):
    def search(**arguments):
        return own.agent.call("search", **{"query": "harvest of leeks", "all_projects": True, **arguments})

    whole = search()
    assert (sources(whole)[0], sorted(sources(whole))) == ("handbook", ["diary", "handbook", "twin"])
    assert (whole["confidence"], whole["warnings"]) == ("high", [])
    pages = [search(page=page, page_size=1) for page in (1, 2, 3)]
    assert [(*sources(page), page["has_more"]) for page in pages] == [
        (name, name != sources(whole)[-1]) for name in sources(whole)
    ]
    chosen = search(query="harvest of quince", all_projects=None, projects="handbook, diary")
    assert sources(chosen) == ["diary", "handbook"]
    assert "1. handbook: Ours.md" in own.cli("search", "harvest of leeks", "--all-projects")
    with pytest.raises(Refused, match="page_size"):
        search(page_size=0)


def test_a_recall_goes_to_the_one_server_of_its_projects(own, home):
    def recalled(**scope):
        return {item["project"] for item in own.agent.call("recall", query="harvest", **scope)["items"]}

    assert recalled(projects=["handbook"]) == {"handbook"}
    assert recalled(projects="diary, twin") == {"diary", "twin"}
    assert "of leeks" in own.cli("recall", "harvest", "--projects", "handbook")
    with pytest.raises(Refused, match="on several servers"):
        recalled(projects=["handbook", "diary"])
    with pytest.raises(Refused, match="Say which project"):
        recalled(all_projects=True)


def test_nothing_personal_or_unnamed_reaches_the_team_server(own, silent):
    agent = own.agent
    agent.request("tools/list")
    assert sources(agent.call("search", projects=["diary"], query="quince")) == ["diary"]
    assert agent.call("read", project="diary", identifier="Mine")["project"] == "diary"
    for tool, arguments in [
        ("write", {"title": "Secret", "content": "x"}),
        ("write", {"identifier": "handbook/Secret.md", "content": "x"}),
        ("write", {"identifier": "memory://elsewhere/secret", "content": "x"}),
        ("search", {"query": "secret"}),
    ]:
        with pytest.raises(Refused, match=r"Personal: diary, twin\. Team: handbook\."):
            agent.call(tool, **arguments)
    assert "bm_read" in agent.text("man")
    for name, argument in [("search_knowledge_base", "query"), ("continue_conversation", "topic")]:
        assert agent.request("prompts/get", name=name, arguments={argument: "secret", "project": "diary"})
        with pytest.raises(RuntimeError, match="Say which project"):
            agent.request("prompts/get", name=name, arguments={argument: "secret", "project": " "})
    with pytest.raises(Refused, match="ALREADY_EXISTS"):
        agent.call("project", command="create", name="handbook")
    assert "Say which project" in own.run("search", "secret").stderr
    assert "cannot be the default" in own.run("project", "default", "handbook").stderr
    silent.setblocking(False)
    with pytest.raises(BlockingIOError):
        silent.accept()


def test_a_quiet_or_absent_team_server_is_left_out_and_named(own, home, silent, monkeypatch):
    monkeypatch.setenv("SCRUBJAY_HOME", str(own.home))
    monkeypatch.delenv("SCRUBJAY_URL", raising=False)
    monkeypatch.setattr("scrubjay.client.merging._TEAM_SECONDS", 0.1)
    with SideBySide(Routes.saved(home), "test") as client:
        quiet = client.call(SEARCH, SEARCH.arguments(query="quince", all_projects=True)).model_dump()
    assert sorted(sources(quiet)) == ["diary", "twin"]
    assert "handbook was left out. The team server did not answer" in quiet["warnings"][0]

    home.login_file.unlink()
    assert "handbook was left out. You are not logged in" in own.agent.text("project", command="list")
    with pytest.raises(Refused, match="not logged in"):
        own.agent.call("list", project="handbook")
    save_login(home, Login(own.url, own.key))
    with pytest.raises(Refused, match="and you are logged in to"):
        own.agent.call("list", project="handbook")


def test_team_projects_work_when_the_embedded_server_cannot_start(team, tmp_path):
    broken = Product(tmp_path)
    (tmp_path / "start.lock").mkdir()
    save_login(Home(tmp_path, tmp_path), Login(team.url, team.owner.key))
    broken.cli("project", "set-cloud", "handbook")
    with broken.connect() as agent:
        assert agent.request("tools/list")["tools"]
        assert "leeks" in agent.call("read", identifier="memory://handbook/ours")["content"]
        found = agent.call("search", query="leeks", all_projects=True)
    assert (sources(found), "Personal projects were left out" in found["warnings"][0]) == (["handbook"], True)


def test_locks_hold_on_both_servers(own, home):
    with own.connect("--read-only") as agent:
        for name in ("diary", "handbook"):
            with pytest.raises(Refused, match="FORBIDDEN"):
                agent.call("write", project=name, title="No", content="x")
    for lock, other in [("handbook", "diary"), ("diary", "handbook")]:
        with own.connect("--project", lock) as agent:
            assert sources(agent.call("search", query="harvest", all_projects=True)) == [lock]
            assert list(places(agent)) == [lock]
            with pytest.raises(Refused, match="NOT_FOUND"):
                agent.call("list", project=other)


def test_a_team_projects_folder_is_indexed_from_here(own, team, home, tmp_path):
    own.cli(
        "project",
        "add",
        "plots",
        write_files(tmp_path, {"A.md": "a", "a.log": "a"}),
        "--cloud",
        "--exclude",
        "*.log",
    )
    own.cli("project", "set-cloud", "plots")
    write_files(tmp_path, {"B.md": "b"})
    assert own.cli("project", "index", "plots", "--dry-run").startswith(
        "add: B.md\nFiles that would change: 1."
    )
    assert "plots: 2 files" in own.cli("project", "index", "plots")
    own.cli("project", "remove", "plots", "--delete-notes")
    assert [route.name for route in Routes.saved(home)] == ["handbook"]


def test_set_cloud_and_set_local_decide_between_namesakes(own, team, home):
    def twin(name="twin"):
        return own.agent.call("list", project=name)["results"][0]["title"]

    assert "On the team server" in own.run("project", "set-cloud", "diary").stderr
    own.cli("project", "set-cloud", f"{team.name}/twin")
    assert (twin(), twin(f"{team.name}/twin")) == ("Mine", "Ours")
    personal = own.cli("project", "set-cloud", "twin").rpartition(" ")[2].rstrip(".\n")
    assert (twin(), twin(personal)) == ("Ours", "Mine")
    assert sources(own.agent.call("search", query="my twin quince", all_projects=True))[0] == personal
    own.cli("project", "set-local", "twin")
    assert twin() == "Mine"
