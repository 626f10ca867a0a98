"""The folders that a key is limited to. To its holder, a file outside them does not exist."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, Select, or_, true

from scrubjay.api.errors import Code, Refusal
from scrubjay.catalog.tables import files
from scrubjay.notes.paths import fold
from scrubjay.rpc.v1.common_pb2 import Scope

S = TypeVar("S", bound=Select[*tuple[Any, ...]])


@dataclass(frozen=True)
class Reach:
    # Folded paths. With none, the whole project is in reach.
    folders: tuple[str, ...] = ()

    def has(self, path_key: str) -> bool:
        return not self.folders or any(path_key.startswith(f"{folder}/") for folder in self.folders)

    def shows_folder(self, folder_key: str) -> bool:
        """One that is in reach, or on the way to one that is."""
        return self.has(f"{folder_key}/") or any(each.startswith(f"{folder_key}/") for each in self.folders)

    def inside(self, folder_key: str) -> Reach:
        """The part that lies in a folder which it shows."""
        if not folder_key:
            return self
        if self.has(f"{folder_key}/"):
            return Reach((folder_key,))
        if beneath := tuple(each for each in self.folders if each.startswith(f"{folder_key}/")):
            return Reach(beneath)
        raise ValueError("That folder is out of reach.")

    def clause(self, path_key: ColumnElement[str]) -> ColumnElement[bool]:
        return or_(*(is_under(path_key, folder) for folder in self.folders)) if self.folders else true()

    def narrow(self, statement: S) -> S:
        """For a query on `files`. Without a limit it is the same object, which SQLAlchemy has compiled."""
        return statement.where(self.clause(files.c.path_key)) if self.folders else statement

    def require(self, path: str) -> None:
        """Call it before looking at the path, so that the refusal is the same whatever is there."""
        if not self.has(fold(path)):
            allowed = ", ".join(f"{folder}/" for folder in self.folders)
            raise Refusal(Code.FORBIDDEN, f"This key may only write in {allowed}. Choose a path there.")


def reach_of(scope: Scope) -> Reach:
    return Reach(tuple(scope.folders))


def is_under(path_key: ColumnElement[str], folder_key: str) -> ColumnElement[bool]:
    # "0" is the character after "/". Unlike LIKE, a range uses the index and has no wildcards.
    return (path_key > f"{folder_key}/") & (path_key < f"{folder_key}0")
