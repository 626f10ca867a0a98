"""One person's home and folder, which sync with a server of either profile as with a team's."""

import json
import subprocess

from scrubjay.api.projects import PROJECT
from scrubjay.client.home import Home
from scrubjay.client.sdk import Client
from scrubjay.client.sync.team import TeamFolder
from tests.support.product import Product
from tests.support.project import read_files, write_files


def team_folder(remote, project, place):
    """The folder `vault` in `place`, with its home beside it."""
    [found] = remote.call(PROJECT, PROJECT.arguments(command="list", project=project)).results
    return TeamFolder(remote, found, (place / "vault").resolve(), Home(place / "home", place / "home/notes"))


class Laptop:
    """`sync` runs in the test's process, which is quick. `run` and `start` run the real command."""

    def __init__(self, place, url, key, project):
        self.place, self.project, self.folder = place, project, place / "vault"
        self.folder.mkdir(parents=True, exist_ok=True)
        self.client = self.remote = Client(url, key)
        self.product = Product(place / "home", {"SCRUBJAY_URL": url, "SCRUBJAY_API_KEY": key})

    def target(self):
        return team_folder(self.remote, self.project, self.place)

    def write(self, files):
        write_files(self.folder, files)
        return self

    def files(self):
        return {path: data.decode(errors="replace") for path, data in read_files(self.folder).items()}

    def sync(self, confirm=False):
        return self.target().sync(lambda _: confirm)

    def synced(self, files=None):
        """Writes, syncs, and returns what the sync did."""
        report = self.write(files or {}).sync()
        assert (report.held, report.failed) == (None, [])
        return actions(report)

    def run(self, *arguments, exits=0):
        done = self.product.run(*arguments)
        assert (done.returncode, "Traceback" in done.stderr) == (exits, False), done.stdout + done.stderr
        return done

    def json(self, *arguments, exits=0):
        [report] = json.loads(self.run(*arguments, "--json", exits=exits).stdout)["results"]
        return report

    def start(self, *arguments, **options):
        command = [*self.product.command, *map(str, arguments)]
        return subprocess.Popen(command, env=self.product.env, **options)


def actions(report):
    return sorted((change.action, change.file_path) for change in report.changes)
