"""What `tidy` finds, and what it changes."""

from __future__ import annotations

import shlex
from typing import Literal

from pydantic import Field

from scrubjay.api.base import InProject, Mutation, Name, NoteKeys, Operation, OptionalText, Reply, Warned

Fix = Literal["repeats", "broken-links", "mentions"]

_FOLDER = "Only the notes in this folder."
_FIXABLE = "apply_tidy would change it."
_HEADINGS = {
    "duplicate_notes": "Near-duplicate notes",
    "duplicate_facts": "Near-duplicate facts",
    "broken_links": "Broken links",
    "missing_attachments": "Missing attachments",
    "orphans": "Orphans",
    "expired": "Expired",
    "suggested_links": "Links worth adding",
}


class Tidy(InProject):
    path: Name | None = Field(default=None, description=_FOLDER)
    limit: int = Field(default=20, ge=1, le=10_000, description="The most to list of each kind.")


class DuplicateNote(NoteKeys):
    similarity: float = Field(
        description="The share of three-word runs that it and the first have in common."
    )
    only_here: OptionalText = Field(description="A sentence that no other note of the cluster has.")


class NoteCluster(Reply):
    notes: list[DuplicateNote] = Field(description="At most 20, the longest first.")
    size: int
    summary: list[str] = Field(description="The sentences that best stand for what they share.")

    def as_text(self) -> str:
        lines = [f"{self.size:,} notes: {' '.join(self.summary)}"]
        for index, note in enumerate(self.notes):
            lines.append(f"  {note.file_path}" + (f" ({note.similarity:.0%} alike)" if index else ""))
            lines += [f"    only here: {note.only_here}"] if note.only_here else []
        return "\n".join(lines)


class ListedFact(Reply):
    note_id: OptionalText = None
    file_path: str
    line: int
    category: OptionalText
    text: str
    fact: OptionalText = Field(description="Its id, if it has one.")

    def as_text(self) -> str:
        return f"{self.file_path}#L{self.line} [{self.category}] {self.text}"


class FactCluster(Reply):
    facts: list[ListedFact] = Field(description="At most 20.")
    size: int
    summary: str = Field(description="The wording that says most.")
    fixable: bool = Field(description="apply_tidy would fold some of them.")

    def as_text(self) -> str:
        heading = _marked(f"{self.size:,} facts: {self.summary}", self.fixable)
        return "\n".join([heading, *(f"  {fact.as_text()}" for fact in self.facts)])


class BrokenLink(Reply):
    note_id: OptionalText = Field(default=None, description="Of the note that holds the link.")
    file_path: str
    line: int
    target: str
    suggestion: OptionalText = Field(description="The path of the file that was probably meant.")
    reason: OptionalText = Field(description="renamed, spelling, folder, typo or deleted.")
    fixable: bool = Field(description=_FIXABLE)

    def as_text(self) -> str:
        hint = f" -> {self.suggestion}{'' if self.fixable else '?'}" if self.suggestion else ""
        reason = f" ({self.reason})" if self.reason else ""
        return _marked(f"{self.file_path}#L{self.line} [[{self.target}]]{hint}{reason}", self.fixable)


class Expired(ListedFact):
    """For a whole note, the line is 0 and the text is its title."""

    ended: str = Field(description="The first day on which it no longer held.")

    def as_text(self) -> str:
        return f"{super().as_text() if self.line else self.file_path} (since {self.ended})"


class SuggestedLink(Reply):
    file_path: str
    target_path: str
    line: int = Field(description="Of the mention. 0 for two notes that are only about the same thing.")
    mention: OptionalText
    shared_words: list[str]
    fixable: bool = Field(description=_FIXABLE)

    def as_text(self) -> str:
        if self.mention:
            return _marked(f"{self.file_path}#L{self.line} names {self.target_path}", self.fixable)
        return f"{self.file_path} and {self.target_path} are both about: {', '.join(self.shared_words)}"


class Report(Warned):
    project: str
    notes: int = Field(description="How many were looked at.")
    counts: dict[str, int] = Field(description="The full length of each list.")
    fixable: dict[str, int] = Field(description="How many changes apply_tidy would make, by kind.")
    duplicate_notes: list[NoteCluster]
    duplicate_facts: list[FactCluster]
    broken_links: list[BrokenLink]
    missing_attachments: list[BrokenLink] = Field(description="Each file once. A quarter of the limit.")
    orphans: list[NoteKeys]
    expired: list[Expired]
    suggested_links: list[SuggestedLink]
    fresh: bool

    def as_text(self) -> str:
        lines = []
        for kind, heading in _HEADINGS.items():
            if found := getattr(self, kind):
                entries = [each.file_path if kind == "orphans" else each.as_text() for each in found]
                rest = self.counts[kind] - len(found)
                entries += [f"... and {rest:,} more; raise the limit to see them."] if rest else []
                lines += [f"{heading}: {self.counts[kind]:,}", *(_indented(each) for each in entries), ""]
        verdict = "" if lines else " There is nothing to tidy."
        if self.fixable:
            verdict = f" With --apply, tidy changes what has a *: {_tally(self.fixable)}."
        return self.with_warnings([*lines, f"Notes looked at: {self.notes:,}.{verdict}"])


class ApplyTidy(Mutation):
    path: Name | None = Field(default=None, description=_FOLDER)
    only: list[Fix] = Field(default=[], description="Left out, all of them.")
    dry_run: bool = False


class TidyChange(Reply):
    kind: Literal[Fix, "skipped"]
    file_path: str
    line: int = Field(description="As it was numbered before. 0 for a skipped note.")
    detail: str

    def as_text(self) -> str:
        return f"{self.kind:<12}  {self.file_path}{f'#L{self.line}' if self.line else ''}: {self.detail}"


class Tidied(Warned):
    project: str
    dry_run: bool
    changes: list[TidyChange] = Field(description="At most 1,000, the skipped notes first.")
    counts: dict[str, int] = Field(description="By kind.")
    files: int
    commit: str | None = Field(description="For `undo`. Null if nothing was changed.")

    @property
    def undo_command(self) -> str:
        return shlex.join(["scrubjay", "undo", "--commit", self.commit or "", "--project", self.project])

    def as_text(self) -> str:
        lines = [change.as_text() for change in self.changes]
        total = f"Notes: {self.files:,}. Changes: {_tally(self.counts)}."
        lines.append(total if self.counts else "There is nothing to change.")
        lines += ["This was a dry run, and nothing was changed."] if self.dry_run else []
        lines += [f"To take it back: {self.undo_command}"] if self.commit else []
        return self.with_warnings(lines)


def _marked(line: str, fixable: bool) -> str:
    return f"* {line}" if fixable else line


def _indented(entry: str) -> str:
    return (entry if entry.startswith("* ") else f"  {entry}").replace("\n", "\n  ")


def _tally(counts: dict[str, int]) -> str:
    return ", ".join(f"{kind} {count:,}" for kind, count in sorted(counts.items()))


TIDY = Operation(
    "tidy",
    Tidy,
    Report,
    "Find near-duplicate notes and facts, broken links, orphans, what has expired, and links worth adding.",
    read_only=True,
)
APPLY_TIDY = Operation(
    "apply_tidy",
    ApplyTidy,
    Tidied,
    "Make those of tidy's changes that lose nothing, as one commit that `undo` can take back.",
    idempotent=True,
)
