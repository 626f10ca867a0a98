"""How every tool saves a note: held to the limits and to its schema, which sync's commits are not."""

from __future__ import annotations

import itertools
from collections.abc import Callable

from scrubjay.api.errors import Code, Refusal
from scrubjay.catalog.files import File
from scrubjay.ingest import folders, targets
from scrubjay.ingest.changeset import Changeset
from scrubjay.ingest.content import Content, describe
from scrubjay.ingest.schemas.guard import Old, require_valid
from scrubjay.ingest.targets import Site
from scrubjay.notes.compose import new_note
from scrubjay.notes.encoding import decode
from scrubjay.notes.head import read_head
from scrubjay.notes.names import Rank
from scrubjay.notes.paths import default_permalink, parent_of, require_portable
from scrubjay.runtime.settings import Settings


def create(
    changes: Changeset,
    asked: str,
    body: str,
    *,
    title: str = "",
    note_type: str | None = None,
    tags: list[str] | None = None,
    metadata: dict[str, object] | None = None,
) -> File:
    changes.project.reach.require(asked)
    path = folders.respell(changes.connection, changes.project, asked)
    require_portable(path)
    if path != asked:
        changes.warnings.append(f"The folder is spelled {parent_of(path)}, so the note went there.")
    if twin := targets.twin_of(changes.site, path):
        raise already_exists(twin)
    title = title or read_head(path, "").title
    permalink = _free_permalink(changes.site, path)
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
    changes.warnings += require_valid(changes, content, text)
    return changes.create(content)


def revise(changes: Changeset, file: File, change: Callable[[str], str]) -> File:
    targets.require_note(file)
    old = decode(changes.read(file.checksum))
    text = change(old.text)
    if text == old.text:
        return file
    if not old.is_utf8:
        changes.warnings.append(
            f"{file.path} was read as {old.encoding}, and is now saved as UTF-8. "
            f"Version {file.version} holds the original bytes."
        )
    content = describe(file.path, text.encode(), changes.settings)
    require_within_limits(content, old.text, changes.settings)
    changes.warnings += require_valid(changes, content, text, Old(file, old.text))
    return changes.update(file, content)


def require_within_limits(content: Content, old_text: str, settings: Settings) -> None:
    """A note whose frontmatter was already past a limit can still be edited, and so repaired."""
    if (
        content.head.over_limit
        and not read_head(content.path, old_text, settings.frontmatter_limits).over_limit
    ):
        raise _over_limit(content)


def already_exists(file: File) -> Refusal:
    message = (
        f"{file.path} already exists. Add to it with bm_edit append, or give its path with overwrite=true."
    )
    return Refusal(Code.ALREADY_EXISTS, message, file_path=file.path)


def _free_permalink(site: Site, path: str) -> str:
    """A note that has moved away keeps its permalink, so the next one at its path needs another."""
    usual = default_permalink(site.project.slug, path)
    candidates = itertools.chain([usual], (f"{usual}-{number}" for number in itertools.count(2)))
    return next(permalink for permalink in candidates if not targets.called(site, permalink, Rank.PERMALINK))


def _over_limit(content: Content) -> Refusal:
    return Refusal(Code.TOO_LARGE, f"{content.path}: {content.head.problem}")
