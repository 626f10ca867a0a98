"""Past a size, the embedded indexes are asked in other ways. The answers must not change."""

from contextlib import closing

import numpy as np
import pytest

from scrubjay.search.entries import Within, place
from scrubjay.search.lexical import fts_expression, open_lexical
from scrubjay.search.tokens import Term, tokenize
from scrubjay.search.vectors import edge, open_vectors
from tests.stores.samples import OTHER_PROJECT, PROJECT, file_with, new_id, within


def test_keyword_matches_are_those_of_a_small_index(tmp_path, workspace, monkeypatch):
    texts = ["water", "watering can", "watéry 水", "wax", *(f"pot{number} water" for number in range(40))]
    deep, gone = file_with([["water", "can"]], "a/b.md"), file_with([["waterless"]])
    stranger = new_id()
    with closing(open_lexical(None, tmp_path / "words.db")) as index:
        index.replace(workspace, [file_with([*map(tokenize, texts)]), deep, gone])
        index.replace(workspace, [file_with([], file_id=gone.file_id)])
        index.replace(workspace, [file_with([["water"], []], project=OTHER_PROJECT)])
        index.replace(stranger, [file_with([["waterfall", "can"]])])
        scopes = [
            within(workspace),
            within(workspace, "a"),
            within(workspace, project=OTHER_PROJECT),
            within(workspace, file_ids=[deep.file_id]),
            Within(workspace, [place(PROJECT), place(OTHER_PROJECT)]),
            Within(workspace, [place(PROJECT, "a"), place(OTHER_PROJECT)]),
            within(stranger),
            within(new_id()),
        ]
        prefixes = [[Term(text, True)] for text in ("wat", "waterl", "waterf", "pot", "pot1", "zzz")]
        queries = [*prefixes, [Term("wat", True), Term("can")], [Term("水")], []]
        small = [index.match(scope, queries, 5) for scope in scopes]
        assert [each[0].total for each in small] == [44, 1, 1, 1, 45, 2, 1, 0]
        monkeypatch.setattr(fts_expression, "_LARGE", 0)
        assert [index.match(scope, queries, 5) for scope in scopes] == small


def test_codes_find_the_nearest_vectors_and_give_their_true_cosines(tmp_path, workspace, monkeypatch):
    monkeypatch.setattr(edge, "_MOST_SEARCHED_EXACTLY", 0)
    vectors = np.random.default_rng(0).standard_normal((1000, 384), np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    file, question = file_with(list(vectors)), vectors[0]
    cosines = {name: float(entry @ question) for name, entry in file.entries.items()}
    with closing(open_vectors(None, tmp_path, new_id(), 384)) as index:
        index.replace(workspace, [file, file_with([question], project=OTHER_PROJECT)])
        nearest = index.nearest(within(workspace), question, 50)
    assert list(nearest)[:20] == sorted(cosines, key=cosines.get, reverse=True)[:20]
    assert nearest == pytest.approx({name: cosines[name] for name in nearest}, abs=1e-5)
