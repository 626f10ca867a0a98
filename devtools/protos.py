"""Generate `scrubjay.rpc` from protos/. With --check, fail if what is committed differs."""

from __future__ import annotations

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PACKAGE = Path("scrubjay/rpc")


def generate(out: Path) -> None:
    sources = sorted(str(path) for path in (ROOT / "protos").rglob("*.proto"))
    outputs = [f"--{kind}_out={out}" for kind in ("python", "pyi", "grpc_python", "mypy_grpc")]
    plugin = f"--plugin={shutil.which('protoc-gen-mypy_grpc', path=Path(sys.executable).parent)}"
    protoc = [sys.executable, "-m", "grpc_tools.protoc", f"-I{ROOT / 'protos'}", plugin]
    subprocess.run([*protoc, *outputs, *sources], check=True)
    for folder in (out / PACKAGE, out / PACKAGE / "v1"):
        (folder / "__init__.py").write_text('"""Generated from protos/ by `make protos`."""\n')


def contents(folder: Path) -> dict[Path, str]:
    sources = (path for path in folder.rglob("*") if path.suffix in (".py", ".pyi"))
    return {path.relative_to(folder): path.read_text() for path in sources}


def main() -> None:
    committed = ROOT / "services" / PACKAGE
    with tempfile.TemporaryDirectory() as scratch:
        generate(Path(scratch))
        if "--check" not in sys.argv:
            shutil.rmtree(committed)
            shutil.copytree(scratch / PACKAGE, committed)
        elif contents(scratch / PACKAGE) != contents(committed):
            sys.exit("services/scrubjay/rpc is out of date: run `make protos`.")


if __name__ == "__main__":
    main()
