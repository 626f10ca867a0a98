"""Archives as any other program reads and writes them, and a project with some history."""

import hashlib
import io
import json
import random
import tarfile

from scrubjay.api.backups import Backup
from scrubjay.api.journal import COMMIT
from scrubjay.client.sdk import Client
from scrubjay.transfer.backup import back_up
from scrubjay.transfer.restore import Choice, restore
from tests.support.project import Project

FILES = {
    "beds/Leeks.md": "---\naliases: [Alliums]\n---\nLift the leeks in November. See [[Compost]].\n",
    "Compost.md": "\ufeffTurn the heap\r\nevery week.\r\n",
    "beds/Café 日本.md": "Crème fraîche, d'été.\n".encode("cp1252"),
    "Twin.md": "",
    "pictures/empty.bin": b"",
    "pictures/plot.png": random.Random(1).randbytes(3000),
    "Gone.md": "This one is deleted.\n",
}


def with_history(project):
    project.put(FILES)
    project.call("edit", identifier="Leeks", command="append", content="- [todo] mulch")
    project.call("move", identifier="Compost", destination="heaps/Compost.md")
    project.call("delete", identifier="Gone")
    return project


def connect(product, key=None):
    return Client(product.url, key or product.key)


def save(product, path, key=None, **chosen):
    with connect(product, key) as client:
        back_up(client, path, Backup(**chosen))
    return path


def load(product, path, key=None, **choice):
    with connect(product, key) as client:
        return restore(client, path, Choice(**choice))


def as_project(product, restored):
    return Project(product, f"{restored.workspace}/{restored.name}", restored.id, None)


def put_large(project, path, data):
    with connect(project.product) as client:
        checksum = client.upload(project.id, [data]).checksum
    change = {"action": "put", "path": path, "checksum": checksum}
    assert not project.product.rest(COMMIT, project=project.id, changes=[change]).outcomes[0].error


def history(project):
    """Every revision, with its bytes as the server gives them now."""
    with connect(project.product) as client:
        return [(each, b"".join(client.download(project.id, each.checksum))) for each in project.revisions()]


def members(path):
    with tarfile.open(path) as archive:
        return {each.name: archive.extractfile(each).read() for each in archive}


def packed(contents):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz", format=tarfile.GNU_FORMAT) as archive:
        for name, content in contents.items():
            header = tarfile.TarInfo(name)
            header.size = len(content)
            archive.addfile(header, io.BytesIO(content))
    return data.getvalue()


def rows(contents, name, part="projects/1"):
    return [json.loads(line) for line in contents[f"{part}/{name}"].splitlines()]


def changed(contents, name, change):
    """`change` edits a member's list of records in place."""
    records = [json.loads(line) for line in contents[name].splitlines()]
    change(records)
    return contents | {name: "".join(f"{json.dumps(each)}\n" for each in records).encode()}


def record_of(path):
    """All that an archive of one project holds, but for where that project lived."""
    return {name: data for name, data in members(path).items() if not name.endswith(".json")}


def sha256(data):
    return hashlib.sha256(data).hexdigest()
