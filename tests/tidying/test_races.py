"""Between the plan and the commit, which only ingest by itself lets a test step into."""

from sqlalchemy import select

from scrubjay.catalog.database import Catalog
from scrubjay.catalog.migrations import migrate
from scrubjay.catalog.tables import workspaces
from scrubjay.gateway.teams.workspaces import ensure_default
from scrubjay.ingest import projects, writing
from scrubjay.ingest.store import Store
from scrubjay.ingest.tidying import apply_tidy
from scrubjay.rpc.v1 import ingest_pb2
from scrubjay.rpc.v1.common_pb2 import Scope
from scrubjay.rpc.v1.tidying_pb2 import ApplyTidyRequest, NewTarget, NotePlan
from scrubjay.runtime.blobs import open_blobs
from scrubjay.runtime.bus import open_bus
from scrubjay.runtime.settings import Settings


def test_a_plan_that_a_write_has_overtaken_is_skipped(tmp_path):
    settings, catalog = Settings(), Catalog("", tmp_path / "catalog.db")
    migrate(catalog)
    store = Store(catalog, open_blobs("", tmp_path / "blobs", "", ""), open_bus(""), settings)
    ensure_default(catalog)
    with catalog.reading() as connection:
        scope = Scope(workspace_id=connection.scalar(select(workspaces.c.id)), can_write=True)
    projects.create(store, ingest_pb2.CreateProjectRequest(scope=scope, name="notes", request_id="p"))

    def write(path, text):
        asked = {"identifier": path, "content": text, "overwrite": True, "request_id": path + text}
        return writing.write(store, ingest_pb2.WriteRequest(scope=scope, **asked)).note

    def applied(plans, **options):
        request = ApplyTidyRequest(scope=scope, request_id="tidy", plans=plans, **options)
        return [change.kind for change in apply_tidy(store, request).changes]

    repeat = "- [is] x\n- [is] x\n"
    repair = NewTarget(written="Seed_List", target="Seed List", target_id=write("Seed List.md", "").id)
    texts = {"Calm.md": f"[[Seed List]]\n\n{repeat}", "Edited.md": repeat, "Linking.md": "[[Seed_List]]"}
    notes = [write(path, text) for path, text in texts.items()]
    plans = [NotePlan(file_id=note.id, checksum=note.checksum, fold_repeats=True) for note in notes]
    plans[2].repairs.append(repair)
    assert applied(plans, dry_run=True) == ["repeats", "repeats", "broken-links"]
    write("Edited.md", f"{repeat}- [of] new\n")
    write("Other.md", "---\naliases: [Seed_List]\n---\n")
    assert applied(plans) == ["skipped", "skipped", "repeats"]
    catalog.close()
