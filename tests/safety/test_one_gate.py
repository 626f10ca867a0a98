"""What the services themselves refuse, whatever the gateway lets through."""

from contextlib import closing

import grpc
import pytest
from google.protobuf.message_factory import GetMessageClass
from sqlalchemy import insert

from scrubjay.api.errors import Refusal
from scrubjay.catalog.database import Catalog
from scrubjay.catalog.tables import workspaces
from scrubjay.catalog.values import new_id
from scrubjay.rpc.v1 import backup_pb2, embed_pb2, ingest_pb2, search_pb2
from scrubjay.rpc.v1.common_pb2 import Scope
from scrubjay.runtime.grpc_client import TOKEN, Peer
from tests.safety.garden import NOTES, planted

pytestmark = pytest.mark.cluster

PROTOS = {"ingest": [ingest_pb2, backup_pb2], "embed": [embed_pb2], "search": [search_pb2]}


def methods(service):
    declared = (each for proto in PROTOS[service] for each in proto.DESCRIPTOR.services_by_name.values())
    return [method for each in declared for method in each.methods]


def send(channel, method, request, metadata):
    """On the wire, every kind of call is a stream each way."""
    call = channel.stream_stream(f"/{method.containing_service.full_name}/{method.name}")
    return b"".join(call(iter([request.SerializeToString()]), timeout=60, metadata=metadata))


@pytest.mark.parametrize("service", PROTOS)
@pytest.mark.parametrize(
    "metadata", [(), ((TOKEN, ""),), ((TOKEN, "another"),)], ids=["none", "empty", "wrong"]
)
def test_every_call_needs_the_service_token(servers, service, metadata):
    address = servers.env[f"SCRUBJAY_{service.upper()}_ADDRESS"]
    with grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)]) as channel:
        for method in methods(service):
            with pytest.raises(grpc.RpcError) as caught:
                send(channel, method, GetMessageClass(method.input_type)(), metadata)
            assert caught.value.code() == grpc.StatusCode.UNAUTHENTICATED, method.name


def test_another_workspace_sees_and_changes_nothing(servers, team_project, tmp_path):
    revisions = planted(team_project).revisions()
    stranger = Scope(workspace_id=new_id(), can_write=True, author="stranger")
    with closing(Catalog(servers.env["SCRUBJAY_CATALOG_URL"], tmp_path)) as catalog, catalog.writing() as db:
        db.execute(insert(workspaces), {"id": stranger.workspace_id, "name": new_id(), "created_at": 0})
    arguments = {"scope": stranger, "identifier": "Leeks.md", "checksum": revisions[0].checksum}
    arguments |= {"query": "leeks", "mode": "text", "page": 1, "page_size": 10, "with_files": True}
    arguments |= {"text": "Leeks like frost", "days": "2026"}

    def ask(service, method, project):
        address, token = (
            servers.env[f"SCRUBJAY_{service.upper()}_ADDRESS"],
            servers.env["SCRUBJAY_SERVICE_TOKEN"],
        )
        fields = method.input_type.fields_by_name
        given = {name: value for name, value in (arguments | {"project": project}).items() if name in fields}
        with (
            closing(Peer(service, address, token, lambda channel: channel)) as peer,
            peer.calling() as metadata,
        ):
            return send(peer.stub, method, GetMessageClass(method.input_type)(**given), metadata)

    for service in ("ingest", "search"):
        for method in (each for each in methods(service) if "project" in each.input_type.fields_by_name):
            for name in (team_project.id, team_project.name, f"default/{team_project.name}"):
                with pytest.raises(Refusal, match="no projects yet"):
                    ask(service, method, name)
    by_name = {method.name: method for method in methods("ingest")}
    for name in ("ListProjects", "Recent", "Progress", "Reindex"):
        assert ask("ingest", by_name[name], "") == b""
    assert (team_project.revisions(), team_project.paths()) == (revisions, sorted(NOTES))
