"""Published and independently computed values.

The normal tables are those of Evans and Guo (arXiv 1903.01696), recomputed to four decimals.
"""

import numpy as np
import pytest
from pytest import approx

import evteach as ev

SIZES = [5, 10, 20, 50, 100]


def normal(mean=0, variance=1):
    return ev.NormalMean(prior_mean=mean, prior_variance=variance, sigma=1)


def to_4(values):
    return approx(values, abs=0.00006)


@pytest.mark.parametrize(
    ("prior_mean", "against", "in_favor"),
    [
        (1, [0.0947, 0.0652, 0.0443, 0.0264, 0.0178], [0.8707, 0.7474, 0.5192, 0.1248, 0.0059]),
        (0, [0.1426, 0.1044, 0.0738, 0.0452, 0.0309], [0.6313, 0.5165, 0.3270, 0.0626, 0.0022]),
    ],
)
def test_biases_for_a_normal_mean(prior_mean, against, in_favor):
    assert ev.bias_against(normal(prior_mean), 0, n=SIZES) == to_4(against)
    assert ev.bias_in_favor(normal(prior_mean), 0, n=SIZES, delta=0.5) == to_4(in_favor)


@pytest.mark.parametrize(
    ("figure", "variance", "delta", "expected"),
    [
        ("against", 1, 1, [0.1070, 0.0755, 0.0522, 0.0314, 0.0213]),
        ("against", 0.25, 1, [0.1924, 0.1467, 0.1070, 0.0672, 0.0462]),
        ("in_favor", 1, 0.5, [0.8008, 0.6888, 0.4852, 0.1299, 0.0088]),
    ],
)
def test_estimation_biases_for_a_normal_mean(figure, variance, delta, expected):
    biases = [ev.estimation_bias(normal(0, variance), n=n, delta=delta) for n in SIZES]
    assert [getattr(bias, figure) for bias in biases] == to_4(expected)


def test_estimation_bias_in_favor_for_a_large_difference():
    found = [ev.estimation_bias(normal(), n=n, delta=1).in_favor for n in SIZES]
    assert found[:3] == to_4([0.4532, 0.1823, 0.0227])
    assert max(found[3:]) < 0.0005


def test_expected_half_widths():
    halves = [ev.estimation_bias(normal(), n=n, delta=1).expected_length / 2 for n in SIZES]
    assert halves == to_4([0.7302, 0.5737, 0.4445, 0.3115, 0.2355])


def test_the_largest_bias_against_need_not_be_at_the_prior_mean():
    wide, tight = (ev.estimation_bias(normal(0, v), n=5, delta=0.5) for v in (1, 0.01))
    assert (wide.worst_value, wide.worst_against) == to_4((0, 0.1426))
    assert ev.bias_against(tight.model, 0, n=5) == to_4(0.3114)
    assert tight.worst_against == to_4(0.4126)
    assert abs(tight.worst_value) == approx(0.099, abs=0.0005)


def test_the_bias_in_favor_need_not_be_at_the_nearest_rival():
    bias = ev.hypothesis_bias(normal(0, 0.01), 0.2, n=5, delta=0.5)
    assert (bias.in_favor, bias.worst_truth) == approx((1, 4.2), abs=0.0005)
    assert bias.chance_in_favor([-0.3, 0.7]).max() == approx(0.918, abs=0.0005)


@pytest.mark.parametrize(("delta", "n"), [(0.5, 54), (0.25, 257)])
def test_sample_sizes(delta, n):
    assert ev.sample_size(normal(), 0, delta=delta, against=0.05, in_favor=0.05).n == n


@pytest.mark.parametrize(
    ("n", "ratio", "strength", "second"),
    [(10, 0.5785, 0.0433, 0.0974), (50, 1.0863, 0.0479, 0.0453), (100, 1.5005, 0.0489, 0.0310)],
)
def test_jeffreys_lindley(n, ratio, strength, second):
    found = ev.jeffreys_lindley(z=1.96, n=n, prior_variance=1)
    assert (found.ratio, found.strength, found.second_p_value) == to_4((ratio, strength, second))
    assert (found.p_value > found.second_p_value) == (ratio > 1)
    belief = ev.infer(normal(), normal().summary(n=n, mean=1.96 / n**0.5))
    assert (belief.ratio(0), belief.strength(0)) == to_4((ratio, strength))


def test_a_proportion():
    model = ev.Proportion(4, 4)
    belief = ev.infer(model, [1] * 8 + [0] * 12)
    assert belief.ratio(0.5) == approx(1.4210178, abs=1e-7)
    assert belief.strength(0.5) == approx(0.310526, abs=1e-6)
    assert list(belief.plausible) == [approx((0.272836, 0.536993), abs=1e-6)]
    assert belief.plausible_content == approx(0.834894, abs=1e-6)
    assert belief.ratio(0.5, delta=0.05) == approx(1.41111, abs=1e-5)
    assert ev.bias_against(model, 0.5, n=20) == approx(0.26318, abs=1e-5)


@pytest.mark.parametrize(
    ("a", "largest", "mean"),
    [
        (1, [0.206, 0.078, 0.050], [0.103, 0.045, 0.031]),
        (5, [0.361, 0.161, 0.111], [0.206, 0.106, 0.075]),
    ],
)
def test_estimation_biases_for_a_proportion(a, largest, mean):
    biases = [ev.estimation_bias(ev.Proportion(a, a), n=n, delta=0.1) for n in (10, 50, 100)]
    assert [bias.worst_against for bias in biases] == approx(largest, abs=0.0005)
    assert [bias.against for bias in biases] == approx(mean, abs=0.0005)


def test_discrete_biases_are_not_monotone_in_n():
    found = ev.bias_against(ev.Proportion(), 0.5, n=[44, 45, 96, 97])
    assert found == to_4([0.0488, 0.0725, 0.0519, 0.0417])
    assert ev.sample_size(ev.Proportion(), 0.5, delta=0.2, against=0.05, in_favor=1).n == 97


def test_prior_check():
    """Evans and Moshonov (2006) give 0.000117."""
    nine = [1] * 9 + [0]
    assert ev.prior_conflict(ev.Proportion(5, 20), nine).probability == approx(0.00011669, abs=1e-8)
    for successes in range(11):
        data = np.arange(10) < successes
        assert ev.prior_conflict(ev.Proportion(), data).probability == 1


def test_prediction():
    future = ev.predict(ev.Proportion(), [1] * 6 + [0] * 14, n_future=20)
    assert (future.best, list(future.plausible)) == (6, list(range(2, 11)))
    assert future.plausible_content == approx(0.8930713, abs=1e-7)


def test_elicitation():
    model = ev.Proportion.elicit(0.6, 0.7, mode=0.65, certainty=0.99)
    assert (model.a, model.b) == approx((391.72, 211.39), abs=0.005)


def test_weak_informativity():
    found = [
        ev.weak_informativity(ev.Proportion(6, 6), ev.Proportion(a, a), n=20, level=0.05)
        for a in (1, 6, 12.36, 12.37)
    ]
    assert found[0].threshold == to_4(0.0588)
    assert [each.holds for each in found] == [True, True, True, False]


def test_a_plausible_region_in_two_pieces():
    model = ev.NormalMeanVariance(prior_mean=0, prior_variance=0.25, shape=3, rate=2)
    region = ev.infer(model, model.summary(n=10, mean=0, sum_of_squares=81)).plausible
    assert np.ravel(region) == approx([-2.96, -0.46, 0.46, 2.96], abs=0.005)
