"""Where a bundle may go, and how it takes the place of what is there."""

from __future__ import annotations

import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from scrubjay.api.errors import Code, Refusal
from scrubjay.client.home import Home
from scrubjay.client.sync.bindings import Bindings, is_inside, overlap
from scrubjay.client.sync.names import name_of, printable, temporary_name
from scrubjay.notes.encoding import plain_text
from scrubjay.notes.generated import INDEX, is_generated
from scrubjay.transfer.disk import using
from scrubjay.transfer.okf.checking import files_in, is_hidden

_BUNDLE_MARK = "<!-- Bundle: "
# A file manager leaves these in any folder that it shows.
_LITTER = (".DS_Store", "Thumbs.db", "desktop.ini")


def fingerprint(folder: Path) -> str:
    """A comment for the root index, by which an export is known again while nobody has changed it."""
    digest = hashlib.sha256()
    for path in files_in(folder):
        if path != INDEX and name_of(path) not in _LITTER:
            digest.update(os.fsencode(path) + b"\0")
            if (folder / path).is_file():
                with (folder / path).open("rb") as file:
                    digest.update(hashlib.file_digest(file, "sha256").digest())
    return f"{_BUNDLE_MARK}{digest.hexdigest()[:32]} -->"


def require_safe(folder: Path, home: Home) -> None:
    """No flag allows these."""
    for server in ("embedded", "team", "mirror"):
        for bound in Bindings(home.sync_state, server).all().values():
            if overlap(folder, bound, home.root):
                raise _refused(f"{folder} overlaps {bound}, which a project is bound to.")
    if is_inside(home.root, folder) or is_inside(folder, home.root):
        raise _refused(f"{folder} overlaps {home.root}, which holds Scrubjay's own data.")
    if is_inside(Path.home(), folder) or is_inside(Path.cwd(), folder):
        raise _refused(f"{folder} would be replaced, and it holds your home or working folder.")


@contextmanager
def staged(folder: Path, replace: bool) -> Iterator[Path]:
    """Yields an empty folder beside `folder`, which takes its place only if the block ends well."""
    with using(folder):
        _require_replaceable(folder, replace)
        draft = folder.with_name(temporary_name())
        draft.mkdir(parents=True)
        try:
            yield draft
            _require_replaceable(folder, replace)
            _swap(draft, folder)
        finally:
            shutil.rmtree(draft, ignore_errors=True)


def _require_replaceable(folder: Path, replace: bool) -> None:
    if not os.path.lexists(folder):
        return
    if not folder.is_dir():
        raise _refused(f"{folder} is not a folder.")
    if replace or all(is_hidden(each.name) for each in folder.iterdir()):
        return
    index = plain_text((folder / INDEX).read_bytes()) if (folder / INDEX).is_file() else ""
    if _BUNDLE_MARK not in index:
        cause = "is not an earlier export"
    elif not (is_generated(INDEX, index) and fingerprint(folder) in index):
        cause = "has been changed since it was exported"
    else:
        return
    message = f"{folder} {cause}. Give another folder, or add --replace to delete what it holds."
    raise Refusal(Code.ALREADY_EXISTS, printable(message))


def _swap(draft: Path, folder: Path) -> None:
    if not folder.exists():
        draft.rename(folder)
        return
    shutil.copymode(folder, draft)
    # Sync deletes what has a temporary name, and after a crash this may be the only copy of a repository.
    old = folder.with_name(f"{folder.name[:50]}.replaced-{draft.name[-8:]}")
    try:
        folder.rename(old)
        draft.rename(folder)
    except BaseException:
        if old.exists() and not folder.exists():
            old.rename(folder)
        raise
    for hidden in [each for each in old.iterdir() if is_hidden(each.name)]:
        hidden.rename(folder / hidden.name)
    with using(old):
        shutil.rmtree(old)


def _refused(cause: str) -> Refusal:
    return Refusal(Code.INVALID_ARGUMENT, printable(f"{cause} Give another folder."))
