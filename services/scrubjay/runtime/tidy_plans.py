"""A note's tidying plan, as search hands it to ingest."""

from scrubjay.notes.tidying import Plan
from scrubjay.rpc.v1.tidying_pb2 import NotePlan


def plan_of(message: NotePlan) -> Plan:
    return Plan(
        message.fold_repeats,
        {(each.written, each.markdown): each.target for each in message.repairs},
        {each.written: each.target for each in message.mentions},
    )
