"""Keeps one checkpoint note for each conversation."""

from __future__ import annotations

from dataclasses import asdict

from scrubjay.hosts.hooks.checkpoint import Checkpoint, extract
from scrubjay.hosts.hooks.conversation import Conversation, read_conversation
from scrubjay.hosts.hooks.event import Event
from scrubjay.hosts.hooks.memory import Memory
from scrubjay.hosts.hooks.places import CHECKPOINT, checkpoint_path, last_saved
from scrubjay.hosts.hooks.records import Record
from scrubjay.hosts.hooks.workspace import Workspace, find_workspace

_DAYS_KEPT = 30


def save_checkpoint(event: Event, workspace: Workspace, project_id: str) -> str:
    """Says what was saved, or why nothing was."""
    if not event.conversation:
        return "Not saved: the host gave no session_id."
    conversation = read_conversation(event)
    if _began_elsewhere(conversation, event, workspace):
        return f"Not saved: the conversation began in {conversation.began_in}, which names another project."
    draft = Record("conversations", project_id, event.harness, event.conversation)
    earlier = draft.read()
    length = sum(len(turn.text) for turn in conversation.turns)
    if length < workspace.fewest_characters and not (earlier or event.is_manual):
        return f"Not saved: the conversation is under {workspace.fewest_characters} characters."
    checkpoint = extract(conversation, workspace.root, Checkpoint(**earlier))
    if not checkpoint.goal:
        return "Not saved: the user has asked nothing yet."
    # First, so that the next checkpoint has all of this even if the server is away now.
    draft.write(asdict(checkpoint))
    if not earlier:
        draft.drop_others_older_than(_DAYS_KEPT)
    written = Memory(workspace.project, project_id, f"{event.harness} hook").call(
        "write",
        identifier=checkpoint_path(event, workspace),
        content=checkpoint.as_markdown(),
        note_type=CHECKPOINT,
        metadata={
            "title": checkpoint.title,
            "repository": workspace.repository,
            "harness": event.harness,
            "source": "agent",
        },
        overwrite=True,
    )
    last_saved(workspace, project_id).write({"path": written["file_path"]})
    return f"Saved the checkpoint {written['file_path']} in {workspace.project}."


def _began_elsewhere(conversation: Conversation, event: Event, workspace: Workspace) -> bool:
    """A host's `cwd` follows the agent from folder to folder."""
    origin = conversation.began_in and find_workspace(conversation.began_in, event.harness)
    return bool(origin and origin.project != workspace.project)
