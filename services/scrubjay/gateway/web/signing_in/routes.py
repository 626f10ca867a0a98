"""Signing in with a key, a ticket or the issuer, and signing out. The guard lets strangers reach these."""

from __future__ import annotations

import secrets
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from urllib.parse import parse_qsl, quote, unquote

from fastapi import APIRouter
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from scrubjay.api.errors import Code, Refusal
from scrubjay.gateway.backend import Backend
from scrubjay.gateway.credentials import SignedOut, Unknown, new_secret
from scrubjay.gateway.meter import METER
from scrubjay.gateway.refusals import as_response, refusing_outages
from scrubjay.gateway.web.addresses import SIGN_IN, SIGN_IN_CALLBACK, SIGN_IN_START, SIGN_OUT
from scrubjay.gateway.web.errors import wants_page
from scrubjay.gateway.web.pages import add_route
from scrubjay.gateway.web.signing_in.door import Door

_LARGEST_FORM = 32_768
# A cookie for each attempt, named by its state, so that several tabs can sign in at once.
_ATTEMPT, _ATTEMPT_SECONDS = "scrubjay_attempt_", 600


def sign_in_routes(backend: Backend) -> APIRouter:
    router = APIRouter()
    for method, path, view in (
        ("GET", SIGN_IN, sign_in_form),
        ("POST", SIGN_IN, sign_in),
        ("GET", SIGN_IN_START, go_to_issuer),
        ("GET", SIGN_IN_CALLBACK, return_from_issuer),
        ("POST", SIGN_OUT, sign_out),
    ):
        add_route(router, method, path, _LARGEST_FORM, partial(_answer, backend, view))
    return router


def sign_in_form(door: Door) -> Response:
    return door.form()


def sign_in(door: Door) -> Response:
    gate = door.backend.gate
    if ticket := door.fields.get("ticket"):
        return door.let_in(gate.sessions.redeem(ticket))
    key = door.fields.get("key", "").strip()
    try:
        credential = gate.remembered(key) or gate.look_up(key)
    except Unknown as unknown:
        raise SignedOut(unknown.cause or "This server has no such key. Copy all of it again.") from None
    return door.let_in(credential)


def go_to_issuer(door: Door) -> Response:
    """Reached by a link, since the pages' policy lets no form be redirected to another site."""
    # Imported late, since most servers have no issuer.
    from scrubjay.gateway.web.signing_in import code_flow

    if not door.backend.settings.oidc_client_id:
        raise Refusal(Code.NOT_FOUND, "This server has no sign-in service. Use a key.")
    state, verifier = secrets.token_hex(16), new_secret()
    response = RedirectResponse(code_flow.authorization_address(door.backend.settings, state, verifier), 303)
    door.cookies.set(response, _ATTEMPT + state, f"{verifier}:{quote(door.destination)}", _ATTEMPT_SECONDS)
    return response


def return_from_issuer(door: Door) -> Response:
    from scrubjay.gateway.web.signing_in import code_flow

    answer, settings = door.fields, door.backend.settings
    attempt = _ATTEMPT + answer.get("state", "")
    verifier, _, destination = door.cookies.get(attempt).partition(":")
    if not (verifier and settings.oidc_client_id and answer.get("state", "").isalnum()):
        raise SignedOut("That sign-in took too long, or began in another browser. Try again.")
    door.fields = {"next": unquote(destination)}
    if answer.get("iss", settings.oidc_issuer) != settings.oidc_issuer:
        raise SignedOut("That answer is from another sign-in service.")
    if "code" not in answer:
        raise code_flow.declined(answer.get("error", "no answer"))
    try:
        credential = door.backend.gate.look_up(code_flow.access_token(settings, answer["code"], verifier))
    except Unknown as unknown:
        raise SignedOut(unknown.cause or "The sign-in service gave no usable token.") from None
    # Not every issuer names the client in its tokens.
    person = credential.person and replace(credential.person, client=settings.oidc_client_id)
    response = door.let_in(replace(credential, person=person))
    door.cookies.remove(response, attempt)
    return response


def sign_out(door: Door) -> Response:
    door.end_session()
    response = RedirectResponse(SIGN_IN, 303)
    door.cookies.remove(response, door.backend.gate.cookie_name)
    return response


def _answer(backend: Backend, view: Callable[[Door], Response], request: Request, sent: str) -> Response:
    door = Door(request, backend, dict(parse_qsl(sent)))
    try:
        with METER.measure("web", view.__name__), refusing_outages():
            if request.method == "POST":
                door.cookies.require_own_origin(request.method)
            return view(door)
    except Refusal as refusal:
        plain = as_response(refusal)
        return door.form(plain.status_code, refusal.message) if wants_page(request.headers) else plain
