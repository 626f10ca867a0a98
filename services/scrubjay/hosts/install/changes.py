"""An install or its undoing, worked out in full before anything is written."""

from __future__ import annotations

import os
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path

from scrubjay.api.errors import Refusal
from scrubjay.api.hosts.entry import Launch, entry_for
from scrubjay.api.hosts.known import Host
from scrubjay.client.home import Home
from scrubjay.hosts.install.entry import put_entry
from scrubjay.hosts.install.receipts import Receipt, Receipts, Splice
from scrubjay.hosts.settings_files import SettingsFile
from scrubjay.notes.secrets import mask


@dataclass(frozen=True)
class Change:
    file: SettingsFile
    receipts: Receipts
    receipts_after: list[Receipt]
    # The file and the folders to delete, innermost first.
    leftovers: list[str] = field(default_factory=list)

    def diff(self) -> str:
        """The lines around the entry may hold other servers' keys, and an agent may be the reader."""
        return mask(self.file.diff())

    def apply(self, is_shared: bool) -> None:
        before = self.receipts.read()
        if before == self.receipts_after and not self.file.is_changed:
            return
        # Whenever this is cut short, the replaced entry is in the file or in a receipt.
        self.receipts.write(max(self.receipts_after, before, key=len))
        try:
            # Hosts go on to keep sign-ins in a user's file.
            self.file.delete() if self.leftovers else self.file.save(0o666 if is_shared else 0o600)
        except Refusal:
            self.receipts.write(before)
            raise
        self.receipts.write(self.receipts_after)
        with suppress(OSError):
            for folder in self.leftovers[1:]:
                Path(folder).rmdir()


def installing(home: Home, host: Host, path: Path, launch: Launch) -> Change:
    file, receipts = SettingsFile(path), Receipts(home, path)
    kept, old, original = receipts.read(), file.get(host.entry_keys), copy(file)
    put_entry(file, host, entry_for(host, launch, old))
    if not file.is_changed:
        return Change(file, receipts, kept)
    target = Path(os.path.realpath(path))
    created = [str(each) for each in takewhile(lambda each: not each.exists(), [target, *target.parents])]
    if kept and kept[-1].written == old:
        # One undo takes back a run of installs.
        created = kept[-1].created
        _revert(original, host, kept.pop())
    receipt = Receipt(
        written=file.get(host.entry_keys),
        replaced=original.get(host.entry_keys),
        splice=Splice.between(original.text, file.text),
        had_servers=original.get([host.servers_field]) is not None,
        created=created,
    )
    return Change(file, receipts, [*kept, receipt])


def undoing(home: Home, host: Host, paths: list[Path]) -> Change:
    """Without a receipt nothing changes: the entry is somebody's own work."""
    path = next((path for path in paths if Receipts(home, path).read()), paths[0])
    file, receipts = SettingsFile(path), Receipts(home, path)
    if not (kept := receipts.read()):
        return Change(file, receipts, [])
    _revert(file, host, last := kept.pop())
    if last.created and file.text.strip() in ("", "{}"):
        file.text = ""
        return Change(file, receipts, kept, last.created)
    return Change(file, receipts, kept)


def _revert(file: SettingsFile, host: Host, receipt: Receipt) -> None:
    as_it_was_typed = receipt.splice.reverted(file.text)
    if receipt.replaced is None:
        file.remove(host.entry_keys)
    else:
        put_entry(file, host, receipt.replaced)
    if not receipt.had_servers and file.get([host.servers_field]) == {}:
        file.remove([host.servers_field])
    file.restyle(as_it_was_typed)
