"""A service with no ready replica has no name, in Kubernetes and in Compose alike."""

import gc
import socket
import struct
import threading
import weakref
from contextlib import closing, suppress
from socketserver import BaseRequestHandler, UDPServer

import pytest

from scrubjay.rpc.v1 import embed_pb2 as pb
from scrubjay.rpc.v1.embed_pb2_grpc import EmbedServiceStub
from scrubjay.runtime.errors import Unavailable
from scrubjay.runtime.grpc_client import Peer
from scrubjay.runtime.grpc_server import GrpcServer
from scrubjay.runtime.settings import Settings
from tests.support.waiting import wait_until

pytestmark = pytest.mark.full

_A, _NO_SUCH_NAME = b"\0\1", 3


class Answer(BaseRequestHandler):
    """Every name is loopback, once `server.refusals` lookups have been told that it does not exist."""

    def handle(self):
        query, channel = self.request
        question = query[12 : query.index(b"\0", 12) + 5]
        is_known, asks_for_ipv4 = self.server.refusals <= 0, question[-4:-2] == _A
        self.server.refusals -= asks_for_ipv4
        record = struct.pack("!HHHIH4s", 0xC00C, 1, 1, 0, 4, socket.inet_aton("127.0.0.1"))
        records = [record] if is_known and asks_for_ipv4 else []
        head = struct.pack("!5H", 0x8180 if is_known else 0x8180 | _NO_SUCH_NAME, 1, len(records), 0, 0)
        channel.sendto(b"".join([query[:2], head, question, *records]), self.client_address)


@pytest.fixture
def dns():
    with UDPServer(("127.0.0.1", 0), Answer) as server:
        server.refusals = 0
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield server
        server.shutdown()


def embed():
    def encode(_request):
        has_begun.set()
        go_on.wait(60)
        return pb.EncodeQueryResponse(model="slow")

    server = GrpcServer(Settings(service_token="t"))
    has_begun, go_on = threading.Event(), threading.Event()
    service = pb.DESCRIPTOR.services_by_name["EmbedService"]
    server.add(
        service,
        Describe=lambda _: pb.DescribeResponse(model="here"),
        EncodeQuery=encode,
        EncodeImageQuery=None,
        Rerank=None,
    )
    server.start()
    return server, has_begun, go_on


def peer_of(dns, server):
    address = f"dns://127.0.0.1:{dns.server_address[1]}/embed.test.:{server.port}"
    return closing(Peer("embed", address, "t", EmbedServiceStub))


def answer_of(peer):
    with suppress(Unavailable):
        return peer.call(peer.stub.Describe, pb.DescribeRequest()).model
    return None


def test_a_name_that_stays_away_is_still_looked_up_often(dns):
    server, _, _ = embed()
    # Left to itself, gRPC takes some three minutes to ask this often.
    dns.refusals = 10
    with peer_of(dns, server) as peer:
        try:
            assert answer_of(peer) is None
            assert wait_until(lambda: answer_of(peer), 45) == "here"
        finally:
            server.stop()


def test_a_call_on_the_channel_that_is_replaced_ends_well(dns):
    server, has_begun, go_on = embed()
    with peer_of(dns, server) as peer:
        try:
            with peer.calling() as metadata:
                slow = peer.stub.EncodeQuery.future(pb.EncodeQueryRequest(), metadata=metadata)
            assert has_begun.wait(60)
            first = weakref.ref(peer.stub)
            peer._looking.acquire()
            peer._look_for_replicas()
            gc.collect()
            assert first() is None
            go_on.set()
            assert (slow.result().model, answer_of(peer)) == ("slow", "here")
        finally:
            go_on.set()
            server.stop()
