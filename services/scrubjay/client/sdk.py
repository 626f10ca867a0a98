"""Calls any operation from Python."""

from __future__ import annotations

import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import Any, Self
from urllib.parse import quote, urlencode

from pydantic import ValidationError
from pydantic_core import PydanticSerializationError

from scrubjay.api import headers
from scrubjay.api.backups import Backup, RestoreAccounts, RestoredAccounts, RestoredProject, RestoreProject
from scrubjay.api.base import A, Arguments, InProject, Mutation, Operation, R
from scrubjay.api.errors import Code, Refusal, outcome_unknown
from scrubjay.api.journal import Blob
from scrubjay.client.answer import Answer
from scrubjay.client.connection import Connection, Unreachable, default_server, team_server
from scrubjay.client.methods import Methods
from scrubjay.client.paging import Item, P, PageT, Results
from scrubjay.client.sockets import Server, server_address


class Client(Methods):
    """Thread-safe. Without a URL it uses SCRUBJAY_URL, or the embedded server. Raises `Refusal`.

    Each tool is a method. `project` goes with every call that names none.
    When the server asks it to slow down, a call waits and repeats, for a minute at most.
    """

    def __init__(
        self,
        url: str | None = None,
        key: str = "",
        agent: str = "sdk",
        *,
        project: str | None = None,
        find_server: Callable[[], Server] = default_server,
    ) -> None:
        if key and not url:
            if not (named := team_server()):
                raise Refusal(Code.INVALID_ARGUMENT, "A key needs its server. Give url, or set SCRUBJAY_URL.")
            url = named.url
        self.project_name = project
        self._connection = Connection(partial(Server, server_address(url), key) if url else find_server)
        self._headers = {headers.AGENT: quote(agent)}

    def call(self, operation: Operation[A, R], arguments: A) -> R:
        if getattr(arguments, "image_path", None):
            from scrubjay.client.images import read_image

            arguments = arguments.model_copy(update=read_image(dict(arguments)))
        changes = isinstance(arguments, Mutation)
        request_id = getattr(arguments, "request_id", None) or uuid.uuid4().hex
        body = _as_json(self._in_project(operation, arguments))
        try:
            answer = self._connection.post(
                f"/api/v1/{operation.name}", body, {**self._headers, headers.REQUEST_ID: quote(request_id)}
            )
        except Unreachable as error:
            raise outcome_unknown(request_id) if changes and error.sent else error from None
        if answer.status == 200:
            # Any web server at a mistaken address may answer 200.
            with suppress(ValidationError):
                return operation.reply.model_validate_json(answer.body)
        refusal = answer.refusal()
        raise outcome_unknown(request_id) if changes and answer.in_doubt(refusal) else refusal

    def pages(self, method: Callable[P, PageT], /, *args: P.args, **kwargs: P.kwargs) -> Iterator[PageT]:
        """Each page of `method(...)`, fetched when it is reached."""
        while True:
            yield (reply := method(*args, **kwargs))
            if not reply.has_more:
                return
            kwargs["page"] = reply.page + 1

    def each(
        self, method: Callable[P, Results[Item]], /, *args: P.args, **kwargs: P.kwargs
    ) -> Iterator[Item]:
        """Each result on each page of `method(...)`."""
        for page in self.pages(method, *args, **kwargs):
            yield from page.results

    def upload(self, project: str, chunks: Iterable[bytes]) -> Blob:
        """An iterator can be sent only once. To outlast a rate limit, `chunks` must start over."""
        return self._put(f"/api/v1/blobs?project={quote(project)}", chunks, Blob)

    def download(self, project: str, checksum: str) -> Iterator[bytes]:
        return self._get(f"/api/v1/blobs/{quote(checksum, safe='')}?project={quote(project)}")

    def backup(self, arguments: Backup) -> Iterator[bytes]:
        """The archive, unchecked. `scrubjay.transfer` makes a verified file of it, and restores one."""
        return self._get(f"/api/v1/backup?{_query(arguments)}")

    def restore_project(self, arguments: RestoreProject, archive: Iterable[bytes]) -> RestoredProject:
        return self._put(f"/api/v1/backup/project?{_query(arguments)}", archive, RestoredProject)

    def restore_accounts(self, arguments: RestoreAccounts, archive: Iterable[bytes]) -> RestoredAccounts:
        return self._put(f"/api/v1/backup/accounts?{_query(arguments)}", archive, RestoredAccounts)

    def close(self) -> None:
        self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def _call_tool(self, name: str, given: Mapping[str, Any]) -> object:
        # Imported late, as most commands need one operation.
        from scrubjay.api.operations import TOOLS

        tool = next(tool for tool in TOOLS if tool.name == name)
        # Defaults are left out, so that an older server is not sent arguments that it lacks.
        fields = tool.arguments.model_fields
        chosen = {
            name: value for name, value in given.items() if name in fields and value != fields[name].default
        }
        return self.call(tool, tool.arguments.parse(chosen))

    def _in_project(self, operation: Operation[A, R], arguments: A) -> A:
        """bm_project is about all projects, unless it is given one."""
        if not self.project_name or not isinstance(arguments, InProject) or operation.name == "project":
            return arguments
        if arguments.named_projects() or getattr(arguments, "all_projects", False):
            return arguments
        return arguments.model_copy(update={"project": self.project_name})

    def _put(self, path: str, chunks: Iterable[bytes], reply: type[R]) -> R:
        with self._connection.exchange("PUT", path, chunks, self._headers) as response:
            answer = Answer(response.status, response.read())
        if answer.status == 200:
            with suppress(ValidationError):
                return reply.model_validate_json(answer.body)
        raise answer.refusal()

    def _get(self, path: str) -> Iterator[bytes]:
        with self._connection.exchange("GET", path, None, self._headers) as response:
            if response.status != 200:
                raise Answer(response.status, response.read()).refusal()
            yield from iter(partial(response.read, 1 << 20), b"")


def _as_json(arguments: Arguments) -> bytes:
    try:
        return arguments.model_dump_json(exclude_unset=True).encode()
    except PydanticSerializationError as error:
        raise Refusal(Code.INVALID_ARGUMENT, f"The arguments cannot be sent as JSON. {error}") from None


def _query(arguments: Arguments) -> str:
    return urlencode(arguments.model_dump(exclude_none=True))
