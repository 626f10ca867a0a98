import tracemalloc

import pytest

from scrubjay.embed.model import Model
from scrubjay.runtime.settings import Settings

TEXTS = [f"Bed {number} has {'kale and ' * number}leeks." for number in range(12)]


@pytest.fixture(scope="module")
def model():
    return Model(Settings())


def test_a_passage_has_the_same_embedding_whatever_it_is_encoded_with(model):
    assert model.documents(TEXTS) == [model.documents([text])[0] for text in TEXTS]


def test_a_batch_does_not_hold_its_token_vectors(model):
    tracemalloc.start()
    try:
        embeddings = model.documents(["kale " * 300] * 8)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    as_floats = sum(len(each.token_bits) for each in embeddings) * 32
    assert peak < as_floats * 0.75
