"""Cookies that prove something, and the check that a request with one comes from our own pages."""

from __future__ import annotations

from dataclasses import dataclass
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.requests import cookie_parser
from starlette.responses import Response

from scrubjay.api.errors import Code, Refusal
from scrubjay.runtime.settings import Settings


@dataclass(frozen=True)
class Cookies:
    """Those of one request."""

    headers: Headers
    settings: Settings

    def get(self, name: str) -> str:
        return cookie_parser("; ".join(self.headers.getlist("cookie"))).get(self._full(name), "")

    def set(self, response: Response, name: str, value: str, seconds: int) -> None:
        is_secure = self._is_https or self.headers.get("origin", "").startswith("https://")
        response.set_cookie(self._full(name), value, seconds, secure=is_secure, httponly=True, samesite="lax")

    def remove(self, response: Response, name: str) -> None:
        self.set(response, name, "", 0)

    def require_own_origin(self, method: str, is_page: bool = False) -> None:
        """SameSite is not enough: another port of this host, or a sibling domain, is the same site."""
        headers = self.headers
        if method in ("GET", "HEAD"):
            is_foreign = headers.get("sec-fetch-site") in ("same-site", "cross-site")
            is_proven = not is_foreign or (is_page and headers.get("sec-fetch-mode") == "navigate")
        else:
            schemes = ("https",) if self._is_https else ("http", "https")
            is_proven = headers.get("origin", "").lower() in [f"{each}://{self._host}" for each in schemes]
        if not is_proven:
            raise Refusal(Code.FORBIDDEN, "That request did not come from one of this server's own pages.")

    @property
    def _host(self) -> str:
        return self.headers.get("host", "").lower()

    @property
    def _is_https(self) -> bool:
        """TLS ends at a proxy, so only the public address tells."""
        public = urlsplit(self.settings.public_url.lower())
        return public.scheme == "https" and self._host == public.netloc.removesuffix(":443")

    def _full(self, name: str) -> str:
        # Browsers let no sibling domain set a cookie with this prefix.
        return f"__Host-{name}" if self._is_https else name
