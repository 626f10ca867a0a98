import httpx
import pytest


@pytest.fixture
def http(product):
    """Plain HTTP to the server, with its key."""
    signed = {"authorization": f"Bearer {product.key}"}
    with httpx.Client(base_url=product.url, headers=signed, timeout=120, trust_env=False) as client:
        yield client
