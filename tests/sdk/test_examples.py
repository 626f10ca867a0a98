"""The agents in examples/ with their real libraries, and the Python in docs/sdk.md."""

import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
from filelock import FileLock

from devtools.programs import cache_folder
from devtools.project import ROOT
from tests.sdk import scripted_model
from tests.support.product import COMMAND
from tests.support.web import serving

AGENTS = ROOT / "examples" / "agents"
CREWAI = "crewai==1.15.44"


@pytest.fixture
def project(local, monkeypatch):
    project = local[1]
    monkeypatch.setenv("SCRUBJAY_HOME", str(project.product.home))
    return project


@pytest.fixture
def model(monkeypatch):
    with serving(scripted_model.answer, **{"content-type": "application/json"}) as url:
        for name in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY"):
            monkeypatch.setenv(name, "unused")
        monkeypatch.setenv("OPENAI_BASE_URL", f"{url}/v1")
        monkeypatch.setenv("ANTHROPIC_BASE_URL", url)
        monkeypatch.setenv("OLLAMA_HOST", url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield


def assert_the_model_saw_each_result(said, project):
    assert '"NOT_FOUND"' in said
    assert "Remembered: fact" in said
    assert re.search(r"^> .*Orders use Redis", said, re.M)
    assert len(project.found("redis")) == 1


@pytest.mark.parametrize("library", ["openai", "anthropic", "ollama"])
def test_an_agent_is_refused_then_remembers_and_recalls(library, project, model, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["agent", "scripted", project.name, "Note that orders use Redis."])
    runpy.run_path(str(AGENTS / f"{library}_agent.py"), run_name="__main__")
    assert_the_model_saw_each_result(capsys.readouterr().out, project)
    assert project.revisions()[-1].agent == "scripted"


@pytest.fixture
def crewai_python():
    folder, uv = cache_folder() / CREWAI.replace("==", "-"), [sys.executable, "-m", "uv", "--quiet"]
    with FileLock(f"{folder}.lock"):
        if not (folder / "ready").exists():
            subprocess.run([*uv, "venv", "--clear", f"--python={sys.executable}", folder], check=True)
            subprocess.run([*uv, "pip", "install", f"--python={folder}", CREWAI], check=True, cwd=folder)
            (folder / "ready").touch()
    return folder / "bin" / "python"


@pytest.mark.full
def test_a_crew_does_the_same_over_mcp(crewai_python, project, model, tmp_path):
    env = os.environ | {
        "PATH": f"{Path(COMMAND).parent}{os.pathsep}{os.environ['PATH']}",
        "HOME": str(tmp_path),
        "CREWAI_TRACING_ENABLED": "false",
        **dict.fromkeys(
            [
                "CREWAI_DISABLE_TELEMETRY",
                "CREWAI_DISABLE_VERSION_CHECK",
                "CREWAI_TESTING",
                "OTEL_SDK_DISABLED",
            ],
            "true",
        ),
    }
    command = [crewai_python, AGENTS / "crewai_agent.py", "openai/gpt-scripted", project.name, "Note it."]
    done = subprocess.run(command, env=env, cwd=tmp_path, input="", capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert_the_model_saw_each_result(done.stdout, project)


def test_the_python_in_the_manual_runs_and_prints_what_it_says(project, capsys):
    page = (ROOT / "docs" / "sdk.md").read_text(encoding="utf-8")
    program = "\n".join(re.findall(r"^```python\n(.*?)^```", page, re.M | re.S))
    exec(compile(program.replace('"main"', repr(project.name)), "sdk.md", "exec"), {"__name__": "manual"})
    assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*  # (.*)", program)
    [shown] = re.findall(r"^```markdown\n(.*?)^```", page, re.M | re.S)
    assert project.stored("langgraph/users/ann/food.md").decode() == shown.replace("main", project.name)
