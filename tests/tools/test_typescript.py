"""The official TypeScript client and conformance suite, and a real tokenizer."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from devtools import node
from scrubjay.api.operations import TOOLS
from scrubjay.gateway.mcp.server import INSTRUCTIONS
from scrubjay.gateway.mcp.tools import described
from tests.support.images import picture

pytestmark = pytest.mark.full

SOURCE = Path(__file__).with_name("node")
PASSED = {
    *("server-initialize", "ping", "dns-rebinding-protection", "completion-complete"),
    *("tools-list", "tools-call-simple-text", "tools-call-image", "tools-call-error"),
    *("resources-list", "resources-read-text", "resources-read-binary", "resources-templates-read"),
    *("prompts-list", "prompts-get-simple", "prompts-get-with-args"),
}
INAPPLICABLE = {
    "needs a capability that is not declared": [
        *("logging-set-level", "tools-call-with-logging", "resources-subscribe", "resources-unsubscribe")
    ],
    "needs a session, and /mcp is stateless": ["server-sse-polling", "server-sse-multiple-streams"],
    "needs a tool that calls the client back": [
        *("tools-call-with-progress", "tools-call-sampling", "tools-call-elicitation"),
        *("elicitation-sep1034-defaults", "elicitation-sep1330-enums"),
    ],
    "needs audio or an embedded resource, or an image in a prompt": [
        *("tools-call-audio", "tools-call-embedded-resource", "tools-call-mixed-content"),
        *("prompts-get-embedded-resource", "prompts-get-with-image"),
    ],
    "needs a schema with $defs, which some hosts cannot read": ["json-schema-2020-12"],
}


@pytest.fixture(scope="module")
def script(tmp_path_factory):
    """Runs one of the scripts, beside its packages."""
    folder = shutil.copytree(SOURCE, tmp_path_factory.mktemp("node"), dirs_exist_ok=True)
    (folder / "node_modules").symlink_to(node.packages(SOURCE) / "node_modules")

    def run(*arguments, product=None, stdin=""):
        env = {**product.env, "KEY": product.key} if product else node.environment()
        env["PATH"] = node.environment()["PATH"]
        command = ["node", *map(str, arguments)]
        done = subprocess.run(
            command, cwd=folder, env=env, input=stdin, capture_output=True, text=True, timeout=120
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.mark.parametrize("transport", ["stdio", "http", "sse"])
def test_the_typescript_client_uses_everything(script, project, transport):
    product = project.product
    target = product.command[0] if transport == "stdio" else product.url
    seen = json.loads(script("client.mjs", transport, project.name, target, product=product))
    assert set(seen.pop("tools")) == {f"bm_{tool.name}" for tool in TOOLS} - {"bm_project_delete"}
    assert "Mash the swede." in seen.pop("prompt")
    assert seen.pop("found").strip() == "Mash the swede."
    assert seen == {
        "instructions": INSTRUCTIONS,
        "prompts": 4,
        "refused": "ALREADY_EXISTS",
        "resource": project.stored("Purée.md").decode(),
        "completed": ["Purée.md"],
        "errors": [],
    }


def test_every_conformance_scenario_that_applies_passes(script, project, tmp_path):
    project.put({"Plan.md": "Harvest early.\n", "123.md": "Plot 123.\n", "bed.png": picture()})
    here, searching = f"memory://{project.name}", {"query": "testValue1 testValue2", "project": project.name}
    stand_ins = {
        "test_simple_text": {"name": "bm_man"},
        "test_image_content": {"name": "bm_read", "arguments": {"identifier": f"{here}/bed.png"}},
        "test_error_handling": {"name": "bm_read"},
        "test://static-text": {"uri": f"{here}/Plan"},
        "test://static-binary": {"uri": f"{here}/bed.png"},
        "test://template/123/data": {"uri": f"{here}/123"},
        "test_simple_prompt": {"name": "getting_started"},
        "test_prompt_with_arguments": {"name": "search_knowledge_base", "arguments": searching},
    }
    results, product = tmp_path / "results", project.product
    script("conformance.mjs", f"{product.url}/mcp", results, json.dumps(stand_ins), product=product)
    outcomes = {
        re.fullmatch(r"server-(.+?)-\d{4}-\d\d-\d\dT.*", file.parent.name)[1]: json.loads(file.read_text())
        for file in results.glob("*/checks.json")
    }
    assert set(outcomes) == PASSED.union(*INAPPLICABLE.values())
    for name in PASSED:
        assert {check["status"] for check in outcomes[name]} == {"SUCCESS"}, outcomes[name]


def test_the_whole_tool_list_costs_at_most_5000_tokens(script):
    tools = [described(f"bm_{tool.name}").model_dump(by_alias=True, exclude_none=True) for tool in TOOLS]
    counts = json.loads(script("tokens.mjs", stdin=json.dumps({"tools": tools}, separators=(",", ":"))))
    print(counts)
    assert max(counts) <= 5000
