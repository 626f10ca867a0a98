import os
import sys
from subprocess import CompletedProcess

import pytest

from scrubjay.cli import calling, main
from scrubjay.client.home import Home


@pytest.fixture
def refusal():
    """Runs a command that must be refused, and returns what it told the user."""

    def run(product, *arguments, **options):
        done = product.run(*arguments, **options)
        assert (done.returncode, "Traceback" in done.stderr) == (1, False), done.stderr
        return done.stderr

    return run


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty home, and no other SCRUBJAY_ variable."""
    for name in [name for name in os.environ if name.startswith("SCRUBJAY_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("SCRUBJAY_HOME", str(tmp_path / "home"))
    home = Home.from_environment()
    home.create()
    return home


@pytest.fixture
def scrubjay(home, monkeypatch, capsys):
    """Runs a command in this process, which is much quicker than starting another."""

    def run(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["scrubjay", *map(str, arguments)])
        # Typer puts its own in place.
        monkeypatch.setattr(sys, "excepthook", sys.excepthook)
        with pytest.raises(SystemExit) as ended:
            main()
        done = CompletedProcess(arguments, ended.value.code, *capsys.readouterr())
        assert done.returncode == status, done.stderr
        return done

    calling.client.cache_clear()
    yield run
    if calling.client.cache_info().currsize:
        calling.client().close()
    calling.client.cache_clear()
