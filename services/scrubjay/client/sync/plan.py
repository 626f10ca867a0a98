"""What sync would do, with nothing done."""

from __future__ import annotations

from contextlib import suppress
from typing import NamedTuple

from scrubjay.client.sync.backlog import differences
from scrubjay.client.sync.decide import Step
from scrubjay.client.sync.disk import View
from scrubjay.client.sync.files import Changed, explain
from scrubjay.client.sync.names import is_safe
from scrubjay.client.sync.records import Head
from scrubjay.client.sync.replica import Replica
from scrubjay.client.sync.scan import Scan
from scrubjay.client.sync.sighting import sight, step_for
from scrubjay.notes.paths import fold


class Planned(NamedTuple):
    path: str
    step: Step
    # Which sides have the file.
    is_local: bool
    is_remote: bool


def plan(replica: Replica, scan: Scan) -> list[Planned]:
    """Each path that differs, by itself: a rename shows as one file gone and another new."""
    state, view, planned = replica.state, View(replica.disk), []
    changed = [task.path for task in differences(replica, scan)]
    changed += [base.path for base in replica.missing.bases.values()]
    arriving = state.arrivals(state.incoming if "" in scan.scopes else ())
    for key, path in {fold(path): path for path in (*arriving, *changed)}.items():
        try:
            sighting = sight(replica, view, path, {})
        except Changed:
            continue
        except OSError as error:
            replica.report(key, path, f"It cannot be read: {explain(error)}.")
            continue
        if sighting and not (sighting.ignored or sighting.hidden):
            step = step_for(state, sighting)
            if step is not Step.AGREE:
                planned.append(Planned(sighting.path, step, bool(sighting.local), bool(state.remote(key))))
    return sorted(planned, key=lambda each: each.path)


def ignored_in_project(replica: Replica) -> list[Head]:
    """The project's files at paths that the folder ignores."""
    state, view, heads = replica.state, View(replica.disk), []
    for key in state.bases.keys() | state.incoming.keys():
        # A rule that cannot be read ignores nothing.
        with suppress(OSError):
            head = state.remote(key)
            if head and is_safe(head.path) and _is_ignored(view, head.path):
                heads.append(head)
    return sorted(heads, key=lambda head: head.path)


def _is_ignored(view: View, path: str) -> bool:
    on_disk = view.entries(path)
    return view.rules.ignores(on_disk[0][0] if on_disk else view.place(path))
