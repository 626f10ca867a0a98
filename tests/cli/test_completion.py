import subprocess

import pytest

from tests.support.product import COMMAND


def test_bash_completes_a_tools_flag(scrubjay):
    press_tab = 'COMP_WORDS=(scrubjay tool read --sec); COMP_CWORD=3; _scrubjay_completion "$0"'
    script = f'{scrubjay("completion", "bash").stdout}\n{press_tab}\necho "${{COMPREPLY[@]}}"'
    assert subprocess.check_output(["bash", "-c", script, COMMAND], text=True) == "--section\n"


@pytest.mark.parametrize("shell", ["zsh", "fish"])
@pytest.mark.parametrize(
    ("typed", "offered"),
    [("gre", "grep"), ("cloud workspace set", "set-default"), ("config get log_", "log_level")],
)
def test_a_shells_request_is_answered(scrubjay, monkeypatch, shell, typed, offered):
    assert f"_SCRUBJAY_COMPLETE=complete_{shell}" in scrubjay("completion", shell).stdout
    monkeypatch.setenv("_SCRUBJAY_COMPLETE", f"complete_{shell}")
    monkeypatch.setenv("_TYPER_COMPLETE_FISH_ACTION", "get-args")
    monkeypatch.setenv("_TYPER_COMPLETE_ARGS", f"scrubjay {typed}")
    assert offered in scrubjay().stdout
