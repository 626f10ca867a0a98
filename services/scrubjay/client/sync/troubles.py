"""What keeps a folder and its team project apart, for a command to report."""

from __future__ import annotations

from scrubjay.api.health import Problem
from scrubjay.client.sync.engine import Engine
from scrubjay.client.sync.settle import NO_RIGHT_TO_SEND
from scrubjay.client.sync.sighting import TWIN_ADVICE
from scrubjay.notes.paths import fold


def hold_reasons(engine: Engine) -> str:
    """Empty if no deletion is held."""
    if engine.root_trouble:
        return engine.root_trouble
    reasons = list(engine.replica.verdict.reasons)
    if removals := engine.replica.holds().removals:
        reasons.insert(0, f"{len(removals)} files were deleted on the server")
    more = [f"and {len(reasons) - 3} more folders"] if len(reasons) > 3 else []
    return "; ".join(reasons[:3] + more)


def sort_problems(engine: Engine) -> tuple[list[Problem], list[Problem]]:
    """The files that sync does not take, and those that it failed to copy."""
    replica, skipped, failed = engine.replica, [], []
    unreadable = {fold(path) for path in engine.unreadable}
    for problem in engine.status().problems:
        key = fold(problem.file_path)
        is_meant = problem.reason == NO_RIGHT_TO_SEND or problem.reason.endswith(TWIN_ADVICE)
        has_failed = problem.file_path in replica.problems.get(key, {}) or key in unreadable
        is_synced_copy = key in replica.state.conflict_copies and not has_failed
        if has_failed and not is_meant:
            failed.append(problem)
        elif not is_synced_copy:
            skipped.append(problem)
    if not hold_reasons(engine):
        restless = sorted(path for key, path in replica.postponed.items() if key not in replica.problems)
        failed += [Problem(file_path=path, reason="It keeps changing. Sync again.") for path in restless]
    return skipped, failed
