"""Which facts and notes count as the same, and how many comparisons it takes to know."""

import random

import numpy as np
import pytest

from scrubjay.catalog.files import File
from scrubjay.search.tidying.duplicate_facts import Stated, duplicate_facts
from scrubjay.search.tidying.minhash import clusters, jaccard, shingles
from scrubjay.search.tidying.related import nearest_neighbours

LONG = "The nightly export of orders to the warehouse"


def are_duplicates(one, other, same_note=False):
    notes = [File(name, *[""] * 5, False, "", 0, 0, 0, 0) for name in ("a", "a" if same_note else "b")]
    facts = [
        Stated(note, 1, "fact", text, None, None, "") for note, text in zip(notes, (one, other), strict=True)
    ]
    return bool(duplicate_facts(facts))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Orders use Redis", "orders use redis. #db"),
        ("The order service uses Redis for caching", "Order services use Redis for the cache"),
        (f"{LONG} runs at 2", f"{LONG} always runs at 2"),
        ("On Fridays we deploy the shop", "We deploy the shop on Fridays"),
        ("订单服务使用缓存数据库", "订单服务使用缓存数据库了"),
    ],
)
def test_the_same_in_other_words(one, other):
    assert are_duplicates(one, other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (f"{LONG} runs at 2", f"{LONG} runs at 3"),
        (f"{LONG} runs", f"{LONG} runs twice"),
        (f"{LONG} takes 1.5 h", f"{LONG} takes 1,5 h"),
        (f"{LONG} is at -5", f"{LONG} is at 5"),
        (f"{LONG} takes < 5 h", f"{LONG} takes > 5 h"),
        (f"{LONG} is encrypted", f"{LONG} is not encrypted"),
        (f"{LONG} is encrypted", f"{LONG} isn’t encrypted"),
        (f"{LONG} can fail", f"{LONG} can't fail"),
        (f"{LONG} is encrypted", f"{LONG} is unencrypted"),
        (f"{LONG} needs review", f"{LONG} no longer needs review"),
        (f"{LONG} is Ann's job", f"{LONG} is Bob's job"),
        (f"{LONG} is in C++", f"{LONG} is in C#"),
        ("The shop calls the ledger", "The ledger calls the shop"),
        ("Der nächtliche Export wird verschlüsselt", "Der nächtliche Export wird nicht verschlüsselt"),
        ("Ночной экспорт заказов шифруется", "Ночной экспорт заказов не шифруется"),
        ("我们的订单服务在生产环境使用缓存数据库", "我们的订单服务在生产环境不使用缓存数据库"),
        ("The staging password is ••••••••", "The staging password is ••••••••"),
    ],
)
def test_another_number_negation_word_or_order_is_another_fact(one, other):
    assert not are_duplicates(one, other)


def test_a_short_fact_is_about_its_own_note():
    assert are_duplicates("active", "Active", same_note=True)
    assert not are_duplicates("active", "Active")


def test_copies_are_found_among_notes_of_one_template_in_few_comparisons():
    chance, compared = random.Random(1), []
    template, notes = [f"t{number}" for number in range(50)], []
    for _ in range(1000):
        notes.append(template + [str(chance.random()) for _ in range(50)])
    notes += [[*words[:70], "new", *words[71:]] for words in notes[::20]]
    sets = [shingles(words) for words in notes]

    def is_alike(one, other):
        compared.append(other)
        return jaccard(sets[one], sets[other]) >= 0.55

    assert clusters(sets, is_alike) == [[20 * number, 1000 + number] for number in range(50)]
    assert len(compared) <= 8 * len(notes)


def test_the_trees_find_nearly_every_close_neighbour():
    chance = np.random.default_rng(1)
    topics = np.repeat(chance.normal(size=(1500, 64)), 2, axis=0) + 0.5 * chance.normal(size=(3000, 64))
    nearest, _ = nearest_neighbours(
        (topics / np.linalg.norm(topics, axis=1, keepdims=True)).astype(np.float32)
    )
    assert np.mean(nearest == np.arange(3000) ^ 1) > 0.95
