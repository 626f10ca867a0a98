"""Claude's conversations. Newer exports keep retried turns as a tree, and name no current branch."""

from __future__ import annotations

from collections.abc import Iterator

from scrubjay.transfer.importers.conversation import (
    ASSISTANT,
    USER,
    Message,
    branch_to,
    conversation,
    newest_leaf,
)
from scrubjay.transfer.importers.draft import Draft
from scrubjay.transfer.importers.inert import fenced
from scrubjay.transfer.importers.records import (
    BadRecord,
    Fields,
    Record,
    fields_of,
    line_of,
    list_of,
    text_of,
    time_of,
)


def drafts_of(record: Record) -> Iterator[Draft]:
    fields = record.fields
    if not isinstance(fields.get("chat_messages"), list):
        hint = " Try `import chatgpt`." * ("mapping" in fields)
        hint += " Try `import claude projects`." * ("docs" in fields)
        raise BadRecord(f"It has no list of `chat_messages`, so it is no Claude conversation.{hint}")
    yield conversation(
        record.position,
        "claude",
        id=line_of(fields.get("uuid")),
        title=line_of(fields.get("name")),
        created=time_of(fields.get("created_at")),
        modified=time_of(fields.get("updated_at")),
        messages=map(_message, _newest_branch([fields_of(each) for each in fields["chat_messages"]])),
    )


def _newest_branch(messages: list[Fields]) -> list[Fields]:
    """A message that names no parent follows the one before it."""
    by_id = {text_of(each.get("uuid")) or f"#{index}": each for index, each in enumerate(messages)}
    parents = {
        id: text_of(each.get("parent_message_uuid")) or before
        for before, (id, each) in zip(["", *by_id], by_id.items(), strict=False)
    }
    if not any(text_of(each.get("parent_message_uuid")) in by_id for each in messages):
        return messages
    leaf = newest_leaf(parents, {id: time_of(each.get("created_at")) for id, each in by_id.items()})
    return [by_id[id] for id in branch_to(leaf, parents)]


def _message(message: Fields) -> Message:
    blocks = [fields_of(block) for block in list_of(message.get("content"))]
    texts = [text for block in blocks if (text := _block(block))]
    # `text` is all the blocks run together, reasoning included, so it is only the last resort.
    if not texts and all(block.get("type") in (None, "text") for block in blocks):
        texts = [text_of(message.get("text"))]
    speaker = USER if message.get("sender") in ("human", "user") else ASSISTANT
    return Message(speaker, [*texts, *_files(message)], time_of(message.get("created_at")))


def _block(block: Fields) -> str:
    if block.get("type") == "tool_use" and block.get("name") == "artifacts":
        artifact = fields_of(block.get("input"))
        if content := text_of(artifact.get("content")):
            return f"(artifact: {line_of(artifact.get('title')) or 'untitled'})\n\n{fenced(content)}"
    if block.get("type") in ("thinking", "tool_use", "tool_result"):
        return ""
    return "(image)" if block.get("type") == "image" else text_of(block.get("text"))


def _files(message: Fields) -> Iterator[str]:
    """A long paste is an attachment too, so its text is the user's own."""
    for file in map(fields_of, [*list_of(message.get("attachments")), *list_of(message.get("files"))]):
        yield f"(file: {line_of(file.get('file_name')) or 'unnamed'})"
        if (content := text_of(file.get("extracted_content"))).strip():
            yield fenced(content)
