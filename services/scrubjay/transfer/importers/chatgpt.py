"""ChatGPT's export: each conversation is a tree of messages, of which the user last saw one branch."""

from __future__ import annotations

import re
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

# Citations and widgets, which the app draws and the text only marks with private characters.
_MARKERS = re.compile("\ue200[^\ue200\ue201]*\ue201|[\ue200-\ue206]|【\\d+(?::\\d+)?†[^【】]*】")
_ENTITY = re.compile('\ue200entity\ue202\\["[^"]*", ?"([^"]*)"[^\ue200\ue201]*\ue201')
_IMAGE = "(image)"


def drafts_of(record: Record) -> Iterator[Draft]:
    fields = record.fields
    if not isinstance(fields.get("mapping"), dict):
        hint = " Try `import claude conversations`." * ("chat_messages" in fields)
        raise BadRecord(f"It has no `mapping` of messages, so it is no ChatGPT conversation.{hint}")
    nodes = {id: fields_of(node) for id, node in fields["mapping"].items()}
    parents = {id: text_of(node.get("parent")) for id, node in nodes.items()}
    messages = {id: fields_of(node.get("message")) for id, node in nodes.items()}
    if (leaf := text_of(fields.get("current_node"))) not in nodes:
        leaf = newest_leaf(parents, {id: time_of(each.get("create_time")) for id, each in messages.items()})
    yield conversation(
        record.position,
        "chatgpt",
        id=line_of(fields.get("conversation_id") or fields.get("id")),
        title=line_of(fields.get("title")),
        created=time_of(fields.get("create_time")),
        modified=time_of(fields.get("update_time")),
        messages=[_message(messages[id]) for id in branch_to(leaf, parents)],
    )


def _message(message: Fields) -> Message:
    role = fields_of(message.get("author")).get("role")
    return Message(
        USER if role == "user" else ASSISTANT, _shown(message, role), time_of(message.get("create_time"))
    )


def _shown(message: Fields, role: object) -> list[str]:
    content, metadata = fields_of(message.get("content")), fields_of(message.get("metadata"))
    kind, parts = content.get("content_type"), [_part(part) for part in list_of(content.get("parts"))]
    if metadata.get("is_visually_hidden_from_conversation") or metadata.get("is_user_system_message"):
        return []
    if role == "tool":
        # Of a tool's answers, the user sees only the pictures that it drew.
        return [part for part in parts if part == _IMAGE]
    if role not in ("user", "assistant") or message.get("recipient") not in (None, "all"):
        return []
    if kind == "code":
        return [fenced(code)] if (code := text_of(content.get("text"))).strip() else []
    if kind not in (None, "text", "multimodal_text") or message.get("channel") == "analysis":
        return []
    names = (line_of(fields_of(file).get("name")) for file in list_of(metadata.get("attachments")))
    return [*parts, *(f"(file: {name})" for name in names if name)]


def _part(part: object) -> str:
    if not isinstance(part, dict):
        return _MARKERS.sub("", _ENTITY.sub(r"\1", text_of(part)))
    return _IMAGE if part.get("content_type") == "image_asset_pointer" else text_of(part.get("text"))
