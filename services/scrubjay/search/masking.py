"""Masks the names in a reply.

Parse has masked a note's text. Its path, title, permalink and links come from ingest, as they were written.
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from functools import cache
from typing import TypeVar

from google.protobuf.descriptor import Descriptor
from google.protobuf.message import Message

from scrubjay.api.errors import Refusal
from scrubjay.notes.masked import mask_names, mask_path
from scrubjay.notes.secrets import mask
from scrubjay.rpc.v1 import search_pb2 as pb
from scrubjay.rpc.v1.common_pb2 import NoteKeys

Request = TypeVar("Request")
Reply = TypeVar("Reply", bound=Message)

_CITED_LINES = re.compile(r"#L\d+-L\d+\Z")


def masked(handler: Callable[[Request], Reply]) -> Callable[[Request], Reply]:
    def answer(request: Request) -> Reply:
        try:
            reply = handler(request)
        except Refusal as refusal:
            # It may suggest near names.
            details = refusal.details
            if "paths" in details:
                details = details | {"paths": [mask_path(path) for path in details["paths"]]}
            raise Refusal(refusal.code, mask(refusal.message), **details) from None
        _mask_names_in(reply)
        return reply

    return answer


def _mask_names_in(message: Message) -> None:
    match message:
        case NoteKeys():
            names = mask_names(message.file_path, message.title, message.permalink)
            message.file_path, message.title, message.permalink = names
        case pb.Relation():
            message.type, message.target = mask(message.type), mask(message.target)
            message.resolved = mask_path(message.resolved)
        case pb.Backlink():
            message.type, message.title = mask(message.type), mask(message.title)
            message.file_path = mask_path(message.file_path)
        case pb.Related():
            message.type = mask(message.type)
            message.source, message.target = mask_path(message.source), mask_path(message.target)
        case pb.Hit():
            message.citation = _masked_citation(message.citation)
            message.images[:] = [mask_path(path) for path in message.images]
        case pb.Scored():
            message.name = _masked_citation(message.name)
        case pb.FoundFile() if "title" in (fields := json.loads(message.fields)):
            message.fields = json.dumps(fields | {"title": mask(message.note.title)})
    for name, is_repeated in _nested_in(message.DESCRIPTOR):
        if is_repeated:
            for inner in getattr(message, name):
                _mask_names_in(inner)
        elif message.HasField(name):
            _mask_names_in(getattr(message, name))


@cache
def _nested_in(message: Descriptor) -> list[tuple[str, bool]]:
    return [
        (field.name, field.is_repeated)
        for field in message.fields
        if field.message_type and not field.message_type.GetOptions().map_entry
    ]


def _masked_citation(citation: str) -> str:
    path = _CITED_LINES.sub("", citation)
    return mask_path(path) + citation[len(path) :]
