"""Every operation. Each has a REST route; the tools also have an MCP tool and a `tool` command."""

from __future__ import annotations

from typing import Any

from scrubjay.api import (
    accounts,
    audit,
    backups,
    context,
    doctor,
    finding,
    health,
    journal,
    keys,
    projects,
    reading,
    search,
    shares,
    writing,
)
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
    projects.PROJECT_DELETE,
)
OPERATIONS: tuple[Operation[Any, Any], ...] = (
    *TOOLS,
    projects.DEFAULT_PROJECT,
    projects.BIND_FOLDER,
    projects.REMOVE_PROJECT,
    finding.CHUNKS,
    health.STATUS,
    doctor.DOCTOR,
    health.RESCAN,
    health.REINDEX,
    backups.RESET,
    backups.RESYNC,
    journal.CHANGES,
    journal.COMMIT,
    accounts.WHOAMI,
    accounts.LIST_WORKSPACES,
    accounts.CREATE_WORKSPACE,
    accounts.SET_WORKSPACE,
    accounts.REMOVE_WORKSPACE,
    accounts.LIST_MEMBERS,
    accounts.ADD_MEMBER,
    accounts.REMOVE_MEMBER,
    accounts.SHARE_PROJECT,
    keys.LIST_KEYS,
    keys.CREATE_KEY,
    keys.REVOKE_KEY,
    shares.LIST_SHARES,
    shares.CREATE_SHARE,
    shares.SET_SHARE,
    audit.AUDIT,
)
