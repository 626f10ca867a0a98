"""Trials of the limits on other files, on reading documents, and on a restore."""

from __future__ import annotations

import hashlib
import json
import os
import uuid
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from tempfile import TemporaryFile

from benchmarks.crowd import MB, PROJECT, Target
from benchmarks.limits.trials import (
    LAST_WORD,
    LIMITS,
    REFUSAL,
    Trial,
    filled,
    key_beside,
    problems,
    refused,
    require,
    require_found,
    require_named,
    store,
)
from scrubjay.api.accounts import WHOAMI
from scrubjay.api.backups import Backup, RestoreProject
from scrubjay.archive import records
from scrubjay.archive.container import Member, pack, unpack
from scrubjay.client.sdk import Client
from scrubjay.client.sockets import socket_to

_SHORT_SECONDS = 3


def _noise(size: int) -> Iterator[bytes]:
    return (os.urandom(min(MB, size - start)) for start in range(0, size, MB))


def _largest_file(server: Target, client: Client) -> Iterator[str]:
    checksum = store(client, f"{LAST_WORD}.bin", _noise(LIMITS.max_file_bytes))
    yield "upload"
    digest = hashlib.sha256()
    for chunk in client.download(PROJECT, checksum):
        digest.update(chunk)
    require(digest.hexdigest() == checksum, "other bytes came back")
    yield "download"
    require_found(client, f"{LAST_WORD}.bin")
    yield "found by name"
    with refused(LIMITS.max_file_bytes):
        store(client, "past.bin", _noise(LIMITS.max_file_bytes + 1))
    yield "a longer stream cut off"
    headers = {"authorization": f"Bearer {key_beside(server, client)}"}
    headers["content-length"] = str(LIMITS.max_file_bytes + 1)
    with closing(socket_to(server.url)) as socket:
        socket.request("PUT", f"/api/v1/blobs?project={PROJECT}", headers=headers)
        require_named(LIMITS.max_file_bytes, json.load(socket.getresponse())["message"])
    yield f"{REFUSAL} of a declared size"


def _longest_document(_server: Target, client: Client) -> Iterator[str]:
    """A text file larger than a note is read as a document, of which only the start is kept."""
    line, most = "The heron waits by pond {n}.\n", LIMITS.max_extracted_characters
    kept = filled(line, most, end=f"\n{LAST_WORD}\n")
    store(client, "log.txt", [kept.encode(), b"cormorant\n" * (LIMITS.max_note_bytes // 10)])
    require_found(client, "log.txt")
    yield "keyword"
    require(not client.search("cormorant", mode="text").results, "text past the limit is searched")
    require_named(most, problems(client))
    yield "reported"


def _costly_document(limit: int, _server: Target, client: Client) -> Iterator[str]:
    store(client, f"{LAST_WORD}.html", [b"<p>", b"<b></b>" * 3_000_000])
    require_found(client, f"{LAST_WORD}.html")
    require_named(limit, problems(client))
    yield "reported"


def _longest_history(server: Target, client: Client) -> Iterator[str]:
    """The backup of a real project, with its one note's revision repeated."""
    most, workspace = LIMITS.max_restore_revisions, client.call(WHOAMI, WHOAMI.arguments()).workspace
    client.write(f"A {LAST_WORD}.", identifier="note.md")
    with Client(server.url, server.key) as admin, TemporaryFile() as archive:
        members = unpack(admin.backup(Backup(workspace=workspace, project=PROJECT)))
        backup = {each.name: b"".join(each.chunks) for each in members}
        archive.writelines(pack(_lengthened(backup, most, most)))
        archive.seek(0)
        yield "(archive made)"
        name = uuid.uuid4().hex
        admin.restore_project(
            RestoreProject(workspace=workspace, name=name), iter(partial(archive.read, MB), b"")
        )
        yield "restore"
        require(client.read("note.md", project=name).version == most, "revisions are missing")
        require(LAST_WORD in client.read("note.md", project=name, version=most // 2).content, "no history")
        yield "read"
        with refused(most):
            too_long = pack(_lengthened(backup, most + 1, 1))
            admin.restore_project(RestoreProject(workspace=workspace, name="past"), [*too_long])
        yield REFUSAL


def _lengthened(backup: dict[str, bytes], declared: int, written: int) -> Iterator[Member]:
    for name, data in backup.items():
        if name.endswith(records.PROJECT):
            data = json.dumps(json.loads(data) | {"revisions": declared}).encode()
        elif name.endswith(records.FILES):
            data = json.dumps(json.loads(data) | {"version": written}).encode() + b"\n"
        elif name.endswith(records.REVISIONS):
            later = json.loads(data) | {"action": "updated", "seq": "%", "version": "%"}
            line = json.dumps(later).replace('"%"', "%9d").encode() + b"\n"
            lines = (line % (n, n) if n > 1 else data for n in range(1, written + 1))
            yield Member(name, len(data) + (written - 1) * len(line % (0, 0)), lines)
            continue
        yield Member.of(name, data)


TRIALS = (
    Trial("file: streamed", _largest_file),
    Trial("document: characters", _longest_document),
    Trial("document: memory", partial(_costly_document, LIMITS.extraction_memory_bytes)),
    Trial(
        f"document: time, set to {_SHORT_SECONDS} s",
        partial(_costly_document, _SHORT_SECONDS),
        {"SCRUBJAY_EXTRACTION_SECONDS": str(_SHORT_SECONDS)},
    ),
    Trial("restore: revisions", _longest_history),
)
