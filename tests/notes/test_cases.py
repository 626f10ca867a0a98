import json
from pathlib import Path

import pytest

from scrubjay.notes.document import parse_note
from scrubjay.notes.encoding import decode

CASES = json.loads(Path(__file__).with_name("cases.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_case(case):
    note = parse_note(case["path"], decode(case["text"].encode()).text)
    found = {
        "title": note.head.title,
        "type": note.head.type,
        "permalink": note.head.permalink,
        "tags": note.head.tags,
        "observations": [
            {"category": each.category, "text": each.text, "tags": each.tags, "context": each.context}
            for each in note.observations
        ],
        "relations": [{"type": each.type, "target": each.target} for each in note.relations],
    }
    assert {key: found[key] for key in case["expect"]} == case["expect"], case["why"]
