"""Whatever happens among a few paths that files and folders compete for, going back is exact."""

import random

import pytest
from sqlalchemy import select

from scrubjay.catalog.tables import files
from scrubjay.catalog.values import new_id
from scrubjay.ingest import journal
from scrubjay.ingest.past import snapshots, undo
from scrubjay.rpc.v1 import history_pb2 as history
from scrubjay.rpc.v1 import ingest_pb2 as pb
from scrubjay.rpc.v1.common_pb2 import Scope

PATHS = ["a.md", "A.md", "b.md", "c", "c/d.md", "c/e", "c/e/f.md", "g.md"]


def state(shelf):
    with shelf.catalog.reading() as connection:
        return {row.path: (row.id, row.checksum) for row in connection.execute(select(files))}


def meddle(shelf, chance, key, steps):
    scope = Scope(workspace_id=shelf.scope.workspace_id, can_write=True, key_id=key)
    for _ in range(steps):
        present, path = state(shelf), chance.choice(PATHS)
        source = chance.choice(sorted(present) or PATHS)
        base = present[path][1] if path in present else ""
        change = chance.choice(
            [
                pb.FileChange(
                    action="put", path=path, content=chance.randbytes(4).hex().encode(), base_checksum=base
                )
            ]
            + [pb.FileChange(action="move", path=path, source=source)] * 3
            + [
                pb.FileChange(action="put", path=path, content=b"same"),
                pb.FileChange(action="delete", path=source),
            ]
        )
        journal.commit(shelf.store, pb.CommitRequest(scope=scope, request_id=new_id(), changes=[change]))


@pytest.mark.parametrize("way", ["snapshot", "undo"])
def test_going_back_gives_the_same_paths_ids_and_bytes(shelf, way):
    chance = random.Random(6)
    for number in range(15):
        meddle(shelf, chance, "person", 4)
        before, name = state(shelf), f"round {number}"
        snapshots.create(
            shelf.store, history.CreateSnapshotRequest(scope=shelf.scope, request_id=new_id(), name=name)
        )
        meddle(shelf, chance, name, 12)
        call = {"scope": shelf.scope, "request_id": new_id()}
        if way == "undo":
            undo.undo(shelf.store, history.UndoRequest(key=name, **call))
        else:
            snapshots.restore(
                shelf.store, history.RestoreSnapshotRequest(snapshot=name, delete_new=True, **call)
            )
        assert state(shelf) == before
