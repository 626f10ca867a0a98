"""The tool that stores one fact."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from scrubjay.api.base import Identifier, Mutation, Name, Names, NoteKeys, Operation, OptionalText, Warned
from scrubjay.api.marks import Source
from scrubjay.api.search import Hit

# With its fields, a fact is still one passage.
LONGEST_FACT = 1000


class Remember(Mutation):
    synonyms: ClassVar[Mapping[str, str]] = {"content": "text"}

    text: str = Field(description="One statement that stands by itself.")
    identifier: Identifier | None = Field(
        default=None, description="The note for it; left out, today's inbox. A fact's id corrects that fact."
    )
    category: Name | None = Field(default=None, description="Such as decision or preference.")
    tags: Names | None = None
    supersedes: Identifier | None = Field(
        default=None, description="The id of a fact that this one ends. It is kept as history."
    )
    valid_from: Name | None = Field(default=None, description="A date; left out, today.")
    ttl: Name | None = Field(default=None, description="How long it holds: 7d, 3 months.")
    source: Source | None = None
    trust: Annotated[float, Field(ge=0, le=1)] | None = Field(default=None, description="0 to 1.")


class Remembered(NoteKeys, Warned):
    fact: str
    action: Literal["created", "reinforced", "superseded", "corrected"] = Field(
        description="superseded: it took another's place."
    )
    superseded: OptionalText = Field(description="The fact that it ended.")
    conflicts: list[Hit] = Field(description="Facts that it may contradict. None of them was changed.")

    def as_text(self) -> str:
        done = {"reinforced": "Already known, and now reinforced", "corrected": "Corrected"}
        lines = [f"{done.get(self.action, 'Remembered')}: fact {self.fact}, in {self.file_path}."]
        lines += [f"It supersedes {self.superseded}."] if self.superseded else []
        if self.conflicts:
            lines.append("It may conflict with these. To end one, repeat the call with its id as supersedes.")
            lines += [f"- {each.fact or each.citation}: {each.excerpt}" for each in self.conflicts]
        return self.with_warnings(lines)


REMEMBER = Operation(
    "remember",
    Remember,
    Remembered,
    "Store one fact. A repeat reinforces it, and facts that may conflict come back for you to decide. "
    "bm_delete forgets one by its id. "
    'Example: {"text": "Orders use Redis", "category": "decision", "source": "user"}',
)
