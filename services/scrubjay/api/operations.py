"""Every operation. Each has a REST route; the tools also have an MCP tool and a `tool` command."""

from __future__ import annotations

from typing import Any

from scrubjay.api import context, finding, health, journal, projects, reading, search, writing
from scrubjay.api.base import Operation

TOOLS: tuple[Operation[Any, Any], ...] = (
    search.SEARCH,
    reading.READ,
    writing.WRITE,
    writing.EDIT,
    writing.MOVE,
    writing.DELETE,
    reading.LIST,
    finding.FIND,
    context.CONTEXT,
    projects.PROJECT,
)
OPERATIONS: tuple[Operation[Any, Any], ...] = (
    *TOOLS,
    projects.DEFAULT_PROJECT,
    projects.BIND_FOLDER,
    projects.REMOVE_PROJECT,
    finding.CHUNKS,
    health.STATUS,
    health.RESCAN,
    health.REINDEX,
    journal.CHANGES,
    journal.COMMIT,
)
