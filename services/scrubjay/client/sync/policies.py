"""How each command that talks to a team server sets the engine."""

from __future__ import annotations

from dataclasses import replace

from scrubjay.api.accounts import Whoami
from scrubjay.client.sync.choices import OnConflict
from scrubjay.client.sync.decide import Step
from scrubjay.client.sync.replica import Policy

CLASHES = (Step.MERGE, Step.KEEP_BOTH)

_TRANSFERS_AT_ONCE = 8
_PUSH = {
    OnConflict.FAIL: Step.REPORT_CLASH,
    OnConflict.KEEP_LOCAL: Step.SEND,
    OnConflict.KEEP_CLOUD: Step.LEAVE,
    OnConflict.KEEP_BOTH: Step.SEND_COPY,
}
_PULL = {
    OnConflict.FAIL: Step.REPORT_CLASH,
    OnConflict.KEEP_LOCAL: Step.LEAVE,
    OnConflict.KEEP_CLOUD: Step.FETCH,
    OnConflict.KEEP_BOTH: Step.KEEP_BOTH,
}


def two_way(account: Whoami) -> Policy:
    return Policy(
        removes_ignored=False,
        sends=not account.read_only,
        folders=tuple(account.folders),
        # A key that cannot delete the file has it back, or the folder would never be in step again.
        instead={Step.SEND_DELETION: Step.FETCH} if account.read_only else {},
        is_shared=True,
        transfers_at_once=_TRANSFERS_AT_ONCE,
    )


def first_upload(account: Whoami) -> Policy:
    """Sends what it can, and names the files that the server has in another version."""
    return replace(two_way(account), writes_folder=False, sends_deletions=False, instead={})


def push(account: Whoami, on_conflict: OnConflict) -> Policy:
    left = dict.fromkeys((Step.FETCH, Step.REMOVE, Step.SEND_DELETION), Step.LEAVE)
    instead = left | dict.fromkeys(CLASHES, _PUSH[on_conflict])
    return replace(first_upload(account), follows_moves=False, instead=instead)


def pull(account: Whoami, on_conflict: OnConflict) -> Policy:
    left = dict.fromkeys((Step.SEND, Step.REMOVE), Step.LEAVE)
    instead = left | {Step.SEND_DELETION: Step.FETCH} | dict.fromkeys(CLASHES, _PULL[on_conflict])
    return replace(two_way(account), sends=False, sends_deletions=False, follows_moves=False, instead=instead)
