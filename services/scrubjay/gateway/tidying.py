"""tidy: search finds what there is to do, and ingest does it."""

from __future__ import annotations

from scrubjay.api import tidying
from scrubjay.api.errors import Code, Refusal
from scrubjay.catalog.scope import require_changeable
from scrubjay.gateway.access import Caller
from scrubjay.gateway.backend import Backend, request_id
from scrubjay.gateway.messages import fields_of, to_request
from scrubjay.gateway.project_access import named_project
from scrubjay.gateway.writes import in_step
from scrubjay.rpc.v1 import tidying_pb2 as pb

# It reads every passage of the project.
_SECONDS = 600


def report(backend: Backend, caller: Caller, arguments: tidying.Tidy) -> tidying.Report:
    request = to_request(pb.TidyRequest, caller, arguments)
    return tidying.Report(**fields_of(backend.search.call(backend.search.stub.Tidy, request, _SECONDS)))


def apply(backend: Backend, caller: Caller, arguments: tidying.ApplyTidy) -> tidying.Tidied:
    project = named_project(backend, caller, arguments.project)
    require_changeable(project)
    commit = request_id(caller, arguments)
    with in_step(backend, project.id):
        asked = to_request(pb.PlanTidyRequest, caller, arguments, project=project.id)
        planned = backend.search.call(backend.search.stub.PlanTidy, asked, _SECONDS)
        request = to_request(
            pb.ApplyTidyRequest, caller, arguments, project=project.id, request_id=commit, plans=planned.plans
        )
        if request.ByteSize() > backend.settings.max_message_bytes:
            raise Refusal(Code.TOO_LARGE, "That is too much for one commit. Tidy one folder at a time.")
        done = backend.mutate(backend.ingest.stub.ApplyTidy, request, commit)
    return tidying.Tidied(
        **fields_of(done),
        dry_run=arguments.dry_run,
        commit=commit if done.files and not arguments.dry_run else None,
        warnings=list(planned.warnings),
    )
