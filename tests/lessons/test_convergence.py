"""Every number in the prose of lesson 03."""

import math

import numpy as np
import pytest
from pytest import approx

from evteach.lessons.convergence import LESSON, curves


def preset(name):
    return LESSON.run(**LESSON.presets[name])


@pytest.mark.parametrize(("n", "mean", "sd"), [(20, 1.8, 5.6), (200, 43, 15), (2000, 504, 46.5)])
def test_wider_yet_surer(n, mean, sd):
    truth = LESSON.run(n=n, studies=1).truth
    assert len(truth.values) == 20_000
    assert (truth.expected, truth.sd) == approx((mean, sd), rel=0.02)


def test_the_bootstrap_has_about_the_right_width_in_the_wrong_place():
    view = preset("Wider, yet surer")
    assert np.mean([study.sd for study in view.studies]) == approx(view.truth.sd, rel=0.05)
    assert np.std([study.evidence for study in view.studies]) == approx(view.truth.sd, rel=0.35)


def test_evidence_per_observation_converges():
    view = preset("It converges")
    assert round(view.truth.limit, 2) == 0.26
    for curve in curves(view):
        assert np.trapezoid(curve[:, 1], curve[:, 0]) == approx(1, abs=0.01)


def test_one_weak_study_in_nine_points_the_wrong_way():
    assert round(1 / (1 - preset("Weak effect").truth.reliability)) in (8, 9)


def test_the_ceiling():
    assert preset("A ceiling").truth.values.max() == approx(math.log(200), abs=1e-4)
    assert round(math.log(200), 1) == 5.3
    assert math.log(1096) < 7 < math.log(1097)
