"""A part that accepts connections and never answers holds up no call for long."""

import sqlite3
from contextlib import closing, contextmanager
from functools import partial

import pytest

from tests.safety.garden import NOTES, QUESTION, is_found_both_ways, planted
from tests.safety.promptly import answers, succeeds
from tests.support.waiting import wait_until

pytestmark = pytest.mark.full


@contextmanager
def paused(servers, name):
    servers.pause(name)
    try:
        yield
    finally:
        servers.resume(name)


def write(project, title):
    return partial(project.call, "write", title=title, content="A quince.")


def refuses_writes_until_it_is_over(project, outage, cause):
    planted(project)
    with outage:
        # More than the catalog's pool holds, and all of them behind one project's lock.
        refusals = answers(*(write(project, f"Refused {number}") for number in range(24)))
    assert {(each.code, cause in each.message) for each in refusals} == {("UNAVAILABLE", True)}
    wait_until(partial(succeeds, write(project, "Quince")))
    assert project.paths() == sorted([*NOTES, "Quince.md"])
    assert project.settle().problems == []


@pytest.mark.cluster
@pytest.mark.parametrize(("store", "cause"), [("minio", "blob store"), ("postgres", "catalog")])
def test_a_paused_store_refuses_writes(servers, team_project, store, cause):
    refuses_writes_until_it_is_over(team_project, paused(servers, store), cause)


def test_an_embedded_catalog_that_another_program_has_locked_refuses_writes(embedded):
    @contextmanager
    def locked():
        with closing(sqlite3.connect(embedded.home / "data" / "catalog.db", timeout=60)) as other:
            other.execute("BEGIN IMMEDIATE")
            yield

    refuses_writes_until_it_is_over(embedded.new_project(), locked(), "locked by another program")


@pytest.mark.cluster
@pytest.mark.parametrize(("part", "warning"), [("meilisearch", "meaning only"), ("embed", "keyword only")])
def test_search_answers_without_a_paused_part(servers, team_project, part, warning):
    planted(team_project)
    search = partial(team_project.call, "search", query="leeks in november")
    with paused(servers, part), paused(servers, "nats"):
        for reply in answers(*[search] * 24):
            assert reply["results"][0]["file_path"] == "Leeks.md"
            assert warning in " ".join(reply["warnings"])
    wait_until(lambda: not team_project.call("search", query=QUESTION)["warnings"])
    assert is_found_both_ways(team_project)


@pytest.mark.cluster
def test_the_only_ingest_and_search_are_given_up_while_paused(servers, team_project):
    planted(team_project)
    read, search = (
        partial(team_project.call, "read", identifier="Leeks"),
        partial(team_project.found, "leeks"),
    )
    with paused(servers, "ingest"), paused(servers, "search"):
        assert [each.code for each in answers(read, search)] == ["UNAVAILABLE"] * 2
        assert [each.code for each in answers(write(team_project, "Refused"))] == ["UNAVAILABLE"]
    wait_until(lambda: succeeds(read) and succeeds(search))
    assert team_project.paths() == sorted(NOTES)
