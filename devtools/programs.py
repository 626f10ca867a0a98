"""Find a server's program on PATH, or fetch it into a cache: `python -m devtools.programs [NAME...]`."""

from __future__ import annotations

import os
import shutil
import stat
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from devtools import debian

# What `make test` fetches. Every other program is fetched by the first test that asks for it.
SERVERS = ("nats-server", "meilisearch", "minio", "postgres")

_CONDA_PACKAGES = {
    "meilisearch": "meilisearch==1.5.1",
    "minio": "minio-server==2025.01.20.14.49.07",
    "postgres": "postgresql==18.6",
    "buf": "buf==1.66.0",
    "helm": "kubernetes-helm==4.2.0",
    "kube-apiserver": "kubernetes-server==1.34.3",
    "kubectl": "kubernetes-client==1.34.3",
    "etcd": "etcd==3.4.16",
    "docker-compose": "docker-compose==5.5.1",
    "actionlint": "actionlint==1.7.12",
    "tesseract": "tesseract==5.5.3",
    "node": "nodejs==22.21.1",
}
# The first package that apt knows is taken: promtool has one of its own only in newer releases.
_DEBIAN_PACKAGES = {
    "chromium": ("chromium",),
    "nats-server": ("nats-server",),
    "prometheus": ("prometheus",),
    "promtool": ("promtool", "prometheus"),
}


class Failure(Exception):
    """Something that the developer has to put right. The message says what."""


def program(name: str) -> Path:
    """The program's real path. PostgreSQL's other programs lie beside `postgres`."""
    known = [*_DEBIAN_PACKAGES, *_CONDA_PACKAGES]
    if name not in known:
        raise Failure(f"unknown program {name}: choose from {', '.join(known)}")
    # The Node.js of a system is often older than Pi needs.
    return (name != "node" and _on_path(name)) or _fetched(name)


def cache_folder() -> Path:
    """A folder of this user's that PostgreSQL can enter after dropping root, as it often cannot a home."""
    parents = [Path("/var/tmp"), Path("/tmp"), Path(tempfile.gettempdir())]
    for parent in (parent for parent in parents if os.access(parent, os.W_OK)):
        folder = parent / f"scrubjay-{os.geteuid()}"
        folder.mkdir(mode=0o755, exist_ok=True)
        if is_private(folder):
            folder.chmod(0o755)
            return folder
    raise Failure(
        f"someone else can change the folder scrubjay-{os.geteuid()} in /var/tmp and /tmp: remove it"
    )


def is_private(folder: Path) -> bool:
    """Whether it is a real folder that only this user can change."""
    status = folder.lstat()
    return stat.S_ISDIR(status.st_mode) and status.st_uid == os.geteuid() and not status.st_mode & 0o022


def open_to_others(path: Path) -> bool:
    return all(part.stat().st_mode & stat.S_IXOTH for part in (path, *path.parents))


def _on_path(name: str) -> Path | None:
    # Debian keeps nats-server in sbin, and initdb is what marks a PostgreSQL server's install.
    found = shutil.which("initdb" if name == "postgres" else name, path=f"{os.getenv('PATH', '')}:/usr/sbin")
    if not found:
        return None
    path = Path(found).resolve()
    if name != "postgres":
        return Path(found).absolute()
    path = path.with_name("postgres")
    return path if path.exists() and (os.geteuid() != 0 or open_to_others(path)) else None


def _fetched(name: str) -> Path:
    package = _CONDA_PACKAGES.get(name)
    prefix = cache_folder() / (package or name).replace("==", "-")
    path, complete = prefix / "bin" / name, prefix / ".complete"
    with FileLock(f"{prefix}.lock"):
        if not (complete.exists() and path.exists()):
            print(f"Fetching {name} into {prefix}", file=sys.stderr)
            shutil.rmtree(prefix, ignore_errors=True)
            with _readable_files():
                if package:
                    fetch_from_conda(package, prefix)
                else:
                    _fetch_from_debian(name, path)
            complete.touch()
    return path


def fetch_from_conda(package: str, prefix: Path) -> None:
    # -P keeps the script's neighbours from hiding modules of the same name.
    script = [sys.executable, "-P", str(Path(__file__).with_name("conda_install.py"))]
    done = subprocess.run([*script, package, prefix], capture_output=True, text=True)
    if done.returncode:
        cause = done.stderr.strip().rpartition("\n")[2]
        raise Failure(f"cannot fetch {package} from conda-forge; put it on PATH instead. {cause}")


def _fetch_from_debian(name: str, path: Path) -> None:
    if not (shutil.which("apt-get") and shutil.which("dpkg")):
        raise Failure(f"{name} is not on PATH. Install it, for example with `brew install {name}`.")
    path.parent.mkdir(parents=True)
    unpacked, cause = path.parent.with_name("unpacked"), ""
    for package in _DEBIAN_PACKAGES[name]:
        try:
            if name == "chromium":
                debian.unpack([package, "fonts-dejavu-core"], unpacked, with_dependencies=True)
                _write_chromium_launcher(unpacked, path)
            else:
                debian.unpack([package], unpacked)
                shutil.copy(next(unpacked.glob(f"usr/*bin/{name}")), path)
                shutil.rmtree(unpacked)
            return
        except LookupError as error:
            cause = str(error)
    raise Failure(f"apt cannot fetch {name}; put it on PATH instead.\n{cause}")


def _write_chromium_launcher(root: Path, path: Path) -> None:
    """Debian's own launcher, libraries and fonts expect to be installed under /."""
    libraries = {file.parent for file in root.rglob("lib*.so*")}
    fonts = root / "fonts.conf"
    fonts.write_text(
        f"<fontconfig><dir>{root}/usr/share/fonts</dir><cachedir>{root}/font-cache</cachedir></fontconfig>"
    )
    path.write_text(
        f'#!/bin/sh\nexport LD_LIBRARY_PATH="{":".join(map(str, libraries))}" FONTCONFIG_FILE="{fonts}"\n'
        f'exec "{root}/usr/lib/chromium/chromium" "$@"\n'
    )
    path.chmod(0o755)


@contextmanager
def _readable_files() -> Iterator[None]:
    before = os.umask(0o022)
    try:
        yield
    finally:
        os.umask(before)


if __name__ == "__main__":
    try:
        for wanted in sys.argv[1:] or SERVERS:
            print(program(wanted))
    except Failure as failure:
        sys.exit(str(failure))
