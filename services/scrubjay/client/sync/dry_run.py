"""What a scan would do, worked out without changing the folder or the project."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace

from scrubjay.api.health import PlannedChange, Problem, Rescanned
from scrubjay.client.sync.decide import Step, decide
from scrubjay.client.sync.disk import View
from scrubjay.client.sync.engine import Engine
from scrubjay.client.sync.files import Changed, Found, explain
from scrubjay.client.sync.missing import Missing
from scrubjay.client.sync.names import is_within, printable
from scrubjay.client.sync.records import Base
from scrubjay.client.sync.replica import Replica
from scrubjay.client.sync.scan import VANISHED, Scan
from scrubjay.notes.paths import fold

_IN_FOLDER = {
    Step.FETCH: "write_to_folder",
    Step.REMOVE: "delete_from_folder",
    Step.MERGE: "merge",
    Step.KEEP_BOTH: "merge",
}


def plan(engine: Engine, confirm_deletions: bool = False) -> Rescanned:
    with engine.turns:
        if not engine.is_ready():
            return Rescanned(message=f"Nothing would change, because {engine.root_trouble}.")
        engine.replica.pull()
        view = View(engine.replica.disk)
        scan = Scan(view, [""])
        changes = list(_changes(engine.replica, view, scan, confirm_deletions))
    return Rescanned(
        changes=sorted(changes, key=lambda change: change.file_path),
        problems=[Problem(file_path=printable(p) or ".", reason=r) for p, r in sorted(scan.problems.items())],
        message=f"Files that would change: {len(changes)}. This was a dry run.",
    )


def _changes(replica: Replica, view: View, scan: Scan, confirmed: bool) -> Iterator[PlannedChange]:
    state, policy = replica.state, replica.policy
    unreadable = {fold(path) for path in scan.unreadable}
    added: dict[str, str] = {}
    gone: dict[str, Base] = {}
    for key in sorted(scan.files.keys() | state.bases.keys() | state.incoming.keys()):
        base, head, found = state.bases.get(key), state.remote(key), scan.files.get(key)
        if is_within(key, unreadable) or not (known := found or base or head):
            continue
        if not found and view.rules.ignores(known.path):
            if base and head and policy.removes_ignored:
                yield PlannedChange(action="remove", file_path=head.path)
            continue
        try:
            local = _checksum(replica, base, found) if found else None
        except (OSError, Changed) as error:
            cause = f"It cannot be read: {explain(error)}." if isinstance(error, OSError) else VANISHED
            scan.problems[known.path] = cause
            continue
        newer = state.incoming[key].checksums if key in state.incoming else ()
        step = decide(base.head.checksum if base else None, local, head.checksum if head else None, newer)
        if step is Step.SEND and head:
            yield PlannedChange(action="update", file_path=known.path)
        elif step is Step.SEND:
            added[known.path] = local or ""
        elif step is Step.SEND_DELETION and base:
            gone[key] = base
        elif step in _IN_FOLDER and policy.writes_folder:
            yield PlannedChange.model_validate({"action": _IN_FOLDER[step], "file_path": known.path})
        elif step in _IN_FOLDER and found and head and step is not Step.FETCH:
            scan.problems[known.path] = "The server has a different version."
    yield from _comings_and_goings(replica, added, gone, confirmed)


def _checksum(replica: Replica, base: Base | None, found: Found) -> str:
    return base.head.checksum if base and base.vouches_for(found) else replica.disk.read(found.path).checksum


def _comings_and_goings(
    replica: Replica, added: Mapping[str, str], gone: dict[str, Base], confirmed: bool
) -> Iterator[PlannedChange]:
    """A file that was both renamed and edited shows as two changes, although sync may know it for one."""
    by_checksum: dict[str, list[str]] = {}
    for key, base in gone.items():
        by_checksum.setdefault(base.head.checksum, []).append(key)
    for path, checksum in added.items():
        source = gone.pop(by_checksum[checksum].pop()).path if by_checksum.get(checksum) else None
        yield PlannedChange(action="move" if source else "add", file_path=path, source=source)
    missing = Missing()
    for key, base in gone.items() if replica.policy.sends_deletions else ():
        missing.add(key, base)
    due = set(replace(replica, missing=missing).holds().judge().deletable)
    for key, base in missing.bases.items():
        yield PlannedChange(action="remove", file_path=base.path, held=not confirmed and key not in due)
