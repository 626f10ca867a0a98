"""Moments and costs that cannot be reached or seen from outside the server's process."""

import shutil

import pytest

from scrubjay.api.errors import Refusal, outcome_unknown
from scrubjay.api.journal import COMMIT
from scrubjay.client.sync import gate
from scrubjay.client.sync.disk import Disk
from tests.folders.helpers import append, eventually, heads, notes, posix_only
from tests.support.project import read_files, write_files


@pytest.fixture
def reads(monkeypatch):
    paths, read = [], Disk.read
    monkeypatch.setattr(Disk, "read", lambda disk, path: paths.append(path) or read(disk, path))
    return paths


def drain(engine):
    while engine.step():
        pass


def test_a_file_deleted_mid_scan_is_named_and_stops_no_other(new_engine, unbound, tmp_path):
    engine = new_engine(notes(20))
    engine.survey([""])
    (tmp_path / "vault/note 7.md").unlink()
    drain(engine)
    assert set(heads(unbound)) == set(notes(20)) - {"note 7.md"}
    assert [problem.file_path for problem in engine.status().problems] == ["note 7.md"]
    engine.rescan()
    assert engine.status().problems == []


def test_an_unchanged_folder_costs_no_read_and_one_call_even_after_a_restart(new_engine, remote, reads):
    engine = new_engine(notes(250))
    engine.rescan()
    assert remote.calls.count("commit") == 3
    # A file is read again until it is older than the clock's tick.
    eventually(lambda: reads.clear() or (engine.rescan() and not reads))
    remote.calls.clear()
    new_engine().rescan()
    assert (reads, remote.calls) == ([], ["changes"])


def test_a_write_costs_two_calls_and_its_echo_none(new_engine, unbound, remote, reads):
    engine = new_engine(notes(200))
    engine.rescan()
    remote.calls.clear()
    reads.clear()
    with gate.writing(engine, ["note 5.md"]):
        append(unbound, "note 5.md", "more")
    engine.survey(["note 5.md"])
    drain(engine)
    assert remote.calls == ["changes", "download"]
    assert set(reads) == {"note 5.md"}


def test_a_hand_edit_that_slips_into_a_write(new_engine, unbound, tmp_path):
    engine = new_engine({"a.md": "- one\n- two\n"})
    engine.rescan()
    with gate.writing(engine, ["a.md"]) as warnings:
        write_files(tmp_path / "vault", {"a.md": "- ONE\n- two\n"})
        append(unbound, "a.md", "- three")
    assert warnings == []
    assert unbound.stored("a.md") == (tmp_path / "vault/a.md").read_bytes() == b"- ONE\n- two\n- three\n"

    with gate.writing(engine, ["a.md"]) as warnings:
        write_files(tmp_path / "vault", {"a.md": "by hand\n"})
        unbound.call("edit", identifier="a.md", command="find_replace", find_text="two", content="2")
    [copy] = set(heads(unbound)) - {"a.md"}
    assert copy in warnings[0]
    assert unbound.stored(copy) == b"by hand\n"


def test_a_write_of_unknown_outcome_still_reaches_the_folder(new_engine, unbound, tmp_path):
    engine = new_engine()

    def write():
        with gate.writing(engine, ["a.md"]):
            unbound.put({"a.md": "landed\n"})
            raise outcome_unknown("request")

    with pytest.raises(Refusal, match="request"):
        write()
    assert read_files(tmp_path / "vault") == {"a.md": b"landed\n"}


def test_our_own_unrecorded_write_is_not_a_hand_edit(new_engine, unbound, tmp_path):
    first = new_engine({"a.md": "one\n"})
    first.rescan()
    for suffix in ("", "-wal"):
        shutil.copy(tmp_path / f"state.sqlite{suffix}", tmp_path / f"stale.sqlite{suffix}")
    unbound.call("edit", identifier="a.md", command="find_replace", find_text="one", content="two")
    first.rescan()
    unbound.call("edit", identifier="a.md", command="find_replace", find_text="two", content="three")
    new_engine(state="stale").rescan()
    assert read_files(tmp_path / "vault") == {"a.md": b"three\n"}
    assert len(unbound.revisions()) == 3


def test_damaged_state_deletes_nothing_on_either_side(new_engine, unbound, tmp_path):
    new_engine(
        {"same.md": "same\n", "edited.md": "old\n", "off disk.md": "x\n", "off server.md": "y\n"}
    ).rescan()
    (tmp_path / "vault/off disk.md").unlink()
    unbound.call("delete", identifier="off server.md")
    (tmp_path / "damaged.sqlite").write_bytes(b"not a database" * 500)
    new_engine({"edited.md": "new\n"}, state="damaged").rescan()
    files = read_files(tmp_path / "vault")
    assert sorted(files.values()) == [b"new\n", b"old\n", b"same\n", b"x\n", b"y\n"]
    assert {path: unbound.stored(path) for path in heads(unbound)} == files


def test_a_commit_whose_answer_is_lost_lands_once(new_engine, unbound, remote, monkeypatch, tmp_path):
    engine, call = new_engine({"a.md": "a\n"}), remote.call

    def lose_the_answer(operation, arguments):
        reply = call(operation, arguments)
        if operation is COMMIT:
            raise outcome_unknown(arguments.request_id)
        return reply

    with monkeypatch.context() as patch:
        patch.setattr(remote, "call", lose_the_answer)
        with pytest.raises(Refusal):
            engine.rescan()
    engine.rescan()
    assert len(unbound.revisions()) == 1
    assert read_files(tmp_path / "vault") == {"a.md": b"a\n"}


@posix_only
def test_a_refused_file_is_offered_once(new_engine, remote):
    engine = new_engine({"bell\a.md": "a\n", "b.md": "b\n"})
    for _ in range(3):
        engine.rescan()
    assert remote.calls.count("commit") == 1
    assert [problem.file_path for problem in engine.status().problems] == ["bell\a.md"]


def test_in_another_epoch_only_a_deletion_of_our_very_version_counts(new_engine, unbound, tmp_path):
    engine = new_engine({"deleted.md": "a\n", "missing.md": "b\n", "edited.md": "c\n"})
    engine.rescan()
    for path in ("deleted.md", "edited.md"):
        unbound.call("delete", identifier=path)
    (tmp_path / "vault/missing.md").unlink()
    (tmp_path / "vault/edited.md").write_text("c and more\n")
    engine.replica.state.set_fact("cursor", "another:1")
    engine.rescan()
    assert sorted(read_files(tmp_path / "vault")) == sorted(heads(unbound)) == ["edited.md", "missing.md"]
