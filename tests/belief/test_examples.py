"""Prediction, and the examples of Evans's slides."""

from itertools import product

import numpy as np
import pytest
from matplotlib.figure import Figure
from pytest import approx
from scipy import integrate, special, stats

import evteach as ev


def test_the_prosecutor_has_evidence_but_no_case():
    guilt = ev.prosecutor(population=1000, with_trait=10)
    assert (guilt.ratio, guilt.posterior, guilt.bayes_factor) == approx((100, 0.1, 111))
    model = ev.FiniteModel([0.999, 0.001], [[990 / 999, 9 / 999], [0, 1]])
    belief = ev.infer(model, [1])
    assert (belief.ratio(1), belief.plausible_content) == approx((100, 0.1))
    assert list(belief.plausible) == [(1, 1)] and belief.bayes_factor((1, 1)) == approx(111)


def test_a_trait_that_one_person_has_or_everyone():
    unique, common = (ev.prosecutor(population=50, with_trait=m) for m in (1, 50))
    assert (unique.posterior, unique.ratio, unique.bayes_factor) == (1, approx(50), np.inf)
    assert common.direction == "neither"


@pytest.mark.parametrize(("part", "direction"), [(5, "against"), (20, "neither"), (30, "in favor")])
def test_evidence_for_a_part_can_be_against_the_whole(part, direction):
    found = ev.part_and_whole(population=1000, with_trait=100, whole=200, part=part)
    assert (found.part.ratio, found.whole.ratio) == approx((10, part / 200 / 0.1))
    assert found.whole.direction == direction


@pytest.mark.parametrize("prior", ["normal", "uniform"])
def test_a_vague_prior_favors_the_hypothesis_with_the_strength_of_its_p_value(prior):
    found = ev.jeffreys_lindley(z=2.5, n=20, prior_variance=[0.3, 1, 1e4, 1e12], prior=prior)
    assert found.ratio[-1] > 1e5 and found.second_p_value[-1] < 1e-7
    assert found.strength[-1] == approx(found.p_value)
    assert ((found.p_value > found.second_p_value) == (found.ratio > 1)).all()


@pytest.mark.parametrize("end", [0.3, 0.8, 5])
def test_the_uniform_prior_agrees_with_integration(end):
    found = ev.jeffreys_lindley(z=2, n=16, prior_variance=end**2 / 3, prior="uniform")
    likelihood = stats.norm(0.5, 0.25).pdf
    total, better = (
        integrate.quad(likelihood, *ends)[0] for ends in ((-end, end), (0, min(1, end)))
    )
    assert (found.ratio, found.strength) == approx(
        (likelihood(0) * 2 * end / total, 1 - better / total)
    )


def test_prediction_agrees_with_listing_every_sequence():
    future = ev.predict(ev.Proportion(2, 0.5), [1, 0, 0, 0], n_future=6)
    counts = np.array(list(product([0, 1], repeat=6))).sum(axis=1)
    before, after = (
        special.beta(a + counts, b + 6 - counts) / special.beta(a, b)
        for a, b in ((2, 0.5), (3, 3.5))
    )
    assert future.ratio[counts] == approx(after / before)
    assert future.sequence_probability[counts] == approx(after)
    assert future.posterior == approx(np.bincount(counts, after))
    assert (future.best, future.map_count) == (
        counts[(after / before).argmax()],
        counts[after.argmax()],
    )


@pytest.mark.parametrize(("successes", "predicted"), [(9, 0), (11, 20)])
def test_the_map_predictor_turns_at_a_half(successes, predicted):
    future = ev.predict(ev.Proportion(), np.arange(20) < successes, n_future=20)
    assert (future.map_count, future.best) == (predicted, successes)


@pytest.mark.parametrize(("n", "most"), [(20, 3), (1000, 8)])
def test_after_only_failures_the_plausible_counts_do_not_shrink_to_zero(n, most):
    future = ev.predict(ev.Proportion(), [0] * n, n_future=n)
    assert (future.best, future.plausible) == (0, range(most + 1))
    assert future.sequence_probability[0] == approx((n + 1) / (2 * n + 1))
    assert future.plausible_content > 1 - 2 / n


@pytest.mark.parametrize(
    "make",
    [
        lambda: ev.part_and_whole(population=1000, with_trait=100, whole=200, part=5),
        lambda: ev.jeffreys_lindley(z=2, n=20, prior_variance=1),
        lambda: ev.jeffreys_lindley(z=2, n=20, prior_variance=np.geomspace(0.01, 100)),
        lambda: ev.predict(ev.Proportion(), [0, 1], n_future=1),
        lambda: ev.compare_coverage(ev.Proportion(), n=10),
        lambda: ev.evidence_growth(ev.Rate(), 1, mean=1.5, n=[1, 10, 100]),
    ],
)
def test_each_result_reads_and_draws(make):
    result = make()
    assert str(result).endswith(".") and "nan" not in result._repr_html_()
    assert result.plot(Figure().subplots()).has_data()


def test_jeffreys_point_mass_has_the_ratio_as_its_bayes_factor():
    model = ev.Proportion(2, 3)
    found = ev.infer(model, model.summary(n=30, successes=21)).point_mass(0.5, probability=0.2)
    point, rest = stats.binom.pmf(21, 30, 0.5), stats.betabinom.pmf(21, 30, 2, 3)
    assert found.bayes_factor == approx(point / rest)
    assert found.posterior == approx(0.2 * point / (0.2 * point + 0.8 * rest))


@pytest.mark.parametrize(
    ("model", "data", "mode"),
    [
        (ev.NormalMean(1, 0.5, 2), [3, 5], (1 / 0.5 + 8 / 4) / (1 / 0.5 + 2 / 4)),
        (ev.NormalMeanVariance(prior_mean=1, prior_variance=1), [3, 5], 3),
        (ev.Proportion(3, 5), [1, 1, 0], 4 / 9),
        (ev.Proportion(0.5, 0.5), [1, 1], 1),
        (ev.Rate(2, 1), [3, 4], 8 / 3),
        (ev.Rate(1, 1), [0], 0),
    ],
)
def test_the_most_probable_value_is_the_mode_of_the_posterior(model, data, mode):
    assert ev.infer(model, data).most_probable == approx(mode, abs=1e-6)


def test_an_event_may_be_a_union_of_intervals():
    tails = ev.infer(ev.Proportion(), [1, 1, 1, 0]).event((0.9, np.inf), (0, 0.2))
    after = stats.beta(4, 2)
    assert (tails.prior, tails.posterior) == approx((0.3, after.cdf(0.2) + after.sf(0.9)))
    assert tails.name == "a proportion of 0 to 0.2 and 0.9 to 1"
