"""Which function answers each of ingest's calls."""

from __future__ import annotations

from functools import partial

from scrubjay.ingest import (
    collecting,
    editing,
    examining,
    feed,
    journal,
    listing,
    moving,
    progress,
    projects,
    reading,
    remembering,
    tidying,
    transfers,
    writing,
)
from scrubjay.ingest.backups import service as backups
from scrubjay.ingest.past import activity, forgetting, snapshots, undo, versions
from scrubjay.ingest.schemas import labelling, reports
from scrubjay.ingest.store import Store
from scrubjay.rpc.v1.ingest_pb2 import DESCRIPTOR
from scrubjay.runtime.background import Background
from scrubjay.runtime.grpc_server import GrpcServer


def serve(server: GrpcServer, background: Background, store: Store) -> None:
    background.repeat("remove_blobs", partial(projects.remove_blobs, store), store.settings.sweep_seconds)
    background.repeat(
        "collect", partial(collecting.collect_everywhere, store, background), pause=24 * 3600, delay=600
    )
    background.repeat("label_files", partial(labelling.catch_up, store, background), pause=600)
    backups.serve(server, background, store)
    server.add(
        DESCRIPTOR.services_by_name["IngestService"],
        Write=partial(writing.write, store),
        Edit=partial(editing.edit, store),
        Remember=partial(remembering.remember, store),
        Move=partial(moving.move, store),
        Delete=partial(moving.delete, store),
        ApplyTidy=partial(tidying.apply_tidy, store),
        Locate=partial(reading.locate, store),
        Read=partial(reading.read, store),
        ResolveLinks=partial(reading.resolve_links, store),
        List=partial(listing.list_folder, store),
        Recent=partial(listing.recent, store),
        Schema=partial(reports.report, store),
        Commit=partial(journal.commit, store),
        Changes=partial(feed.changes_since, store),
        Upload=partial(transfers.upload, store),
        Download=partial(transfers.download, store),
        ListVersions=partial(versions.list_versions, store),
        DiffVersions=partial(versions.diff, store),
        RestoreVersion=partial(versions.restore, store),
        Activity=partial(activity.list_commits, store),
        FindKeys=partial(undo.find_keys, store),
        Undo=partial(undo.undo, store),
        CreateSnapshot=partial(snapshots.create, store),
        ListSnapshots=partial(snapshots.list_all, store),
        BrowseSnapshot=partial(snapshots.browse, store),
        DeleteSnapshot=partial(snapshots.remove, store),
        RestoreSnapshot=partial(snapshots.restore, store),
        Purge=partial(forgetting.purge, store),
        PruneHistory=partial(forgetting.prune, store),
        Collect=partial(collecting.collect, store),
        CreateProject=partial(projects.create, store),
        ListProjects=partial(projects.list_projects, store),
        SetDefaultProject=partial(projects.set_default, store),
        RemoveProject=partial(projects.remove, store),
        Progress=partial(progress.progress, store),
        ExamineFiles=partial(examining.examine, store),
        Reindex=partial(progress.reindex, store),
    )
