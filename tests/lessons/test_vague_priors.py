"""The surprise of lesson 9, and the numbers and formulas in its prose."""

import numpy as np
import pytest
from scipy.stats import norm

from evteach.lessons.vague_priors import LESSON, VARIANCES


def preset(name):
    return LESSON.run(**LESSON.presets[name])


def test_the_same_data_go_from_against_to_in_favor():
    views = LESSON.run(), preset("Vaguer"), preset("Very vague"), preset("Why it happens")
    assert [view.here.ratio for view in views] == pytest.approx(
        [0.234, 1.97, 19.6, 19.6], rel=0.003
    )
    assert [view.here.direction for view in views] == ["against", *["in favor"] * 3]
    assert {round(view.curves.p_value, 3) for view in views} == {0.012}
    assert round(views[0].here.belief.summary.mean, 2) == 0.56


def test_a_p_value_of_5_percent_can_point_either_way():
    small, large = preset("p = 0.05, n = 10"), preset("p = 0.05, n = 100")
    assert (round(small.here.ratio, 2), round(large.here.ratio, 2)) == (0.58, 1.5)
    assert round(small.curves.p_value, 4) == round(large.curves.p_value, 4) == 0.05
    assert round(large.here.belief.summary.mean, 1) == 0.2


@pytest.mark.parametrize(("n", "z"), [(20, 2.5), (1, 3.5), (1000, 0), (100, 1.96)])
def test_the_formulas(n, z):
    curves, r = LESSON.run(n=n, z=z).curves, n * VARIANCES
    assert curves.ratio == pytest.approx(np.sqrt(1 + r) * np.exp(-(z**2) / 2 * r / (1 + r)))
    cutoff = 2 * norm.sf(np.sqrt(np.log1p(r) + z**2 / (1 + r)))
    assert curves.second_p_value == pytest.approx(cutoff)
    assert np.array_equal(curves.ratio < 1, curves.p_value < cutoff)
    assert curves.strength[-1] == pytest.approx(curves.p_value, rel=0.001)


@pytest.mark.parametrize("at", [0, 40, 110])
def test_the_marked_points_lie_on_the_curves(at):
    view = LESSON.run(prior_variance=VARIANCES[at])
    curves = view.curves.ratio, view.curves.strength, view.curves.second_p_value
    marked = view.here.ratio, view.here.strength, view.cutoff
    assert marked == pytest.approx([curve[at] for curve in curves])
