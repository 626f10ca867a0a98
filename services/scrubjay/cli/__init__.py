"""The `scrubjay` command. Each command imports what it needs when it runs, so that all start quickly."""

from __future__ import annotations

import sys

from scrubjay.api.errors import Refusal
from scrubjay.cli.hook_events import answer_host, is_hook_event
from scrubjay.cli.output import open_missing_streams, refuse
from scrubjay.cli.stdio import speak, stdio_flags


def main() -> None:
    open_missing_streams()
    try:
        if flags := stdio_flags(sys.argv[1:]):
            speak(flags.project, flags.read_only)
        elif is_hook_event(sys.argv[1:]):
            answer_host(sys.argv[2], sys.argv[3:])
        else:
            from scrubjay.cli.commands import app

            app(prog_name="scrubjay")
    except Refusal as refusal:
        refuse(refusal, as_json="--json" in sys.argv)
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
