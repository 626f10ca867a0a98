"""Tickets, by which a command hands its sign-in to a browser."""

from __future__ import annotations

from pydantic import Field

from scrubjay.api.base import Arguments, Operation, Reply

SIGN_IN_PATH = "/sign-in"
TICKET_MINUTES = 2


class Ticket(Reply):
    ticket: str = Field(description=f"Open `{SIGN_IN_PATH}#ticket=...` with it. It works once.")
    expires_at: str


CREATE_TICKET = Operation(
    "create_ticket", Arguments, Ticket, "Make a ticket that signs a browser in as the caller.", needs="read"
)
