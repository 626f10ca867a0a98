"""Every command, under one application. A new one needs a line here."""

from __future__ import annotations

from typing import Annotated

import typer

from scrubjay import __version__
from scrubjay.cli.lazy import Entry, LazyGroup
from scrubjay.cli.output import say

SECTIONS = {
    "Run": [
        Entry("serve", "run", "Run the server in the foreground."),
        Entry("stop", "run", "Stop this home's embedded server."),
        Entry("mcp", "run", "Speak MCP to an agent."),
        Entry("web", "web", "Open the web app, signed in."),
        Entry("config", "config", "Show and change the server's settings."),
        Entry("man", "helping", "Read the manual of the tools and the note format."),
        Entry("completion", "helping", "Print the script that completes commands in your shell."),
    ],
    "Agents": [
        Entry("install", "install", "Connect an agent, such as Claude Code, Codex or Cursor."),
        Entry("hook", "hooks", "Brief an agent at its start, and save its checkpoints."),
        Entry("skills", "skills", "Teach an agent to take notes, resume, reflect and tidy."),
    ],
    "Projects": [
        Entry("project", "projects", "Add, list and remove projects."),
    ],
    "Search and write": [
        Entry("search", "short_forms", "Find passages, with the lines they came from."),
        Entry("recall", "short_forms", "Get the best passages for a task, within a token budget."),
        Entry("remember", "remembering", "Store one fact, or propose some from a conversation."),
        Entry("tool", "tools", "Call any MCP tool, such as read, write or edit."),
    ],
    "Shell verbs": [
        Entry("cat", "printing", "Print a note, a section or some lines."),
        Entry("head", "printing", "Print a note's first lines."),
        Entry("tail", "printing", "List the latest changes, or print a note's last lines."),
        Entry("grep", "grep", "Print the lines that hold some words."),
        Entry("ls", "browsing", "List a folder."),
        Entry("find", "browsing", "List files by folder, name or frontmatter."),
        Entry("tree", "browsing", "Draw the folders and their files."),
    ],
    "Knowledge": [
        Entry("schema", "schemas", "Check notes against their schemas."),
        Entry("tidy", "tidying", "Report duplicates, broken links and expired facts."),
        Entry("orphans", "tidying", "List the notes with no link to or from another note."),
        Entry("graph", "tidying", "Print the notes and their links."),
        Entry("wiki", "wiki", "Keep an index page and a log page in each folder."),
    ],
    "History": [
        Entry("history", "short_forms", "List, compare or restore a note's versions."),
        Entry("undo", "history", "Take back a commit, or what a key or an agent changed."),
        Entry("snapshot", "snapshots", "Mark a project as it is now, and go back to the mark."),
        Entry("purge", "history", "Remove a file and all its versions for good."),
        Entry("prune-history", "history", "Give up versions that were replaced long ago."),
        Entry("collect", "history", "Remove now the data that nothing refers to."),
    ],
    "Health": [
        Entry("status", "health", "Show how far indexing has come, and any problems."),
        Entry("doctor", "doctor", "Compare blobs, catalog, indexes and bound folders."),
        Entry("mend", "doctor", "Store again the blobs that `doctor` finds missing."),
        Entry("reindex", "health", "Rebuild what is derived from the files."),
        Entry("reset", "resetting", "Drop what is derived from the files, and build it anew."),
        Entry("inspect", "inspect", "Look inside search."),
        Entry("model", "health", "Manage the models' files."),
    ],
    "In and out": [
        Entry("import", "imports", "Bring in chats, memories and documents from other tools."),
        Entry("export", "backups", "Write a project's current files."),
        Entry("okf", "okf", "Export and check Open Knowledge Format bundles."),
        Entry("backup", "backups", "Save projects with their history."),
        Entry("restore", "backups", "Check a backup, then add its projects to this server."),
    ],
    "Team server": [
        Entry("cloud", "cloud", "Sign in to a team server, and sync folders with it."),
        Entry("prune", "prune", "Delete from a team project what its folder now ignores."),
        Entry("resync", "resetting", "Make every synced folder compare its files afresh."),
    ],
    "Administration": [
        Entry("workspace", "teams", "Create, list and remove workspaces."),
        Entry("member", "teams", "Invite, list and remove members."),
        Entry("key", "keys", "Create, list and revoke API keys."),
        Entry("audit", "teams", "Show who changed notes and who changed access."),
    ],
}


class _Commands(LazyGroup):
    sections = SECTIONS


app = typer.Typer(cls=_Commands, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)


@app.callback(invoke_without_command=True)
def _options(version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False) -> None:
    """Shared Markdown memory for teams and their AI agents."""
    if version:
        say(f"scrubjay {__version__}")
        raise typer.Exit
