"""The tool that holds notes against their schemas."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Annotated, ClassVar, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from scrubjay.api.base import Identifier, Name, Operation, OptionalText, Page, Paged, Reply, Warned

Command = Literal["validate", "infer", "diff"]
# A field that is missing has none.
Line = Annotated[int | None, BeforeValidator(lambda value: value or None)]


class Schemas(Paged):
    synonyms: ClassVar[Mapping[str, str]] = {"operation": "command"}

    command: Command
    note_type: Name | None = None
    identifier: Identifier | None = Field(default=None, description="One note, in place of note_type.")
    threshold: float = Field(default=0.25, ge=0, le=1, description="Least share of notes with a field.")

    @model_validator(mode="after")
    def _one_subject(self) -> Self:
        if self.note_type and self.identifier:
            raise ValueError("give note_type or identifier, not both")
        return self


class Fault(Reply):
    field: str
    kind: str = Field(description="missing, cardinality, type, enum, target, frontmatter or schema.")
    line: Line
    message: str


class Failure(Reply):
    id: str
    file_path: str
    schema_path: OptionalText = Field(description="Or `inline`. Null for a schema note that is malformed.")
    faults: list[Fault]
    fault_count: int

    def as_text(self) -> str:
        against = f"schema: {self.schema_path}" if self.schema_path else "a malformed schema"
        lines = [f"- {f'Line {each.line}: ' if each.line else ''}{each.message}" for each in self.faults]
        unlisted = self.fault_count - len(self.faults)
        return "\n".join(
            [f"{self.file_path} ({against})", *lines, *[f"- And {unlisted:,} more."] * (unlisted > 0)]
        )


class InferredField(Reply):
    name: str
    type: str
    required: bool
    array: bool
    count: int
    share: float


class Drift(Reply):
    schema_path: str
    field: str
    change: str = Field(description="new, unused, optional, required, cardinality, type, enum or target.")
    count: int
    share: float
    message: str


class SchemaReport(Page, Warned):
    command: Command
    notes: int
    # validate
    valid: bool | None = None
    passed: int = 0
    failed: int = 0
    skipped: int = Field(default=0, description="They have no schema, or its validation is off.")
    results: list[Failure] = []
    # infer
    schema_note: OptionalText = None
    fields: list[InferredField] = []
    # diff
    drift: list[Drift] = []

    def as_text(self) -> str:
        if self.schema_note:
            return self._inferred(self.schema_note)
        if not self.notes:
            return self.with_warnings(["No note is under a schema."])
        if self.command == "diff":
            lines = [f"{each.schema_path}: {each.message}" for each in self.drift]
            return self.with_warnings(
                [*(lines or [f"No drift. Notes compared: {self.notes:,}."]), *self.more()]
            )
        skipped = f", {self.skipped:,} skipped (no schema, or validation is off)" if self.skipped else ""
        total = f"{self.passed:,} passed, {self.failed:,} failed{skipped}."
        return self.with_warnings([*(each.as_text() for each in self.results), total, *self.more()])

    def _inferred(self, note: str) -> str:
        """The shares and any warnings are its body, so all of the text can be saved as the note."""
        shares = [f"- {each.name}: {each.count:,} of {self.notes:,}" for each in self.fields]
        body = ["Notes that had each field when this was inferred:", "", *shares] if shares else []
        return self.with_warnings(
            [note, *(body or ["No field was common enough."]), *[""] * bool(self.warnings)]
        )


SCHEMA = Operation(
    "schema",
    Schemas,
    SchemaReport,
    "Check notes against their type's schema (validate), draft a schema note from them to save with bm_write "
    '(infer), or show where the two differ (diff). Example: {"command": "validate", "note_type": "person"}',
    read_only=True,
)
