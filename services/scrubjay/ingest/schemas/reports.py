"""bm_schema: validate, infer and diff. Each reads its notes once, and returns one page."""

from __future__ import annotations

from scrubjay.api.errors import Code, Refusal
from scrubjay.catalog.values import page_of
from scrubjay.ingest.schemas.rulebook import INLINE
from scrubjay.ingest.schemas.showing import shown, shown_fault
from scrubjay.ingest.schemas.subject import Subject
from scrubjay.ingest.schemas.survey import Surveyed
from scrubjay.ingest.store import Store
from scrubjay.notes.masked import mask_path
from scrubjay.notes.schemas import inference
from scrubjay.notes.schemas.checking import PROPERTY, Check, Fault
from scrubjay.notes.schemas.drift import Comparison
from scrubjay.notes.schemas.labels import SCHEMA
from scrubjay.notes.schemas.picoschema import Schema, read_schema
from scrubjay.notes.schemas.tally import Tally
from scrubjay.rpc.v1 import schema_pb2 as pb

_MOST_FAULTS, _MOST_FIELDS, _MOST_WARNINGS = 20, 100, 20


def report(store: Store, request: pb.SchemaRequest) -> pb.SchemaResponse:
    subject = Subject(store, request)
    response = {"validate": _validate, "infer": _infer, "diff": _diff}[request.command](subject, request)
    remarks = [*subject.book.remarks, *response.warnings]
    del response.warnings[:]
    response.warnings.extend(map(shown, remarks[:_MOST_WARNINGS]))
    if len(remarks) > _MOST_WARNINGS:
        response.warnings.append(f"And {len(remarks) - _MOST_WARNINGS:,} more.")
    return response


def _validate(subject: Subject, request: pb.SchemaRequest) -> pb.SchemaResponse:
    response, first = pb.SchemaResponse(), (request.page - 1) * request.page_size
    used: dict[str, Schema] = {}
    unresolved: list[str] = []
    for note in subject.governed():
        if note.rules and note.rules.path != INLINE:
            used[note.rules.path] = note.rules.schema
        is_schema = note.label.type_key == SCHEMA
        faults = _of_schema(note, subject.book.remarks) if is_schema else _of_note(note, unresolved)
        if faults is None:
            response.skipped += 1
        elif not faults:
            response.passed += not is_schema
        else:
            if first <= response.failed < first + request.page_size:
                result = response.results.add(id=note.file.id, file_path=mask_path(note.file.path))
                result.schema_path = mask_path(note.rules.path) if note.rules else ""
                result.faults.extend(pb.SchemaFault(**shown_fault(each)) for each in faults[:_MOST_FAULTS])
                result.fault_count = len(faults)
            response.failed += 1
    response.warnings.extend([*_malformed_among(used), *unresolved])
    response.notes = response.passed + response.failed + response.skipped
    response.has_more = response.failed > first + request.page_size
    if request.note_type and not (subject.type_rules or response.passed or response.failed):
        raise _no_schema(subject)
    return response


def _of_note(note: Surveyed, unresolved: list[str]) -> list[Fault] | None:
    if note.rules is None or note.rules.schema.validation == "off":
        return None
    check = Check(note.rules.schema, note.usage, note.target_type)
    unresolved += [f"{mask_path(note.file.path)}: {each}" for each in check.unresolved]
    return [*_malformed(note.rules.schema), *check.faults] if note.rules.path == INLINE else check.faults


def _of_schema(note: Surveyed, remarks: list[str]) -> list[Fault]:
    faults = _malformed(read_schema(note.usage.head))
    if not (faults or note.label.entity_key):
        remarks.append(f"{note.file.path} has no `entity`, so it applies only to notes that name it.")
    return faults


def _malformed(schema: Schema) -> list[Fault]:
    return [Fault(each.field, SCHEMA, each.message) for each in schema.problems]


def _malformed_among(schemas: dict[str, Schema]) -> list[str]:
    return [
        f"{path} is malformed, and only its sound fields count: {schema.problems[0].message}"
        for path, schema in schemas.items()
        if schema.problems
    ]


def _infer(subject: Subject, request: pb.SchemaRequest) -> pb.SchemaResponse:
    if subject.type_key in (None, SCHEMA):
        raise Refusal(Code.INVALID_ARGUMENT, f"Give the note_type to describe. {subject.types_in_use()}")
    tally, entity = Tally(), ""
    for note in subject.of_type():
        tally.add(note.usage, note.target_type)
        entity = entity or ("" if note.usage.head.problem else note.usage.head.type)
    if not tally.notes:
        raise Refusal(Code.NOT_FOUND, f"No note has that type. {subject.types_in_use()}")
    common = tally.common(request.threshold).values()
    uses = [use for use in common if inference.can_declare(use)][:_MOST_FIELDS]
    if left_out := len(common) - len(uses):
        subject.book.remarks.append(
            f"{left_out:,} fields are left out: they are past the commonest {_MOST_FIELDS}, "
            "or a schema cannot hold their names."
        )
    # So that it takes over once it is saved.
    version = subject.type_rules.schema.version[0] + 1 if subject.type_rules else 1
    text = inference.schema_note(shown(entity or str(subject.type_key)), version, tally, uses)
    response = pb.SchemaResponse(notes=tally.notes, schema_note=text)
    for use in uses:
        response.fields.add(
            name=PROPERTY * use.is_property + use.name,
            type=shown(use.type),
            required=inference.is_required(tally, use),
            array=use.several > 0,
            count=use.notes,
            share=round(tally.share(use), 4),
        )
    return response


def _diff(subject: Subject, request: pb.SchemaRequest) -> pb.SchemaResponse:
    comparisons: dict[str, Comparison] = {}
    for note in subject.governed(whole_type=True):
        if note.rules and note.rules.path != INLINE:
            if note.rules.path not in comparisons:
                comparisons[note.rules.path] = Comparison(note.rules.schema)
            comparisons[note.rules.path].add(note.usage, note.target_type)
    if not (comparisons or subject.type_rules or subject.schema_path) and subject.type_key is not None:
        raise _no_schema(subject)
    found = (
        (path, each) for path in sorted(comparisons) for each in comparisons[path].drift(request.threshold)
    )
    page, has_more = page_of(found, request.page, request.page_size)
    response = pb.SchemaResponse(
        notes=sum(each.tally.notes for each in comparisons.values()), has_more=has_more
    )
    response.warnings.extend(_malformed_among({path: each.schema for path, each in comparisons.items()}))
    for path, drift in page:
        response.drift.add(
            schema_path=mask_path(path),
            field=shown(drift.field),
            change=drift.change,
            count=drift.count,
            share=round(drift.count / comparisons[path].tally.notes, 4),
            message=shown(drift.message),
        )
    return response


def _no_schema(subject: Subject) -> Refusal:
    return Refusal(
        Code.NOT_FOUND, f"No schema describes that type; `infer` drafts one. {subject.types_in_use()}"
    )
