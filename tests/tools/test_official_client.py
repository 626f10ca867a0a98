"""The official MCP client, on each transport, with and without a handshake."""

import asyncio
import json
from contextlib import asynccontextmanager

import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from mcp_types import Implementation
from mcp_types.version import LATEST_HANDSHAKE_VERSION, LATEST_PROTOCOL_VERSION


@asynccontextmanager
async def stdio(product):
    yield StdioServerParameters(command=product.command[0], args=["mcp"], env=product.env)


@asynccontextmanager
async def streamable_http(product):
    signed = {"authorization": f"Bearer {product.key}"}
    async with httpx2.AsyncClient(headers=signed, timeout=60, trust_env=False) as http:
        yield streamable_http_client(f"{product.url}/mcp", http_client=http)


@pytest.mark.parametrize("transport", [stdio, streamable_http])
@pytest.mark.parametrize(
    ("mode", "version"), [("auto", LATEST_PROTOCOL_VERSION), ("legacy", LATEST_HANDSHAKE_VERSION)]
)
def test_the_official_client_writes_finds_and_is_refused(project, transport, mode, version):
    async def session():
        name = Implementation(name="jardín", version="1")
        async with (
            transport(project.product) as server,
            Client(server, mode=mode, client_info=name) as client,
        ):

            def call(tool, **arguments):
                return client.call_tool(tool, {"project": project.name, **arguments})

            assert client.protocol_version == version
            assert "bm_write" in [tool.name for tool in (await client.list_tools()).tools]
            written = await call("bm_write", title="Purée", content="Mash the swede.")
            assert written.content[0].text.startswith("Created Purée.md")
            found = await call("bm_search", query="swede", mode="text", output_format="json")
            cited = await call("bm_read", identifier=found.structured_content["results"][0]["citation"])
            assert cited.content[0].text.endswith("]\nMash the swede.\n")
            assert (await client.list_resources()).resources[0].uri == "memory://man"
            prompt = await client.get_prompt("recent_activity", {"project": project.name})
            assert "Purée.md" in prompt.messages[0].content.text
            refused = await call("bm_write", title="Purée", content="again")
            assert (refused.is_error, json.loads(refused.content[0].text)["error"]) == (
                True,
                "ALREADY_EXISTS",
            )

    asyncio.run(session())
    # Stateless HTTP forgets a handshake, so there the program is known only by its User-Agent.
    agent = "python-httpx" if (transport, mode) == (streamable_http, "legacy") else "jardín"
    assert project.call("project", command="recent")["results"][0]["agent"].startswith(agent)
