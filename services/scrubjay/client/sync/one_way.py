"""The commands that copy in one direction, compare, or prune. Each runs the engine under its own policy."""

from __future__ import annotations

from collections.abc import Callable, Collection

from scrubjay.api.accounts import Whoami
from scrubjay.api.errors import Code, Refusal
from scrubjay.api.health import Problem
from scrubjay.client.sync import policies
from scrubjay.client.sync.backlog import HANDFUL
from scrubjay.client.sync.choices import OnConflict
from scrubjay.client.sync.decide import Step
from scrubjay.client.sync.engine import Engine
from scrubjay.client.sync.names import printable
from scrubjay.client.sync.outbox import Outbox
from scrubjay.client.sync.plan import Planned, ignored_in_project, plan
from scrubjay.client.sync.records import Action, Done
from scrubjay.client.sync.report import Difference, Differing, Report
from scrubjay.client.sync.settle import NO_RIGHT_TO_SEND
from scrubjay.client.sync.team import TeamFolder, require_folder
from scrubjay.notes.paths import fold

_ACTIONS: dict[Step, Action] = {
    Step.SEND: "upload",
    Step.FETCH: "download",
    Step.SEND_COPY: "conflict",
    Step.KEEP_BOTH: "conflict",
}
_CONFLICTS_NAMED = 20


def first_upload(target: TeamFolder) -> list[Problem]:
    """Changes nothing in the folder and deletes nothing on the server. Returns the files left out."""
    with target.opened(policies.first_upload(target.account)) as engine:
        engine.poll()
        require_folder(engine)
        total = len(engine.survey([""]).files)
        target.progress(max(total - engine.waiting(), 0), total)
        while engine.step():
            target.progress(max(total - engine.waiting(), 0), total)
        require_folder(engine)
        target.vouch(engine)
        return engine.status().problems


def push(target: TeamFolder, on_conflict: OnConflict, dry_run: bool) -> Report:
    policy = policies.push(_writer(target), on_conflict)
    with target.borrowed(policy) if dry_run else target.opened(policy) as engine:
        return _copy(target, engine, "", dry_run)


def pull(target: TeamFolder, on_conflict: OnConflict, dry_run: bool) -> Report:
    policy = policies.pull(target.account, on_conflict)
    with target.borrowed(policy) if dry_run else target.opened(policy) as engine:
        return _copy(target, engine, "", dry_run)


def upload(target: TeamFolder, name: str, on_conflict: OnConflict, dry_run: bool) -> Report:
    """A push that remembers nothing: of the file `name` in the folder or, with no name, of all of it."""
    with target.borrowed(policies.push(_writer(target), on_conflict), afresh=True) as engine:
        report = _copy(target, engine, name, dry_run)
    report.differences = [each for each in report.differences if each.difference != "only-cloud"]
    return report


def check(target: TeamFolder) -> Report:
    """Reads every file, trusting no stamp."""
    with target.borrowed(policies.two_way(target.account)) as engine:
        state = engine.replica.state
        for key, base in list(state.bases.items()):
            state.set_base(key, base._replace(aged=False))
        planned = _plan(engine, "")
        return target.report(engine, []).model_copy(update={"differences": _differences(planned)})


def prune(target: TeamFolder, confirm: Callable[[list[str]], bool], dry_run: bool) -> Report:
    """Deletes from the project the ignored files that `confirm` was shown, unless they have changed since."""
    policy = policies.two_way(_writer(target))
    with target.borrowed(policy) if dry_run else target.opened(policy) as engine:
        engine.poll()
        require_folder(engine)
        heads, done = ignored_in_project(engine.replica), target.recording(engine)
        if dry_run:
            done += [Done("delete-cloud", head.path) for head in heads]
        elif heads and confirm([printable(head.path) for head in heads]):
            outbox = Outbox(engine.replica, bulk=len(heads) > HANDFUL)
            for head in heads:
                outbox.delete(fold(head.path), head)
            outbox.flush()
            engine.replica.pull()
        return target.report(engine, done).model_copy(update={"dry_run": dry_run})


def _copy(target: TeamFolder, engine: Engine, scope: str, dry_run: bool) -> Report:
    replica, policy = engine.replica, engine.replica.policy
    planned = _plan(engine, scope)
    if scope and not engine.survey([scope]).files:
        advice = "It is ignored, or is no plain file. A '!' line in .scrubjayignore beside it lets it in."
        raise Refusal(Code.INVALID_ARGUMENT, printable(f"{target.folder / scope} is not uploaded. {advice}"))
    steps = {each: policy.instead.get(each.step, each.step) for each in planned}
    if conflicts := [printable(each.path) for each, step in steps.items() if step is Step.REPORT_CLASH]:
        raise _stopped_by(conflicts)
    done = target.recording(engine)
    if dry_run:
        for each, step in steps.items():
            if step in (Step.SEND, Step.SEND_COPY) and not policy.may_send(fold(each.path)):
                replica.report(fold(each.path), each.path, NO_RIGHT_TO_SEND)
            elif step in _ACTIONS:
                done.append(Done(_ACTIONS[step], each.path))
    else:
        for key in (fold(each.path) for each, step in steps.items() if step is Step.FETCH):
            # Without its base, a missing file is a new one, which no hold applies to.
            if key in replica.missing.bases:
                replica.missing.discard(key)
                replica.state.rebase(key, None)
        while engine.step():
            pass
        if policy.writes_folder:
            target.vouch(engine)
        require_folder(engine)
    left = _differences([each for each, step in steps.items() if step is Step.LEAVE])
    return target.report(engine, done).model_copy(update={"differences": left, "dry_run": dry_run})


def _plan(engine: Engine, scope: str) -> list[Planned]:
    engine.poll()
    require_folder(engine)
    return plan(engine.replica, engine.survey([scope]))


def _differences(planned: Collection[Planned]) -> list[Differing]:
    return [Differing(file_path=printable(each.path), difference=_difference(each)) for each in planned]


def _difference(planned: Planned) -> Difference:
    if not (planned.is_local and planned.is_remote):
        return "only-local" if planned.is_local else "only-cloud"
    if planned.step in policies.CLASHES:
        return "both-changed"
    return "newer-local" if planned.step is Step.SEND else "newer-cloud"


def _stopped_by(conflicts: list[str]) -> Refusal:
    more = len(conflicts) - _CONFLICTS_NAMED
    named = ", ".join(conflicts[:_CONFLICTS_NAMED]) + (f" and {more} more" if more > 0 else "")
    return Refusal(
        Code.REVISION_CONFLICT,
        f"Nothing was copied, because of a conflict: both sides changed {named}. `scrubjay cloud sync` "
        "merges what it can. Or choose with --on-conflict keep-local, keep-cloud or keep-both.",
        conflicts=conflicts,
    )


def _writer(target: TeamFolder) -> Whoami:
    if target.project.read_only:
        cause = (
            f"Project {target.project.name} is read-only: it follows a folder that belongs to something else."
        )
        raise Refusal(Code.FORBIDDEN, f"{cause} Change the file there, then run `scrubjay project index`.")
    if target.account.read_only:
        raise Refusal(Code.FORBIDDEN, "This key is read-only. Use one that may write.")
    return target.account
