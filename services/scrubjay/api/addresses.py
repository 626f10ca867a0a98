"""Which addresses a key or a token may travel to."""

from __future__ import annotations

from ipaddress import ip_address
from urllib.parse import urlsplit


def is_loopback(url: str) -> bool:
    try:
        host = urlsplit(url).hostname or ""
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


def is_confidential(url: str) -> bool:
    """Whether the network cannot read or change what is sent there."""
    return url.startswith("https://") or (url.startswith("http://") and is_loopback(url))
