"""What a trial of a limit is made of. The server is taken to have the default limits."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count

from benchmarks.crowd import PROJECT, Target, status, wait_for
from scrubjay.api.accounts import WHOAMI
from scrubjay.api.errors import Code, Refusal
from scrubjay.api.journal import COMMIT, FileChange
from scrubjay.client.sdk import Client
from scrubjay.runtime.settings import Settings

LIMITS = Settings.model_construct()
# A step whose name starts so must be quick.
REFUSAL = "refusal"
# It ends each large text, so finding it shows that the whole was indexed.
LAST_WORD = "kingfisher"


@dataclass(frozen=True)
class Trial:
    name: str
    # Yields each step's name as it ends.
    steps: Callable[[Target, Client], Iterator[str]]
    settings: Mapping[str, str] = field(default_factory=dict)


class Fault(Exception):
    pass


def require(is_met: object, otherwise: str) -> None:
    if not is_met:
        raise Fault(otherwise)


def require_named(limit: int, message: str) -> None:
    require(str(limit) in message.replace(",", ""), f"{limit:,} is not named in {message!r}")


@contextmanager
def refused(limit: int) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        require_named(limit, refusal.message)
    else:
        raise Fault(f"more than {limit:,} was accepted")


def filled(unit: str, size: int, start: str = "", end: str = "") -> str:
    """Exactly `size` bytes: `unit` over and over, each time with another number for its `{n}`."""
    parts, room = [start], size - len((start + end).encode())
    for number in count():
        part = unit.format(n=number)
        if (length := len(part.encode())) > room:
            break
        parts.append(part)
        room -= length
    return "".join([*parts, " " * room, end])


def store(client: Client, path: str, chunks: Iterable[bytes]) -> str:
    """As folder sync stores a large file. Returns its checksum."""
    checksum = client.upload(PROJECT, chunks).checksum
    change = FileChange(action="put", path=path, checksum=checksum)
    [outcome] = client.call(COMMIT, COMMIT.arguments(changes=[change])).outcomes
    if outcome.error:
        raise Refusal(Code(outcome.error), outcome.message or "")
    return checksum


def require_found(client: Client, path: str) -> None:
    wait_for(client, "extract", "parse", "lexical")
    hits = client.search(LAST_WORD, mode="text").results
    require([hit.file_path for hit in hits] == [path], f"its last word is not found. {problems(client)}")


def key_beside(server: Target, client: Client) -> str:
    """Another key of the client's workspace."""
    return server.new_key(client.call(WHOAMI, WHOAMI.arguments()).workspace)


def problems(client: Client) -> str:
    return " ".join(problem.reason for problem in status(client, brief=False).problems)
