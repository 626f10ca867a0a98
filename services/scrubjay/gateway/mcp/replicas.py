"""Gets a legacy SSE message to the gateway replica that holds its stream, so no sticky routing is needed."""

from __future__ import annotations

import json
from base64 import urlsafe_b64encode
from hashlib import sha256
from typing import NamedTuple

from starlette.requests import Request
from starlette.responses import Response

from scrubjay.api.errors import Code, Refusal

_OF_THIS_HOP = ("connection", "content-length", "transfer-encoding", "keep-alive", "expect")
_PASSED_BACK = ("content-type", "www-authenticate", "retry-after")


class Ticket(NamedTuple):
    """Which stream a session is, and where."""

    stream: str
    instance: str
    host: str
    port: int


def no_session() -> Refusal:
    return Refusal(Code.NOT_FOUND, "That session has ended, or is another connection's. Open /sse again.")


class Tickets:
    """A ticket is encrypted and signed, so a client can neither read nor choose where its messages go."""

    def __init__(self, service_token: str) -> None:
        self._key = urlsafe_b64encode(sha256(f"sse tickets {service_token}".encode()).digest())

    def seal(self, ticket: Ticket) -> str:
        # Imported late, since most servers never meet such a client.
        from cryptography.fernet import Fernet

        return Fernet(self._key).encrypt(json.dumps(ticket).encode()).hex()

    def open(self, sealed: str) -> Ticket:
        from cryptography.fernet import Fernet, InvalidToken

        try:
            return Ticket(*json.loads(Fernet(self._key).decrypt(bytes.fromhex(sealed))))
        except (InvalidToken, ValueError):
            raise no_session() from None


async def pass_on(ticket: Ticket, request: Request, body: bytes) -> Response:
    """With the client's own headers, so the other replica checks it as it would any request."""
    import httpx

    replica = httpx.URL(scheme="http", host=ticket.host, port=ticket.port)
    headers = [(name, value) for name, value in request.headers.raw if name.decode() not in _OF_THIS_HOP]
    # Plain HTTP has no use for certificates, which are slow to load.
    async with httpx.AsyncClient(base_url=replica, trust_env=False, verify=False) as http:
        try:
            # Its address may have gone to another program, which must not be sent the key.
            if ticket.instance not in (await http.get("/healthz", timeout=3)).text:
                raise no_session()
        except httpx.TransportError:
            raise no_session() from None
        try:
            target = f"{request.url.path}?{request.url.query}"
            reply = await http.post(target, content=body, headers=headers, timeout=600)
        except httpx.TransportError:
            message = "The session's replica went away. Open /sse again, and check whether a change landed."
            raise Refusal(Code.OUTCOME_UNKNOWN, message) from None
    kept = {name: reply.headers[name] for name in _PASSED_BACK if name in reply.headers}
    return Response(reply.content, reply.status_code, kept)
