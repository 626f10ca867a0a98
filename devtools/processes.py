"""Background processes, recorded on disk so that a later run can stop them."""

from __future__ import annotations

import json
import os
import random
import signal
import socket
import subprocess
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import httpx
import psutil
from tenacity import Retrying, retry_if_not_result, stop_after_delay, wait_fixed

from devtools.programs import Failure

LOOPBACK = "127.0.0.1"


@dataclass(frozen=True)
class Launch:
    command: Sequence[str | Path]
    is_ready: Callable[[], bool]
    env: Mapping[str, str] = field(default_factory=dict)
    # The id of the user and the group to run as, when root must not.
    owner: int | None = None


class Process:
    """One named program, with its log and its record in `folder`."""

    def __init__(self, name: str, folder: Path, stop_signal: signal.Signals = signal.SIGTERM) -> None:
        self.name = name
        self.log = folder / f"{name}.log"
        self._record = folder / f"{name}.pid"
        self._stop_signal = stop_signal
        self._child: subprocess.Popen[bytes] | None = None

    @property
    def pid(self) -> int | None:
        process = self._running()
        return process.pid if process else None

    def start(self, launch: Launch) -> None:
        with self.log.open("ab") as log:
            self._child = subprocess.Popen(
                launch.command,
                env=launch.env,
                cwd=self.log.parent if launch.owner is None else "/",
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                user=launch.owner,
                group=launch.owner,
                extra_groups=None if launch.owner is None else [],
            )
        self._record.write_text(json.dumps([self._child.pid, _birth(psutil.Process(self._child.pid))]))

    @property
    def exit_code(self) -> int | None:
        """Known only for a process that this object started, once it has ended."""
        return self._child.poll() if self._child else None

    def stop(self) -> None:
        """Ask it to stop, and kill it after the 30 s that Kubernetes would allow."""
        if process := self._running():
            self.resume()
            with suppress(psutil.NoSuchProcess):
                process.send_signal(self._stop_signal)
            wait_until(lambda: not _alive(process), seconds=30)
        self.kill()

    def pause(self) -> None:
        """SIGSTOP for the process and its children: its port accepts connections, and nothing answers."""
        self._signal_family(signal.SIGSTOP)

    def resume(self) -> None:
        self._signal_family(signal.SIGCONT)

    def kill(self) -> None:
        """SIGKILL for the process and its children, as a crash of their machine would be."""
        if process := self._running():
            with suppress(psutil.NoSuchProcess):
                process.suspend()  # or it would replace its children as they die
                family = [*process.children(recursive=True), process]
                for member in family:
                    with suppress(psutil.NoSuchProcess):
                        member.kill()
                wait_until(lambda: not any(map(_alive, family)), seconds=15)
        if self._child:
            self._child.wait()
        self._record.unlink(missing_ok=True)

    def failure(self, what: str) -> Failure:
        tail = "\n".join(self.log.read_text(errors="replace").splitlines()[-30:])
        return Failure(f"{self.name} {what}. The end of {self.log}:\n{tail}")

    def _signal_family(self, number: signal.Signals) -> None:
        if process := self._running():
            with suppress(psutil.NoSuchProcess):
                process.send_signal(number)  # first, so that a pause misses no new child
                for child in process.children(recursive=True):
                    with suppress(psutil.NoSuchProcess):
                        child.send_signal(number)

    def _running(self) -> psutil.Process | None:
        """The recorded process, unless it has ended or its id has gone to another."""
        with suppress(FileNotFoundError, ValueError, psutil.Error):
            pid, birth = json.loads(self._record.read_text())
            process = psutil.Process(pid)
            if _birth(process) == birth and _alive(process):
                return process
        return None


def start_all(launches: Mapping[Process, Launch], seconds: float = 120) -> None:
    """Start those that are not running, and wait until all are ready. Fails as soon as one dies."""
    for process, launch in launches.items():
        if not process.pid:
            process.start(launch)
    waiting = list(launches)

    def all_ready() -> bool:
        for process in launches:
            if not process.pid:
                raise process.failure("exited while starting")
        waiting[:] = [process for process in waiting if not launches[process].is_ready()]
        return not waiting

    if not wait_until(all_ready, seconds):
        raise Failure(
            "\n".join(str(process.failure(f"is not ready after {seconds} s")) for process in waiting)
        )


def wait_until(condition: Callable[[], object], seconds: float) -> bool:
    poll = Retrying(
        retry=retry_if_not_result(bool),
        wait=wait_fixed(0.05),
        stop=stop_after_delay(seconds),
        retry_error_callback=lambda _: False,
    )
    return bool(poll(condition))


def free_ports(names: Iterable[str]) -> dict[str, int]:
    """Below those that the system hands out, so no connection takes one while its server is down."""
    candidates = filter(is_free, random.SystemRandom().sample(range(10_000, 32_000), 500))
    return dict(zip(names, candidates, strict=False))


def is_free(port: int) -> bool:
    with socket.socket() as listener, suppress(OSError):
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind((LOOPBACK, port))
        return True
    return False


def answers(url: str) -> bool:
    with suppress(httpx.HTTPError):
        # Plain HTTP on loopback, so loading the certificate store for each poll would be wasted.
        return httpx.get(url, timeout=2, trust_env=False, verify=False).status_code == 200
    return False


def write_private(path: Path, text: str) -> None:
    draft = path.with_name(f"{path.name}.new")
    draft.unlink(missing_ok=True)
    draft.touch(mode=0o600)
    draft.write_text(text)
    draft.replace(path)


def inherited(*unwanted_prefixes: str) -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if not name.startswith(unwanted_prefixes)}


def has_ended(pid: int) -> bool:
    with suppress(psutil.NoSuchProcess):
        return not _alive(psutil.Process(pid))
    return True


def _birth(process: psutil.Process) -> float:
    """With the id, this tells a process from a later one. On Linux, setting the clock moves both terms."""
    return round(float(process.create_time() - (psutil.boot_time() if psutil.LINUX else 0)), 2)


def _alive(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        # A dying process shows as a zombie while its other threads still hold its files and ports.
        ended = process.status() == psutil.STATUS_ZOMBIE and process.num_threads() <= 1
        return bool(process.is_running()) and not ended
    return False
