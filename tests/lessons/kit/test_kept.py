"""A result that is shown in another way must be the one that working it out again would give."""

import pytest

from evteach.lessons.kit import BUNDLED
from evteach.lessons.kit.sheet import to_csv
from evteach.steps import finish


@pytest.mark.parametrize(
    ("page", "settings", "change", "is_kept"),
    [
        ("03-convergence", {"studies": 2}, {"scale": "each"}, True),
        ("03-convergence", {"studies": 2}, {"scale": "each", "seed": 2}, False),
        ("05-coverage", {"studies": 20, "n": 20}, {"method": "calibrated"}, True),
        (
            "05-coverage",
            {"studies": 20, "n": 40, "contrast": "real-factor", "method": "calibrated"},
            {"method": "centered"},
            False,
        ),
    ],
)
def test_only_a_change_of_view_takes_no_work(page, settings, change, is_kept):
    lesson = BUNDLED.lesson(page)
    lesson.run(**settings)
    steps = [*lesson.steps(state := lesson.settle(settings | change))]
    assert (len(steps) == 1) == is_kept
    shown, afresh = steps[-1][1], finish(lesson.compute.__wrapped__(**state))
    assert lesson.explain(shown) == lesson.explain(afresh)
    assert to_csv(lesson.table(shown)) == to_csv(lesson.table(afresh))
