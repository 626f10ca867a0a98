"""A bad archive is refused by the command, and by the server when it is sent all the same."""

import gzip
import random

import pytest

from scrubjay.api.errors import Refusal
from scrubjay.archive.container import Member, pack
from scrubjay.transfer.contents import verify
from tests.backup.archives import changed, load, members, packed, rows

REVISIONS, FILES = "projects/1/revisions.jsonl", "projects/1/files.jsonl"


def editing(name, number, **fields):
    return lambda contents: packed(changed(contents, name, lambda records: records[number].update(fields)))


def renaming(old, new):
    return lambda contents: packed(
        {name: data.replace(old.encode(), new.encode()) for name, data in contents.items()}
    )


def last_blob(change):
    def make(contents):
        *others, (name, data) = contents.items()
        return packed(dict(others) | change(name, data))

    return make


def snapshot_after_the_end(contents):
    mark = rows(contents, "revisions.jsonl")[0] | {"id": "0" * 16, "name": "later", "seq": 99}
    return packed(changed(contents, "projects/1/snapshots.jsonl", lambda records: records.append(mark)))


FAULTS = {
    "empty": (lambda _: b"", "not a Scrubjay backup"),
    "text": (lambda _: b"# Notes\n", "not a Scrubjay backup"),
    "another tar": (lambda _: packed({"notes.md": b"x"}), "not a Scrubjay backup"),
    "cut short": (lambda contents: packed(contents)[:-3], "ends too early"),
    "with a tail": (lambda contents: packed(contents) + b"x", "follows its end"),
    "newer": (editing("backup.json", 0, version=2, parts=7), "newer Scrubjay"),
    "a path that leaves": (renaming("Twin.md", "../Twin.md"), "no file may have"),
    "a rooted path": (renaming("Twin.md", "/Twin.md"), "no file may have"),
    "a backslash": (renaming("Twin.md", "..\\\\Twin.md"), "no file may have"),
    "twins by case": (renaming("Twin.md", "BEDS/leeks.md"), "cannot both exist"),
    "a file as a folder": (renaming("Twin.md", "beds"), "cannot both exist"),
    "a gap": (lambda contents: packed(changed(contents, REVISIONS, lambda r: r.pop(2))), "3 is missing"),
    "a lost end": (lambda contents: packed(changed(contents, REVISIONS, list.pop)), "10 revisions"),
    "a skipped version": (editing(REVISIONS, 7, version=5), "does not follow"),
    "created twice": (editing(REVISIONS, 7, action="created"), "a file that exists"),
    "a pruned head": (editing(REVISIONS, 7, is_pruned=True), "not those that its revisions lead to"),
    "another head": (editing(FILES, 0, version=9), "not those that its revisions lead to"),
    "a false size": (editing(REVISIONS, 0, size=1), "should have 1 bytes"),
    "a negative size": (editing(REVISIONS, 0, size=-1), "size"),
    "a NUL": (editing(REVISIONS, 0, author="a\0"), "NUL"),
    "no time": (editing(REVISIONS, 0, at="0000-01-01"), "line 1 of"),
    "an odd id": (editing("projects/1/project.json", 0, id="../../x"), "id"),
    "an endless line": (lambda contents: packed(contents | {REVISIONS: b" " * 3_000_000}), "has no end"),
    "a snapshot after the end": (snapshot_after_the_end, "snapshot"),
    "a lost blob": (last_blob(lambda name, data: {}), "is missing"),
    "other bytes": (renaming("Turn the heap", "Burn the heap"), "do not match its name"),
    "a stowaway": (last_blob(lambda name, data: {name: data, "../x": b"x"}), "does not belong"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_the_command_names_the_fault(sample, fault):
    make, cause = FAULTS[fault]
    with pytest.raises(Refusal, match=cause):
        verify([make(members(sample))])


def test_the_server_believes_no_client(sample, team):
    contents = members(sample)
    for fault, (make, cause) in FAULTS.items():
        reply = team.owner.http.put("/api/v1/backup/project", content=make(contents))
        assert (reply.status_code, cause in reply.json()["message"]) == (400, True), (fault, reply.text)
    assert team.owner.projects() == []
    assert (
        team.owner.http.put("/api/v1/backup/project", content=packed(contents)).json()["state"] == "restored"
    )


def test_no_cut_or_flipped_bit_changes_what_is_restored(sample):
    data, chance = sample.read_bytes(), random.Random(6)
    for end in [*range(12), *chance.sample(range(len(data)), 100), *range(len(data) - 12, len(data))]:
        with pytest.raises(Refusal):
            verify([data[:end]])
    for place in [*range(12), *chance.sample(range(len(data)), 300), *range(len(data) - 12, len(data))]:
        flipped = data[:place] + bytes([data[place] ^ 1 << chance.randrange(8)]) + data[place + 1 :]
        try:
            verify([flipped])
        except Refusal:
            continue
        # Such as the time in gzip's header.
        assert gzip.decompress(flipped) == gzip.decompress(data)


def test_it_does_not_matter_where_chunks_end(sample):
    data = sample.read_bytes()
    assert verify(data[at : at + 1] for at in range(len(data))) == verify([data])


def test_a_header_that_claims_terabytes_is_refused_unread():
    boastful = Member("backup.json", 1 << 42, [random.Random(1).randbytes(200_000)])
    with pytest.raises(Refusal, match="has over"):
        verify(pack([boastful]))


def test_a_fault_in_the_last_project_keeps_the_first_out(sample, team, tmp_path):
    contents = members(sample)
    second = {
        name.replace("projects/1", "projects/2"): data for name, data in contents.items() if "/" in name
    }
    both = changed(contents, "backup.json", lambda records: records[0]["parts"].append("projects/2")) | second
    both = changed(both, "projects/2/project.json", lambda records: records[0].update(name="second"))
    (file := tmp_path / "b").write_bytes(packed(dict(list(both.items())[:-1])))
    with pytest.raises(Refusal, match="projects/2/blobs"):
        load(team.product, file, team.owner.key)
    file.write_bytes(packed(both))
    team.project("second")
    with pytest.raises(Refusal, match=r"second already exists.* Nothing was restored"):
        load(team.product, file, team.owner.key)
    assert team.owner.projects() == ["second"]


def test_the_servers_limits_hold(sample, team):
    contents = members(sample)
    for archive, limit in [
        (editing(REVISIONS, 0, size=11 << 20)(contents), "MAX_NOTE_BYTES"),
        (renaming("Twin.md", "long/" * 300 + "Twin.md")(contents), "1,024 bytes"),
        (editing("projects/1/project.json", 0, revisions=10**7)(contents), "MAX_RESTORE_REVISIONS"),
    ]:
        refusal = team.owner.http.put("/api/v1/backup/project", content=archive).json()
        assert (refusal["error"], limit in refusal["message"]) == ("TOO_LARGE", True)
