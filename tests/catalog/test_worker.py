"""The stage worker on a real catalog and bus, with work that the test can watch, fail or hold up."""

import random
import threading
from contextlib import ExitStack

import pytest

from scrubjay.catalog import backlog
from scrubjay.catalog.backlog import MAX_ATTEMPTS, Stage
from scrubjay.catalog.files import files_with_ids
from scrubjay.runtime.background import Background
from scrubjay.runtime.bus import Message, open_bus
from scrubjay.runtime.errors import Unavailable
from scrubjay.runtime.events import hurry
from scrubjay.runtime.settings import Settings
from scrubjay.runtime.worker import Pipeline
from tests.support.waiting import wait_until

NEVER = 3600


class Replicas:
    """Runs the parse stage, and records each revision that it saves."""

    def __init__(self, shelf, cleanup):
        self.bus, self.saved = open_bus(None), {}
        self._shelf, self._cleanup = shelf, cleanup

    def start(self, before=lambda lease: None, count=1, linger=0, **settings):
        def work(lease):
            with self._shelf.catalog.reading() as connection:
                files = files_with_ids(connection, lease.files)
            before(lease)

            def save(_connection, held):
                for file in held:
                    self.saved.setdefault(file, []).append(files[file].version)

            return save

        background = Background()
        pipeline = Pipeline(self._shelf.catalog, self.bus, background, Settings(**settings))
        for _ in range(count):
            pipeline.run(Stage.PARSE, work, batch_size=5, linger=linger)
        background.start()
        self._cleanup.callback(background.join, 30)
        self._cleanup.callback(self.bus.close)
        self._cleanup.callback(background.stopping.set)

    def deliver(self, scramble=list):
        events, self._shelf.events = self._shelf.events, []
        for subject, message in scramble(events):
            self.bus.publish(subject, message)


@pytest.fixture
def replicas(shelf):
    with ExitStack() as cleanup:
        yield Replicas(shelf, cleanup)


@pytest.mark.parametrize(
    ("scramble", "sweep_seconds"),
    [
        pytest.param(lambda events: [], 0.05, id="lost"),
        pytest.param(lambda events: events * 3, NEVER, id="doubled"),
        pytest.param(lambda events: random.Random(1).sample(events, len(events)), NEVER, id="reordered"),
    ],
)
def test_events_converge_on_the_last_revision(shelf, replicas, scramble, sweep_seconds):
    replicas.start(count=2, sweep_seconds=sweep_seconds)
    for _ in range(4):
        files = [shelf.put(f"{number}.md")[0] for number in range(6)]
        replicas.deliver(scramble)
    wait_until(lambda: not shelf.waiting())
    assert {file: versions[-1] for file, versions in replicas.saved.items()} == dict.fromkeys(files, 4)
    assert all(versions == sorted(set(versions)) for versions in replicas.saved.values())
    assert shelf.waiting(Stage.EMBED).keys() == shelf.waiting(Stage.LEXICAL).keys() == set(files)


@pytest.mark.parametrize(
    ("longest", "hurried", "sizes"),
    [(NEVER, Stage.EXTRACT, [4]), (NEVER, Stage.PARSE, [2, 1, 1]), (0, Stage.EXTRACT, [1, 1, 1, 1])],
)
def test_a_stage_lingers_through_a_burst_until_hurried_or_late(
    shelf, replicas, monkeypatch, longest, hurried, sizes
):
    files = [shelf.put(f"{number}.md")[0] for number in range(2)]
    hurry(shelf, hurried)
    files += [shelf.put(f"{number}.md")[0] for number in range(2, 4)]
    events, batches = iter([[message] for _, message in shelf.events]), []
    inbox = replicas.bus.subscribe("changed.single", group=Stage.PARSE)
    # Each look at the inbox finds one more event.
    monkeypatch.setattr(inbox, "receive", lambda wait, idle=inbox.receive: next(events, None) or idle(wait))
    monkeypatch.setattr(backlog, "overdue", lambda *_, **__: [])
    monkeypatch.setattr("scrubjay.runtime.worker._LONGEST_LINGER", longest)
    monkeypatch.setattr("scrubjay.runtime.worker._HURRIED_SECONDS", NEVER)
    replicas.start(lambda lease: batches.append(len(lease.files)), linger=0.001, sweep_seconds=NEVER)
    wait_until(lambda: replicas.saved.keys() == set(files))
    assert batches == sizes


def test_an_unreadable_event_stops_nothing(shelf, replicas):
    replicas.start(sweep_seconds=0.05)
    replicas.bus.publish("changed.single", Message(b"\xff\xff", {}))
    [file] = shelf.put("a.md")
    replicas.deliver()
    assert wait_until(lambda: replicas.saved) == {file: [1]}


def test_a_file_that_always_fails_is_parked_with_its_reason_and_blocks_nothing(shelf, replicas):
    bad, *good = shelf.put("bad.md", "a.md", "b.md")
    tries = []

    def fail_on_bad(lease):
        if bad in lease.files:
            tries.append(lease)
            raise ValueError("too odd")

    replicas.start(fail_on_bad, sweep_seconds=0.05)
    replicas.deliver()
    [problem] = wait_until(lambda: shelf.status().projects[0].problems)
    assert problem.file_path == "bad.md"
    assert "Parked at parse: ValueError: too odd" in problem.reason
    good += shelf.put("later.md")
    replicas.deliver()
    wait_until(lambda: shelf.status().projects[0].pending["parse"] == 0)
    assert (sorted(replicas.saved), len(tries)) == (sorted(good), MAX_ATTEMPTS)


def test_work_goes_on_after_an_outage(shelf, replicas):
    mended = threading.Event()

    def need_a_store(_lease):
        if not mended.is_set():
            raise Unavailable("The store is down.")

    [file] = shelf.put("a.md")
    replicas.start(need_a_store, sweep_seconds=0.05)
    replicas.deliver()
    assert wait_until(lambda: dict(shelf.status().unavailable)) == {"parse": "The store is down."}
    mended.set()
    wait_until(lambda: not shelf.waiting())
    assert replicas.saved == {file: [1]}


def test_a_catalog_that_fails_during_the_work_counts_against_no_file(shelf, replicas, monkeypatch):
    [file] = shelf.put("a.md")
    refusals, attempts, release = [], [], backlog.release

    def release_unless_down(*arguments):
        if refusals:
            raise refusals.pop()
        return release(*arguments)

    def lose_the_catalog_once(_lease):
        attempts.append(shelf.waiting()[file].attempts)
        if len(attempts) == 1:
            refusals.append(Unavailable("The catalog is still down."))
            raise Unavailable("The catalog is down.")

    monkeypatch.setattr(backlog, "release", release_unless_down)
    replicas.start(lose_the_catalog_once, lease_seconds=0.5, sweep_seconds=0.05)
    replicas.deliver()
    wait_until(lambda: not shelf.waiting())
    assert attempts == [1, 1]


def test_files_that_have_failed_are_not_retried_side_by_side(shelf, replicas, monkeypatch):
    """Or one that takes the process down would get the other lane's file parked with it."""
    for bulk in (False, True):
        files = shelf.put(f"{bulk}.md", bulk=bulk)
        with shelf.catalog.writing() as connection:
            backlog.claim(connection, Stage.PARSE, shelf.scope.workspace_id, bulk, files, -1)
    begun, sightings, go_on, overdue = [], [], threading.Event(), backlog.overdue

    def watch_sweeps(*arguments, **options):
        sightings.extend(found := overdue(*arguments, **options))
        return found

    monkeypatch.setattr(backlog, "overdue", watch_sweeps)
    replicas.start(lambda lease: (begun.append(lease), go_on.wait(60)), sweep_seconds=0.05)
    wait_until(lambda: len(begun) > 1 or (begun and len(sightings) > 4))
    at_once = len(begun)
    go_on.set()
    wait_until(lambda: not shelf.waiting())
    assert (at_once, len(replicas.saved)) == (1, 2)


def test_a_single_write_passes_a_blocked_import(shelf, replicas):
    blocked, go_on = threading.Event(), threading.Event()

    def block_bulk(lease):
        if lease.bulk:
            blocked.set()
            assert go_on.wait(60)

    replicas.start(block_bulk, sweep_seconds=NEVER)
    imported = shelf.put(*(f"{number}.md" for number in range(30)), bulk=True)
    replicas.deliver()
    assert blocked.wait(60)
    [single] = shelf.put("urgent.md")
    replicas.deliver()
    assert list(wait_until(lambda: replicas.saved)) == [single]
    go_on.set()
    wait_until(lambda: not shelf.waiting())
    assert sorted(replicas.saved) == sorted([*imported, single])


def test_a_huge_note_takes_the_bulk_lane(shelf):
    [note], [picture] = (shelf.put(path, repeats=70_000) for path in ("huge.md", "huge.png"))
    assert {file: row.bulk for file, row in shelf.waiting().items()} == {note: True, picture: False}


def test_slow_work_keeps_its_lease(shelf, replicas):
    go_on = threading.Event()
    [file] = shelf.put("a.md")
    replicas.start(lambda _: go_on.wait(60), lease_seconds=0.2, sweep_seconds=NEVER)
    replicas.deliver()
    first = wait_until(lambda: shelf.waiting()[file].due_at)
    wait_until(lambda: shelf.waiting()[file].due_at > first)
    go_on.set()
    wait_until(lambda: not shelf.waiting())
    assert replicas.saved == {file: [1]}
