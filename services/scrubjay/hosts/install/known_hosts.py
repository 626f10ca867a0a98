"""Where each host keeps its MCP servers, and how it spells one."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from platformdirs import user_config_path

from scrubjay.api.errors import Code, Refusal


@dataclass(frozen=True)
class Host:
    title: str
    # Where there are several, the one in use is taken, or else the first.
    user_files: tuple[Path, ...] = ()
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

    def files(self, is_shared: bool) -> list[Path]:
        """The likeliest first."""
        if is_shared and not self.project_files:
            raise Refusal(
                Code.INVALID_ARGUMENT, f"{self.title} has no settings for a repository. Use --scope user."
            )
        files = [Path.cwd() / name for name in self.project_files] if is_shared else self.user_files
        return sorted(files, key=lambda file: (not os.path.lexists(file), not os.path.lexists(file.parent)))


def known_hosts() -> dict[str, Host]:
    home = Path.home()
    applications = user_config_path(roaming=True)
    vscode = applications / "Code/User"
    opencode = _folder("XDG_CONFIG_HOME", home / ".config") / "opencode"
    return {
        "claude-code": Host(
            "Claude Code",
            (_folder("CLAUDE_CONFIG_DIR", home) / ".claude.json",),
            (".mcp.json",),
            harness="claude",
            project_step="Approve the server when Claude Code asks.",
        ),
        "claude-desktop": Host(
            "Claude Desktop", (applications / "Claude/claude_desktop_config.json",), is_desktop=True
        ),
        "codex": Host(
            "Codex",
            (_folder("CODEX_HOME", home / ".codex") / "config.toml",),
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
            (home / ".cursor/mcp.json",),
            (".cursor/mcp.json",),
            key_reference="${env:SCRUBJAY_API_KEY}",
            is_desktop=True,
        ),
        "vscode": Host(
            "VS Code",
            (vscode / "mcp.json",),
            (".vscode/mcp.json",),
            servers_field="servers",
            defaults={"type": "stdio"},
            key_reference="${env:SCRUBJAY_API_KEY}",
            is_desktop=True,
        ),
        "gemini": Host(
            "Gemini CLI",
            (_folder("GEMINI_CLI_HOME", home) / ".gemini/settings.json",),
            (".gemini/settings.json",),
            key_reference="$SCRUBJAY_API_KEY",
            project_step="Gemini CLI reads this file once you trust the folder.",
        ),
        "opencode": Host(
            "OpenCode",
            (opencode / "opencode.json", opencode / "opencode.jsonc"),
            ("opencode.json", "opencode.jsonc"),
            servers_field="mcp",
            env_field="environment",
            has_one_command_list=True,
            defaults={"type": "local"},
        ),
        "windsurf": Host("Windsurf", (home / ".codeium/windsurf/mcp_config.json",), is_desktop=True),
        "cline": Host(
            "Cline",
            (
                _folder("CLINE_DATA_DIR", home / ".cline/data") / "settings/cline_mcp_settings.json",
                vscode / "globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json",
            ),
            is_desktop=True,
        ),
        "pi": Host(
            "Pi",
            (_folder("PI_CODING_AGENT_DIR", home / ".pi/agent") / "mcp.json",),
            (".pi/mcp.json",),
            harness="pi",
            project_step="Pi reads this file once you trust the folder.",
        ),
        "generic": Host("your agent", is_desktop=True),
    }


def host_named(name: str) -> Host:
    if host := (hosts := known_hosts()).get(name.lower()):
        return host
    raise Refusal(Code.INVALID_ARGUMENT, f"There is no host {name!r}. The hosts are: {', '.join(hosts)}.")


def _folder(variable: str, usual: Path) -> Path:
    return Path(os.environ.get(variable) or usual).expanduser().absolute()
