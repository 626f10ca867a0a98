"""What the clients need of a reply to turn its pages."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ParamSpec, Protocol, TypeVar

P = ParamSpec("P")
Item = TypeVar("Item", covariant=True)


class Results(Protocol[Item]):
    @property
    def results(self) -> Sequence[Item]: ...
    @property
    def page(self) -> int: ...
    @property
    def has_more(self) -> bool: ...


PageT = TypeVar("PageT", bound=Results[object])
