import asyncio
import secrets
from concurrent.futures import ThreadPoolExecutor

import nats
import pytest

from devtools.processes import wait_until
from scrubjay.runtime.bus import Message, open_bus
from scrubjay.runtime.bus.consumer import STREAM
from scrubjay.runtime.bus.memory import MOST_WAITING, MemoryBus


@pytest.fixture(params=["memory", pytest.param("jetstream", marks=pytest.mark.cluster)])
def bus(request):
    url = request.getfixturevalue("stores").env["SCRUBJAY_BUS_URL"] if request.param == "jetstream" else None
    opened = open_bus(url)
    yield opened
    opened.close()


only_jetstream = pytest.mark.parametrize(
    "bus", [pytest.param("jetstream", marks=pytest.mark.cluster)], indirect=True
)


@pytest.fixture
def subject():
    return f"s{secrets.token_hex(4)}.single"


def take(count, *subscriptions):
    taken = []

    def enough():
        taken.extend(message for subscription in subscriptions for message in subscription.receive(0.05))
        return len(taken) >= count

    assert wait_until(enough, seconds=20)
    return taken


def delivers(bus, subject, subscription):
    """Events sent around a failure may be lost, so this keeps sending."""
    probe = Message(secrets.token_bytes(8), {})

    def arrived():
        bus.publish(subject, probe)
        return probe in subscription.receive(0.1)

    return wait_until(arrived, seconds=20)


def test_every_group_gets_the_message_and_its_headers(bus, subject):
    groups = [bus.subscribe(subject, group) for group in ("embed", "lexical")]
    message = Message(b"\x00\xff", {"traceparent": f"00-{'a' * 32}-{'b' * 16}-01"})
    bus.publish(subject, message)
    assert [group.receive(20) for group in groups] == [[message], [message]]


def test_a_group_shares_its_messages(bus, subject):
    members = [bus.subscribe(subject, "parse") for _ in range(2)]
    for number in range(1000):
        bus.publish(subject, Message(str(number).encode(), {}))
    assert sorted(int(message.data) for message in take(1000, *members)) == list(range(1000))


def test_one_group_keeps_its_subjects_apart(bus, subject):
    other = subject.replace("single", "bulk")
    single, bulk = bus.subscribe(subject, "parse"), bus.subscribe(other, "parse")
    bus.publish(other, Message(b"bulk", {}))
    bus.publish(subject, Message(b"single", {}))
    assert single.receive(20) == [Message(b"single", {})]
    assert bulk.receive(20) == [Message(b"bulk", {})]
    assert single.receive(0) == bulk.receive(0.01) == []


def test_closing_ends_a_wait_and_later_calls_are_harmless(bus, subject):
    subscription = bus.subscribe(subject, "parse")
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(subscription.receive, 60)
        bus.close()
        assert waiting.result(20) == []
    bus.publish(subject, Message(b"late", {}))
    assert bus.subscribe(subject, "late").receive(600) == []


def test_a_full_memory_queue_drops_its_oldest():
    bus = MemoryBus()
    subscription = bus.subscribe("changed.bulk", "parse")
    for number in range(MOST_WAITING + 5):
        bus.publish("changed.bulk", Message(str(number).encode(), {}))
    assert subscription.receive(0)[0].data == b"5"


@only_jetstream
def test_a_message_sent_just_before_closing_waits_for_its_subscriber(bus, subject, stores):
    sender = open_bus(stores.env["SCRUBJAY_BUS_URL"])
    assert delivers(sender, f"{subject}.probe", sender.subscribe(f"{subject}.probe", "parse"))
    sender.publish(subject, Message(b"last", {}))
    sender.close()
    assert bus.subscribe(subject, "parse").receive(20) == [Message(b"last", {})]


@only_jetstream
def test_it_outlasts_the_broker(bus, subject, stores, outage, caplog):
    subscription = bus.subscribe(subject, "parse")
    bus.publish(subject, Message(b"before", {}))
    assert subscription.receive(20)
    with outage("nats"):
        bus.publish(subject, Message(b"lost", {}))
        assert subscription.receive(0.01) == []
        latecomer = open_bus(stores.env["SCRUBJAY_BUS_URL"])
        latecomer.publish(subject, Message(b"kept", {}))
    kept = Message(b"kept", {})
    assert wait_until(lambda: kept in subscription.receive(0.1), seconds=20)
    latecomer.close()
    assert "NATS is unavailable" in caplog.text
    assert stores.env["SCRUBJAY_BUS_URL"].split(":")[2].split("@")[0] not in caplog.text


@only_jetstream
@pytest.mark.parametrize("doomed", ["stream", "consumer"])
def test_it_recreates_what_was_deleted(bus, subject, stores, doomed):
    subscription = bus.subscribe(subject, "parse")
    assert delivers(bus, subject, subscription)

    async def delete():
        async with await nats.connect(stores.env["SCRUBJAY_BUS_URL"]) as client:
            if doomed == "stream":
                return await client.jetstream().delete_stream(STREAM)
            return await client.jetstream().delete_consumer(STREAM, f"parse_{subject}".replace(".", "_"))

    assert asyncio.run(delete())
    assert delivers(bus, subject, subscription)
