"""The pipeline's events: who is told what, on which lane."""

from __future__ import annotations

from collections.abc import Iterable

from scrubjay.catalog.backlog import Stage
from scrubjay.catalog.values import batches
from scrubjay.rpc.v1.events_pb2 import FilesEvent
from scrubjay.runtime.bus import Bus, Message
from scrubjay.runtime.telemetry import trace_headers

HURRY = "hurry"
_WOKEN_BY = {
    Stage.PARSE: "changed",
    Stage.EXTRACT: "unread",
    Stage.EMBED: "parsed",
    Stage.LEXICAL: "parsed",
    Stage.VECTORS: "embedded",
}


def subject(stage: Stage, bulk: bool) -> str:
    return f"{_WOKEN_BY[stage]}.{'bulk' if bulk else 'single'}"


def hurry(bus: Bus, *stages: Stage) -> None:
    """Tell stages that someone has missed their work, so that they stop lingering. No file is named."""
    for stage in stages:
        bus.publish(subject(stage, bulk=False), Message(b"", {HURRY: stage.value}))


def announce(
    bus: Bus, stages: Iterable[Stage], workspace_id: str, file_ids: Iterable[str], bulk: bool
) -> None:
    """Tell these stages to look at the files. Call it after the commit, never before."""
    subjects = {subject(stage, bulk) for stage in stages}
    # Small events spread an import over a service's replicas.
    for batch in batches(file_ids, 100):
        data = FilesEvent(workspace_id=workspace_id, file_ids=batch).SerializeToString()
        for name in subjects:
            bus.publish(name, Message(data, trace_headers()))
