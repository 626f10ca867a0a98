"""Which function answers each call of the backup service."""

from __future__ import annotations

from functools import partial

from sqlalchemy import update

from scrubjay.catalog.scope import require_whole_projects, visible_projects
from scrubjay.catalog.tables import projects
from scrubjay.catalog.values import new_id
from scrubjay.ingest.backups import claims, reading, restoring
from scrubjay.ingest.store import Store
from scrubjay.rpc.v1 import backup_pb2 as pb
from scrubjay.runtime.background import Background
from scrubjay.runtime.grpc_server import GrpcServer

_LOOK_SECONDS = 300


def serve(server: GrpcServer, background: Background, store: Store) -> None:
    background.repeat("abandoned_restores", partial(claims.release_abandoned, store), _LOOK_SECONDS)
    server.add(
        pb.DESCRIPTOR.services_by_name["BackupService"],
        ReadBlobs=partial(reading.read_blobs, store),
        RestoreProject=partial(restoring.restore, store),
        NewEpoch=partial(_new_epoch, store),
    )


def _new_epoch(store: Store, request: pb.NewEpochRequest) -> pb.NewEpochResponse:
    require_whole_projects(request.scope)
    with store.catalog.writing() as connection:
        chosen = visible_projects(connection, request.scope, request.project)
        for project in chosen:
            connection.execute(update(projects).where(projects.c.id == project.id).values(epoch=new_id()))
    return pb.NewEpochResponse(names=[project.own_name for project in chosen])
