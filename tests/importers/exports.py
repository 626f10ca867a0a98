"""The sample exports, and small ones made to order."""

import json
from pathlib import Path

from scrubjay.notes.document import parse_note
from scrubjay.transfer.importers.export import open_export
from scrubjay.transfer.importers.importing import KINDS
from scrubjay.transfer.importers.records import Reader

SAMPLES = Path(__file__).parent / "samples"
CHATGPT = SAMPLES / "chatgpt/conversations.json"


def chat(id, *texts, title="Chat", updated=1772445600):
    """A ChatGPT conversation, in which the user speaks first."""
    mapping = {
        str(index): {
            "parent": str(index - 1) if index else None,
            "message": {
                "author": {"role": "assistant" if index % 2 else "user"},
                "content": {"content_type": "text", "parts": [text]},
            },
        }
        for index, text in enumerate(texts)
    }
    return {"id": id, "title": title, "create_time": 1772445600, "update_time": updated, "mapping": mapping}


def saved(path, value):
    path.write_text(json.dumps(value))
    return path


def converted(kind, path):
    """The text of each note that an import would store, and each skipped position with its reason."""

    def path_of(key, _name):
        return f"{key.encode().hex()}.md"

    with open_export(path, KINDS[kind].wanted) as members:
        reader = Reader(members, lambda *_: None)
        drafts = KINDS[kind].drafts(reader, path_of)
        texts = [content.decode() for draft in drafts for _, content in draft.parts(path_of)]
    return texts, {each.position: each.reason for each in reader.skipped}


def parsed(text):
    return parse_note("folder/note.md", text)


def body(text):
    return text[parsed(text).head.body_offset :].strip()
