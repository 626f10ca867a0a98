"""An OpenID Connect issuer on loopback. It signs in whoever a test names, and mints bad tokens on request."""

import base64
import hashlib
import json
import secrets
import threading
import time
from collections import Counter
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
from cryptography.hazmat.primitives.asymmetric import ec, rsa

CLIENT_ID = "scrubjay-cli"
DEVICE_GRANT = "urn:ietf:params:oauth:grant-type:device_code"


def new_key(algorithm="RS256"):
    """A private key, and the JWK that publishes it."""
    is_rsa = algorithm != "ES256"
    private = rsa.generate_private_key(65537, 2048) if is_rsa else ec.generate_private_key(ec.SECP256R1())
    public = jwt.get_algorithm_by_name(algorithm).to_jwk(private.public_key(), as_dict=True)
    return private, public | {"kid": secrets.token_hex(4), "alg": algorithm, "use": "sig"}


class LocalIssuer:
    def __init__(self, url):
        self.url, self.audience = url, None
        self.published = []
        self.rotate()
        self.reset()

    def reset(self):
        self.is_down = False
        self.discovery = {}
        self.person = "ann@example.com"
        self.lifetime = 300
        # What the next polls of the device flow are told, before the person agrees.
        self.poll_errors = []
        self.requests = Counter()
        self.forms = {}
        self.refresh_tokens = {}
        self._codes = {}

    def rotate(self, algorithm="RS256"):
        """Signs with a new key from now on. The old ones stay published."""
        self.key = new_key(algorithm)
        self.published.append(self.key[1])

    def claims(self, person=None, /, **changes):
        """A claim that is None is left out."""
        person = person or self.person
        claims = {
            "iss": self.url,
            "sub": hashlib.sha256(person.encode()).hexdigest()[:16],
            "aud": self.audience,
            "azp": "connector",
            "exp": int(time.time()) + self.lifetime,
            "jti": secrets.token_hex(8),
            "email": person,
            "email_verified": True,
            "scope": "scrubjay:read scrubjay:write",
        }
        return {name: value for name, value in (claims | changes).items() if value is not None}

    def token(self, person=None, /, key=None, header=None, **changes):
        private, public = key or self.key
        header = {"kid": public["kid"]} if header is None else header
        return jwt.encode(self.claims(person, **changes), private, public["alg"], header)

    def answer(self, path, form):
        self.requests[path] += 1
        self.forms[path] = form
        if self.is_down:
            return 503, {}
        match path:
            case "/.well-known/openid-configuration":
                return 200, self._configuration() | self.discovery
            case "/keys":
                return 200, {"keys": self.published}
            case "/register":
                return 201, form | {"client_id": "connector"}
            case "/authorize":
                query = urlencode({"code": self._new_code(form), "state": form["state"], "iss": self.url})
                return 302, {"location": f"{form['redirect_uri']}?{query}"}
            case "/device":
                page = {"user_code": "WDJB-MJHT", "verification_uri": f"{self.url}/activate"}
                return 200, page | {"device_code": self._new_code(form), "interval": 0, "expires_in": 60}
            case "/token":
                return self._grant(form)
            case "/revoke":
                self.refresh_tokens.pop(form["token"], None)
                return 200, {}
        return 404, {}

    def _configuration(self):
        return {
            "issuer": self.url,
            "jwks_uri": f"{self.url}/keys",
            "registration_endpoint": f"{self.url}/register",
            "authorization_endpoint": f"{self.url}/authorize",
            "device_authorization_endpoint": f"{self.url}/device",
            "token_endpoint": f"{self.url}/token",
            "revocation_endpoint": f"{self.url}/revoke",
            "response_types_supported": ["code"],
            "scopes_supported": ["openid", "email", "offline_access"],
            "code_challenge_methods_supported": ["S256"],
        }

    def _new_code(self, request):
        self._codes[code := secrets.token_urlsafe()] = request | {"person": self.person}
        return code

    def _grant(self, form):
        if form["grant_type"] == DEVICE_GRANT and self.poll_errors:
            return 400, {"error": self.poll_errors.pop(0)}
        if form["grant_type"] == "refresh_token":
            # Each works once.
            asked = self.refresh_tokens.pop(form["refresh_token"], None)
        else:
            asked = self._codes.pop(form.get("device_code") or form["code"], None)
            digest = hashlib.sha256(form.get("code_verifier", "").encode()).digest()
            if asked and asked["code_challenge"] != base64.urlsafe_b64encode(digest).decode().rstrip("="):
                asked = None
        if not asked or any(asked[name] != form[name] for name in ("client_id", "resource")):
            return 400, {"error": "invalid_grant"}
        self.refresh_tokens[refresh := secrets.token_urlsafe()] = asked
        access = self.token(
            asked["person"], aud=asked["resource"], azp=asked["client_id"], scope=asked["scope"]
        )
        tokens = {"access_token": access, "refresh_token": refresh, "token_type": "Bearer"}
        return 200, tokens | {"expires_in": self.lifetime}


@contextmanager
def running_issuer():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            url, body = urlsplit(self.path), self.rfile.read(int(self.headers.get("content-length", 0)))
            form = json.loads(body) if body.startswith(b"{") else dict(parse_qsl(body.decode() or url.query))
            status, document = issuer.answer(url.path, form)
            self.send_response(status)
            self.send_header("content-type", "application/json")
            if status == 302:
                self.send_header("location", document["location"])
            self.end_headers()
            self.wfile.write(json.dumps(document).encode())

        do_POST = do_GET

        def log_message(self, *_arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        issuer = LocalIssuer(f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield issuer
        finally:
            server.shutdown()


def sign_in_settings(issuer, url):
    """For a server at `url` that trusts this issuer."""
    issuer.audience = f"{url}/mcp"
    return {
        "SCRUBJAY_PUBLIC_URL": url,
        "SCRUBJAY_OIDC_ISSUER": issuer.url,
        "SCRUBJAY_OIDC_CLIENT_ID": CLIENT_ID,
    }
