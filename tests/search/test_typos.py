import pytest
from sqlalchemy import create_engine, insert

from scrubjay.catalog.tables import vocabulary
from scrubjay.search.typos import near_words, worth_knowing


@pytest.fixture
def connection():
    engine = create_engine("sqlite://")
    vocabulary.create(engine)
    with engine.begin() as connection:
        rows = [{"project_id": "ours", "word": word} for word in ("quince", "теплица", "kale")]
        connection.execute(insert(vocabulary), [*rows, {"project_id": "theirs", "word": "medlar"}])
        yield connection
    engine.dispose()


def test_one_slip_of_any_kind_is_forgiven(connection):
    for typed in ("qince", "quinnce", "qiunce", "quinse", "uince", "quincex"):
        assert near_words(connection, ["ours"], typed) == ["quince"], typed
    assert near_words(connection, ["ours"], "типлица") == ["теплица"]


def test_two_slips_a_short_word_and_the_words_of_others_are_not(connection):
    for typed in ("qiunse", "kael", "quinc3", "quince", "medlarr"):
        assert near_words(connection, ["ours"], typed) == [], typed


def test_only_words_that_a_typo_could_mean_are_kept():
    assert worth_knowing(["fig", "kale", "pmp204", "x" * 40]) == {"kale"}
