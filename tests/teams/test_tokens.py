"""Which access tokens are believed, checked against an issuer on loopback."""

import time
from concurrent.futures import ThreadPoolExecutor

import jwt
import pytest
from pydantic import ValidationError

from scrubjay.gateway.sign_in.issuer import InvalidToken, Issuer
from scrubjay.gateway.sign_in.oauth import challenge
from scrubjay.runtime.errors import Unavailable
from scrubjay.runtime.settings import Settings
from tests.support.issuer import new_key, running_issuer

URL = "https://notes.example.com"


@pytest.fixture
def issuer():
    with running_issuer() as issuer:
        issuer.audience = f"{URL}/mcp"
        yield issuer


@pytest.fixture
def verifier(issuer):
    return lambda **more: Issuer(Settings(public_url=URL, oidc_issuer=issuer.url, **more)).verify


@pytest.fixture
def later(monkeypatch):
    """Moves the clock that the keys age by."""

    def skip(seconds):
        clock = time.monotonic
        monkeypatch.setattr(time, "monotonic", lambda: clock() + seconds)

    return skip


@pytest.mark.parametrize("algorithm", ["RS256", "PS256", "ES256"])
def test_a_good_token_says_whose_it_is(issuer, verifier, algorithm):
    issuer.rotate(algorithm)
    who = verifier()(issuer.token("Ann@Example.com", sub="17", exp=2**32))
    assert (who.issuer, who.subject, who.email) == (issuer.url, "17", "ann@example.com")
    assert (who.client, who.rights, who.expires_at) == ("connector", {"read", "write"}, 2**32)


@pytest.mark.parametrize("audience", [URL, ["account", f"{URL}/mcp"], "api://notes"])
def test_the_audience_is_this_server_by_any_of_its_names(issuer, verifier, audience):
    assert verifier(oidc_audience="api://notes")(issuer.token(aud=audience)).email == issuer.person


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"exp": 1}, "expired"),
        ({"exp": None}, "no exp"),
        ({"exp": "soon"}, "well-formed"),
        ({"exp": float("inf")}, "well-formed"),
        ({"nbf": 2**32}, "not valid yet"),
        ({"aud": "https://other.example.com/mcp"}, "another server"),
        ({"aud": f"{URL}.example.org"}, "another server"),
        ({"aud": None}, "no aud"),
        ({"iss": "https://other.example.com"}, "another issuer"),
        ({"sub": None}, "no sub"),
        ({"sub": "a\0b"}, "no subject"),
    ],
    ids=str,
)
def test_a_bad_claim_is_named(issuer, verifier, changes, reason):
    with pytest.raises(InvalidToken, match=reason):
        verifier()(issuer.token(**changes))


def test_only_the_issuers_own_signature_counts(issuer, verifier):
    verify, named, stranger = verifier(), {"kid": issuer.key[1]["kid"]}, new_key()
    secret = "a shared secret that is long enough"
    issuer.published.append(
        {"kty": "oct", "kid": "shared", "k": jwt.utils.base64url_encode(secret.encode()).decode()}
    )
    with running_issuer() as other:
        elsewhere = {"kid": other.key[1]["kid"], "jku": f"{other.url}/keys", "jwk": other.key[1]}
        for token, reason in [
            (jwt.encode(issuer.claims(), None, "none", named), "public-key"),
            (jwt.encode(issuer.claims(), secret, "HS256", {"kid": "shared"}), "public-key"),
            (issuer.token(key=stranger, header=named), "signature is wrong"),
            (issuer.token(key=stranger, header={"kid": "shared"}), "does not publish"),
            (issuer.token(key=new_key("ES256"), header=named), "signature is wrong"),
            (issuer.token(key=other.key, header=elsewhere), "does not publish"),
            *((junk, "well-formed") for junk in ("", "a.b.c", "ключ.\udc80.", "W10.W10.")),
        ]:
            with pytest.raises(InvalidToken, match=reason):
                verify(token)
        assert not other.requests


@pytest.mark.parametrize(
    ("changes", "trusted", "email"),
    [
        ({"email_verified": "true"}, False, "ann@example.com"),
        ({"email_verified": "false"}, False, ""),
        ({"email_verified": None}, False, ""),
        ({"email_verified": None}, True, "ann@example.com"),
        ({"email_verified": False}, True, ""),
        ({"email": "\N{KELVIN SIGN}im@example.com"}, False, ""),
        ({"email": "ann@example.org@example.com"}, False, ""),
        ({"email": ["ann@example.com"]}, False, ""),
    ],
    ids=str,
)
def test_an_email_counts_only_when_it_is_vouched_for(issuer, verifier, changes, trusted, email):
    assert verifier(oidc_trust_email=trusted)(issuer.token(**changes)).email == email


@pytest.mark.parametrize(
    ("changes", "given", "rights"),
    [
        ({"scope": "openid scrubjay:read"}, "", {"read"}),
        ({"scope": "scrubjay:manage"}, "", {"read", "write", "manage"}),
        ({"scope": None, "scp": ["scrubjay:write"]}, "", {"read", "write"}),
        ({"scope": None, "scp": "scrubjay:read"}, "", {"read"}),
        ({"scope": "openid write scrubjay:writer"}, "", set()),
        ({"scope": None}, "write", {"read", "write"}),
    ],
)
def test_rights_come_from_scopes_or_from_the_setting(issuer, verifier, changes, given, rights):
    assert verifier(oidc_rights=given)(issuer.token(**changes)).rights == rights


def test_a_new_key_is_fetched_and_a_withdrawn_one_is_dropped(issuer, verifier, later):
    verify, old = verifier(), issuer.token(exp=2**32)
    assert verify(old)
    issuer.rotate()
    later(11)
    assert verify(issuer.token())
    assert verify(old)
    del issuer.published[0]
    later(301)
    with pytest.raises(InvalidToken, match="does not publish"):
        verify(old)
    assert issuer.requests["/keys"] == 3


@pytest.mark.parametrize(("is_down", "outcome"), [(False, InvalidToken), (True, Unavailable)])
def test_many_unknown_keys_cost_the_issuer_one_request(issuer, verifier, is_down, outcome):
    verify, issuer.is_down = verifier(), is_down
    with ThreadPoolExecutor(8) as threads:
        tried = [threads.submit(verify, issuer.token(header={"kid": str(kid)})) for kid in range(40)]
    assert {type(each.exception()) for each in tried} == {outcome}
    assert issuer.requests["/.well-known/openid-configuration"] == 1


def test_known_keys_outlast_an_outage_for_an_hour(issuer, verifier, later):
    verify, token = verifier(), issuer.token()
    assert verify(token)
    issuer.is_down = True
    later(3500)
    assert verify(token)
    later(200)
    with pytest.raises(Unavailable):
        verify(token)
    issuer.is_down = False
    later(11)
    assert verify(token)


@pytest.mark.parametrize(
    ("discovery", "logged"),
    [
        ({"issuer": "https://other.example.com"}, "calls itself"),
        ({"jwks_uri": "file:///keys"}, "not an https"),
    ],
)
def test_a_wrong_discovery_document_is_logged_and_not_used(issuer, verifier, caplog, discovery, logged):
    issuer.discovery = discovery
    with pytest.raises(Unavailable):
        verifier()(issuer.token())
    assert (logged in caplog.text, issuer.requests["/keys"]) == (True, 0)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"oidc_issuer": "https://id.example.com"}, "set public_url too"),
        ({"public_url": URL, "oidc_client_id": "cli"}, "set oidc_issuer too"),
        ({"public_url": URL, "oidc_issuer": "http://id.example.com"}, "only for loopback"),
        ({"public_url": "http://127.0.0.1.example.com"}, "only for loopback"),
        ({"public_url": f'{URL}"'}, "write it as https://host"),
        ({"public_url": f"{URL}/mcp"}, "with no path"),
        ({"oidc_scopes": "openid,email"}, "with spaces"),
    ],
    ids=str,
)
def test_inconsistent_settings_are_refused(settings, message):
    with pytest.raises(ValidationError, match=message):
        Settings(**settings)


def test_an_issuer_without_our_scopes_is_not_asked_for_them():
    settings = Settings(public_url=URL, oidc_issuer="https://id.example.com", oidc_rights="write")
    assert challenge(settings, "/mcp").endswith('scope="openid email"')
    assert challenge(Settings(), "/mcp", "invalid_token") == "Bearer"
