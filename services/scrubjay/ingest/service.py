"""Which function answers each of ingest's calls."""

from __future__ import annotations

from functools import partial

from scrubjay.ingest import (
    examining,
    feed,
    journal,
    listing,
    moving,
    progress,
    projects,
    reading,
    transfers,
    writing,
)
from scrubjay.ingest.backups import service as backups
from scrubjay.ingest.store import Store
from scrubjay.rpc.v1.ingest_pb2 import DESCRIPTOR
from scrubjay.runtime.background import Background
from scrubjay.runtime.grpc_server import GrpcServer


def serve(server: GrpcServer, background: Background, store: Store) -> None:
    background.repeat("remove_blobs", partial(projects.remove_blobs, store), store.settings.sweep_seconds)
    backups.serve(server, background, store)
    server.add(
        DESCRIPTOR.services_by_name["IngestService"],
        Write=partial(writing.write, store),
        Edit=partial(writing.edit, store),
        Move=partial(moving.move, store),
        Delete=partial(moving.delete, store),
        Locate=partial(reading.locate, store),
        Read=partial(reading.read, store),
        List=partial(listing.list_folder, store),
        Recent=partial(listing.recent, store),
        Commit=partial(journal.commit, store),
        Changes=partial(feed.changes_since, store),
        Upload=partial(transfers.upload, store),
        Download=partial(transfers.download, store),
        CreateProject=partial(projects.create, store),
        ListProjects=partial(projects.list_projects, store),
        SetDefaultProject=partial(projects.set_default, store),
        RemoveProject=partial(projects.remove, store),
        Progress=partial(progress.progress, store),
        ExamineFiles=partial(examining.examine, store),
        Reindex=partial(progress.reindex, store),
    )
