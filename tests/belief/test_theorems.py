"""Evans's theorems: every rule on a small model, and two other rules on larger ones."""

from itertools import product

import numpy as np
import pytest
from pytest import approx
from scipy import stats

import evteach as ev

PRIOR = np.array([0.5, 0.25, 0.25])
TABLE = np.array([[4, 2, 2, 1, 1], [1, 3, 2, 2, 2], [1, 1, 2, 3, 3]]) / 10
MODEL = ev.FiniteModel(PRIOR, TABLE)
RULES = np.array(list(product([0, 1], repeat=5)))
"""Every set of outcomes that could be called evidence in favor of a value."""
PLAUSIBLE = np.array([[v in ev.infer(MODEL, [x]).plausible for x in range(5)] for v in range(3)])


def when_false(value):
    """The distribution of the outcome, given that `value` is not the true one."""
    others = PRIOR * (np.arange(3) != value)
    return others @ TABLE / others.sum()


@pytest.mark.parametrize("value", range(3))
def test_no_rule_with_the_same_bias_against_supports_a_false_value_less_often(value):
    same = np.isclose(1 - RULES @ TABLE[value], ev.bias_against(MODEL, value, n=1))
    false_support = RULES[same] @ when_false(value)
    assert false_support.min() == approx(PLAUSIBLE[value] @ when_false(value))
    assert false_support.max() > false_support.min() + 0.01


def test_no_region_that_covers_each_truth_as_often_covers_false_values_less_often():
    regions = RULES[np.array(list(product(range(len(RULES)), repeat=3)))]
    misses = 1 - (regions * TABLE).sum(axis=2)
    own = ev.bias_against(MODEL, range(3), n=1)
    same = np.isclose(misses, own).all(axis=1)
    false = np.array([PRIOR[v] * (1 - PRIOR[v]) * when_false(v) for v in range(3)])
    assert same.sum() > 10
    assert (regions[same] * false).sum(axis=(1, 2)).min() == approx((PLAUSIBLE * false).sum())
    # With the other value drawn afresh, as for a continuous prior, "as often" becomes "at least".
    afresh = regions[(misses <= own + 1e-12).all(axis=1)] @ (PRIOR @ TABLE) @ PRIOR
    assert afresh.min() == approx(ev.estimation_bias(MODEL, n=1, delta=1).false_coverage)


def test_a_ratio_of_exactly_one_counts_in_both_biases():
    belief = ev.infer(MODEL, [2])
    assert not belief.plausible and not belief.implausible
    assert belief.assess(0).direction == "neither" and belief.strength(0) == approx(1)
    assert ev.bias_against(MODEL, 0, n=1) == approx(0.6)
    assert ev.bias_in_favor(MODEL, 0, n=1, delta=1) == approx(0.6)
    # One toss under a uniform prior says nothing about 1/2.
    assert ev.bias_against(ev.Proportion(), 0.5, n=1) == 1
    assert ev.bias_in_favor(ev.Proportion(), 0.5, n=1, delta=0.2) == 1


@pytest.mark.parametrize("rule", ["equal tails", "one tail"])
@pytest.mark.parametrize("model", [ev.NormalMean(1, 0.1, 2), ev.Proportion(2, 5), ev.Rate(3, 2)])
def test_other_rules_cover_as_many_truths_and_more_falsehoods(model, rule):
    found, bias = (
        ev.compare_coverage(model, n=12, rule=rule),
        ev.estimation_bias(model, n=12, delta=0.1),
    )
    assert (found.true_curves[1] >= found.true_curves[0] - 1e-8).all()
    assert (found.false_curves[1] >= found.false_curves[0] - 1e-8).all()
    assert (found.true_curves[0] >= found.false_curves[0]).all()
    assert (found.true[0], found.false[0]) == approx(
        (bias.coverage, bias.false_coverage), abs=0.002
    )


def test_the_other_rule_for_a_normal_mean_is_the_usual_interval():
    found = ev.compare_coverage(ev.NormalMean(), n=4)
    half = stats.norm.isf(ev.bias_against(found.model, found.values, n=4) / 2) / 2
    means = stats.norm(0, 1.25**0.5)
    expected = means.cdf(found.values + half) - means.cdf(found.values - half)
    assert found.false_curves[1] == approx(expected, abs=1e-9)


def test_evidence_is_consistent_and_a_delta_makes_its_strength_so():
    sizes, model = [10, 10**6], ev.NormalMean()
    false = ev.evidence_growth(model, 0, mean=0.5, n=sizes)
    assert (false.ratio[-1], false.strength[-1]) == approx((0, 0))
    near = ev.evidence_growth(model, 0, mean=0.03, n=sizes, delta=0.1)
    limit = 1 / (2 * stats.norm.cdf(0.1) - 1)
    assert (near.ratio[-1], near.strength[-1]) == approx((limit, 1))
    belief = ev.infer(model, model.summary(n=10, mean=0.03))
    expected = belief.ratio(0, delta=0.1), belief.strength(0, delta=0.1)
    assert (near.ratio[0], near.strength[0]) == approx(expected)
