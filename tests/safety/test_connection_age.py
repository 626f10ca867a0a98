"""A client finds new replicas when its connection ends, so servers end them."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psutil

from scrubjay.rpc.v1 import embed_pb2 as pb
from scrubjay.rpc.v1.embed_pb2_grpc import EmbedServiceStub
from scrubjay.runtime import grpc_server
from scrubjay.runtime.grpc_client import Peer
from scrubjay.runtime.settings import Settings
from tests.support.waiting import wait_until


def test_an_old_connection_is_replaced_and_its_call_runs_on(monkeypatch):
    monkeypatch.setattr(grpc_server, "CONNECTION_AGE_SECONDS", 0.2)
    server, go_on, ports = grpc_server.GrpcServer(Settings(service_token="t")), threading.Event(), set()
    server.add(
        pb.DESCRIPTOR.services_by_name["EmbedService"],
        Describe=lambda _: pb.DescribeResponse(),
        EncodeQuery=lambda _: (calls.append(go_on.wait(60)), pb.EncodeQueryResponse(model="slow"))[1],
        EncodeImageQuery=None,
        Rerank=None,
    )
    server.start()
    calls, peer = [], Peer("embed", f"127.0.0.1:{server.port}", "t", EmbedServiceStub)

    def connections_so_far():
        peer.call(peer.stub.Describe, pb.DescribeRequest())
        sockets = psutil.Process().net_connections()
        ports.update(each.laddr.port for each in sockets if each.raddr and each.raddr.port == server.port)
        return len(ports)

    with closing(peer), ThreadPoolExecutor(1) as pool:
        slow = pool.submit(peer.call, peer.stub.EncodeQuery, pb.EncodeQueryRequest())
        try:
            wait_until(lambda: connections_so_far() > 2, 20)
        finally:
            go_on.set()
            server.stop()
        assert (slow.result().model, calls) == ("slow", [True])
