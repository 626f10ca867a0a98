"""What each kind of export becomes. No server is needed."""

import json
import random
import re

import pytest

from scrubjay.transfer.importers.draft import PART_BYTES
from tests.importers.exports import CHATGPT, SAMPLES, body, chat, converted, parsed, saved

UNWANTED = re.compile(r"ABANDONED|HIDDEN|FLATTENED|None|content_type|\{")
# fmt: off
MARKUP = [
    "- ", "1. ", "> ", "[tip] ", "[ ] ", "[[Pond]]", "![[Pond|p]]", "[a](Pond.md)", "[r]: Pond.md", "[r]",
    "#tag ", "\n", "\n", "\n\n", "\r", "    ", "```", "~~~", "`", "<!--", "<div>", "<script>", "\\", "[", "]",
    "(", ")", "---", "word ", "é", "\u00a0", "**", "# ", "|", "[k:: v]", " ^id1", "@valid:2026-01-01 ", "\0",
]
# fmt: on


def test_chatgpt_gives_the_branch_that_the_user_saw():
    texts, skipped = converted("chatgpt", CHATGPT)
    forked, untitled, undated, leafless = texts
    assert (skipped, UNWANTED.findall("".join(texts))) == ({}, [])
    assert body(forked) == (
        "## User\n\nWhen do I sow runner beans?\n\n## Assistant\n\nAfter the last frost.\n\n"
        "## User\n\nHow deep?\n\n## Assistant\n\nAbout five centimetres."
    )
    assert parsed(untitled).head.title == "What is eating this leaf?"
    assert "(image)" in untitled
    assert "Will netting help?" in untitled
    assert parsed(undated).head.properties["created"].startswith("2026-03-04")
    assert body(undated).endswith("14?\n\n## Assistant\n\nYou need 84 seeds.")
    assert body(leafless) == "## User\n\n种子要泡多久？\n\n## Assistant\n\n泡一晚就够了。"


def test_chatgpts_citation_marks_are_left_out(tmp_path):
    answer = (
        'Ask \ue200entity\ue202["org","Kew",0]\ue201.\ue200cite\ue202turn0search1\ue201 Soon【3†source】.'
    )
    [text], _ = converted("chatgpt", saved(tmp_path / "c.json", [chat("a", "Who?", answer)]))
    assert text.endswith("Ask Kew. Soon.\n")


def test_claude_gives_the_newest_branch_and_reports_an_empty_chat():
    (forked, older), skipped = converted("claude conversations", SAMPLES / "claude/conversations.json")
    assert not UNWANTED.search(forked + older)
    assert re.findall("## (.*)", forked) == ["User", "Assistant"] * 2
    assert "Let me check the range.\n\nYes, 58 degrees is fine." in forked
    assert "day 3: 58 degC" in forked
    assert "Name a shade plant." in body(older)
    assert "Try a hosta." in body(older)
    assert list(skipped) == ["conversations.json, record 3"]
    assert "empty" in skipped["conversations.json, record 3"]


@pytest.mark.parametrize("export", ["claude/projects.json", "claude", "claude-split"])
def test_claude_projects_keep_each_document_under_one_frontmatter(export):
    texts, _ = converted("claude projects", SAMPLES / export)
    instructions, rota, twin, soil = texts
    assert [text.splitlines().count("---") for text in texts] == [2] * 4
    assert "Answer in metric units." in instructions
    assert (parsed(rota).head.tags, parsed(rota).observations[0].category) == (["rota"], "rule")
    assert (body(twin), body(soil)) == ("A second document with the same name.", "North bed 6.5")


@pytest.mark.parametrize("head", ["title: Mine", '{"title": "Mine"}', "  title: Mine"])
def test_a_documents_own_frontmatter_wins(tmp_path, head):
    document = {"filename": "a.md", "content": f"\ufeff---\r\n{head}\r\n---\r\nText\r\n"}
    [text], _ = converted("claude projects", saved(tmp_path / "p.json", [{"docs": [document]}]))
    assert (parsed(text).head.title, body(text)) == ("Mine", "Text")


def test_the_memory_graph_keeps_its_counts_and_words():
    texts, skipped = converted("memory-json", SAMPLES / "mcp-memory/memory.jsonl")
    notes = [parsed(text) for text in texts]
    assert ([note.head.title for note in notes], skipped) == (
        ["North_Bed", "Pump A/B", "pump a/b", "雨水桶"],
        {},
    )
    assert [(each.text, each.context) for note in notes for each in note.observations] == [
        ("Holds leeks", None),
        ("Drains slowly", "clay"),
        ("[x] was chalked on the edging", None),
        ("Two lines: second line", None),
        ("Serial #4471", None),
        ("A different pump", None),
    ]
    assert [each.type for note in notes for each in note.relations] == [
        "is watered by",
        "next_to",
        "draws_from",
    ]


def test_a_damaged_memory_file_is_read_around_its_bad_lines():
    texts, skipped = converted("memory-json", SAMPLES / "mcp-memory/memory-damaged.json")
    assert [parsed(text).head.title for text in texts] == ["Hedge", "Gate", "Bench"]
    assert parsed(texts[1]).relations[0].type == "set_in"
    assert list(skipped) == ["memory-damaged.json, line 3", "memory-damaged.json, line 6"]


def test_a_repeated_entity_is_merged_and_a_relation_without_a_source_is_kept(tmp_path):
    graph = {
        "entities": [{"name": "A", "observations": ["one"]}, {"name": "A", "observations": ["one", "two"]}],
        "relations": [{"from": "Nobody", "to": "A", "relationType": 'says "hi" to'}],
    }
    (first, second), _ = converted("memory-json", saved(tmp_path / "m.json", graph))
    assert [each.text for each in parsed(first).observations] == ["one", "two"]
    assert (parsed(second).head.title, parsed(second).relations[0].type) == ("Nobody", "says 'hi' to")


def test_a_memos_graph():
    (leeks, bed), skipped = converted("memos", SAMPLES / "memos")
    head = parsed(leeks).head
    assert (head.title, head.type, head.tags) == ("Leeks", "fact", ["leeks"])
    assert head.properties["created"] == "2026-03-01T20:51:42Z"
    assert [each.type for each in parsed(leeks).relations] == ["relate_to"]
    assert "Said while planning the rota." in leeks
    assert (body(bed), parsed(bed).head.properties["status"]) == ("The north bed drains slowly.", "archived")
    assert [position[-1] for position in skipped] == ["3", "4", "6"]


def test_a_memos_list_with_or_without_vectors(tmp_path):
    dump = [
        {"id": "a", "vector": [0.1], "payload": {"id": "a", "memory": "One"}},
        {"id": "b", "memory": "Two"},
    ]
    texts, _ = converted("memos", saved(tmp_path / "m.json", dump))
    assert [body(text) for text in texts] == ["One", "Two"]


def test_code_and_web_links_stay_as_typed(tmp_path):
    kept = "```md\n- [tip] See [[Pond]] #a\n```\n\n- `[[x]]` and [Kew](https://kew.example/#a), in C#"
    export = [chat("a", kept, "# Plan\n\n- [tip] See [[Pond]] #wet")]
    [text], _ = converted("chatgpt", saved(tmp_path / "c.json", export))
    assert body(text) == f"## User\n\n{kept}\n\n## Assistant\n\n### Plan\n\n- \\[tip] See \\[\\[Pond]] \\#wet"


def test_no_chat_makes_an_observation_a_task_a_link_or_a_property(tmp_path):
    chance = random.Random(1)
    turns = [["".join(chance.choices(MARKUP, k=12)) + "end" for _ in range(3)] for _ in range(600)]
    turns.append(["---\nlocked: true\n---\nHello", "Hi", "Bye"])
    export = [chat(str(id), *texts, title=texts[0]) for id, texts in enumerate(turns)]
    texts, _ = converted("chatgpt", saved(tmp_path / "c.json", export))
    for said, text in zip(turns, texts, strict=True):
        note = parsed(text)
        assert (note.observations, note.tasks, note.relations, note.head.locked) == ([], [], [], False), text
        assert (note.head.type, body(text).count("word")) == ("conversation", "".join(said).count("word"))


def test_any_text_is_one_observation_and_any_name_one_relation(tmp_path):
    chance = random.Random(2)
    words = ["".join(chance.choices(MARKUP, k=6)) + chance.choice(["x", " ^x"]) for _ in range(600)]
    lines = [
        {"type": "entity", "name": f"{n} {text}", "observations": [text]} for n, text in enumerate(words)
    ]
    lines += [{"from": f"{n} {text}", "to": text, "relationType": text} for n, text in enumerate(words)]
    (file := tmp_path / "memory.jsonl").write_text("\n".join(map(json.dumps, lines)))
    for said, text in zip(words, converted("memory-json", file)[0], strict=True):
        [observation], [_] = parsed(text).observations, parsed(text).relations
        kept = f"{observation.text} {observation.context or ''}"
        assert re.findall(r"\w+", kept) == re.findall(r"\w+", said), text


def test_a_long_message_is_cut_into_linked_parts_and_keeps_every_word(tmp_path):
    words = [f"雨{number}" for number in range(250_000)]
    texts, _ = converted("chatgpt", saved(tmp_path / "c.json", [chat("a", " ".join(words), "Done")]))
    assert len(texts) == 3
    assert all(len(text.encode()) < PART_BYTES + 1000 for text in texts)
    assert re.findall(r"雨\d+", "".join(texts)) == words
    assert ["follows: " in text for text in texts] == [False, True, True]
