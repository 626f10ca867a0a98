"""bm_edit: text is changed on the current head, so concurrent edits all land."""

from __future__ import annotations

import json
from typing import Any

from scrubjay.api.errors import Code, Refusal
from scrubjay.catalog import identifiers
from scrubjay.catalog.files import File
from scrubjay.ingest import facts, targets
from scrubjay.ingest.changeset import Changeset
from scrubjay.ingest.content import require_size
from scrubjay.ingest.saving import create, revise
from scrubjay.ingest.store import Store
from scrubjay.notes import edits
from scrubjay.notes.claims import require_dates
from scrubjay.notes.facts import split_fact_id
from scrubjay.notes.properties import set_properties
from scrubjay.notes.retyping import retyped
from scrubjay.rpc.v1 import ingest_pb2 as pb


def edit(store: Store, request: pb.EditRequest) -> pb.EditResponse:
    metadata = json.loads(request.metadata or "{}")
    require_dates(metadata)

    def apply(changes: Changeset) -> pb.EditResponse:
        action = "updated"
        if request.command == "rewrite":
            file = _rewrite(changes, request)
        elif split_fact_id(request.identifier)[1]:
            file = _edit_fact(changes, request)
        elif found := targets.find(changes.site, request.identifier):
            file = _edit_note(changes, found, request, metadata)
        elif request.command not in ("append", "prepend") or request.expected_checksum or request.section:
            raise identifiers.not_found(changes.connection, changes.project, request.identifier)
        else:
            path = targets.new_path(changes.site, request.identifier)
            file, action = create(changes, path, request.content, metadata=metadata), "created"
        return pb.EditResponse(note=file.keys(changes.project), action=action, warnings=changes.warnings)

    return store.commit(request, pb.EditResponse, apply)


def _edit_note(changes: Changeset, file: File, request: pb.EditRequest, metadata: dict[str, Any]) -> File:
    targets.require_changeable(file, request.expected_checksum)
    if request.command == "find_replace":
        # Many long replacements could fill the memory before the result is measured.
        growth = request.expected_replacements * (len(request.content) - len(request.find_text))
        require_size(file.path, growth, changes.settings)

    def change(text: str) -> str:
        edited = _edit_body(text, request)
        return set_properties(edited, metadata, changes.settings.frontmatter_limits) if metadata else edited

    return revise(changes, file, change)


def _rewrite(changes: Changeset, request: pb.EditRequest) -> File:
    """`find_text` is the text that the editor began with."""
    identifiers.require_whole_note(request.identifier, "rewrite")
    file = targets.find(changes.site, request.identifier)
    if file is None:
        raise identifiers.not_found(changes.connection, changes.project, request.identifier)
    targets.require_changeable(file)

    def change(text: str) -> str:
        merged = retyped(text, request.find_text, request.content)
        if merged is None:
            message = f"Someone else changed the same lines of {file.path}. Read it again, and settle them."
            raise Refusal(Code.REVISION_CONFLICT, message, current_checksum=file.checksum)
        return merged

    return revise(changes, file, change)


def _edit_fact(changes: Changeset, request: pb.EditRequest) -> File:
    file, fact = facts.find_fact(changes.site, changes.read, request.identifier)
    if request.command != "find_replace" or request.metadata:
        message = (
            "A fact takes only find_replace. To reword it, give its id to bm_remember as the identifier."
        )
        raise Refusal(Code.INVALID_ARGUMENT, message)
    targets.require_changeable(file, request.expected_checksum)
    require_size(file.path, request.expected_replacements * len(request.content), changes.settings)

    def change(text: str) -> str:
        return text[: fact.start] + _edit_body(text[fact.start : fact.end], request) + text[fact.end :]

    return revise(changes, file, change)


def _edit_body(text: str, request: pb.EditRequest) -> str:
    match request.command:
        case "append":
            return edits.append(text, request.content, request.section or None)
        case "prepend":
            return edits.prepend(text, request.content, request.section or None)
        case "find_replace":
            return edits.find_replace(text, request.find_text, request.content, request.expected_replacements)
        case "replace_section":
            return edits.replace_section(text, request.section, request.content, request.replace_subsections)
        case "insert_before_section":
            return edits.insert_before_section(text, request.section, request.content)
        case "insert_after_section":
            return edits.insert_after_section(text, request.section, request.content)
    return text
