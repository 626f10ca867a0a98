"""Makes the ticket that `scrubjay web` gives a browser."""

from __future__ import annotations

from scrubjay.api.base import Arguments
from scrubjay.api.errors import Code, Refusal
from scrubjay.api.tickets import Ticket
from scrubjay.catalog.values import iso
from scrubjay.gateway.access import Caller
from scrubjay.gateway.backend import Backend


def create(backend: Backend, caller: Caller, _arguments: Arguments) -> Ticket:
    if caller.credential.is_session:
        raise Refusal(Code.FORBIDDEN, "A session cannot renew itself. Run `scrubjay web`.")
    if caller.read_only or caller.only_project:
        raise Refusal(Code.FORBIDDEN, "A browser would not keep this connection's limits. Use one without.")
    secret, expires_at = backend.gate.sessions.new_ticket(caller.credential)
    return Ticket(ticket=secret, expires_at=iso(expires_at))
