"""Writes a project, as it was at one point in its journal, as a bundle."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from pathlib import Path

from pydantic import Field

from scrubjay.api.base import Warned
from scrubjay.api.errors import Code, Refusal
from scrubjay.api.health import Problem
from scrubjay.api.journal import Revision
from scrubjay.client.remote import Remote
from scrubjay.client.sync.names import printable
from scrubjay.notes.encoding import decode, plain_text
from scrubjay.notes.errors import NoteError
from scrubjay.notes.generated import INDEX, has_page_name, is_generated, sealed
from scrubjay.notes.head import read_head
from scrubjay.notes.link_syntax import Link
from scrubjay.notes.paths import is_note, slugify
from scrubjay.notes.resolving import Resolver
from scrubjay.transfer.current import bytes_of, current, in_parallel, revisions_until
from scrubjay.transfer.disk import Report, no_report
from scrubjay.transfer.export_folder import danger
from scrubjay.transfer.okf.checking import VERSION, check_bundle, is_hidden
from scrubjay.transfer.okf.concepts import bundle_paths, concept_text
from scrubjay.transfer.okf.destination import fingerprint, staged
from scrubjay.transfer.pages import Listed, render_pages


class Bundle(Warned):
    path: str
    okf_version: str = VERSION
    seq: int = Field(description="The place in the project's journal that it shows.")
    concepts: int = 0
    attachments: int = 0
    links: int = 0
    broken_links: int = Field(default=0, description="Of those, the ones that lead to no file.")
    renamed: dict[str, str] = {}
    left_out: list[Problem] = []

    def as_text(self) -> str:
        lines = [f"Renamed {old} to {new}" for old, new in self.renamed.items()]
        lines += [f"Left out {each.file_path}: {each.reason}" for each in self.left_out]
        counts = f"Concepts: {self.concepts:,}. Attachments: {self.attachments:,}."
        links = f"Links: {self.links:,}, broken: {self.broken_links:,}."
        return self.with_warnings([*lines, f"Exported to {self.path} as OKF {VERSION}. {counts} {links}"])


def export_bundle(
    remote: Remote,
    project_id: str,
    name: str,
    folder: Path,
    replace: bool = False,
    report: Report = no_report,
) -> Bundle:
    """The caller has asked `destination.require_safe`. Unless all goes well, `folder` stays as it was."""
    with staged(folder, replace) as draft:
        moment = current(remote, project_id)
        bundle = Bundle(path=printable(str(folder)), seq=moment.seq)
        writer = _Writer(remote, project_id, Resolver(slugify(name)), draft, bundle)
        placed = writer.download(moment.files, report)
        listed = []
        for done, (file, path) in enumerate(placed, 1):
            listed.append(writer.convert(file, path))
            report("Converted", done, len(placed))
        _write_pages(draft, render_pages(listed, revisions_until(remote, project_id, moment)))
        checked = check_bundle(draft)
        if checked.violations:
            faults = " ".join(each.as_text() for each in checked.violations[:5])
            raise Refusal(
                Code.INVALID_ARGUMENT, f"The bundle would not conform, so none was written. {faults}"
            )
    bundle.concepts, bundle.attachments = checked.concepts, len(listed) - checked.concepts
    bundle.links, bundle.broken_links = checked.links, checked.broken_links
    return bundle


class _Writer:
    """Every name must be known before any link is rewritten, so notes wait on disk and not in memory."""

    def __init__(
        self, remote: Remote, project_id: str, resolver: Resolver, draft: Path, bundle: Bundle
    ) -> None:
        self._bytes_of = partial(bytes_of, remote, project_id)
        self._resolver, self._draft, self._bundle = resolver, draft, bundle
        self._paths: dict[str, str] = {}

    def download(self, files: list[Revision], report: Report) -> list[tuple[Revision, str]]:
        """The files that go into the bundle, each with its path there."""
        wanted = [file for file in files if self._is_wanted(file)]
        self._paths = bundle_paths([file.file_path for file in wanted])
        placed = []
        for file, copy in zip(wanted, in_parallel(self._copy, wanted, report, "Read"), strict=True):
            path = file.file_path
            try:
                self._resolver.add(
                    path, read_head(path, decode(copy.read_bytes()).text if is_note(path) else "")
                )
            except NoteError as error:
                copy.unlink()
                self._leave_out(path, str(error))
            else:
                placed.append((file, self._paths[path]))
        self._bundle.renamed = {file.file_path: path for file, path in placed if path != file.file_path}
        return placed

    def convert(self, file: Revision, path: str) -> Listed:
        text = ""
        if is_note(path):
            old = decode((self._draft / path).read_bytes()).text
            text, problem = concept_text(file.file_path, old, partial(self._target, file.file_path))
            (self._draft / path).write_bytes(text.encode())
            if problem:
                self._bundle.warnings.append(f"{file.file_path}: {problem} It is now part of the body.")
        return Listed.of(file.id, path, read_head(path, text))

    def _is_wanted(self, file: Revision) -> bool:
        """The project's own generated pages give way to the bundle's."""
        path = file.file_path
        if reason := "A bundle has no hidden names at its top." if is_hidden(path) else danger(file):
            self._leave_out(path, reason)
            return False
        if has_page_name(path) and is_generated(path, text := plain_text(b"".join(self._bytes_of(file)))):
            self._resolver.add(path, read_head(path, text))
            return False
        return True

    def _copy(self, file: Revision) -> Path:
        copy = self._draft / self._paths[file.file_path]
        copy.parent.mkdir(parents=True, exist_ok=True)
        with copy.open("xb") as opened:
            opened.writelines(self._bytes_of(file))
        return copy

    def _leave_out(self, path: str, reason: str) -> None:
        """It keeps its names, lest a link to it go to another file."""
        self._resolver.add(path, read_head(path, ""))
        self._bundle.left_out.append(Problem(file_path=path, reason=reason))

    def _target(self, source: str, link: Link) -> str | None:
        target = self._resolver.resolve(source, link)
        return target and self._paths.get(target, target)


def _write_pages(draft: Path, pages: Mapping[str, str]) -> None:
    for path, text in pages.items():
        # A folder may have a page's name.
        if path != INDEX and not (draft / path).exists():
            (draft / path).write_bytes(sealed(text).encode())
    body = pages.get(INDEX, "# Notes\n")
    root = f'---\nokf_version: "{VERSION}"\n---\n\n{body}\n{fingerprint(draft)}'
    (draft / INDEX).write_bytes(sealed(root).encode())
