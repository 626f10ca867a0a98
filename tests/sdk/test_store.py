import asyncio
from typing import TypedDict

import pytest
from langgraph.graph import START, StateGraph
from langgraph.store.base import BaseStore, GetOp, PutOp
from langgraph.store.memory import InMemoryStore

from scrubjay import Client, Refusal
from scrubjay.integrations.langgraph import ScrubjayStore

ITEMS = [
    (("users", "ann", "food"), "a", {"text": "Loves pizza", "stars": 5, "about": {"kind": "Meal"}}),
    (("users", "ann", "food"), "b", {"text": "Hates olives", "stars": 1, "tags": ["x", "y"]}),
    (("users", "ann"), "food", {"text": "Rides a bicycle to work", "stars": 3.5, "about": {"kind": "meal"}}),
    (("users", "Ann", "food"), "a", {"text": "Loves pizza too", "stars": 4, "tags": ["x"]}),
    (("users", "anna"), "a", {"stars": "4"}),
    (("docs",), "a", {"stars": 0, "gone": None}),
]
FILTERS = [
    None,
    {"stars": 5},
    {"stars": {"$gt": 1, "$lte": 4}},
    {"stars": {"$gte": 4}, "text": {"$ne": "Loves pizza"}},
    {"stars": {"$lt": 1}},
    {"about": {"kind": {"$eq": "meal"}}},
    {"tags": ["x"]},
    {"text": None},
]
LISTINGS = [
    {},
    {"prefix": ("users", "ann")},
    {"prefix": ("*", "ann")},
    {"prefix": ("nobody",)},
    {"suffix": ("*", "food")},
    {"prefix": ("users",), "suffix": ("food",), "max_depth": 2},
    {"max_depth": 1},
    {"limit": 2, "offset": 1},
]
ODD = ["a-b", "a_b", "ab", "AB", "é", "e\u0301", "../x", "/", "con", "*", "[[Menu]]", "x#L1", "true", "007"]
ODD += [" ", "a\r\nb", "%41", "\ud800", "中文", "x" * 3000, "node_modules", "~", "null", "12"]


def plain(items):
    return sorted((item.namespace, item.key, repr(item.value)) for item in items)


def test_it_answers_as_the_in_memory_store_does(memory):
    ours, theirs = ScrubjayStore(memory), InMemoryStore()

    def same(ask):
        assert ask(ours) == ask(theirs)

    same(lambda store: (store.search(()), store.search((), query="x"), store.list_namespaces()))
    same(lambda store: store.batch([PutOp(*item) for item in ITEMS]))
    for prefix in [(), ("users", "ann"), ("users", "an")]:
        same(lambda store, prefix=prefix: plain(store.search(prefix)))
    for each in FILTERS:
        same(lambda store, each=each: plain(store.search((), filter=each)))
    for each in LISTINGS:
        same(lambda store, each=each: store.list_namespaces(**each))
    same(lambda store: plain(item for at in (0, 4) for item in store.search((), limit=4, offset=at)))

    same(lambda store: store.batch([PutOp(("docs",), "b", {"v": 1}), GetOp(("docs",), "b")]))
    same(lambda store: store.put(("docs",), "a", {}))
    same(lambda store: (store.delete(("users", "ann"), "food"), store.delete(("no",), "such")))
    same(lambda store: (store.get(("users", "ann"), "food"), store.get(("docs",), "a").value))
    same(lambda store: plain(store.search(())))


@pytest.mark.full
def test_any_key_or_label_is_kept_apart_and_inside_the_folder(memory, project):
    store = ScrubjayStore(memory)
    items = [(("keys",), key, {key: key}) for key in [*ODD[:6], "../x", "", "\0"]]
    items += [((text,), text, {text: text}) for text in ODD if "." not in text]
    for item in items:
        store.put(*item)
    assert [store.get(namespace, key).value for namespace, key, _ in items] == [item[2] for item in items]
    assert store.list_namespaces() == sorted({item[0] for item in items})
    assert [path.partition("/")[0] for path in project.paths()] == ["langgraph"] * len(items)


def test_a_query_ranks_by_meaning_within_the_namespace_and_filter(memory, project):
    store = ScrubjayStore(memory)
    store.batch([PutOp(*item) for item in ITEMS])
    store.put(("users", "ann"), "quiet", {"text": "pizza"}, index=False)
    project.settle()

    def keys(query, **options):
        return [item.key for item in store.search(("users", "ann"), query=query, **options)]

    assert keys("how does she commute?", limit=1) == ["food"]
    assert keys('Is it NOT "pizza"?', limit=1) == ["a"]
    assert keys("Any pizza? \ud83d" + " Tell me." * 600, limit=1) == ["a"]
    assert "quiet" not in keys("pizza")
    assert keys("pizza olives", filter={"stars": {"$lt": 2}}, limit=1) == ["b"]
    assert keys("pizza olives", offset=1, limit=1) == keys("pizza olives")[1:2]
    assert store.search(("users", "Ann"), query="pizza")[0].score > 0


def test_whole_numbers_are_compared_exactly(local):
    store = ScrubjayStore(local[0])
    store.batch([PutOp(("a",), key, {"n": n}) for key, n in [("at", 2**60), ("huge", 10**400)]])
    assert len(store.search((), filter={"n": {"$gt": 2**60 - 1}})) == 2


class State(TypedDict):
    said: str
    known: list[str]


def test_a_graph_remembers_between_runs(local):
    def listen(state: State, *, store: BaseStore):
        known = [item.value["text"] for item in store.search(("ann",), query=state["said"])]
        store.put(("ann",), state["said"], {"text": state["said"]})
        return {"known": known}

    async def alisten(state: State, *, store: BaseStore):
        return {"known": [item.value["text"] for item in await store.asearch(("ann",), query=state["said"])]}

    def graph(node):
        builder = StateGraph(State).add_node("listen", node).add_edge(START, "listen")
        return builder.compile(store=ScrubjayStore(local[0]))

    assert graph(listen).invoke({"said": "I love pizza"})["known"] == []
    assert asyncio.run(graph(alisten).ainvoke({"said": "Any pizza?"}))["known"] == ["I love pizza"]


def test_people_may_edit_an_item_and_keep_notes_beside_it(local):
    memory, project = local
    store, file = ScrubjayStore(memory), project.folder / "langgraph/ann/food.md"
    store.put(("ann",), "food", {"text": "Loves pizza", "stars": 5})
    edited = file.read_text().replace("pizza", "pasta").replace("\n", "\r\n")
    file.write_bytes(edited.encode("utf-16"))
    file.with_name("copy.md").write_text(edited)
    file.with_name("About.md").write_text("What the agent knows of Ann.")
    project.settle()
    assert plain(store.search(())) == [(("ann",), "food", repr({"text": "Loves pasta", "stars": 5}))]

    file.write_text(edited + "A stray line\n")
    project.settle()
    with pytest.raises(Refusal, match=r"food\.md holds no value: 'A stray line'"):
        store.get(("ann",), "food")


def test_link_repair_and_masking_leave_a_value_alone(local):
    memory, store = local[0], ScrubjayStore(local[0])
    secret = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6"
    value = {"see": "[[Menu]] and [it](/Menu.md)", "text": f"Deploy with {secret}", "password": "hunter2!x"}
    memory.write("Dishes.", title="Menu")
    store.put(("[[Menu]]",), secret, value)
    memory.move("Menu", destination="Card.md")
    [found] = store.search((), query="deploy")
    assert (found.namespace, found.key, found.value) == (("[[Menu]]",), secret, value)
    shown = memory.search("deploy").model_dump_json()
    assert "hunter2" not in shown
    assert secret[4:].lower() not in shown.lower().replace("-", "")


def test_a_bad_value_stops_its_whole_batch(local):
    with pytest.raises(Refusal, match="plain JSON"):
        ScrubjayStore(local[0]).batch([PutOp(("a",), "good", {}), PutOp(("a",), "bad", {"v": object()})])
    assert local[1].paths() == []


def test_a_mistyped_project_is_no_empty_store(embedded):
    with Client(embedded.url, embedded.key, project="mistyped") as client:
        store = ScrubjayStore(client)
        for ask in (lambda: store.get(("a",), "b"), lambda: store.search(()), store.list_namespaces):
            with pytest.raises(Refusal, match="mistyped"):
                ask()
