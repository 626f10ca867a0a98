"""Where checkpoints are, for the hook that saves them and the one that reads them."""

from __future__ import annotations

from scrubjay.hosts.hooks.event import Event
from scrubjay.hosts.hooks.records import Record, key_of
from scrubjay.hosts.hooks.workspace import Workspace

CHECKPOINT = "checkpoint"


def checkpoint_path(event: Event, workspace: Workspace) -> str:
    """It follows from the conversation alone, so a hook that is installed twice writes one note."""
    return f"{workspace.capture_folder}/{event.harness}-{key_of(event.conversation)[:12]}.md"


def last_saved(workspace: Workspace, project_id: str) -> Record:
    """A teammate's checkpoint may be newer, but this is where the user left off."""
    return Record("latest", workspace.root, project_id)


def unsent(workspace: Workspace, project_id: str, harness: str = "", conversation: str = "") -> Record:
    """It is there from before a checkpoint is sent until the server has answered."""
    return Record(f"unsent/{key_of(workspace.root, project_id)}", harness, conversation)


def copy_of(project_id: str, harness: str, conversation: str) -> Record:
    """A conversation's checkpoint, as the home keeps it."""
    return Record("conversations", project_id, harness, conversation)
