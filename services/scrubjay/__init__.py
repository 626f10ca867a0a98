"""Shared Markdown memory for teams and their AI agents."""

from importlib import import_module

__version__ = "0.1.0"

# Imported on first use: every command imports this package, and most start without pydantic or asyncio.
# Type checkers and editors read __init__.pyi instead.
_MODULES = {
    "AsyncClient": "client.async_sdk",
    "Client": "client.sdk",
    "Code": "api.errors",
    "Refusal": "api.errors",
    "ToolResult": "client.toolbox",
    "Toolbox": "client.toolbox",
    "connect": "client.connecting",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
