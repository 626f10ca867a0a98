"""doctor, and mend."""

from __future__ import annotations

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from scrubjay.api.errors import Code, Refusal
from scrubjay.cli.calling import JsonOption, ProjectOption, absolute, call, client
from scrubjay.cli.output import show

app = typer.Typer()


@app.command()
def doctor(
    project: ProjectOption = None,
    quick: Annotated[
        bool, typer.Option("--quick", help="Compare blobs by size, without reading them.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Compare blobs, catalog, indexes and bound folders. It changes nothing, and exits 1 on an error."""
    from scrubjay.api.doctor import DOCTOR

    diagnosis = call(DOCTOR, project=project, quick=quick)
    show(diagnosis, as_json)
    if any(finding.severity == "error" for finding in diagnosis.findings):
        raise typer.Exit(1)


@app.command()
def mend(
    copies: Annotated[Path, typer.Argument(help="A backup, another file, or a folder of notes or of blobs.")],
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """Store again the blobs that `doctor` finds missing or damaged, from files with the same bytes."""
    import tempfile

    from scrubjay.api.doctor import DOCTOR
    from scrubjay.api.health import Done
    from scrubjay.client.sync.files import Chunks
    from scrubjay.transfer.contents import blobs_in

    if not (copies := absolute(copies)).exists():
        raise Refusal(Code.NOT_FOUND, f"{copies} does not exist. Check the path.")
    findings = call(DOCTOR, project=project).findings
    if unchecked := next((each for each in findings if each.kind == "blobs_unread"), None):
        raise Refusal(Code.UNAVAILABLE, unchecked.problem)
    lost = {(each.project, each.checksum) for each in findings if each.kind == "blob"}
    total = len(lost)
    for path in filter(Path.is_file, [copies, *copies.rglob("*")] if lost else []):
        with suppress(OSError), path.open("rb") as file:
            checksum = hashlib.file_digest(file, "sha256").hexdigest()
            for blob in [blob for blob in lost if blob[1] == checksum]:
                if client().upload(blob[0], Chunks(file)).checksum == checksum:
                    lost.remove(blob)
    for member in blobs_in(copies, {checksum for _, checksum in lost if checksum}):
        with tempfile.TemporaryFile() as copy:
            copy.writelines(member.chunks)
            for blob in [blob for blob in lost if blob[1] == member.name]:
                if client().upload(blob[0], Chunks(copy)).checksum == member.name:
                    lost.remove(blob)
    if lost:
        message = (
            f"Mended {total - len(lost)} of {total} blobs. {copies} has no copy of the rest. Try a backup."
        )
        raise Refusal(Code.NOT_FOUND, message)
    show(Done(message=f"Blobs mended: {total}."), as_json)
