"""Restores a backup: checks the file, asks the server about every part, and only then sends each."""

from __future__ import annotations

import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, groupby
from pathlib import Path

from scrubjay.api.accounts import WHOAMI, Whoami
from scrubjay.api.backups import RestoreAccounts, RestoredAccounts, RestoredProject, RestoreProject
from scrubjay.api.base import InWorkspace, Warned
from scrubjay.api.errors import Code, Refusal
from scrubjay.archive import records
from scrubjay.archive.container import Member, pack, unpack
from scrubjay.archive.errors import Foreign
from scrubjay.client.sdk import Client
from scrubjay.notes.paths import slugify
from scrubjay.transfer.contents import Contents, SavedProject, verify
from scrubjay.transfer.disk import Report, no_report, read, using

_EVERY_SERVER_HAS = "default"

Plan = Mapping[str, RestoreAccounts | RestoreProject]


@dataclass(frozen=True)
class Choice:
    # Names, or `workspace/name`. With none, every project.
    projects: Sequence[str] = ()
    name: str | None = None
    workspace: str | None = None
    private: bool = False
    dry_run: bool = False


class Restored(Warned):
    accounts: list[RestoredAccounts] = []
    projects: list[RestoredProject] = []

    def as_text(self) -> str:
        lines = [each.as_text() for each in self.accounts] + [each.as_text() for each in self.projects]
        return self.with_warnings(lines) or "It is empty."


def restore(client: Client, path: Path, choice: Choice, report: Report = no_report) -> Restored:
    with using(path):
        file = path.open("rb")
    with file:
        contents = verify(read(path, file, report, "Checked"))
        plan, warnings = _plan(contents, choice, client.call(WHOAMI, InWorkspace()))
        restored = _send(client, read(path, file, report, "Tried"), plan, dry_run=True)
        if not choice.dry_run:
            restored = _send(client, read(path, file, report, "Restored"), plan, dry_run=False)
    restored.warnings = warnings
    return restored


def _plan(contents: Contents, choice: Choice, caller: Whoami) -> tuple[Plan, list[str]]:
    chosen = [_named(contents, name) for name in choice.projects] or contents.projects
    if choice.name is not None and (len(chosen) != 1 or not choice.name.strip()):
        raise Refusal(
            Code.INVALID_ARGUMENT, "--as takes the new name of one project. Choose it with --project."
        )
    is_whole = not (choice.projects or choice.name or choice.workspace)
    accounts = contents.accounts if is_whole and caller.runs_server else []
    plan: dict[str, RestoreAccounts | RestoreProject] = {each.part: RestoreAccounts() for each in accounts}
    warnings, places = [], dict[tuple[str, str], str]()
    if is_whole and contents.accounts and not accounts:
        warnings.append("Members and keys are left out. Only the server's administrator restores those.")
    at_hand = {*caller.workspaces, *(each.workspace for each in accounts)}
    for project in chosen:
        workspace = choice.workspace or (project.workspace if project.workspace in at_hand else None)
        # What one named workspace saw is not shown to another unless somebody says so.
        is_astray = workspace is None and project.workspace != _EVERY_SERVER_HAS
        workspace, name = workspace or caller.workspace, choice.name or project.name
        if is_astray and not choice.private:
            share = f"scrubjay project share {shlex.quote(f'{workspace}/{name}')} --visibility workspace"
            warnings.append(
                f"{name} is from workspace {project.workspace}, so it is private here. See: {share}"
            )
        if places.setdefault((slugify(workspace), slugify(name)), project.part) != project.part:
            message = f"Two projects would be {workspace}/{name}. Restore each with --project and --as."
            raise Refusal(Code.ALREADY_EXISTS, message)
        asked = {"workspace": workspace, "name": name, "private": choice.private or is_astray}
        plan[project.part] = RestoreProject.parse(asked)
    return plan, warnings


def _named(contents: Contents, name: str) -> SavedProject:
    found = [
        each
        for each in contents.projects
        if slugify(name) in (slugify(each.name), f"{each.workspace}/{slugify(each.name)}")
    ]
    if len(found) != 1:
        choices = ", ".join(f"{each.workspace}/{each.name}" for each in (found or contents.projects)[:50])
        code, count = (Code.AMBIGUOUS, "more than one") if found else (Code.NOT_FOUND, "no")
        raise Refusal(code, f"The backup has {count} project {name!r}. It has: {choices or 'none'}.")
    return found[0]


def _send(client: Client, chunks: Iterable[bytes], plan: Plan, dry_run: bool) -> Restored:
    restored = Restored()
    for part, archive in _split(chunks, with_blobs=not dry_run):
        if part not in plan:
            continue
        asked = plan[part].model_copy(update={"dry_run": dry_run})
        try:
            if isinstance(asked, RestoreAccounts):
                restored.accounts.append(client.restore_accounts(asked, archive))
            else:
                restored.projects.append(client.restore_project(asked, archive))
        except Refusal as refusal:
            done = ", ".join(each.name for each in restored.projects)
            outcome = f"Restored so far: {done}. " * bool(done) + "The same command goes on from there."
            message = f"{refusal.message} {'Nothing was restored.' if dry_run else outcome}"
            raise Refusal(refusal.code, message) from None
    return restored


def _split(chunks: Iterable[bytes], with_blobs: bool) -> Iterator[tuple[str, Iterator[bytes]]]:
    """Each part as an archive of its own."""
    members = unpack(chunks)
    if (first := next(members, None)) is None:
        raise Foreign
    header = records.Header.model_validate_json(b"".join(first.chunks))
    for part, its_own in groupby(members, lambda member: "/".join(member.name.split("/")[:2])):
        alone = Member.of(
            records.HEADER, header.model_copy(update={"parts": [part]}).model_dump_json().encode()
        )
        wanted = (each for each in its_own if with_blobs or f"/{records.BLOBS}" not in each.name)
        yield part, pack(chain([alone], wanted))
