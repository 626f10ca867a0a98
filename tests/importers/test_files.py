"""Exports as they are downloaded, saved again, or damaged."""

import json
import zipfile

import pytest

from scrubjay.api.errors import Refusal
from scrubjay.transfer.importers import export, json_stream
from tests.importers.exports import CHATGPT, SAMPLES, body, chat, converted, saved


def zipped(path, files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize(
    ("kind", "sample"), [("chatgpt", CHATGPT), ("memory-json", SAMPLES / "mcp-memory/memory.jsonl")]
)
def test_other_encodings_and_line_ends_give_the_same_notes(tmp_path, kind, sample, encoding):
    (file := tmp_path / "saved.json").write_text(sample.read_text("utf-8") + "\n\n", encoding, newline="\r\n")
    assert converted(kind, file) == converted(kind, sample)


def test_a_zip_and_a_zip_of_shards_give_the_same_notes(tmp_path):
    chats = json.loads(CHATGPT.read_bytes())
    whole = {"conversations.json": CHATGPT.read_bytes(), "shared_conversations.json": "[1]", "chat.html": ""}
    shards = {
        "export/conversations-001.json": json.dumps(chats[2:]),
        "export/conversations-000.json": json.dumps(chats[:2]),
        "__MACOSX/export/._conversations-000.json": "\0",
    }
    for files in (whole, shards):
        assert converted("chatgpt", zipped(tmp_path / "a.zip", files)) == converted("chatgpt", CHATGPT)


def test_bad_records_are_listed_by_position_and_the_rest_go_on(tmp_path):
    ring = chat("ring", "a", "b")
    ring["mapping"]["0"]["parent"] = "1"
    records = [7, ring, {"chat_messages": []}, chat("good", "Kept"), chat("cut", "Lost")]
    (file := tmp_path / "c.json").write_text(json.dumps(records)[:-30])
    [text], skipped = converted("chatgpt", file)
    assert body(text).endswith("Kept")
    causes = {"record 1": "not a JSON object", "record 2": "parents", "record 3": "import claude"}
    causes["after record 4"] = "not valid JSON"
    assert list(skipped) == [f"c.json, {place}" for place in causes]
    assert all(cause in skipped[f"c.json, {place}"] for place, cause in causes.items())


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"<html>", "not valid JSON"),
        ('[{"title": "café"}]'.encode("cp1252"), "Save it as UTF-8"),
        (b"[" * 100_000, "nested too deeply"),
    ],
    ids=["empty", "html", "cp1252", "deep"],
)
def test_a_file_that_cannot_be_read_names_the_cause(tmp_path, content, cause):
    (file := tmp_path / "c.json").write_bytes(content)
    texts, skipped = converted("chatgpt", file)
    assert texts == []
    assert cause in skipped["c.json"]


@pytest.mark.parametrize("chunk", range(12, 26))
def test_half_an_emoji_spoils_nothing_wherever_the_reading_pauses(tmp_path, monkeypatch, chunk):
    monkeypatch.setattr(json_stream, "_CHUNK", chunk)
    file = saved(tmp_path / "c.json", [chat("a", "one \ud83d two \ude00 whole 😀 typed \\ud83d")])
    assert converted("chatgpt", file)[0][0].endswith("one \ufffd two \ufffd whole 😀 typed \\ud83d\n")


@pytest.mark.parametrize(
    ("limit", "cause"), [("MAX_ENTRIES", "2 entries"), ("MAX_UNPACKED_BYTES", "unpacks to")]
)
def test_a_zip_over_a_limit_is_refused(tmp_path, monkeypatch, limit, cause):
    monkeypatch.setattr(export, limit, 1)
    with pytest.raises(Refusal, match=cause):
        converted("chatgpt", zipped(tmp_path / "a.zip", {"conversations.json": "[]", "user.json": "{}"}))


def test_a_record_over_the_limit_is_not_read_into_memory(tmp_path, monkeypatch):
    monkeypatch.setattr(json_stream, "MAX_RECORD_CHARACTERS", 600_000)
    small = [chat(str(number), "word " * 20_000) for number in range(10)]
    texts, skipped = converted("chatgpt", saved(tmp_path / "c.json", [*small, chat("big", "x" * 2_000_000)]))
    assert len(texts) == 10
    assert "over the limit" in skipped["c.json, after record 10"]


def test_a_wrong_or_unfinished_zip_is_refused_by_cause(tmp_path):
    file = tmp_path / "a.zip"
    with pytest.raises(Refusal, match="holds no conversations"):
        converted("chatgpt", zipped(file, {"inner.zip": ""}))
    with pytest.raises(Refusal, match="Deflate"):
        converted("chatgpt", zipped(file, {"conversations.json": "[]"}, zipfile.ZIP_BZIP2))
    file.write_bytes(file.read_bytes()[:-30])
    with pytest.raises(Refusal, match="unfinished zip"):
        converted("chatgpt", file)


def test_files_of_one_name_in_a_folder_have_their_own_positions(tmp_path):
    for part in "ab":
        (tmp_path / part).mkdir()
        saved(tmp_path / part / "conversations.json", [chat(part)])
    assert list(converted("chatgpt", tmp_path)[1]) == [
        f"{part}/conversations.json, record 1" for part in "ab"
    ]
