"""A mistake in SCRUBJAY_URL or SCRUBJAY_API_KEY is explained."""

import socket

import pytest

from tests.support.product import Product
from tests.support.web import serving


def pointed_at(home, url, key="key"):
    return Product(home, {"SCRUBJAY_URL": url, "SCRUBJAY_API_KEY": key})


def test_a_wrong_key(embedded, refusal, tmp_path):
    assert "SCRUBJAY_API_KEY" in refusal(pointed_at(tmp_path, embedded.url), "status")
    assert "SCRUBJAY_API_KEY" in refusal(pointed_at(tmp_path, embedded.url, "ключ"), "status")


def test_nothing_listening(refusal, tmp_path):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{reserved.getsockname()[1]}"
        message = refusal(pointed_at(tmp_path, url), "status")
    assert url in message
    assert "SCRUBJAY_URL" in message
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("url", ["127.0.0.1:8000", "http://127.0.0.1:99999"])
def test_no_address_at_all(refusal, tmp_path, url):
    assert "is no server address" in refusal(pointed_at(tmp_path, url), "status")


def test_the_mcp_address_will_do(embedded, tmp_path):
    assert "projects" in pointed_at(tmp_path, f"{embedded.url}/mcp", embedded.key).json("status")


def test_some_other_web_server(refusal, tmp_path):
    with serving(lambda *_: (200, b"<html>Welcome</html>")) as url:
        product = pointed_at(tmp_path, url)
        assert "SCRUBJAY_URL" in refusal(product, "status")
        handshake = b'{"jsonrpc": "2.0", "id": 1, "method": "initialize"}'
        assert "SCRUBJAY_URL" in product.cli("mcp", stdin=handshake)
