"""One project in a real catalog, filled through ingest. Its events are kept for the test to deliver."""

from sqlalchemy import insert, select

from scrubjay.catalog.backlog import Stage
from scrubjay.catalog.tables import backlog, workspaces
from scrubjay.catalog.values import new_id
from scrubjay.ingest import journal, progress, projects
from scrubjay.ingest.store import Store
from scrubjay.rpc.v1 import ingest_pb2 as pb
from scrubjay.rpc.v1.common_pb2 import Scope
from scrubjay.runtime.blobs import open_blobs
from scrubjay.runtime.settings import Settings


class Shelf:
    def __init__(self, catalog, blob_folder):
        self.catalog, self.events, self._checksums = catalog, [], {}
        self.scope = Scope(workspace_id=new_id(), can_write=True, author="ann")
        with catalog.writing() as connection:
            connection.execute(
                insert(workspaces), {"id": self.scope.workspace_id, "name": new_id(), "created_at": 0}
            )
        self.store = Store(catalog, open_blobs(None, blob_folder, "", ""), self, Settings())
        request = pb.CreateProjectRequest(scope=self.scope, name="garden", request_id=new_id())
        self.project_id = projects.create(self.store, request).project.id

    def publish(self, subject, message):
        self.events.append((subject, message))

    def put(self, *paths, bulk=False, repeats=1):
        """Gives each path new content, and returns the files' ids."""
        changes = [
            pb.FileChange(
                action="put",
                path=path,
                content=new_id().encode() * repeats,
                base_checksum=self._checksums.get(path),
            )
            for path in paths
        ]
        request = pb.CommitRequest(scope=self.scope, request_id=new_id(), changes=changes, bulk=bulk)
        outcomes = journal.commit(self.store, request).outcomes
        assert [outcome.message for outcome in outcomes if outcome.error] == []
        self._checksums |= {outcome.file_path: outcome.checksum for outcome in outcomes}
        return [outcome.id for outcome in outcomes]

    def remove(self):
        request = pb.RemoveProjectRequest(scope=self.scope, project=self.project_id, with_files=True)
        projects.remove(self.store, request)

    def waiting(self, stage=Stage.PARSE):
        with self.catalog.reading() as connection:
            rows = connection.execute(select(backlog).filter_by(stage=stage, project_id=self.project_id))
            return {row.file_id: row for row in rows}

    def status(self):
        return progress.progress(self.store, pb.ProgressRequest(scope=self.scope))
