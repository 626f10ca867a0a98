"""What each person and agent changed in a project, and taking it back."""

from __future__ import annotations

from typing import Any

from starlette.responses import JSONResponse, Response

from scrubjay.api.activity import ACTIVITY, MOST_FILES
from scrubjay.api.history import HISTORY, UNDO
from scrubjay.gateway.web.pages import Pages
from scrubjay.gateway.web.visit import Visit

pages = Pages()

_MOST_NAMED = 5


@pages.get("/p/{project}/activity")
def activity(visit: Visit) -> Response:
    return visit.page("past/activity.html", past=visit.ask_here(ACTIVITY, list_actors=True, **_asked(visit)))


@pages.get("/p/{project}/activity/commits")
def activity_commits(visit: Visit) -> Response:
    return visit.page("past/commits.html", past=visit.ask_here(ACTIVITY, **_asked(visit)))


@pages.post("/p/{project}/activity/undo")
def undo_commit(visit: Visit) -> Response:
    undone = visit.ask_here(UNDO, **visit.filled("commit"))
    skipped = undone.counts.get("skipped", 0)
    done = sum(undone.counts.values()) - skipped
    said = [f"Undone in {done:,} {'file' if done == 1 else 'files'}." if done else "Nothing was changed."]
    said += [
        f"{each.file_path} was left as it is: {each.detail}."
        for each in undone.results[: min(skipped, _MOST_NAMED)]
    ]
    if skipped > _MOST_NAMED:
        said.append(f"So were {skipped - _MOST_NAMED:,} more.")
    if not (done or skipped):
        said.append("It has been undone already, or later changes have overtaken it.")
    return _outcome(said + undone.warnings, is_clean=bool(done) and not (skipped or undone.warnings))


@pages.post("/p/{project}/activity/restore")
def restore_deleted(visit: Visit) -> Response:
    back = visit.ask_here(HISTORY, command="restore", identifier=visit.fields.get("id"))
    return _outcome([f"{back.file_path} is back.", *back.warnings], is_clean=not back.warnings)


def _asked(visit: Visit) -> dict[str, Any]:
    """`who` is `author:NAME` or `agent:NAME`. `whole` asks for one commit, with many of its files."""
    kind, _, name = visit.fields.get("who", "").partition(":")
    who = {kind: name} if kind in ("author", "agent") else {}
    whole = {"commits": 1, "files": MOST_FILES} if visit.fields.get("whole") else {}
    return {**visit.filled("before"), **who, **whole}


def _outcome(sentences: list[str], is_clean: bool) -> Response:
    return JSONResponse({"message": " ".join(sentences), "tone": "good" if is_clean else "warn"})
