"""What a result says of its time, source and trust."""

from __future__ import annotations

from typing import Any, Literal

from pydantic import Field, SerializerFunctionWrapHandler, model_serializer

from scrubjay.api.base import Reply

Source = Literal["user", "agent", "external", "system"]


class Marked(Reply):
    """An optional field is there only where it applies."""

    fact: str | None = Field(default=None, description="The id of a fact.")
    standing: Literal["current", "superseded", "expired", "upcoming"] | None = Field(
        default=None, description="As of today."
    )
    holds_from: str | None = Field(default=None, description="The first day on which it holds.")
    holds_until: str | None = Field(default=None, description="The first day on which it no longer does.")
    superseded_by: str | None = Field(default=None, description="A fact's id, or a note's path.")
    source: Source | None = None
    trust: float | None = None
    confirmed: int | None = Field(default=None, description="How often it has been said.")

    def marks(self) -> list[str]:
        successor = f" by {self.superseded_by}" if self.superseded_by else ""
        ending = {
            "superseded": f"SUPERSEDED{successor} on {self.holds_until}",
            "expired": f"EXPIRED on {self.holds_until}",
        }.get(self.standing or "", self.holds_until and f"until {self.holds_until}")
        beginning = "NOT YET TRUE, from" if self.standing == "upcoming" else "since"
        marks = [
            self.holds_from and f"{beginning} {self.holds_from}",
            ending,
            self.source and f"source {self.source}",
            None if self.trust is None else f"trust {self.trust:g}",
            f"said {self.confirmed} times" if (self.confirmed or 0) > 1 else None,
        ]
        return list(filter(None, marks))

    def marks_as_text(self) -> str:
        marks = [*self.marks(), *([f"fact {self.fact}"] if self.fact else [])]
        return f" [{'; '.join(marks)}]" if marks else ""

    @model_serializer(mode="wrap")
    def _only_what_applies(self, serialize: SerializerFunctionWrapHandler):  # type: ignore[no-untyped-def]
        # A return annotation would replace this model's schema.
        fields: dict[str, Any] = serialize(self)
        given = self.model_fields_set
        return {name: value for name, value in fields.items() if name in given and value != {}}
