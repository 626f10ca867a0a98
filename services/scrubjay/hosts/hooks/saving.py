"""Keeps one checkpoint note for each conversation."""

from __future__ import annotations

from dataclasses import asdict

from scrubjay.api.errors import Code, Refusal
from scrubjay.hosts.hooks.checkpoint import Checkpoint, extract
from scrubjay.hosts.hooks.conversation import Conversation, read_conversation
from scrubjay.hosts.hooks.event import Event
from scrubjay.hosts.hooks.memory import Memory
from scrubjay.hosts.hooks.places import CHECKPOINT, checkpoint_path, copy_of, last_saved, unsent
from scrubjay.hosts.hooks.workspace import Workspace, find_workspace

_DAYS_KEPT = 30


def save_checkpoint(event: Event, workspace: Workspace, project_id: str) -> str:
    """Says what was saved, or why nothing was."""
    if not event.conversation:
        return "Not saved: the host gave no session_id."
    conversation = read_conversation(event)
    if _began_elsewhere(conversation, event, workspace):
        return f"Not saved: the conversation began in {conversation.began_in}, which names another project."
    draft = copy_of(project_id, event.harness, event.conversation)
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
    place = {
        "path": checkpoint_path(event, workspace),
        "harness": event.harness,
        "conversation": event.conversation,
    }
    last_saved(workspace, project_id).write(place)
    unsent(workspace, project_id, event.harness, event.conversation).write(place)
    return f"Saved the checkpoint {_send(checkpoint, place, workspace, project_id)} in {workspace.project}."


def send_again(place: dict[str, str], workspace: Workspace, project_id: str) -> None:
    """A conversation's last turn may have found the server away, and it has no other."""
    if kept := copy_of(project_id, place["harness"], place["conversation"]).read():
        _send(Checkpoint(**kept), place, workspace, project_id)
    else:
        unsent(workspace, project_id, place["harness"], place["conversation"]).delete()


def _send(checkpoint: Checkpoint, place: dict[str, str], workspace: Workspace, project_id: str) -> str:
    """Returns the note's path."""
    waiting = unsent(workspace, project_id, place["harness"], place["conversation"])
    try:
        written = Memory(workspace.project, project_id, f"{place['harness']} hook").call(
            "write",
            identifier=place["path"],
            content=checkpoint.as_markdown(),
            note_type=CHECKPOINT,
            metadata={
                "title": checkpoint.title,
                "repository": workspace.repository,
                "harness": place["harness"],
                "source": "agent",
            },
            overwrite=True,
        )
    except Refusal as refusal:
        if refusal.code != Code.UNAVAILABLE:
            waiting.delete()
        raise
    waiting.delete()
    return str(written["file_path"])


def _began_elsewhere(conversation: Conversation, event: Event, workspace: Workspace) -> bool:
    """A host's `cwd` follows the agent from folder to folder."""
    origin = conversation.began_in and find_workspace(conversation.began_in, event.harness)
    return bool(origin and origin.project != workspace.project)
