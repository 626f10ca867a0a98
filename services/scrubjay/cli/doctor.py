"""doctor, and mend."""

from __future__ import annotations

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import Annotated, BinaryIO

import typer

from scrubjay.api.errors import Code, Refusal
from scrubjay.cli.calling import JsonOption, ProjectOption, absolute, call, client
from scrubjay.cli.output import show, tell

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
    from scrubjay.client.sync.files import Chunks
    from scrubjay.transfer.contents import blobs_in

    if not (copies := absolute(copies)).exists():
        raise Refusal(Code.NOT_FOUND, f"{copies} does not exist. Check the path.")
    findings = call(DOCTOR, project=project).findings
    if unchecked := next((each for each in findings if each.kind == "blobs_unread"), None):
        raise Refusal(Code.UNAVAILABLE, unchecked.problem)
    lost = {(each.project, each.checksum) for each in findings if each.kind == "blob"}
    total = len(lost)

    def store(checksum: str, file: BinaryIO) -> None:
        for name in [name for name, wanted in lost if wanted == checksum]:
            if client().upload(name, Chunks(file)).checksum == checksum:
                lost.remove((name, checksum))

    for path in filter(Path.is_file, [copies, *copies.rglob("*")] if lost else []):
        with suppress(OSError), path.open("rb") as file:
            store(hashlib.file_digest(file, "sha256").hexdigest(), file)
    for member in blobs_in(copies, {checksum for _, checksum in lost if checksum}):
        with tempfile.TemporaryFile() as copy:
            copy.writelines(member.chunks)
            store(member.name, copy)
    if lost:
        message = (
            f"Mended {total - len(lost)} of {total} blobs. {copies} has no copy of the rest. Try a backup."
        )
        raise Refusal(Code.NOT_FOUND, message)
    tell(f"Blobs mended: {total}.", as_json)
