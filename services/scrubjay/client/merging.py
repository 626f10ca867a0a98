"""Asks the embedded server and the team server at once, and makes one page of what they say."""

from __future__ import annotations

import heapq
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Any, NamedTuple

from scrubjay.api.base import Operation, Paged
from scrubjay.api.errors import Code, Refusal
from scrubjay.api.projects import ProjectResults, Projects
from scrubjay.api.search import Hits, Search
from scrubjay.client.routes import is_same_name

# How long a team server that has gone quiet may hold up the personal projects' results.
_TEAM_SECONDS = 10


class Part(NamedTuple):
    # None for the personal projects, which are asked together.
    team_project: str | None
    call: Callable[[Operation[Any, Any], Any], Any]
    arguments: Paged


class Gathered(NamedTuple):
    """Each reply holds its part's results from the first page to the one asked for."""

    replies: list[Any]
    left_out: list[str]

    def warnings(self) -> list[str]:
        return list(dict.fromkeys([*self.left_out, *(each for r in self.replies for each in r.warnings)]))

    def page(self, results: Sequence[Any], asked: Paged) -> dict[str, Any]:
        end = asked.page * asked.page_size
        has_more = len(results) > end or any(reply.has_more for reply in self.replies)
        return {
            "results": list(results[end - asked.page_size : end]),
            "page": asked.page,
            "has_more": has_more,
        }


def ask(operation: Operation[Any, Any], parts: Sequence[Part]) -> Gathered:
    """Refuses only if every part does."""
    futures: list[Future[Any]] = [Future() for _ in parts]
    for part, future in zip(parts, futures, strict=True):
        # A pool's threads would keep the process alive while a server says nothing.
        threading.Thread(target=_fetch, args=(operation, part, future), daemon=True).start()
    deadline = time.monotonic() + _TEAM_SECONDS
    gathered, refusals = Gathered([], []), []
    for part, future in zip(parts, futures, strict=True):
        try:
            wait = max(deadline - time.monotonic(), 0) if part.team_project else None
            gathered.replies.append(future.result(wait))
        except (Refusal, TimeoutError) as error:
            silence = Refusal(Code.UNAVAILABLE, f"The team server did not answer in {_TEAM_SECONDS} seconds.")
            refusals.append(error if isinstance(error, Refusal) else silence)
            which = (
                f"The team project {part.team_project} was" if part.team_project else "Personal projects were"
            )
            gathered.left_out.append(f"{which} left out. {refusals[-1].message}")
    if not gathered.replies:
        raise refusals[0]
    return gathered


def hits(gathered: Gathered, asked: Search) -> Hits:
    """Every server scores by the same weights, so its scores can be compared with another's."""
    replies: list[Hits] = gathered.replies
    merged = list(heapq.merge(*(reply.results for reply in replies), key=_standing, reverse=True))
    leader = next((reply for reply in replies if reply.results and reply.results[0] is merged[0]), replies[0])
    return Hits(
        **gathered.page(merged, asked),
        warnings=gathered.warnings(),
        fresh=all(reply.fresh for reply in replies),
        confidence=leader.confidence,
        explain=[stage for reply in replies for stage in reply.explain],
        projects_searched=sum(reply.projects_searched for reply in replies) + len(gathered.left_out),
    )


def projects(gathered: Gathered, asked: Projects) -> ProjectResults:
    lists = [reply.results for reply in gathered.replies]
    if asked.command == "recent":
        merged = list(heapq.merge(*lists, key=_standing, reverse=True))
    else:
        listed = (project for each in lists for project in each)
        merged = [each for each in listed if is_same_name(asked.workspace or each.workspace, each.workspace)]
    return ProjectResults(**gathered.page(merged, asked), warnings=gathered.warnings())


def _standing(result: Any) -> tuple[float, str]:
    return getattr(result, "score", 0.0), result.updated_at


def _fetch(operation: Operation[Any, Any], part: Part, future: Future[Any]) -> None:
    last = part.arguments.page
    try:
        # A page below 1 is sent as it is, for the server to refuse.
        reply = part.call(operation, part.arguments.model_copy(update={"page": min(last, 1)}))
        while reply.has_more and reply.page < last:
            earlier = reply.results
            reply = part.call(operation, part.arguments.model_copy(update={"page": reply.page + 1}))
            reply.results = earlier + reply.results
        future.set_result(reply)
    except Exception as error:
        future.set_exception(error)
