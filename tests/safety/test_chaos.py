"""One round of `make chaos`, and proof that its checks can fail."""

from contextlib import closing
from random import Random

import numpy as np
import pytest
from sqlalchemy import delete, select

from devtools.chaos.indexes import keyword_store, vectors_folder
from devtools.chaos.ledger import Change
from devtools.chaos.plan import WIPES, plan
from devtools.chaos.run import Run, new_cluster
from devtools.cluster import SERVICES, service_of
from devtools.stores import STORES
from scrubjay.api.writing import EDIT
from scrubjay.catalog import tables
from scrubjay.search.entries import FileEntries, file_of
from scrubjay.search.vectors import open_vectors

REPLICAS = {service: [service, f"{service}-2"] for service in SERVICES}
ROUND = 3 * (len(SERVICES) + len(STORES)) + len(WIPES)
STALE = "f" * 32

needs_a_cluster = [pytest.mark.cluster, pytest.mark.full, pytest.mark.timeout(900)]


def test_the_seed_decides_the_plan_and_each_round_has_every_fault():
    rounds = plan(7, 200, REPLICAS)
    assert rounds == plan(7, 200, REPLICAS) != plan(8, 200, REPLICAS)
    assert sum(map(len, rounds)) == 200
    every = {(kind, part) for kind in ("kill", "pause", "terminate") for part in (*SERVICES, *STORES)}
    for faults in rounds[:-1]:
        assert {(fault.kind, service_of(fault.process)) for fault in faults} == every | WIPES.items()


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    with new_cluster(tmp_path_factory.mktemp("chaos")) as cluster, closing(Run(cluster, seed=1)) as run:
        yield run


def plant_in_notes(run):
    def create(path):
        change = Change("create", ("north", path), run.ledger.new_mark())
        run.load.send(change, Random(1))
        assert change.acknowledged
        return change

    def edit(path, **arguments):
        run.call(EDIT, project="north", identifier=path, **arguments)

    lost, doubled, refused, gone = map(create, ["Lost.md", "Doubled.md", "Refused.md", "Gone.md"])
    edit("Lost.md", command="find_replace", find_text=lost.mark, content="nothing")
    edit("Doubled.md", command="append", content=doubled.mark)
    with run.catalog.writing() as connection:
        connection.execute(delete(tables.revisions).filter_by(request_id=lost.request_id))
    refused.acknowledged = False
    run.load.send(Change("delete", gone.place), Random(1))
    run.ledger.saw(f"{gone.mark} lot999999x", run.ledger.removed[gone.mark] + 1)
    return [
        f"{lost.mark} is lost from north/Lost.md",
        f"{doubled.mark} is doubled in north/Doubled.md",
        "The acknowledged create of north/Lost.md has 0 revisions",
        "The refused create of north/Refused.md has 1 revisions",
        f"A search returned {gone.mark} after its deletion was acknowledged",
        "A search returned lot999999x, which was never written",
    ]


def plant_in_indexes(run):
    missing, altered = sorted(run.settled_entries()["keyword index"])[:2]
    with run.catalog.reading() as connection:
        workspace = connection.scalar(select(tables.projects.c.workspace_id))
    documents = f"/indexes/scrubjay-{workspace}/documents"
    with keyword_store(run.cluster) as store:
        wrong = [{"id": STALE, "terms": ["ghost"]}, {"id": altered, "terms": ["ghost"]}]
        store.finish([store.call("DELETE", f"{documents}/{missing}"), store.call("PUT", documents, wrong)])
    run.cluster.processes["search"].stop()
    [shard] = vectors_folder(run.cluster).glob("*/segments")
    with closing(open_vectors(None, vectors_folder(run.cluster), shard.parent.name, 384)) as vectors:
        ghost = FileEntries(file_of(STALE), "", [], {STALE: np.ones(384, np.float32)})
        vectors.replace(workspace, [ghost, FileEntries(file_of(missing), "", [], {})])
    run.cluster.start()
    return [
        f"The keyword index has the wrong terms for the entry {altered}",
        *(f"The {kind} index lacks the entry {missing}" for kind in ("keyword", "vector")),
        *(f"The {kind} index has the stale entry {STALE}" for kind in ("keyword", "vector")),
    ]


class TestOneRound:
    """The planting spoils the run, so it comes last."""

    pytestmark = needs_a_cluster

    def test_every_kind_of_fault_loses_nothing(self, run):
        assert run.complete(ROUND, print) == []
        assert len({change.kind for change in run.ledger.changes if change.acknowledged}) == 5
        assert not all(change.acknowledged for change in run.ledger.changes)
        assert run.load.searches.total() > run.load.searches["refused"]
        assert all(run.compared.values())

    def test_planted_losses_duplicates_and_stale_entries_are_each_reported(self, run):
        planted = [*plant_in_notes(run), *plant_in_indexes(run)]
        assert set(planted) - set(run.check()) == set()

    def test_a_service_that_stays_away_is_reported(self, run):
        run.cluster.kill("meilisearch")
        assert len(run.stuck_gateways(seconds=0)) == 2
