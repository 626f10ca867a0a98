"""What `cloud sync` costs. With SCRUBJAY_URL and SCRUBJAY_API_KEY set, it measures that server."""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
import time
import uuid

from benchmarks.server import command, scratch_home
from scrubjay.client.connection import default_server

# The real command, which also prints each request that it sends and each note that it opens.
_WATCHED = """
import runpy, sys
def note(event, given):
    if event == "open" and str(given[0]).endswith(".md"):
        sys.stderr.write("<open>")
    elif event == "http.client.send" and bytes(given[1][:4]) in (b"POST", b"GET ", b"PUT "):
        sys.stderr.write("<request>")
sys.addaudithook(note)
runpy.run_module("scrubjay", run_name="__main__")
"""


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.sync", description=__doc__)
    parser.add_argument("--files", type=int, default=10_000)
    count, name = parser.parse_args().files, f"bench-{uuid.uuid4().hex[:8]}"
    with scratch_home() as scratch:
        server = default_server()

        def measure(label: str, person: str) -> None:
            env = {"SCRUBJAY_URL": server.url, "SCRUBJAY_API_KEY": server.key}
            env |= {"SCRUBJAY_HOME": str(scratch / f"{person}'s home")}
            sync = [sys.executable, "-c", _WATCHED, "cloud", "sync", "-p", name, str(scratch / person)]
            start = time.monotonic()
            said = subprocess.run(sync, env=os.environ | env, capture_output=True, check=True).stderr
            costs = f"{said.count(b'<request>'):7,} requests {said.count(b'<open>'):7,} notes opened"
            print(f"{label:16}{costs} {time.monotonic() - start:6.1f} s", flush=True)

        notes = [scratch / "ann" / f"folder {number % 100}" / f"Note {number}.md" for number in range(count)]
        for note in notes:
            note.parent.mkdir(parents=True, exist_ok=True)
            note.write_text(f"# {note.stem}\n\n" + "The bed is sown in spring and lifted in autumn. " * 10)
        command("project", "add", name)
        try:
            measure("First upload", "ann")
            measure("First download", "bob")
            for _ in range(3):
                measure("Nothing changed", "bob")
            notes[0].write_text("Edited.\n")
            measure("One edit, up", "ann")
            measure("One edit, down", "bob")
        finally:
            command("project", "remove", name, "--delete-notes")


if __name__ == "__main__":
    main()
