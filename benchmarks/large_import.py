"""Peak memory of importing a generated ChatGPT export, on Linux: python -m benchmarks.large_import [MB]"""

from __future__ import annotations

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from scrubjay.client.home import Home

_COMMAND = [sys.executable, "-m", "scrubjay"]
_TURNS = 20


def _conversation(number: int, chance: random.Random, words: list[str]) -> dict[str, object]:
    mapping = {}
    for turn in range(_TURNS):
        paragraphs = [" ".join(chance.choices(words, k=60)) for _ in range(8 if turn % 2 else 1)]
        markup = "\n\n## Steps\n\n- [tip] See [[Pond]]\n\n```py\nx = [1]\n```" * (turn % 2)
        message = {
            "author": {"role": "assistant" if turn % 2 else "user"},
            "content": {"content_type": "text", "parts": ["\n\n".join(paragraphs) + markup]},
        }
        if turn % 2:
            # What a web search leaves beside an answer. It is parsed, and not imported.
            message["metadata"] = {"search_results": [{"snippet": each} for each in paragraphs * 9]}
        mapping[str(turn)] = {"parent": str(turn - 1), "message": message}
    return {"id": str(number), "title": f"Chat {number}", "create_time": 1.7e9 + number, "mapping": mapping}


def _generate(file: Path, size: int) -> None:
    chance = random.Random(0)
    words = ["".join(chance.choices("abcdefghilmnoprstu", k=chance.randint(2, 9))) for _ in range(20_000)]
    with file.open("w") as export:
        number = 0
        while export.tell() < size:
            export.write(("," if number else "[") + json.dumps(_conversation(number, chance, words)))
            number += 1
        export.write("]")


def _measure(file: Path) -> None:
    started = time.monotonic()
    command = [*_COMMAND, "import", "chatgpt", str(file), "--no-wait"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as run:
        assert run.stdout
        print(run.stdout.read().splitlines()[-1])
        usage = os.wait4(run.pid, 0)[2]
    seconds, cpu = time.monotonic() - started, usage.ru_utime + usage.ru_stime
    print(f"Command: {usage.ru_maxrss * 1024 / 1e6:.0f} MB, {cpu:.0f} s of CPU, {seconds:.0f} s in all")


def _server_memory() -> str:
    server = Home.from_environment().last_server()
    assert server
    status = Path(f"/proc/{server.pid}/status").read_text()
    now, own, peak = (
        int(status.split(f"{name}:")[1].split()[0]) * 1024 / 1e6 for name in ("VmRSS", "RssAnon", "VmHWM")
    )
    return f"{now:.0f} MB, of which {now - own:.0f} MB are mapped files; {peak:.0f} MB at its peak"


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["SCRUBJAY_HOME"] = f"{scratch}/home"
        os.environ.pop("SCRUBJAY_URL", None)
        file = Path(scratch, "conversations.json")
        _generate(file, int(sys.argv[1] if sys.argv[1:] else 500) * 1_000_000)
        try:
            subprocess.run([*_COMMAND, "project", "add", "chats", f"{scratch}/notes"], check=True)
            print("Server before:", _server_memory())
            _measure(file)
            print("Server after:", _server_memory())
        finally:
            subprocess.run([*_COMMAND, "stop"], check=True)


if __name__ == "__main__":
    main()
