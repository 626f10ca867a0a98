"""What the shell verbs share: a few options, and going through every page of a reply."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Annotated, Any

import typer

from scrubjay.api.errors import Refusal
from scrubjay.cli.calling import call
from scrubjay.cli.output import note, say, say_json

if TYPE_CHECKING:
    from scrubjay.api.base import Operation

PageOption = Annotated[int | None, typer.Option("--page", min=1, help="Only this page of the results.")]
PageSizeOption = Annotated[int | None, typer.Option("--page-size", min=1, help="Only a page of this many.")]
# Basic Memory's scripts pass it. The output is plain anyway.
PlainOption = Annotated[bool, typer.Option("--plain", hidden=True)]

_FULL_PAGE = 100
_SHORT_PAGE = 10


class Results:
    """Every result, fetched as it is needed. With `page` or `page_size`, only that page."""

    def __init__(
        self,
        operation: Operation[Any, Any],
        page: int | None = None,
        page_size: int | None = None,
        **arguments: object,
    ) -> None:
        self._operation, self._arguments = operation, arguments
        self._is_one_page = bool(page or page_size)
        self._page, self._size = page or 1, page_size or (_SHORT_PAGE if page else _FULL_PAGE)
        self.has_more = False
        self.warnings: list[str] = []

    def __iter__(self) -> Iterator[Any]:
        page = self._page
        while True:
            reply = self._fetch(page)
            self.has_more = reply.has_more
            self.warnings += [each for each in getattr(reply, "warnings", []) if each not in self.warnings]
            yield from reply.results
            if self._is_one_page or not reply.has_more:
                return
            page += 1

    def print(self, lines: Callable[[Iterable[Any]], Iterable[str]], as_json: bool = False) -> None:
        if as_json:
            self.print_json()
            return
        for line in lines(self):
            say(line)
        for warning in self.warnings:
            note(warning)
        if self.has_more:
            note(f"There are more: ask for --page {self._page + 1}.")

    def print_json(self, is_wanted: Callable[[Any], bool] | None = None) -> None:
        results = [result.model_dump(mode="json") for result in filter(is_wanted, self)]
        say_json({"results": results, "has_more": self.has_more, "warnings": self.warnings})

    def _fetch(self, page: int) -> Any:
        try:
            return call(self._operation, **self._arguments, page=page, page_size=self._size)
        except Refusal as refusal:
            # A server may be set to smaller pages.
            if (
                self._is_one_page
                or page > 1
                or self._size == 1
                or not refusal.message.startswith("page_size")
            ):
                raise
            self._size //= 2
            return self._fetch(page)
