"""What a routine call asks of the catalog must not grow with the project."""

from contextlib import closing

import pytest

from scrubjay.catalog import backlog, identifiers
from scrubjay.catalog.database import Catalog
from scrubjay.catalog.files import file_at
from scrubjay.catalog.migrations import migrate
from scrubjay.catalog.reach import Reach
from scrubjay.catalog.scope import find_project
from scrubjay.catalog.values import new_id, now
from scrubjay.ingest import journal
from scrubjay.ingest.schemas import labelling
from scrubjay.parse import service as parse
from scrubjay.rpc.v1 import ingest_pb2, search_pb2
from scrubjay.runtime.worker import Pipeline
from scrubjay.search import by_name, graph, note_facts
from scrubjay.search.conditions import EVERY_FILE
from scrubjay.search.items import Items
from scrubjay.search.selection import Area, selected
from tests.catalog.shelf import Shelf

HUB = {
    "Hub.md": "---\ntype: plan\ndate: 2023-05-04\naliases: [Centre]\n---\n- [ ] Dig\n- [decision] Leeks",
    "a/One.md": "[[Centre]] and [it](../Hub.md) and [[Two]]",
    "b/Hub.md": "[[/Hub]]",
    "b/Two.md": "[the other](Hub.md)",
}


def add_parsed(shelf, notes):
    changes = [
        ingest_pb2.FileChange(action="put", path=path, content=text.encode()) for path, text in notes.items()
    ]
    request = ingest_pb2.CommitRequest(scope=shelf.scope, request_id=new_id(), changes=changes, bulk=True)
    files = {outcome.id: shelf.project_id for outcome in journal.commit(shelf.store, request).outcomes}
    lease = backlog.Lease("", backlog.Stage.PARSE, shelf.scope.workspace_id, True, files, {})
    save = parse._parse_files(
        Pipeline(shelf.catalog, shelf, None, shelf.store.settings), shelf.store.blobs, lease
    )
    with shelf.catalog.writing() as connection:
        save(connection, [*files])


def backlinks(connection, project, reach, most):
    hub = file_at(connection, project, "Hub.md")
    return [(edge.other.path, edge.written) for edge in graph.Graph(connection, reach, most).edges(hub, True)]


@pytest.mark.parametrize("reach", [Reach(), Reach(("a",))])
def test_a_hub_has_the_backlinks_that_any_note_would(shelf, monkeypatch, reach):
    add_parsed(shelf, HUB)
    with shelf.catalog.reading() as connection:
        project = find_project(connection, shelf.scope, "")
        usual = backlinks(connection, project, reach, 10)
        assert [path for path, _ in usual] == ([] if reach.folders else ["a/One.md", "a/One.md", "b/Hub.md"])
        monkeypatch.setattr(graph.Graph, "_is_hub", lambda *_: True)
        assert backlinks(connection, project, reach, 10) == usual


def test_near_names_start_alike(shelf):
    add_parsed(shelf, HUB)
    with shelf.catalog.reading() as connection:
        project = find_project(connection, shelf.scope, "")
        assert "Near names: b/Two.md." in str(identifiers.not_found(connection, project, "Twoo"))


def listing(connection, area, **asked):
    request = search_pb2.SearchRequest(**asked)
    wanted = Items(connection, area, request, []).clause()
    return list(by_name.newest_first(connection, wanted, EVERY_FILE))


def test_routine_queries_take_no_more_steps_in_a_larger_project(tmp_path, monkeypatch):
    monkeypatch.setattr(graph, "_HUB_LINKS", 5)

    def steps(shelf):
        with shelf.catalog.reading() as connection:
            project = find_project(connection, shelf.scope, "")
            area, asking = Area([project]), search_pb2.SearchRequest
            queries = {
                "a day": lambda: note_facts.date_agreement(connection, area, "4 May 2023"),
                "a name in a folder": lambda: note_facts.named_notes(connection, Area([project], "z"), "Hub"),
                "near names": lambda: identifiers.not_found(connection, project, "Hug"),
                "backlinks": lambda: backlinks(connection, project, Reach(), 3),
                "a type": lambda: selected(connection, area, asking(note_types=["plan"])),
                "other types": lambda: selected(
                    connection, area, asking(filters='{"type": {"$ne": "plan"}}')
                ),
                "tasks": lambda: listing(connection, area, items="tasks"),
                "a category": lambda: listing(connection, area, categories=["decision"]),
                "sweep": lambda: backlog.overdue(connection, backlog.Stage.PARSE, False, now()),
                "labels": lambda: connection.execute(labelling._BEHIND).all(),
            }
            taken = {name: [] for name in queries}
            for name, query in queries.items():
                connection.connection.set_progress_handler(lambda name=name: taken[name].append(1), 1)
                query()
            connection.connection.set_progress_handler(None, 1)
        return {name: len(each) for name, each in taken.items()}

    with closing(Catalog(None, tmp_path / "catalog.db")) as catalog:
        migrate(catalog)
        shelf = Shelf(catalog, tmp_path / "blobs")
        add_parsed(shelf, HUB | {f"z/{number}.md": "- [fact] [[Hub]]" for number in range(20)})
        small = steps(shelf)
        add_parsed(shelf, {f"z/{number}.md": "- [fact] [[Hub]]" for number in range(20, 120)})
        assert [name for name, count in steps(shelf).items() if count > small[name] + 50] == []
