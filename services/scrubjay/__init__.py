"""Shared Markdown memory for teams and their AI agents."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"
__all__ = ["AsyncClient", "Client", "Code", "Refusal", "Toolbox", "connect"]

if TYPE_CHECKING:
    from scrubjay.api.errors import Code, Refusal
    from scrubjay.client.async_sdk import AsyncClient
    from scrubjay.client.connecting import connect
    from scrubjay.client.sdk import Client
    from scrubjay.client.toolbox import Toolbox
else:
    # Every command imports this package, and most start without pydantic or asyncio.
    _MODULES = {
        "AsyncClient": "client.async_sdk",
        "Client": "client.sdk",
        "Code": "api.errors",
        "Refusal": "api.errors",
        "Toolbox": "client.toolbox",
        "connect": "client.connecting",
    }

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
