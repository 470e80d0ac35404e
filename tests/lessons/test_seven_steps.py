import math

import numpy as np
import pytest
import statsmodels.datasets
from scipy import stats

import evteach as ev
from evteach.lessons.kit.links import write_query
from evteach.lessons.seven_steps import LESSON


def preset(name):
    return LESSON.run(**LESSON.presets[name]).analysis


def test_the_race_was_not_tied_and_the_file_is_sorted():
    found = LESSON.run().analysis
    assert (found.inference.summary.total, found.inference.summary.n) == (393, 944)
    assert all(found.measures.against.values())
    assert str(found.inference.plausible) == "0.389 to 0.444"
    assert round(found.model_check.probabilities["order"], 3) == 0.015
    assert np.count_nonzero(np.diff(found.observations.values)) < 2 * 393 * 551 / 944
    assert statsmodels.datasets.anes96.load_pandas().data["income"].is_monotonic_increasing


def test_the_schools_disagree_and_the_prior_decides_the_ratio():
    close, vague = preset("A close call").measures, preset("Vague prior").measures
    assert list(close.against.values()) == [True, False, True]
    assert list(vague.against.values()) == [True, False, False]
    assert (round(close.p_value, 2), round(close.exact.ratio, 2)) == (0.04, 0.51)
    assert (round(close.comparison.evidence, 1), round(math.log(944), 2)) == (2.5, 6.85)
    assert vague.exact.ratio == pytest.approx(stats.beta.pdf(0.45, 394, 552))
    assert (round(vague.exact.ratio, 1), round(vague.exact.strength, 3)) == (2.8, 0.037)


def test_the_checks_fail_where_the_prose_says():
    assert round(preset("Prior in conflict").prior_check.probability, 5) == 0.00002
    assert preset("Wrong model").model_check.probabilities["shape"] < 0.001


def test_the_formulas_in_z():
    options = {"prior": (600, 1200), "sigma": 170, "hypothesis": 900}
    found = ev.seven_steps("nile", "volume", **options)
    z = (ev.dataset("nile")["volume"].mean() - 900) / 17
    r = found.bias.model.prior_variance / 17**2
    assert found.measures.p_value == pytest.approx(2 * stats.norm.cdf(-abs(z)))
    assert found.measures.comparison.evidence == pytest.approx(math.log(100) - z**2)
    assert 2 * found.measures.exact.log_ratio == pytest.approx(math.log(1 + r) - r / (1 + r) * z**2)
    assert round(stats.chi2.isf(0.05, 1), 2) == 3.84


def test_what_was_stated_for_one_column_is_not_carried_to_another():
    state = LESSON.settle({"data": "nile"})
    assert [state[name] for name in ("column", "prior", "hypothesis")] == ["volume", None, None]
    assert "Stand-ins" in LESSON.notes(LESSON.run(**state))[0]


def test_nothing_of_an_upload_enters_a_link():
    table = ev.load_table("secret\nred\nblue\ngreen\nred\n")
    state = LESSON.settle({"data": table, "success": "blue", "prior": (0.1, 0.7), "delta": 0.2})
    assert write_query(LESSON, state, {}) == ""
    assert LESSON.run(**state).analysis.inference.summary.total == 1


@pytest.mark.parametrize(
    ("text", "ends"),
    [
        ("0.3 to 0.6", (0.3, 0.6)),
        ("0,3 0,6", (0.3, 0.6)),
        ("10-20", (10, 20)),
        ("-5 to -1", (-5, -1)),
        ("1e-3, 2", (0.001, 2)),
        ("1,000–2,500", (1000, 2500)),
        (" ", None),
    ],
)
def test_ranges_as_people_type_them(text, ends):
    control = LESSON.controls["prior"]
    assert control.check(control.parse(text), {}) == ends
