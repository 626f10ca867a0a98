"""Where each host keeps its MCP servers, and how it spells one."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from scrubjay.api.errors import Code, Refusal

# Stands for the folder in which the system's applications keep their settings.
APPS = "APPS"


class UserFile(NamedTuple):
    folder: str
    name: str
    # The variable that names another folder.
    moved_by: str = ""


@dataclass(frozen=True)
class Host:
    title: str
    # Where there are several, the one in use is taken, or else the first.
    user_files: tuple[UserFile, ...] = ()
    project_files: tuple[str, ...] = ()
    servers_field: str = "mcpServers"
    env_field: str = "env"
    # Whether the arguments are listed in `command`.
    has_one_command_list: bool = False
    # What a new entry starts with.
    defaults: Mapping[str, Any] = field(default_factory=dict)
    # For a host that would keep SCRUBJAY_API_KEY from the bridge: how `env` refers to the variable...
    key_reference: str | None = None
    # ...or the field that lists the variables to pass on.
    passed_variables_field: str | None = None
    # It is started from a desktop, without the shell's variables.
    is_desktop: bool = False
    harness: str | None = None
    project_step: str | None = None

    @property
    def entry_keys(self) -> tuple[str, str]:
        return self.servers_field, "scrubjay"


HOSTS: Mapping[str, Host] = {
    "claude-code": Host(
        "Claude Code",
        (UserFile("~", ".claude.json", "CLAUDE_CONFIG_DIR"),),
        (".mcp.json",),
        harness="claude",
        project_step="Approve the server when Claude Code asks.",
    ),
    "claude-desktop": Host(
        "Claude Desktop", (UserFile(APPS, "Claude/claude_desktop_config.json"),), is_desktop=True
    ),
    "codex": Host(
        "Codex",
        (UserFile("~/.codex", "config.toml", "CODEX_HOME"),),
        (".codex/config.toml",),
        servers_field="mcp_servers",
        # It waits ten seconds otherwise, and the first agent has the embedded server to start.
        defaults={"startup_timeout_sec": 60},
        passed_variables_field="env_vars",
        harness="codex",
        project_step="Codex reads this file once you trust the folder.",
    ),
    "cursor": Host(
        "Cursor",
        (UserFile("~", ".cursor/mcp.json"),),
        (".cursor/mcp.json",),
        key_reference="${env:SCRUBJAY_API_KEY}",
        is_desktop=True,
    ),
    "vscode": Host(
        "VS Code",
        (UserFile(APPS, "Code/User/mcp.json"),),
        (".vscode/mcp.json",),
        servers_field="servers",
        defaults={"type": "stdio"},
        key_reference="${env:SCRUBJAY_API_KEY}",
        is_desktop=True,
    ),
    "gemini": Host(
        "Gemini CLI",
        (UserFile("~", ".gemini/settings.json", "GEMINI_CLI_HOME"),),
        (".gemini/settings.json",),
        key_reference="$SCRUBJAY_API_KEY",
        project_step="Gemini CLI reads this file once you trust the folder.",
    ),
    "opencode": Host(
        "OpenCode",
        (
            UserFile("~/.config", "opencode/opencode.json", "XDG_CONFIG_HOME"),
            UserFile("~/.config", "opencode/opencode.jsonc", "XDG_CONFIG_HOME"),
        ),
        ("opencode.json", "opencode.jsonc"),
        servers_field="mcp",
        env_field="environment",
        has_one_command_list=True,
        defaults={"type": "local"},
    ),
    "windsurf": Host("Windsurf", (UserFile("~", ".codeium/windsurf/mcp_config.json"),), is_desktop=True),
    "cline": Host(
        "Cline",
        (
            UserFile("~/.cline/data", "settings/cline_mcp_settings.json", "CLINE_DATA_DIR"),
            UserFile(APPS, "Code/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json"),
        ),
        is_desktop=True,
    ),
    "pi": Host(
        "Pi",
        (UserFile("~/.pi/agent", "mcp.json", "PI_CODING_AGENT_DIR"),),
        (".pi/mcp.json",),
        harness="pi",
        project_step="Pi reads this file once you trust the folder.",
    ),
    "generic": Host("your agent", is_desktop=True),
}


def host_named(name: str) -> Host:
    if host := HOSTS.get(name.lower()):
        return host
    raise Refusal(Code.INVALID_ARGUMENT, f"There is no host {name!r}. The hosts are: {', '.join(HOSTS)}.")
