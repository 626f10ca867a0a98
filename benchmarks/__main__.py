"""Runs the named benchmarks, or search quality and the comparison with the peer."""

from __future__ import annotations

import argparse
import itertools
import subprocess
import sys
from pathlib import Path

# Each is a module of this package, with flags of its own.
PARTS = {
    "quality": "Search quality, recall and conflicts",
    "peer": "Speed and memory beside Basic Memory",
    "chart": "Draws docs/performance.svg from what `peer` saved",
    "indexing": "Indexing a folder, beside the bare encoder",
    "scale": "How costs grow: `growth`, with VAULT the folder above `en`, or `large`",
    "fairness": "A write's wait while another workspace imports",
    "soak": "Many MCP clients for minutes, watched for errors and growing memory",
    "limits": "Each stated limit, at it and past it",
    "sync": "The requests and reads of a folder's sync",
    "tidying": "The CPU time of finding what to tidy",
    "large_import": "Peak memory of importing a large export",
    "web_graph": "The graph page, in a browser",
}
_DEFAULT = ["quality", "peer"]
# The data sets that make hands over, and the parts that use each.
_DATA_SETS = {"vault": ("quality", "peer", "scale"), "locomo": ("quality",)}


def commands(arguments: list[str]) -> dict[str, list[str]]:
    """The flags of each part to run."""
    parser = argparse.ArgumentParser(
        usage='make bench [ARGS="PART..." | ARGS="PART FLAG..."] [VAULT=folder] [LOCOMO=file]',
        prog="make bench",
        description=__doc__,
        epilog="parts:\n" + "\n".join(f"  {name:14}{summary}" for name, summary in PARTS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        add_help=False,
        allow_abbrev=False,
    )
    parser.add_argument("--vault", type=Path, help="the `en` folder of obsidianmd/obsidian-help")
    parser.add_argument("--locomo", type=Path, help="a LoCoMo JSON file")
    given, words = parser.parse_known_args(arguments)
    names = list(itertools.takewhile(PARTS.__contains__, words))
    flags = words[len(names) :]
    if flags and len(names) != 1:
        if flags[0] in ("-h", "--help"):
            parser.print_help()
            parser.exit()
        parser.error(f"{flags[0]} is no part, and flags follow one part only. Parts: {', '.join(PARTS)}")
    chosen = {name: list(flags) for name in names or _DEFAULT}
    for data_set, users in _DATA_SETS.items():
        if path := getattr(given, data_set):
            if not path.expanduser().exists():
                parser.error(f"{path} does not exist")
            if not chosen.keys() & users:
                parser.error(f"{data_set.upper()} is only for {', '.join(users)}")
            for name in chosen.keys() & users:
                chosen[name] += [f"--{data_set}", str(path.expanduser())]
    return chosen


def main() -> None:
    for name, flags in commands(sys.argv[1:]).items():
        # A process each, since a part may change its environment, and some measure their own memory.
        if code := subprocess.call([sys.executable, "-m", f"benchmarks.{name}", *flags]):
            sys.exit(code)


if __name__ == "__main__":
    main()
