"""A PostgreSQL server of our own. It refuses to run as root, so root runs it as nobody."""

from __future__ import annotations

import hashlib
import os
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

import psycopg

from devtools.processes import LOOPBACK, Launch, has_ended, inherited, write_private
from devtools.programs import Failure, cache_folder, open_to_others, program

USER = "scrubjay"
DATABASE = "postgres"

_NOBODY = 65534


def launch(folder: Path, port: int, password: str) -> Launch:
    server, owner = program("postgres"), _NOBODY if os.geteuid() == 0 else None
    home = folder / "postgres"
    if not home.exists():
        _make_home(home, owner)
    data = home.resolve() / "data"
    # A locale that every machine has. Without one, the server will not start on macOS.
    env = inherited("PG") | {"LC_ALL": "C"}
    if not data.exists():
        _initialise(server.with_name("initdb"), data, password, owner, env)
    _remove_stale_lock(data / "postmaster.pid")

    def is_ready() -> bool:
        with suppress(psycopg.OperationalError):
            psycopg.connect(
                f"postgresql://{USER}:{password}@{LOOPBACK}:{port}/{DATABASE}?connect_timeout=2"
            ).close()
            return True
        return False

    settings = [f"--listen_addresses={LOOPBACK}", "--unix_socket_directories=", "--max_connections=200"]
    return Launch([server, "-D", data, "-p", str(port), *settings], is_ready, env, owner)


def remove_data(folder: Path) -> None:
    home = folder / "postgres"
    if home.is_symlink():
        shutil.rmtree(home.resolve(), ignore_errors=True)


def _remove_stale_lock(lock: Path) -> None:
    """PostgreSQL takes a killed server that nobody has reaped yet for a running one."""
    with suppress(FileNotFoundError, ValueError):
        if has_ended(int(lock.read_text().partition("\n")[0])):
            lock.unlink()


def _make_home(home: Path, owner: int | None) -> None:
    """A folder that the server's user can reach: at `home`, or else in the cache and linked from there."""
    home.unlink(missing_ok=True)  # a link whose target was cleaned away
    if owner is None or open_to_others(home.parent.resolve()):
        home.mkdir(mode=0o700)
    else:
        target = cache_folder() / f"data-{hashlib.sha256(bytes(home.absolute())).hexdigest()[:16]}"
        shutil.rmtree(target, ignore_errors=True)  # left by a folder of the same name that was deleted
        target.mkdir(mode=0o700)
        home.symlink_to(target)
    if owner is not None:
        os.chown(home, owner, owner)


def _initialise(initdb: Path, data: Path, password: str, owner: int | None, env: dict[str, str]) -> None:
    draft, password_file = data.with_name("draft"), data.with_name("password")
    shutil.rmtree(draft, ignore_errors=True)
    write_private(password_file, password)
    if owner is not None:
        os.chown(password_file, owner, owner, follow_symlinks=False)
    options = ["--auth=scram-sha-256", "--encoding=UTF8", "--no-locale", "--no-sync"]
    done = subprocess.run(
        [initdb, "-D", draft, "-U", USER, f"--pwfile={password_file}", *options],
        cwd="/",
        env=env,
        user=owner,
        group=owner,
        extra_groups=None if owner is None else [],
        capture_output=True,
        text=True,
    )
    password_file.unlink()
    if done.returncode:
        raise Failure(f"initdb failed:\n{done.stderr}")
    draft.rename(data)
