from datetime import date

import pytest

from scrubjay.search.dates import Period, agreement, named_period


@pytest.mark.parametrize(
    ("question", "period"),
    [
        ("on 2026-03-04", (2026, 3, 4)),
        ("in 2026-03", (2026, 3, None)),
        ("the 4th of March, 2026", (2026, 3, 4)),
        ("Sept. 4 2026", (2026, 9, 4)),
        ("on March 4", (None, 3, 4)),
        ("by March 2026", (2026, 3, None)),
        ("in May", (None, 5, None)),
        ("during 2025?", (2025, None, None)),
        ("what broke yesterday", (2025, 12, 31)),
        ("may we march", None),
        ("ticket PMP-2024 on port 20245", None),
    ],
)
def test_the_period_that_a_question_names(question, period):
    assert named_period(question, date(2026, 1, 1)) == period


def test_a_note_agrees_inside_the_period_and_by_half_in_the_week_after():
    assert [agreement(Period(2026, 3, 4), date(2026, 3, day)) for day in (3, 4, 11, 12)] == [0, 1, 0.5, 0]
    assert agreement(Period(2025, None, None), date(2026, 1, 2)) == 0.5
    assert agreement(Period(2026, 13, 45), date.min) == 0
