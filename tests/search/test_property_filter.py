import pytest

from scrubjay.api.errors import Refusal
from scrubjay.search.property_filter import compile_filters

NOTE = {
    "status": "Open",
    "rows": 10,
    "code": "0042",
    "draft": False,
    "sown": "2026-03-04T18:30:00",
    "sizes": [1, 20],
    "crops": ["Kale", "leek"],
    "owner": {"name": "Ana"},
    "a.b": 1,
    "id": "12345678901234567891",
}


@pytest.mark.parametrize(
    ("key", "passing", "failing"),
    [
        ("status", "open", "ope"),
        ("status", {"$contains": "PE"}, {"$contains": "shut"}),
        ("status", {"$ne": "done"}, {"$gt": 1}),
        ("rows", "10", True),
        ("rows", {"$gt": "9"}, {"$gt": 9, "$lt": 10}),
        ("rows", {"in": [1, 10]}, {"in": []}),
        ("code", "0042", "43"),
        ("draft", False, 0),
        ("draft", {"$exists": True}, None),
        ("absent", None, {"$lt": 1}),
        ("absent", {"$ne": 1}, {"$exists": True}),
        ("sown", "2026-03-04", {"$gt": "2026-03-04"}),
        ("sown", {"$gt": "2026-03-04T19:00:00+02:00"}, {"$gt": "2026-03-04T19:00:00"}),
        ("sizes", {"$between": [15, 25]}, {"$between": [5, 15]}),
        ("crops", ["leek", "kale"], ["leek", "bean"]),
        ("crops", {"$contains": "kale"}, {"$contains": "kal"}),
        ("owner.name", "ana", None),
        ("a.b", 1, 2),
        ("id", 12345678901234567891, 12345678901234567892),
        ("$or", [{"rows": 1}, {"rows": 10}], [{"rows": 1}, {"rows": 10, "draft": True}]),
    ],
)
def test_a_filter_passes_what_it_names_and_no_more(key, passing, failing):
    assert compile_filters({key: passing})(NOTE)
    assert not compile_filters({key: failing})(NOTE)


@pytest.mark.parametrize(
    "filters",
    [
        *({"rows": wanted} for wanted in ({}, [], [[1]], {"$about": 1}, {"$gt": None}, {"$between": [1]})),
        *({"rows": wanted} for wanted in ({"$in": 1}, {"$exists": "no"}, {"$contains": []}, {"$ne": [1]})),
        {"$and": []},
        {"$or": []},
        {"$or": [1]},
    ],
    ids=str,
)
def test_a_filter_that_is_not_understood_is_refused_with_the_forms(filters):
    with pytest.raises(Refusal, match=r"\$between"):
        compile_filters(filters)
