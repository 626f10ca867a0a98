from scrubjay.api.errors import Code, Refusal
from scrubjay.client.async_sdk import AsyncClient
from scrubjay.client.connecting import connect
from scrubjay.client.sdk import Client
from scrubjay.client.toolbox import Toolbox, ToolResult

__version__: str
__all__ = ["AsyncClient", "Client", "Code", "Refusal", "ToolResult", "Toolbox", "connect"]
