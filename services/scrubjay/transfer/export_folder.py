"""Exports a project as a folder of its files, byte for byte."""

from __future__ import annotations

import hashlib
import os
import stat
from datetime import datetime
from pathlib import Path

from scrubjay.api.errors import Code, Refusal
from scrubjay.api.health import Problem
from scrubjay.api.journal import Revision
from scrubjay.client.remote import Remote
from scrubjay.client.sync.files import is_folder
from scrubjay.client.sync.names import is_safe, parents, printable
from scrubjay.notes.paths import fold
from scrubjay.transfer.current import Exported, bytes_of, current, in_parallel
from scrubjay.transfer.disk import Report, exists, no_report, using, written_aside


def export_folder(
    remote: Remote, project_id: str, folder: Path, overwrite: bool = False, report: Report = no_report
) -> Exported:
    """Refuses before it writes anything. A file that is there already is skipped, so a repeat goes on."""
    if os.path.lexists(folder) and not folder.is_dir():
        message = f"{folder} is not a folder. Give a folder, or a file whose name ends in .json."
        raise Refusal(Code.INVALID_ARGUMENT, printable(message))
    files = current(remote, project_id).files
    left_out = [Problem(file_path=each.file_path, reason=why) for each in files if (why := danger(each))]
    safe = [each for each in files if not danger(each)]
    missing = [each for each in safe if _is_missing(folder, each, overwrite)]

    def write(file: Revision) -> None:
        path = folder / file.file_path
        with using(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            with written_aside(path, overwrite, mode=0o666, durable=False) as opened:
                opened.writelines(bytes_of(remote, project_id, file))
            os.utime(path, (datetime.fromisoformat(file.at).timestamp(),) * 2)

    with using(folder):
        folder.mkdir(parents=True, exist_ok=True)
    in_parallel(write, missing, report, "Exported")
    return Exported(path=str(folder), files=len(safe), left_out=left_out)


def danger(file: Revision) -> str:
    if not is_safe(file.file_path):
        return "This system cannot have that path inside the folder. A JSON export holds it."
    if ".git" in fold(file.file_path).split("/"):
        return "git would run what is in its own folder. A JSON export holds it."
    return ""


def _is_missing(folder: Path, file: Revision, overwrite: bool) -> bool:
    path = folder / file.file_path
    with using(path):
        for parent in (folder / name for name in reversed([*parents(file.file_path)]) if name):
            if os.path.lexists(parent) and not is_folder(parent.lstat()):
                raise _in_the_way(parent)
        if not os.path.lexists(path):
            return True
        if not stat.S_ISREG(path.lstat().st_mode):
            raise _in_the_way(path)
        with path.open("rb") as opened:
            differs = hashlib.file_digest(opened, "sha256").hexdigest() != file.checksum
    if differs and not overwrite:
        raise exists(path)
    return differs


def _in_the_way(path: Path) -> Refusal:
    message = f"{path} is in the way, and no link is followed. Move it, or export to an empty folder."
    return Refusal(Code.ALREADY_EXISTS, printable(message))
