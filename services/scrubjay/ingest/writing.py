"""bm_write and bm_edit: text is changed on the current head, so concurrent edits all land."""

from __future__ import annotations

import itertools
import json
from collections.abc import Callable

from scrubjay.api.errors import Code, Refusal
from scrubjay.catalog import identifiers
from scrubjay.catalog.files import File
from scrubjay.ingest import facts, folders, images, targets
from scrubjay.ingest.changeset import Changeset
from scrubjay.ingest.content import Content, describe, require_size
from scrubjay.ingest.schemas.guard import Old, require_valid
from scrubjay.ingest.store import Store
from scrubjay.ingest.targets import Site
from scrubjay.notes import edits
from scrubjay.notes.claims import require_dates
from scrubjay.notes.compose import new_note, overwrite_note
from scrubjay.notes.encoding import decode
from scrubjay.notes.facts import split_fact_id
from scrubjay.notes.head import read_head
from scrubjay.notes.names import Rank
from scrubjay.notes.paths import default_permalink, parent_of, require_portable
from scrubjay.notes.properties import set_properties
from scrubjay.notes.retyping import retyped
from scrubjay.rpc.v1 import ingest_pb2 as pb
from scrubjay.runtime.settings import Settings


def write(store: Store, request: pb.WriteRequest) -> pb.WriteResponse:
    metadata, limits = json.loads(request.metadata or "{}"), store.settings.frontmatter_limits
    tags = list(request.tags) if request.has_tags else None
    note_type = request.note_type or None
    require_dates(metadata)
    identifiers.require_whole_note(request.identifier, "overwrite")

    def apply(changes: Changeset) -> pb.WriteResponse:
        warnings: list[str] = []
        site = Site(changes.connection, changes.project, changes.settings, request.scope)
        target = _write_target(site, request)
        if isinstance(target, str):
            if request.expected_checksum:
                raise Refusal(
                    Code.NOT_FOUND, f"{target} does not exist. Leave out expected_checksum to create it."
                )
            image, body = images.attach(changes, target, request)
            kind = note_type or (images.caption_type(body, metadata) if image else None)
            file = create(changes, site, target, body, warnings, request.title, kind, tags, metadata)
            return pb.WriteResponse(
                note=file.keys(changes.project), action="created", warnings=warnings, image=image
            )
        targets.require_checksum(target, request.expected_checksum)
        if not request.overwrite:
            raise _exists(target)
        title = request.title if request.title not in ("", target.title) else None
        image, body = images.attach(changes, target.path, request)

        def overwrite(text: str) -> str:
            return overwrite_note(
                text,
                body,
                title=title,
                note_type=note_type,
                tags=tags,
                metadata=metadata,
                limits=limits,
            )

        targets.require_changeable(target)
        file = revise(changes, target, overwrite, warnings)
        return pb.WriteResponse(
            note=file.keys(changes.project), action="updated", warnings=warnings, image=image
        )

    return store.commit(request, pb.WriteResponse, apply)


def edit(store: Store, request: pb.EditRequest) -> pb.EditResponse:
    metadata, limits = json.loads(request.metadata or "{}"), store.settings.frontmatter_limits
    require_dates(metadata)

    def apply(changes: Changeset) -> pb.EditResponse:
        warnings: list[str] = []
        site = Site(changes.connection, changes.project, changes.settings, request.scope)
        if request.command == "rewrite":
            saved = _rewrite(changes, site, request, warnings)
            return pb.EditResponse(note=saved.keys(changes.project), action="updated", warnings=warnings)
        if split_fact_id(request.identifier)[1]:
            holder = _edit_fact(changes, site, request, warnings)
            return pb.EditResponse(note=holder.keys(changes.project), action="updated", warnings=warnings)
        if file := targets.find(site, request.identifier):
            targets.require_changeable(file, request.expected_checksum)
            if request.command == "find_replace":
                # Many long replacements could fill the memory before the result is measured.
                growth = request.expected_replacements * (len(request.content) - len(request.find_text))
                require_size(file.path, growth, store.settings)

            def change(text: str) -> str:
                edited = _edit_body(text, request)
                return set_properties(edited, metadata, limits) if metadata else edited

            file = revise(changes, file, change, warnings)
            return pb.EditResponse(note=file.keys(changes.project), action="updated", warnings=warnings)
        if request.command not in ("append", "prepend") or request.expected_checksum or request.section:
            raise identifiers.not_found(changes.connection, changes.project, request.identifier)
        path = _new_path(site, request.identifier)
        file = create(changes, site, path, request.content, warnings, "", None, None, metadata)
        return pb.EditResponse(note=file.keys(changes.project), action="created", warnings=warnings)

    return store.commit(request, pb.EditResponse, apply)


def revise(changes: Changeset, file: File, change: Callable[[str], str], warnings: list[str]) -> File:
    targets.require_note(file)
    old = decode(changes.read(file.checksum))
    text = change(old.text)
    if text == old.text:
        return file
    if not old.is_utf8:
        warnings.append(
            f"{file.path} was read as {old.encoding}, and is now saved as UTF-8. "
            f"Version {file.version} holds the original bytes."
        )
    content = describe(file.path, text.encode(), changes.settings)
    require_within_limits(content, old.text, changes.settings)
    warnings += require_valid(changes, content, text, Old(file, old.text))
    return changes.update(file, content)


def require_within_limits(content: Content, old_text: str, settings: Settings) -> None:
    """A note whose frontmatter was already past a limit can still be edited, and so repaired."""
    if (
        content.head.over_limit
        and not read_head(content.path, old_text, settings.frontmatter_limits).over_limit
    ):
        raise _over_limit(content)


def _rewrite(changes: Changeset, site: Site, request: pb.EditRequest, warnings: list[str]) -> File:
    """`find_text` is the text that the editor began with."""
    identifiers.require_whole_note(request.identifier, "rewrite")
    file = targets.find(site, request.identifier)
    if file is None:
        raise identifiers.not_found(site.connection, site.project, request.identifier)
    targets.require_changeable(file)

    def change(text: str) -> str:
        merged = retyped(text, request.find_text, request.content)
        if merged is None:
            message = f"Someone else changed the same lines of {file.path}. Read it again, and settle them."
            raise Refusal(Code.REVISION_CONFLICT, message, current_checksum=file.checksum)
        return merged

    return revise(changes, file, change, warnings)


def _edit_fact(changes: Changeset, site: Site, request: pb.EditRequest, warnings: list[str]) -> File:
    file, fact = facts.find_fact(site, changes.read, request.identifier)
    if request.command != "find_replace" or request.metadata:
        message = (
            "A fact takes only find_replace. To reword it, give its id to bm_remember as the identifier."
        )
        raise Refusal(Code.INVALID_ARGUMENT, message)
    targets.require_changeable(file, request.expected_checksum)
    require_size(file.path, request.expected_replacements * len(request.content), changes.settings)

    def change(text: str) -> str:
        return text[: fact.start] + _edit_body(text[fact.start : fact.end], request) + text[fact.end :]

    return revise(changes, file, change, warnings)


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


def _write_target(site: Site, request: pb.WriteRequest) -> File | str:
    """The note to overwrite, or the path of the one to create."""
    if request.identifier:
        return existing_or_new(site, request.identifier)
    return targets.for_title(site, request.title, request.directory)


def existing_or_new(site: Site, identifier: str) -> File | str:
    return targets.find(site, identifier) or _new_path(site, identifier)


def _new_path(site: Site, identifier: str) -> str:
    path = targets.path_for_identifier(site, identifier)
    if path is None:
        raise identifiers.not_found(site.connection, site.project, identifier)
    return path


def create(
    changes: Changeset,
    site: Site,
    asked: str,
    body: str,
    warnings: list[str],
    title: str = "",
    note_type: str | None = None,
    tags: list[str] | None = None,
    metadata: dict[str, object] | None = None,
) -> File:
    changes.project.reach.require(asked)
    path = folders.respell(changes.connection, changes.project, asked)
    require_portable(path)
    if path != asked:
        warnings.append(f"The folder is spelled {parent_of(path)}, so the note went there.")
    if twin := targets.twin_of(site, path):
        raise _exists(twin)
    title = title or read_head(path, "").title
    permalink = _free_permalink(site, path)
    text = new_note(
        body,
        title=title,
        note_type=note_type,
        permalink=permalink,
        tags=tags,
        metadata=metadata or {},
        limits=changes.settings.frontmatter_limits,
    )
    content = describe(path, text.encode(), changes.settings)
    if content.head.over_limit:
        raise _over_limit(content)
    warnings += require_valid(changes, content, text)
    return changes.create(content)


def _free_permalink(site: Site, path: str) -> str:
    """A note that has moved away keeps its permalink, so the next one at its path needs another."""
    usual = default_permalink(site.project.slug, path)
    candidates = itertools.chain([usual], (f"{usual}-{number}" for number in itertools.count(2)))
    return next(permalink for permalink in candidates if not targets.called(site, permalink, Rank.PERMALINK))


def _exists(file: File) -> Refusal:
    message = (
        f"{file.path} already exists. Add to it with bm_edit append, or give its path with overwrite=true."
    )
    return Refusal(Code.ALREADY_EXISTS, message, file_path=file.path)


def _over_limit(content: Content) -> Refusal:
    return Refusal(Code.TOO_LARGE, f"{content.path}: {content.head.problem}")
