"""One project, as a test works with it."""

from pathlib import Path

import pytest

from scrubjay.api.health import RESCAN, STATUS
from scrubjay.api.journal import CHANGES, COMMIT
from scrubjay.api.projects import REMOVE_PROJECT
from scrubjay.client.sdk import Client
from tests.support.agent import Refused
from tests.support.waiting import wait_until


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def write_files(folder, files):
    for path, content in files.items():
        file = Path(folder, path)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(as_bytes(content))
    return folder


def read_files(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


class Project:
    def __init__(self, product, name, id, folder):
        self.product, self.name, self.id, self.folder = product, name, id, folder

    def call(self, tool, /, **arguments):
        return self.product.agent.call(tool, project=self.name, **arguments)

    def text(self, tool, /, **arguments):
        return self.product.agent.text(tool, project=self.name, **arguments)

    def refused(self, code, tool, /, **arguments):
        """Asserts the refusal, and that neither the journal nor a bound folder changed."""
        before = self.revisions(), self.folder and read_files(self.folder)
        with pytest.raises(Refused) as caught:
            self.call(tool, **arguments)
        assert caught.value.code == code, caught.value.body
        assert (self.revisions(), self.folder and read_files(self.folder)) == before
        return caught.value

    def put(self, files):
        """Store new files byte for byte, as folder sync does."""
        changes = [{"action": "put", "path": path, "content": as_bytes(text)} for path, text in files.items()]
        for start in range(0, len(changes), 500):
            outcomes = self.product.rest(
                COMMIT, project=self.id, changes=changes[start : start + 500]
            ).outcomes
            assert [outcome for outcome in outcomes if outcome.error] == []
        if self.folder:
            self.product.rest(RESCAN, project=self.id)

    def stored(self, path):
        """The file's bytes in the project. A bound folder must hold the same."""
        checksum = self.call("read", identifier=path, include_content=False)["checksum"]
        with Client(self.product.url, self.product.key) as client:
            data = b"".join(client.download(self.id, checksum))
        if self.folder:
            assert (self.folder / path).read_bytes() == data
        return data

    def paths(self):
        found, page = [], 1
        while True:
            listed = self.call("list", glob="**", page=page, page_size=100)
            found += [entry["file_path"] for entry in listed["results"]]
            if not listed["has_more"]:
                return sorted(found)
            page += 1

    def found(self, query, mode="text", **arguments):
        return [
            hit["file_path"] for hit in self.call("search", query=query, mode=mode, **arguments)["results"]
        ]

    def revisions(self):
        revisions, cursor = [], ""
        while True:
            reply = self.product.rest(CHANGES, project=self.id, cursor=cursor)
            revisions, cursor = revisions + reply.revisions, reply.cursor
            if not reply.has_more:
                return revisions

    def status(self):
        return self.product.rest(STATUS, project=self.id).projects[0]

    def settle(self, seconds=90):
        """Waits as `status --wait` does: for the folder, then for every stage."""

        def settled():
            status = self.product.rest(STATUS, project=self.id, brief=True).projects[0]
            syncing = status.folder and status.folder.syncing and not status.folder.held
            return not syncing and not any(status.pending.values())

        self.product.rest(RESCAN, project=self.id)
        wait_until(settled, seconds)
        return self.status()

    def remove(self):
        self.product.rest(REMOVE_PROJECT, project=self.id, delete_notes=True)

    def context(self, identifier, **arguments):
        [note] = self.call("context", identifier=identifier, **arguments)["results"]
        return note

    def links(self, identifier):
        """Where each of the note's links leads, in document order."""
        return [relation["resolved"] for relation in self.context(identifier)["relations"]]

    def edited(self, before, /, **arguments):
        """The text of a new note after one edit."""
        self.put({"Note.md": before})
        self.call("edit", identifier="Note.md", **arguments)
        return self.stored("Note.md").decode()

    def wait_for_keywords(self, seconds=90):
        """Waits for keyword search, which in a large project is ready long before search by meaning."""

        def indexed():
            pending = self.product.rest(STATUS, project=self.id, brief=True).projects[0].pending
            return not pending["parse"] and not pending["lexical"]

        wait_until(indexed, seconds)
