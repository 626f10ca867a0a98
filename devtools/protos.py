"""Generate `scrubjay.rpc` from protos/. With --check, fail if what is committed differs."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from devtools.project import ROOT

PACKAGE = Path("scrubjay/rpc")


def generate(out: Path) -> None:
    sources = sorted(str(path) for path in (ROOT / "protos").rglob("*.proto"))
    code = [f"--{kind}_out={out}" for kind in ("python", "grpc_python")]
    stubs = [f"--{kind}_out=quiet:{out}" for kind in ("mypy", "mypy_grpc")]
    with_plugins = os.environ | {"PATH": os.pathsep.join([str(Path(sys.executable).parent), os.defpath])}
    protoc = [sys.executable, "-m", "grpc_tools.protoc", f"-I{ROOT / 'protos'}"]
    subprocess.run([*protoc, *code, *stubs, *sources], check=True, env=with_plugins)
    for folder in (out / PACKAGE, out / PACKAGE / "v1"):
        (folder / "__init__.py").write_text('"""Generated from protos/ by `make protos`."""\n')
    for source in map(Path, sources):
        if "\nservice " not in source.read_text():
            for empty in out.rglob(f"{source.stem}_pb2_grpc.*"):
                empty.unlink()


def contents(folder: Path) -> dict[Path, str]:
    sources = (path for path in folder.rglob("*") if path.suffix in (".py", ".pyi"))
    return {path.relative_to(folder): path.read_text() for path in sources}


def main() -> None:
    committed = ROOT / "services" / PACKAGE
    with tempfile.TemporaryDirectory() as scratch:
        generate(Path(scratch))
        if "--check" not in sys.argv:
            shutil.copytree(scratch / PACKAGE, committed, dirs_exist_ok=True)
            for stale in contents(committed).keys() - contents(scratch / PACKAGE).keys():
                (committed / stale).unlink()
        elif contents(scratch / PACKAGE) != contents(committed):
            sys.exit("services/scrubjay/rpc is out of date: run `make protos`.")


if __name__ == "__main__":
    main()
