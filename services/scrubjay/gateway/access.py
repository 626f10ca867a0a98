"""The one gate: turns a request's key and headers into a scope."""

from __future__ import annotations

import hmac
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import unquote

from sqlalchemy import select

from scrubjay.api import headers
from scrubjay.catalog.database import Catalog, upsert
from scrubjay.catalog.tables import workspaces
from scrubjay.catalog.values import new_id
from scrubjay.rpc.v1.common_pb2 import Scope

WORKSPACE = "default"
ADMINISTRATOR = "admin"


@dataclass(frozen=True)
class Caller:
    scope: Scope
    # Holds the embedded server's local key, and so may name folders on the server's disk.
    is_local: bool
    request_id: str = ""


class Gate:
    def __init__(self, catalog: Catalog, admin_key: str, local_key: str) -> None:
        self._keys = {key.encode(): key == local_key for key in (admin_key, local_key) if key}
        with catalog.writing() as connection:
            first = upsert(connection, workspaces).values(id=new_id(), name=WORKSPACE)
            connection.execute(first.on_conflict_do_nothing())
            named = select(workspaces.c.id).where(workspaces.c.name == WORKSPACE)
            self._workspace_id: str = connection.execute(named).scalar_one()

    def admit(self, given: Mapping[str, str]) -> Caller | None:
        """Headers can only narrow what the key allows."""
        scheme, _, key = given.get("authorization", "").partition(" ")
        known = [
            is_local
            for each, is_local in self._keys.items()
            if hmac.compare_digest(each, key.strip().encode())
        ]
        if scheme.lower() != "bearer" or not known:
            return None
        scope = Scope(
            workspace_id=self._workspace_id,
            only_project=_text(given.get(headers.PROJECT, "")),
            can_write=headers.READ_ONLY not in given,
            author=ADMINISTRATOR,
            agent=_text(given.get(headers.AGENT) or given.get("user-agent", "")),
        )
        return Caller(scope, known[0], _text(given.get(headers.REQUEST_ID, "")))

    def folder_sync(self) -> Caller:
        """Who a hand edit in a bound folder is recorded as."""
        scope = Scope(workspace_id=self._workspace_id, can_write=True, author=ADMINISTRATOR, agent="folder")
        return Caller(scope, is_local=True)


def agent_name(text: str) -> str:
    return text.replace("\0", "\ufffd")[:200]


def _text(header: str) -> str:
    return agent_name(unquote(header))
