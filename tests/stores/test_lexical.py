from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st

from devtools.processes import wait_until
from scrubjay.runtime.errors import Unavailable
from scrubjay.search.entries import Within, place
from scrubjay.search.lexical import Matches, open_lexical
from scrubjay.search.tokens import Term, holds, tokenize
from tests.stores.samples import OTHER_PROJECT, PROJECT, file_with, key, new_id, within

MEILI = pytest.param("meili", marks=pytest.mark.cluster)


@pytest.fixture(params=["fts", MEILI])
def env(request):
    return request.getfixturevalue("stores").env if request.param == "meili" else {}


@pytest.fixture
def index(env, tmp_path):
    opened = open_lexical(
        env.get("SCRUBJAY_LEXICAL_URL"), tmp_path / "words.db", env.get("SCRUBJAY_LEXICAL_KEY", "")
    )
    yield opened
    opened.close()


def found(index, scope, *words):
    [matches] = index.match(scope, [[Term(word) for word in words]], 1000)
    assert matches.total == len(matches.keys)
    return set(matches.keys)


def test_terms_match_exactly_and_all_together(index, workspace):
    texts = ["water the tomatoes", "watering can", "wafer thin", "water melon", "watermelon", "007 1e3"]
    file = file_with([tokenize(text) for text in texts])
    index.replace(workspace, [file])
    expected = {
        (Term("water"),): [0, 3],
        (Term("water", True),): [0, 1, 3, 4],
        (Term("wat", True), Term("tomat", True)): [0],
        (Term("wa", True),): [],
        (Term("watermelon"),): [4],
        (Term("tomatoez"),): [],
        (Term("7"),): [],
        (Term("1000"),): [],
        (Term("Water"),): [],
        (Term('water" OR "wafer'),): [],
        (Term(""),): [],
        (): [0, 1, 2, 3, 4, 5],
    }
    results = index.match(within(workspace), list(expected), 10)
    assert [sorted(matches.keys) for matches in results] == [
        [key(file.file_id, number) for number in numbers] for numbers in expected.values()
    ]


def test_a_query_sees_only_its_scope(index, workspace):
    top, deep = file_with([["x"]]), file_with([["x"]], "a/b/deep.md")
    other = file_with([["x"]], project=OTHER_PROJECT)
    index.replace(workspace, [top, deep, other])
    index.replace(new_id(), [file_with([["x"]])])
    strangers = [new_id() for _ in range(2000)]
    for scope, files in [
        (within(workspace), [top, deep]),
        (within(workspace, "a"), [deep]),
        (Within(workspace, [place(PROJECT, "a/b"), place(OTHER_PROJECT), *strangers]), [deep, other]),
        (within(workspace, file_ids=[top.file_id, other.file_id]), [top]),
        (within(workspace, file_ids=[top.file_id, other.file_id, *strangers]), [top]),
        (within(workspace, file_ids=[]), []),
        (Within(workspace, []), []),
        (within(new_id()), []),
    ]:
        assert found(index, scope, "x") == {entry for file in files for entry in file.entries}


def test_replacing_edits_moves_and_removes(index, workspace):
    file_id, scope = new_id(), within(workspace)
    index.replace(workspace, [file_with([["kept"], ["dropped"], ["before"]], "a/n.md", file_id=file_id)])
    edited = {0: ["kept"], 2: ["after"], 3: []}
    index.replace(workspace, [file_with(edited, "a/n.md", file_id=file_id)])
    assert found(index, scope) == {key(file_id, number) for number in edited}
    assert found(index, scope, "before") == set()
    assert found(index, scope, "after") == {key(file_id, 2)}

    index.replace(workspace, [file_with(edited, "b/n.md", file_id=file_id)])
    assert found(index, within(workspace, "a"), "kept") == set()
    assert found(index, within(workspace, "b"), "kept") == {key(file_id, 0)}

    index.replace(workspace, [file_with([], file_id=file_id)])
    index.replace(workspace, [])
    assert found(index, scope) == set()


def test_past_the_limit_the_shortest_come_and_all_are_counted(index, workspace):
    huge, short = file_with([["x", "y", "z"]] * 20_000), file_with([["x"], ["x", "y"]])
    index.replace(workspace, [huge, short, *(file_with([["x", "y", "z"]]) for _ in range(498))])
    assert index.match(within(workspace), [[Term("x")]], 2) == [Matches(list(short.entries), 20_500)]
    assert index.match(within(workspace), [[Term("x")]], 0) == [Matches([], 20_500)]
    assert len(index.match(within(workspace), [[Term("x")]], 1500)[0].keys) == 1500
    index.replace(workspace, [file_with([], file_id=huge.file_id)])
    assert len(found(index, within(workspace), "x")) == 500


def test_removing_a_project_spares_the_others(index, workspace):
    index.remove_project(workspace, PROJECT)
    generation, other = index.generation(workspace), file_with([["x"]], project=OTHER_PROJECT)
    index.replace(workspace, [file_with([["x"]]), other])
    index.remove_project(workspace, PROJECT)
    assert found(index, Within(workspace, [place(PROJECT), place(OTHER_PROJECT)])) == set(other.entries)
    assert index.generation(workspace) == generation


def test_threads_write_and_read_at_once(index, workspace):
    def write_then_read(number):
        file = file_with([[f"w{number}"]])
        index.replace(workspace, [file])
        return found(index, within(workspace), f"w{number}") == set(file.entries), index.generation(workspace)

    with ThreadPoolExecutor(6) as pool:
        assert set(pool.map(write_then_read, range(12))) == {(True, index.generation(workspace))}


def test_a_discarded_index_is_empty_and_has_a_new_generation(index, workspace):
    index.replace(workspace, [file_with([["old"]])])
    before = index.generation(workspace)
    index.discard([workspace])
    assert found(index, within(workspace)) == set()
    assert index.generation(workspace) not in ("", before)


def test_a_wiped_index_has_a_new_generation_and_works(index, workspace, env, tmp_path):
    index.replace(workspace, [file_with([["old"]])])
    before = index.generation(workspace)
    if env:
        headers = {"Authorization": f"Bearer {env['SCRUBJAY_LEXICAL_KEY']}"}
        with httpx.Client(base_url=env["SCRUBJAY_LEXICAL_URL"], headers=headers, trust_env=False) as admin:
            task = admin.delete(f"/indexes/scrubjay-{workspace}").json()["taskUid"]
            assert wait_until(lambda: admin.get(f"/tasks/{task}").json()["status"] == "succeeded", seconds=20)
    else:
        (tmp_path / "words.db").unlink()
    file = file_with([["new"]])
    index.replace(workspace, [file])
    assert found(index, within(workspace)) == set(file.entries)
    assert index.generation(workspace) != before


@pytest.mark.parametrize("env", [MEILI], indirect=True)
def test_it_outlasts_meilisearch(index, workspace, outage):
    file = file_with([["kept"]])
    index.replace(workspace, [file])
    before = index.generation(workspace)
    with outage("meilisearch"):
        with pytest.raises(Unavailable, match="Meilisearch"):
            found(index, within(workspace), "kept")
        with pytest.raises(Unavailable, match="Meilisearch"):
            index.replace(workspace, [file])
    assert found(index, within(workspace), "kept") == set(file.entries)
    assert index.generation(workspace) == before


@pytest.mark.parametrize("env", [MEILI], indirect=True)
def test_a_task_that_fails_later_is_reported(index, workspace):
    file = file_with([["x"]])
    file.entries["not/an id"] = ["x"]
    with pytest.raises(Unavailable, match="invalid_document_id"):
        index.replace(workspace, [file])


# A small alphabet makes words collide, and full Unicode finds what either engine would fold.
TEXTS = (
    st.text("abAé1 _-й浇水かがก้िक𠀀", max_size=30)
    | st.text(max_size=30)
    | st.text("a𐐨", min_size=38, max_size=45)
)


@seed(1)
@settings(max_examples=20, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(texts=st.lists(TEXTS, min_size=10, max_size=30), random=st.randoms(use_true_random=True))
def test_the_index_agrees_with_holds(index, workspace, texts, random):
    file = file_with([tokenize(text) for text in texts], file_id=workspace)
    index.replace(workspace, [file])
    tokens = ["a", *(token for entry in file.entries.values() for token in entry)]

    def term():
        token = random.choice(tokens)
        return Term(token[: random.choice([None, random.randint(1, len(token))])], random.random() < 0.5)

    queries = [[term() for _ in range(random.choice([1, 1, 2, 3]))] for _ in range(40)]
    for terms, matches in zip(queries, index.match(within(workspace), queries, 100), strict=True):
        expected = [name for name, entry in file.entries.items() if all(holds(entry, term) for term in terms)]
        assert (sorted(matches.keys), matches.total) == (expected, len(expected)), terms
