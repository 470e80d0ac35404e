"""The lesson's surprise, and the numbers in its prose."""

import numpy as np
import pytest

import evteach as ev
from evteach.lessons.coverage import LESSON


def coverage(case):
    return case.interval_scores["coverage"].value


def preset(name, **more):
    return LESSON.run(**LESSON.presets[name] | more).study.cases()


def test_calibration_fails_for_a_spurious_term():
    percentile, calibrated = preset("Calibration fails", studies=300)
    assert coverage(percentile) == pytest.approx(0.99, abs=0.015)
    assert coverage(calibrated) == pytest.approx(0.47, abs=0.07)
    assert np.mean(calibrated.outcomes == "high") > 3 * np.mean(calibrated.outcomes == "low")
    assert calibrated.lengths.mean() < 0.6 * percentile.lengths.mean()


def test_more_data_do_not_cure_it():
    _, calibrated = preset("Calibration fails", n=1000, studies=30)
    assert coverage(calibrated) < 0.7


def test_nothing_passes_the_ceiling():
    view = LESSON.run(**LESSON.presets["A ceiling"], studies=20)
    assert "no data can give more than 5.3" in LESSON.explain(view)
    for case in view.study.cases():
        assert max(case.intervals.max(), case.truth.values.max()) <= np.log(200) + 1e-9
    assert np.median(case.truth.values) > case.truth.expected
    before, at = (
        ev.sampling_distribution(ev.Process(), *case.truth.contrast, n=n, n_datasets=2).ceiling
        for n in (1096, 1097)
    )
    assert before < 7 <= at


def test_a_tiny_study_is_covered_about_half_of_the_time():
    assert coverage(preset("Tiny study", studies=200)[1]) == pytest.approx(0.52, abs=0.09)


def test_both_methods_work_for_a_strong_effect():
    assert [*map(coverage, preset("Both keep it"))] == pytest.approx([0.9, 0.9], abs=0.07)


def test_a_hundred_studies_wander_by_about_three_and_a_repeat_lands_inside_less_often():
    case = LESSON.run().shown
    assert round(100 * case.interval_scores["coverage"].error) == 3
    low, high = case.intervals.T[..., None]
    assert np.mean((low <= case.truth.values) & (case.truth.values <= high)) < 0.83
