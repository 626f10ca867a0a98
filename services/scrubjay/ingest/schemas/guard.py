"""Holds a tool's write against its schema, before anything is changed. Sync never comes this way."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from scrubjay.api.errors import Code, Refusal
from scrubjay.catalog.files import File
from scrubjay.catalog.links import look_up
from scrubjay.ingest.changeset import Changeset
from scrubjay.ingest.content import Content
from scrubjay.ingest.schemas.rulebook import INLINE, Rulebook, Rules
from scrubjay.ingest.schemas.showing import shown, shown_fault
from scrubjay.notes.days import today
from scrubjay.notes.head import read_head
from scrubjay.notes.links import Link
from scrubjay.notes.names import LinkKeys, link_keys, names_of
from scrubjay.notes.schemas.checking import Check, Fault, new_faults
from scrubjay.notes.schemas.labels import SCHEMA, label_of
from scrubjay.notes.schemas.picoschema import read_schema
from scrubjay.notes.schemas.usage import TargetType, Usage

_MOST = 10


class Old(NamedTuple):
    file: File
    text: str


def require_valid(changes: Changeset, content: Content, text: str, old: Old | None = None) -> list[str]:
    """Returns the warnings. Without a schema for the note, it costs one query."""
    if content.label.type_key == SCHEMA:
        problems = read_schema(content.head).problems
        return _few([f"This schema is malformed, and only warns: {each.message}" for each in problems])
    book = Rulebook(changes.project, changes.read, changes.settings)
    rules = book.for_note(changes.connection, content.path, content.head, content.label)
    remarks = list(book.remarks)
    if rules is None or rules.schema.validation == "off":
        return _few(remarks)
    target_type = _target_types(changes, content, old)
    check = Check(rules.schema, Usage(text, content.head, today()), target_type)
    name = "its inline schema" if rules.path == INLINE else f"the schema {rules.path}"
    if check.faults and rules.schema.refuses:
        before = _faults_before(changes, book, rules, old, target_type) if old else []
        if added := new_faults(before, check.faults):
            raise _refusal(content.path, name, added)
    return [
        *_few(remarks),
        *_few(
            [
                f"A part of {name} is malformed, so it only warns: {each.message}"
                for each in rules.schema.problems
            ]
        ),
        *_few([f"The note breaks {name}: {each.message}" for each in check.faults]),
        *_few(check.unresolved),
    ]


def _faults_before(
    changes: Changeset, book: Rulebook, rules: Rules, old: Old, target_type: TargetType
) -> list[Fault]:
    """A note that only now comes under this schema had none."""
    head = read_head(old.file.path, old.text, changes.settings.frontmatter_limits)
    earlier = book.for_note(changes.connection, old.file.path, head, label_of(old.text, head))
    if head.problem:
        # Broken frontmatter does not say which schema it named.
        earlier = rules
    if earlier is None or earlier.path != rules.path:
        return []
    return Check(earlier.schema, Usage(old.text, head, today()), target_type).faults


def _target_types(changes: Changeset, content: Content, old: Old | None) -> TargetType:
    project = changes.project
    own_names = {key for key, _ in names_of(project.slug, content.path, content.head)}

    @cache
    def type_at(keys: LinkKeys, markdown: bool) -> str | None:
        target = look_up(changes.connection, project, keys, markdown)
        # The catalog does not have this version of the note yet.
        is_itself = (old and target.id == old.file.id) if target else own_names & {keys.key, keys.near_key}
        return content.label.type_key if is_itself else target.type_key if target else None

    def target_type(link: Link) -> str | None:
        keys = link_keys(content.path, link)
        return type_at(keys, link.markdown) if keys else None

    return target_type


def _refusal(path: str, schema_name: str, faults: Sequence[Fault]) -> Refusal:
    causes = " ".join(_few([each.message for each in faults]))
    message = f"{shown(f'{path} would break {schema_name}')}, which is strict, so nothing was saved. {causes}"
    return Refusal(Code.INVALID_ARGUMENT, message, faults=[shown_fault(each) for each in faults[:_MOST]])


def _few(messages: Sequence[str]) -> list[str]:
    more = [f"And {len(messages) - _MOST:,} more."] if len(messages) > _MOST else []
    return [*map(shown, messages[:_MOST]), *more]
