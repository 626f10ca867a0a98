"""The one gate: turns a request's key and headers into a caller, and takes it to the workspace it names."""

from __future__ import annotations

import hmac
import re
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from urllib.parse import unquote

from cachetools import TTLCache
from sqlalchemy import select

from scrubjay.api import headers
from scrubjay.api.accounts import ADMINISTRATOR
from scrubjay.api.errors import Code, Refusal
from scrubjay.api.journal import HAND_EDITS
from scrubjay.catalog.database import Catalog
from scrubjay.catalog.scope import URL_SCHEME, visible_projects
from scrubjay.catalog.tables import keys, members, projects
from scrubjay.gateway import credentials
from scrubjay.gateway.access import Caller, Credential, Membership, agent_name
from scrubjay.gateway.credentials import KEY_PREFIX, SignIn, Unknown, digest_of
from scrubjay.gateway.sign_in.sessions import Sessions
from scrubjay.notes.paths import slugify
from scrubjay.runtime.settings import Settings

# The longest that another replica goes on honouring a revoked key or a former role.
_REMEMBERED_SECONDS = 2
_ID = re.compile(r"[0-9a-f]{16}")
_WEB_AGENT = "web"


class Gate:
    def __init__(
        self,
        catalog: Catalog,
        settings: Settings,
        administrator: Membership,
        local_key: str,
        sign_in: SignIn | None,
    ) -> None:
        self._catalog, self._settings, self._sign_in = catalog, settings, sign_in
        admin = Credential("admin", "admin key", "manage", (administrator,), runs_server=True)
        self._local = replace(admin, id="local", name="local key", is_local=True)
        own = {settings.admin_key: admin, local_key: self._local}
        self._own = {key.encode(): credential for key, credential in own.items() if key}
        self.sessions = Sessions(catalog, settings, self._own, sign_in)
        # Cookies know no ports, so each catalog has a name of its own, which its replicas share.
        self.cookie_name = f"scrubjay_session_{digest_of(administrator.id)[:8]}"
        self._lock = threading.Lock()
        self._remembered = self._new_memory()
        self._workspace_ids: TTLCache[str, str] = TTLCache(10_000, _REMEMBERED_SECONDS)

    def remembered(self, secret: str, is_session: bool = False) -> Credential | None:
        """Never blocks, so most requests need no thread for this."""
        for key, credential in self._own.items():
            if not is_session and hmac.compare_digest(key, secret.encode()):
                return credential
        with self._lock:
            found = self._remembered.get((digest_of(secret), is_session))
        return found if found and (found.expires_at or float("inf")) > time.time() else None

    def look_up(self, secret: str, is_session: bool = False) -> Credential:
        # If access changes during the lookup, its result goes to a memory that is no longer read.
        memory = self._remembered
        if is_session:
            found = self.sessions.look_up(secret)
        elif secret.startswith(KEY_PREFIX):
            with self._catalog.reading() as connection:
                found = credentials.of_key(
                    connection, keys.c.digest == digest_of(secret), self._settings.rate_limit
                )
        elif self._sign_in and secret:
            found = self._sign_in.of_token(secret)
        else:
            raise Unknown
        with self._lock:
            memory[digest_of(secret), is_session] = found
        return found

    def end_session(self, secret: str) -> None:
        self.sessions.end(secret)
        self.forget()

    def forget(self) -> None:
        """After a change of access, which this replica then honours at once."""
        self._remembered = self._new_memory()

    def admit(self, credential: Credential, given: Mapping[str, str], base_url: str) -> Caller:
        """Headers can only narrow what the credential allows. It blocks only if they name a workspace."""
        first = credential.memberships[0]
        agent = given.get(headers.AGENT) or given.get("user-agent", "")
        caller = Caller(
            credential,
            first,
            first,
            only_project=_text(given.get(headers.PROJECT, "")),
            read_only=headers.READ_ONLY in given,
            agent=_WEB_AGENT if credential.is_session else _text(agent),
            request_id=_text(given.get(headers.REQUEST_ID, "")),
            base_url=base_url,
        )
        if chosen := _text(given.get(headers.WORKSPACE, "")):
            member = self.into(caller, chosen).member
            return replace(caller, member=member, usual=member)
        return caller

    def folder_sync(self) -> Caller:
        """Who a hand edit in a bound folder is recorded as."""
        [member] = self._local.memberships
        return Caller(self._local, member, member, agent=HAND_EDITS)

    def everywhere(self, caller: Caller) -> list[Caller]:
        """The caller in each of its workspaces, the present one first."""
        others = [each for each in self._memberships(caller.credential) if each.id != caller.member.id]
        return [caller, *(replace(caller, member=each) for each in others)]

    def into(self, caller: Caller, workspace: str) -> Caller:
        if found := self._find(caller, lambda member: member.workspace == slugify(workspace)):
            return found
        message = f"There is no workspace {workspace[:200]!r}. See `scrubjay workspace list`."
        raise Refusal(Code.NOT_FOUND, message)

    def towards(self, caller: Caller, project: str) -> Caller:
        """Where `workspace/name` or an id lies. For one that it may not see, the caller stays where it is."""
        workspace, slash, _ = project.partition("/")
        if slash:
            return self._find(caller, lambda member: member.workspace == slugify(workspace)) or caller
        if _ID.fullmatch(project) and (caller.credential.runs_server or caller.credential.is_token):
            workspace_id = self._workspace_of(project) or caller.member.workspace_id
            return self._find(caller, lambda member: member.workspace_id == workspace_id) or caller
        return caller

    def project_in_url(self, caller: Caller, identifier: str) -> str:
        """The id of the project that `memory://workspace/project/...` names, if it can mean nothing else."""
        first, _, rest = unquote(identifier.removeprefix(URL_SCHEME)).partition("/")
        if not (identifier.startswith(URL_SCHEME) and "/" in rest):
            return ""
        there = self._find(caller, lambda member: member.workspace == first)
        if there is None or there is caller:
            return ""
        with self._catalog.reading() as connection:
            if any(each.is_called(first) for each in visible_projects(connection, caller.scope)):
                return ""
            named = (
                each
                for each in visible_projects(connection, there.scope)
                if each.is_called(rest.split("/")[0])
            )
            return next((each.id for each in named), "")

    def _find(self, caller: Caller, fits: Callable[[Membership], bool]) -> Caller | None:
        if fits(caller.member):
            return caller
        member = next(filter(fits, self._memberships(caller.credential)), None)
        return member and replace(caller, member=member)

    def _memberships(self, credential: Credential) -> tuple[Membership, ...]:
        if not credential.runs_server:
            return credential.memberships
        with self._catalog.reading() as connection:
            return credentials.memberships(connection, members.c.name == ADMINISTRATOR)

    def _workspace_of(self, project_id: str) -> str | None:
        """A project changes its workspace only when both are removed, and restored from a backup."""
        with self._lock:
            found = self._workspace_ids.get(project_id)
        if found is None:
            with self._catalog.reading() as connection:
                found = connection.scalar(select(projects.c.workspace_id).where(projects.c.id == project_id))
            if found:
                with self._lock:
                    self._workspace_ids[project_id] = found
        return found

    @staticmethod
    def _new_memory() -> TTLCache[tuple[str, bool], Credential]:
        return TTLCache(10_000, _REMEMBERED_SECONDS)


def _text(header: str) -> str:
    return agent_name(unquote(header))
