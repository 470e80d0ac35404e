"""Every number in the prose of lesson 03."""

import math

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from evteach.lessons.convergence import LESSON, curves


def preset(name, **changes):
    return LESSON.run(**LESSON.presets[name], **changes)


@pytest.mark.parametrize(("n", "mean", "sd"), [(20, 1.8, 5.6), (200, 43, 15), (2000, 504, 46.5)])
def test_wider_yet_surer(n, mean, sd):
    truth = LESSON.run(n=n, studies=1).truth
    assert len(truth.values) == 20_000
    assert (truth.expected, truth.sd) == approx((mean, sd), rel=0.02)


def test_the_spread_shrinks_beside_the_mean():
    small, large = (LESSON.run(n=n, studies=1).truth for n in (20, 2000))
    assert round(small.sd / small.expected) == 3 and large.sd / large.expected < 0.1


def test_the_bootstrap_has_about_the_right_width_in_the_wrong_place():
    view = preset("Wider, yet surer")
    assert np.mean([study.sd for study in view.studies]) == approx(view.truth.sd, rel=0.05)
    assert np.std([study.evidence for study in view.studies]) == approx(view.truth.sd, rel=0.35)


def test_evidence_per_observation_converges():
    view = preset("It converges", studies=3)
    assert round(view.truth.limit, 2) == 0.26
    for curve in curves(view):
        assert np.trapezoid(curve[:, 1], curve[:, 0]) == approx(1, abs=0.01)


def test_12_percent_of_weak_studies_point_the_wrong_way():
    assert round(1 - preset("Weak effect", studies=1).truth.reliability, 2) == 0.12


def test_the_ceiling():
    assert preset("A ceiling", studies=1).truth.values.max() == approx(math.log(200), abs=1e-4)
    shortfall = math.log(2000) - preset("A ceiling", n=2000, studies=1).truth.values
    assert stats.kstest(shortfall, stats.chi2(1).cdf).statistic < 0.01
    assert round(math.log(200), 1) == 5.3
    assert math.log(1096) < 7 < math.log(1097)
