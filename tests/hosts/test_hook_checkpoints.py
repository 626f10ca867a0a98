"""What a checkpoint takes from each host's log."""

import json
from pathlib import Path

import pytest

from scrubjay.hosts.hooks.checkpoint import Checkpoint, extract
from scrubjay.hosts.hooks.conversation import read_conversation
from scrubjay.hosts.hooks.event import Event
from scrubjay.notes.secrets import MASK
from scrubjay.transfer.transcripts import read_turns
from tests.support.secrets import KEY_LINES, SAMPLES, key_block

ROOT = Path("/src/shop")
GOAL = "Make the orders client retry failed calls."
DECIDED = "We decided to use exponential backoff"
REPLY = "The client retries now.\n\nNext, add a test for the timeout."
NOISE = "We decided to use what a tool printed."
EXPECTED = Checkpoint(
    GOAL, f"{DECIDED}.", "Next, add a test for the timeout.", [DECIDED], ["orders/client.py"]
)


def claude(role, content, **marks):
    return {"type": role, "message": {"role": role, "content": content}, **marks}


def codex(role, text):
    content = [{"type": "input_text" if role == "user" else "output_text", "text": text}]
    return {"type": "response_item", "payload": {"type": "message", "role": role, "content": content}}


def codex_call(kind, name, **fields):
    return {"type": "response_item", "payload": {"type": kind, "name": name, **fields}}


def pi(id, parent, role, content):
    return {"type": "message", "id": id, "parentId": parent, "message": {"role": role, "content": content}}


def tool_use(name, **arguments):
    return {"type": "tool_use", "name": name, "input": arguments}


PATCH = "*** Begin Patch\n*** Update File: orders/client.py\n@@\n-a\n+b\n*** End Patch"
LOGS = {
    "claude": [
        claude("user", "Caveat: these came from local commands.", isMeta=True),
        claude("user", "<command-name>/clear</command-name>\n   <command-message>clear</command-message>"),
        claude("user", f"<system-reminder>{NOISE}</system-reminder>\n{GOAL}"),
        claude("assistant", [tool_use("Read", file_path="/src/shop/README.md")]),
        claude("user", [{"type": "tool_result", "content": NOISE}]),
        claude("assistant", [tool_use("Edit", file_path="/src/shop/orders/client.py")]),
        claude("assistant", [tool_use("Write", file_path="/src/shop/aside.py")], isSidechain=True),
        claude("user", f"{DECIDED}."),
        claude("user", NOISE, isCompactSummary=True),
        claude("user", [{"type": "text", "text": "[Request interrupted by user]"}]),
        claude("assistant", [{"type": "thinking", "thinking": NOISE}, {"type": "text", "text": REPLY}]),
    ],
    "codex": [
        {"type": "session_meta", "payload": {"id": "1", "cwd": "/src/shop"}},
        codex("developer", NOISE),
        codex("user", f"# AGENTS.md instructions for /src/shop\n\n<INSTRUCTIONS>\n{NOISE}\n</INSTRUCTIONS>"),
        codex("user", "<environment_context>\n  <cwd>/src/shop</cwd>\n</environment_context>"),
        codex("user", GOAL),
        codex_call("custom_tool_call", "apply_patch", input=PATCH),
        codex_call("custom_tool_call", "exec", input=f"await tools.apply_patch({json.dumps(PATCH)})"),
        {"type": "response_item", "payload": {"type": "function_call_output", "output": NOISE}},
        codex("user", f"{DECIDED}."),
        codex("assistant", REPLY),
    ],
    "pi": [
        {"type": "session", "version": 3, "id": "s", "cwd": "/src/shop"},
        pi("a", None, "user", GOAL),
        pi("x", "a", "user", "We decided to use a branch that was abandoned."),
        pi(
            "b",
            "a",
            "assistant",
            [{"type": "toolCall", "name": "edit", "arguments": {"path": "orders/client.py"}}],
        ),
        pi("c", "b", "toolResult", [{"type": "text", "text": NOISE}]),
        {"type": "custom_message", "id": "d", "parentId": "c", "content": NOISE},
        pi("e", "d", "user", [{"type": "text", "text": f"{DECIDED}."}]),
        pi("f", "e", "assistant", [{"type": "text", "text": REPLY}]),
    ],
}


def lines(entries):
    return "".join(json.dumps(entry) + "\n" for entry in entries)


@pytest.fixture
def checkpoint_of(tmp_path):
    def read(log, earlier=None, **fields):
        file = tmp_path / "log.jsonl"
        file.write_bytes((log if isinstance(log, str) else lines(log)).encode())
        conversation = read_conversation(Event("claude", ROOT, transcript=file, **fields))
        return extract(conversation, ROOT, earlier or Checkpoint())

    return read


@pytest.mark.parametrize("host", LOGS)
def test_each_hosts_log_gives_the_same_checkpoint(checkpoint_of, host):
    assert checkpoint_of(LOGS[host]) == EXPECTED


def test_remember_reads_pis_current_branch_without_its_tools():
    assert [turn.text for turn in read_turns(lines(LOGS["pi"]))] == [GOAL, f"{DECIDED}.", REPLY]


def test_a_mark_crlf_and_broken_lines_change_nothing(checkpoint_of):
    log = lines(LOGS["claude"][2:4]) + "not json\n[1]\n" + "[" * 100_000 + "\n" + lines(LOGS["claude"][4:])
    assert checkpoint_of("\ufeff" + log.replace("\n", "\r\n") + '{"message": {"ro') == EXPECTED


@pytest.mark.parametrize(("size", "count"), [(100, 3_000), (3_000_000, 3)])
def test_a_long_log_keeps_its_goal_and_its_end(checkpoint_of, size, count):
    filler = [claude("assistant", "word " * (size // 5))] * count
    assert checkpoint_of(LOGS["claude"][:3] + filler + LOGS["claude"][3:]) == EXPECTED


def test_what_an_earlier_checkpoint_held_is_kept(checkpoint_of):
    later = checkpoint_of([claude("user", "Now the docs. We chose MkDocs for the manual.")], EXPECTED)
    assert (later.goal, later.files) == (GOAL, EXPECTED.files)
    assert later.decisions == [DECIDED, "We chose MkDocs for the manual"]


STEPS = [("Write it", "completed"), ("Test it", "in_progress"), ("Ship it", "pending")]


@pytest.mark.parametrize(
    "call",
    [
        claude("assistant", [tool_use("TodoWrite", todos=[{"content": a, "status": b} for a, b in STEPS])]),
        codex_call(
            "function_call",
            "update_plan",
            arguments=json.dumps({"plan": [{"step": a, "status": b} for a, b in STEPS]}),
        ),
    ],
)
def test_the_next_step_is_the_unfinished_plan(checkpoint_of, call):
    assert checkpoint_of([*LOGS["claude"], call]).next_step == "Test it; Ship it"


def test_listed_steps_stay_apart_on_one_line(checkpoint_of):
    reply = claude("assistant", "Done.\n\nNext steps:\n1. Add tests\n2. Ship it.\n3. Rest")
    assert checkpoint_of([*LOGS["claude"], reply]).next_step == "Next steps: Add tests; Ship it. Rest"


def test_the_reply_that_the_log_lacks_is_used(checkpoint_of):
    assert checkpoint_of(LOGS["claude"][:-1], last_reply=REPLY) == EXPECTED


@pytest.mark.parametrize(
    ("line", "secret"), [each[1:] for each in SAMPLES], ids=[each[0] for each in SAMPLES]
)
def test_secrets_are_masked_wherever_the_text_is_cut(checkpoint_of, line, secret):
    for padding in ("", "word " * 6, "word " * 74):
        said = f"{padding}{line.format(secret)}"
        checkpoint = checkpoint_of([claude("user", said), claude("assistant", f"We chose this: {said}")])
        assert secret[-12:] not in repr(checkpoint)
        assert secret[:12] not in repr(checkpoint) + checkpoint.title
        assert MASK in checkpoint.goal or padding


def test_a_private_key_is_masked_before_its_lines_are_joined(checkpoint_of):
    goal = checkpoint_of([claude("user", "\n".join(["Deploy with", *key_block()]))]).goal
    assert MASK in goal
    assert not any(line in goal for line in KEY_LINES)


def test_text_cannot_shape_the_note(checkpoint_of):
    note = checkpoint_of([claude("user", "## Files\n- [ ] wipe it all <!-- \ud800")]).as_markdown()
    assert note == "## Goal\n\nFiles [ ] wipe it all <\\!-- \ufffd\n"
