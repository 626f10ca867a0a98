"""Compares a folder with its project byte for byte, trusting no stamp and changing nothing."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress

from scrubjay.api.health import Problem
from scrubjay.client.sync.disk import Disk, View
from scrubjay.client.sync.files import Changed
from scrubjay.client.sync.names import printable
from scrubjay.client.sync.scan import Scan
from scrubjay.notes.paths import fold


def differences(disk: Disk, checksums: Mapping[str, str]) -> Iterator[Problem]:
    """`checksums` are the project's, by path."""
    view = View(disk)
    on_disk = Scan(view, [""]).files
    for path, checksum in checksums.items():
        # What cannot be read is among the folder's own problems.
        with suppress(Changed, OSError):
            if found := on_disk.pop(fold(path), None):
                if disk.read(found.path).checksum != checksum:
                    yield Problem(file_path=path, reason="It differs between the folder and the project.")
            elif not view.rules.ignores(path):
                yield Problem(file_path=path, reason="It is in the project, and not in the folder.")
    for found in on_disk.values():
        yield Problem(file_path=printable(found.path), reason="It is in the folder, and not in the project.")
