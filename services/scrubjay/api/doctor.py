"""What `doctor` finds when it compares the stores, and the command that fixes each."""

from __future__ import annotations

import shlex
from typing import Literal

from pydantic import Field

from scrubjay.api.base import InProject, Operation, OptionalText, Reply

Kind = Literal[
    "blob", "passages", "index", "folder", "hold", "parked", "note", "secret", "blobs_unread", "index_unread"
]

_EDIT = "scrubjay tool read --project {project} -- {path}"
_AGAIN = "scrubjay doctor --project {project}"
_FIXES: dict[Kind, str] = {
    "blob": "scrubjay mend FOLDER_WITH_A_COPY --project {project}",
    "passages": "scrubjay reindex --search --project {project}",
    "index": "scrubjay reindex --search --project {project}",
    "folder": "scrubjay project index --project {project}",
    "hold": "scrubjay project index --project {project}",
    "parked": "scrubjay reindex --search --project {project}",
    "note": _EDIT,
    "secret": _EDIT,
    "blobs_unread": _AGAIN,
    "index_unread": _AGAIN,
}
# The others are about what someone wrote, or about work that is still going on.
_DAMAGE = {"blob", "passages", "index", "folder", "blobs_unread", "index_unread"}


class Doctor(InProject):
    quick: bool = Field(default=False, description="Compare the sizes of blobs, and do not read them.")


class Finding(Reply):
    project: str
    kind: Kind
    severity: Literal["error", "warning"]
    file_path: OptionalText
    problem: str
    fix: str = Field(description="A command. For a note that needs editing, the one that shows it.")
    checksum: OptionalText = Field(description="For a blob, what its bytes should hash to.")

    @classmethod
    def of(cls, project: str, kind: Kind, problem: str, file_path: str = "", checksum: str = "") -> Finding:
        return cls(
            project=project,
            kind=kind,
            severity="error" if kind in _DAMAGE else "warning",
            file_path=file_path,
            problem=problem,
            fix=_FIXES[kind].format(project=shlex.quote(project), path=shlex.quote(file_path)),
            checksum=checksum,
        )

    def as_text(self) -> str:
        place = ": ".join(filter(None, [self.project, self.file_path]))
        return f"{self.severity}: {place}: {self.problem}\n  {self.fix}"


class Diagnosis(Reply):
    findings: list[Finding] = Field(description="At most 200 of a kind for each project.")
    compared: dict[str, int] = Field(description="How many of each thing were looked at.")

    def as_text(self) -> str:
        counts = ", ".join(f"{count:,} {name}" for name, count in self.compared.items())
        verdict = f"Findings: {len(self.findings):,}." if self.findings else "All is well."
        return "\n".join([*(each.as_text() for each in self.findings), f"Compared {counts}. {verdict}"])


DOCTOR = Operation(
    "doctor", Doctor, Diagnosis, "Compare blobs, catalog, indexes and bound folders.", read_only=True
)
