"""What to run or paste so that an agent's host reaches this server."""

from __future__ import annotations

import json
import shlex
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from starlette.responses import Response

from scrubjay.api import headers
from scrubjay.api.addresses import is_confidential
from scrubjay.api.hosts.entry import HOME, URL, Launch, entry_for, narrowing_flags
from scrubjay.api.hosts.known import APPS, HOSTS, Host, host_named
from scrubjay.api.sign_in import MCP_PATH
from scrubjay.gateway.web.pages import Pages
from scrubjay.gateway.web.visit import Visit

pages = Pages()


@dataclass(frozen=True)
class Setup:
    host_name: str
    host: Host
    url: str
    # Whether the server is the reader's own, which a command finds by its home: its port may change.
    is_local: bool
    home: Path | None
    project: str | None
    read_only: bool

    @property
    def log_in_with_key(self) -> str:
        return f"{self.log_in} --key" + ("" if is_confidential(self.url) else " --allow-http")

    @property
    def log_in(self) -> str:
        return shlex.join(["scrubjay", "cloud", "login", self.url])

    @property
    def install(self) -> str:
        server = [] if self.is_local else ["--url", self.url]
        command = shlex.join(["scrubjay", "install", self.host_name, *server, *self._flags])
        return f"{HOME}={shlex.quote(str(self.home))} {command}" if self.home else command

    @property
    def file(self) -> str:
        return next((f"{each.folder}/{each.name}" for each in self.host.user_files), "")

    @property
    def entry(self) -> str:
        env = {HOME: str(self.home)} if self.home else {} if self.is_local else {URL: self.url}
        launch = Launch(
            ["scrubjay", "mcp", *self._flags], env, uses_key_variable=False, passes_key_variable=False
        )
        field, name = self.host.entry_keys
        settings = {field: {name: entry_for(self.host, launch)}}
        if self.file.endswith(".toml"):
            import tomlkit

            return tomlkit.dumps(settings).strip()
        return json.dumps(settings, indent=2, ensure_ascii=False)

    @property
    def endpoint(self) -> str:
        return self.url + MCP_PATH

    @property
    def request_headers(self) -> str:
        lines = ["Authorization: Bearer YOUR_KEY"]
        lines += [f"{headers.PROJECT}: {quote(self.project)}"] if self.project else []
        return "\n".join(lines + [f"{headers.READ_ONLY}: 1"] * self.read_only)

    @property
    def _flags(self) -> list[str]:
        return narrowing_flags(self.project, self.read_only)


@pages.get("/connect")
def connect(visit: Visit) -> Response:
    caller, backend = visit.operations.caller, visit.operations.backend
    name = (visit.fields.get("host") or next(iter(HOSTS))).lower()
    is_local, project = caller.credential.is_local, None
    if chosen := visit.fields.get("project"):
        entered = visit.enter(chosen)
        # In full, since the agent's key may have another usual workspace than the reader.
        project = entered.name if is_local else f"{entered.workspace}/{entered.name.rpartition('/')[2]}"
    home = backend.chosen_home if is_local else None
    read_only = bool(visit.fields.get("read_only"))
    return visit.page(
        "admin/connect.html",
        setup=Setup(name, host_named(name), caller.base_url, is_local, home, project, read_only),
        hosts=HOSTS,
        apps=APPS,
        has_sign_in=bool(backend.settings.oidc_issuer),
    )
