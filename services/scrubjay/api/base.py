"""What all arguments and replies share, including leniency towards how agents send values."""

from __future__ import annotations

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Generic, Literal, Protocol, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)
from pydantic_core import from_json

from scrubjay.api.errors import Code, Refusal


def _list_from_text(value: object) -> object:
    if not isinstance(value, str):
        return value
    items = value.split(",")
    if (text := value.strip()).startswith("[") and text.endswith("]"):
        with suppress(ValueError):
            return from_json(text)
        # As Python or YAML would write it.
        items = [item.strip().strip("'\"") for item in text[1:-1].split(",")]
    return [item.strip() for item in items if item.strip()]


def _object_from_text(value: object) -> object:
    return from_json(value) if isinstance(value, str) else value


def _without_nul(value: str) -> str:
    if "\0" in value:
        raise ValueError("holds a NUL character")
    return value


Name = Annotated[str, Field(max_length=4096), AfterValidator(_without_nul)]
# Replies give out titles and permalinks, which may be as long as frontmatter is.
Identifier = Annotated[str, Field(max_length=256 * 1024), AfterValidator(_without_nul)]
Int = Annotated[int, Field(gt=-(2**31), lt=2**31)]
Names = Annotated[list[Name], BeforeValidator(_list_from_text)]
JsonObject = Annotated[dict[str, Any], BeforeValidator(_object_from_text)]
# Protocol buffers send a missing string as an empty one.
OptionalText = Annotated[str | None, BeforeValidator(lambda value: value or None)]
# Each includes those before it.
Rights = Literal["read", "write", "manage"]


class Arguments(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, frozen=True, defer_build=True)

    # Accepted but not advertised: other names that agents reach for.
    synonyms: ClassVar[Mapping[str, str]] = {}

    @model_validator(mode="before")
    @classmethod
    def _drop_nulls_and_rename(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        present = {name: value for name, value in given.items() if value is not None}
        for synonym, name in cls.synonyms.items():
            if synonym in present and name not in present:
                present[name] = present.pop(synonym)
        return present

    @classmethod
    def parse(cls, given: object) -> Self:
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            faults = error.errors()
            causes = [f"{'.'.join(map(str, f['loc'])) or 'arguments'}: {f['msg']}" for f in faults[:5]]
            if any(fault["type"] == "extra_forbidden" for fault in faults):
                causes.append(f"The arguments are: {', '.join(cls.model_fields)}")
            raise Refusal(Code.INVALID_ARGUMENT, ". ".join(causes) + ".") from None

    def named_projects(self) -> list[str]:
        """They decide which workspace the call is about."""
        return list(filter(None, [getattr(self, "project", None), *(getattr(self, "projects", None) or [])]))


class InWorkspace(Arguments):
    workspace: Name | None = Field(default=None, description="Left out, the caller's usual one.")


class InProject(Arguments):
    project: Name | None = Field(default=None, description="Project name. Optional when there is only one.")


class Mutation(InProject):
    request_id: Annotated[Name, Field(max_length=200)] | None = Field(
        default=None, description="Repeat a call with the same id and it is applied once."
    )


class Paged(InProject):
    page: int = 1
    page_size: int = 10


class Reply(BaseModel):
    model_config = ConfigDict(defer_build=True)

    def as_text(self) -> str:
        """The reply for a person or an agent to read."""
        return json.dumps(self.model_dump(mode="json"), ensure_ascii=False, indent=1)


class Page(Reply):
    page: int = 1
    has_more: bool = False

    def more(self) -> list[str]:
        return [f"More results: ask for page={self.page + 1}."] if self.has_more else []


class Warned(Reply):
    warnings: list[str] = []

    def with_warnings(self, lines: list[str]) -> str:
        return "\n".join([*lines, *(f"Note: {warning}" for warning in self.warnings)])


class NoteKeys(Reply):
    id: str
    project: str
    title: str
    permalink: str
    file_path: str
    checksum: str
    version: int
    updated_at: str


class MaybeKeys(Reply):
    """A note's keys, which are null for a folder."""

    id: str | None = None
    project: str | None = None
    title: str | None = None
    permalink: str | None = None
    file_path: str | None = None
    checksum: str | None = None
    version: int | None = None
    updated_at: str | None = None


A = TypeVar("A", bound=Arguments)
R = TypeVar("R", bound=Reply)


@dataclass(frozen=True)
class Operation(Generic[A, R]):
    """One thing a caller can ask for. Its MCP tool, REST route and command are made from this."""

    name: str
    arguments: type[A]
    reply: type[R]
    description: str
    read_only: bool = False
    destructive: bool = False
    idempotent: bool = False
    default_format: str = "text"
    # What a key must allow, when `read_only` does not say.
    needs: Rights | None = None

    @property
    def rights(self) -> Rights:
        return self.needs or ("read" if self.read_only else "write")


class Call(Protocol):
    """How an operation is asked for, in the gateway and in a client."""

    def __call__(self, operation: Operation[A, R], arguments: A) -> R: ...
