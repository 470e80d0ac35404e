"""Two means and two proportions: reference values, hard cases against brute force, and words."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from pytest import approx
from scipy import integrate, special, stats

import evteach as ev

UNIFORM, MEANS = ev.TwoProportions(a=1, b=1), ev.TwoMeans(0, 1, shape=2, rate=2)
X, Y = [0.3, 1.1, 0.8, 1.6, -0.2], [0.9, 0.1, 1.4]


def counts(model, n, successes):
    return ev.infer(model, model.summary(n=n, successes=successes))


def joint(model, difference, n):
    """The probability of every pair of counts, by a fine rule that crowds at both ends."""
    (one, two), (n, m) = (each.prior for each in model.each), model.sizes(n)
    steps = np.linspace(-5, 5, 1201 if one.a < 1000 else 4001)
    logits, rest = 3 * np.sinh(steps), 1 - abs(difference)
    u, v = rest * special.expit(logits), rest * special.expit(-logits)
    up, down = max(difference, 0), max(-difference, 0)
    logs = np.log([up + u, down + v, down + u, up + v])
    weights = (np.array([one.a, one.b, two.a, two.b]) - 1) @ logs + np.log(u * v * np.cosh(steps))

    def binomial(n, log_p, log_q):
        k = np.arange(n + 1)[:, None]
        return special.comb(n, k) * np.exp(k * log_p + (n - k) * log_q)

    return binomial(n, *logs[:2]) * special.softmax(weights) @ binomial(m, *logs[2:]).T


def marginal(model, n):
    each = zip(model.each, model.sizes(n), strict=True)
    return np.outer(*(stats.betabinom.pmf(range(n + 1), n, own.a, own.b) for own, n in each))


def test_reference_values_for_two_proportions():
    belief = ev.infer(UNIFORM, ([1] * 14 + [0] * 6, [1] * 7 + [0] * 13))
    found = belief.ratio(0), belief.strength(0), *belief.plausible[0], belief.plausible_content
    assert found == approx([0.246176, 0.017392, 0.106214, 0.590067, 0.910685], abs=1e-6)
    assert belief.estimate == approx(0.36404, abs=1e-5)
    assert ev.bias_against(UNIFORM, 0, n=[20, 100]) == approx([0.099528, 0.044910], abs=1e-6)
    in_favor = ev.bias_in_favor(UNIFORM, 0, n=[20, 100], delta=0.2)
    assert in_favor == approx([0.530775, 0.101204], abs=1e-6)


def test_reference_values_for_two_means():
    mass = ev.dataset("penguins").groupby("species")["body_mass_g"]
    groups = [mass.get_group(name).dropna() for name in ("Chinstrap", "Adelie")]
    belief = ev.infer(ev.TwoMeans(prior_mean=0, prior_variance=1, shape=2, rate=4e5), groups)
    assert belief.ratio(0) == approx(6.637716, abs=1e-6)
    assert (belief.estimate, *belief.plausible[0]) == approx([32.553, -96.152, 161.254], abs=1e-3)
    reported = {"n": [*map(len, groups)], "mean": [group.mean() for group in groups]}
    squares = [(len(group) - 1) * group.var() for group in groups]
    summary = belief.model.summary(**reported, sum_of_squares=squares)
    assert ev.infer(belief.model, summary).ratio(0) == approx(belief.ratio(0))


@pytest.mark.parametrize(
    ("shapes", "sizes", "value", "delta"),
    [
        ((1, 1), (1, 2), 0, 0.3),  # some ratios are exactly 1
        ((0.5, 0.5), (12, 12), 0.2, 0.2),
        ((0.1, 2.5, 0.3, 0.1), (6, 6), -0.1, 0.05),
        ((2, 50), (1, 12), 0, 0.01),
        ((1, 1), (30, 30), 0.999, 0.1),
        ((3, 1), (300, 2), -0.97, 0.2),
        ((3000, 1000, 500, 500), (40, 25), 0.26, 0.01),
        ((0.3, 0.6, 0.3, 40), (300, 300), 0.02, 0.02),
        ((300, 1, 1, 1), (250, 250), -0.1, 0.5),
    ],
)
def test_both_biases_agree_with_listing_every_pair_of_counts(shapes, sizes, value, delta):
    model, n = ev.TwoProportions(*shapes, allocation=sizes[1] / sizes[0]), sizes[0]
    bias, given = ev.hypothesis_bias(model, value, n=n, delta=delta), joint(model, value, n)
    ratios, close = given / marginal(model, n), 1e-7 if max(sizes) <= 200 else model.error
    assert bias.against == approx(given[ratios <= 1 + 1e-9].sum(), abs=close)
    worst = joint(model, bias.worst_truth or 1e-80, n)
    assert bias.in_favor == approx(worst[ratios >= 1 - 1e-9].sum(), abs=close)
    truths = np.linspace(-1, 1, 101)
    rivals = bias.chance_in_favor(truths[abs(truths - value) >= delta])
    assert rivals.max() <= bias.in_favor + model.error


@pytest.mark.parametrize("shapes", [(1, 1), (0.5, 0.5), (0.1, 3, 2, 0.2), (4000, 6000)])
@pytest.mark.parametrize("successes", [(0, 0), (9, 40), (9, 0), (0, 40), (4, 13)])
def test_inference_at_the_edges_agrees_with_the_likelihood(shapes, successes):
    model = ev.TwoProportions(*shapes, allocation=40 / 9)
    belief, values = counts(model, (9, 40), successes), np.array([-0.999, -0.3, 1e-4, 0.98])
    expected = [joint(model, v, 9)[successes] / marginal(model, 9)[successes] for v in values]
    assert belief.ratio(values) == approx(expected, rel=1e-5, abs=1e-80)
    grid = np.linspace(-1, 1, 400)
    ratios = belief.ratio(grid)
    assert [value in belief.plausible for value in grid] == list(ratios > 1)
    assert belief.ratio(belief.estimate) >= ratios.max() * (1 - 1e-7)
    assert belief.strength(belief.estimate) == approx(1, abs=1e-3)
    assert (belief.ratio(1) > 0) == (successes == (9, 0))
    assert "nan" not in belief._repr_html_()


def test_an_infinite_prior_density_is_refused_only_at_its_exact_value():
    jeffreys = ev.TwoProportions(0.5, 0.5)
    belief = counts(jeffreys, 20, (10, 9))
    assert belief.ratio(0) == 0 and belief.assess(0, delta=0.1).direction == "in favor"
    for call in lambda: belief.assess(0), lambda: ev.sample_size(jeffreys, 0, delta=0.1):
        with pytest.raises(ev.InputError, match="infinite density"):
            call()


def test_swapping_the_groups_changes_the_sign():
    one, other = ev.TwoProportions(2, 5, 1, 3, allocation=4), ev.TwoProportions(1, 3, 2, 5)
    other = other.like(other.summary(n=(32, 8), successes=(0, 0)))
    assert counts(one, (8, 32), (5, 6)).strength(0.3) == approx(
        counts(other, (32, 8), (6, 5)).strength(-0.3)
    )
    assert ev.bias_in_favor(one, 0.3, n=8, delta=0.2) == approx(
        ev.bias_in_favor(other, -0.3, n=32, delta=0.2)
    )
    assert ev.infer(MEANS, (X, Y)).estimate == approx(-ev.infer(MEANS, (Y, X)).estimate)


def test_large_groups_have_the_biases_of_the_normal_limit():
    """Given no difference the level p is uniform, and the ratio is the density of the estimate."""
    n = 20_000

    def against(p):
        return 2 * stats.norm.sf(np.sqrt(np.log(n / (4 * np.pi * p * (1 - p)))))

    assert ev.bias_against(UNIFORM, 0, n=n) == approx(integrate.quad(against, 0, 1)[0], rel=0.01)


def test_no_size_beyond_the_one_needed_lapses():
    model = ev.TwoProportions(50, 50, allocation=2)
    design = ev.sample_size(model, 0, delta=0.25, against=0.25, in_favor=0.1)
    sizes = np.arange(design.n - 1, 2 * design.n)
    against = ev.bias_against(model, 0, n=sizes)
    met = (against <= 0.25) & (ev.bias_in_favor(model, 0, n=sizes, delta=0.25) <= 0.1)
    assert met[1:].all() and not met[0] and "but not every one between" in str(design)
    assert f"{design.n} in the first group and {2 * design.n} in the second" in str(design)


def test_a_huge_second_group_leaves_the_biases_of_one_mean():
    two, one = ev.TwoMeans(0, 1, 1e6, 1e6, allocation=1e6), ev.NormalMean(0, 1, sigma=1)
    found, expected = (ev.hypothesis_bias(model, 0.3, n=7, delta=0.5) for model in (two, one))
    assert (found.against, found.in_favor) == approx(
        [expected.against, expected.in_favor], abs=1e-3
    )


def test_elicited_priors_are_sure_of_their_ranges():
    means = ev.TwoMeans.elicit(-3, 5, sigma_low=1, sigma_high=4, allocation=2)
    assert means.prior.ppf(np.array([0.005, 0.995])) == approx([-3, 5]) and means.allocation == 2
    shares = ev.TwoProportions.elicit(0.2, 0.6, second=(0, 0.1))
    assert np.diff(stats.beta.cdf([0.2, 0.6], shares.a, shares.b)) == approx(0.99)
    assert stats.beta.cdf(0.1, shares.second_a, shares.second_b) == approx(0.99)


def test_the_model_check_notices_unequal_variances_pairs_and_order():
    rng = np.random.default_rng(1)
    x, y = rng.normal(size=(2, 40))
    unequal = ev.check_model(MEANS, (x, 3 * y[:25]))
    ratio = x.var(ddof=1) / np.var(3 * y[:25], ddof=1)
    assert unequal.probabilities["variance ratio"] == approx(2 * stats.f.cdf(ratio, 39, 24))
    paired = ev.check_model(MEANS, (x, x + y / 2))
    assert paired.probabilities["pairing"] == approx(stats.pearsonr(x, x + y / 2).pvalue)
    assert "one column of their differences" in str(paired)
    runs = ev.check_model(UNIFORM, (x > 0, [0] * 9 + [1] * 12 + [0] * 9))
    for check, part in (unequal, "variance ratio"), (paired, "pairing"), (runs, "order"):
        assert check.worst_part == part and check.probability < 0.001
        assert check.plot(Figure().subplots()).has_data()
    assert ev.check_model(MEANS, (x, y + 50)).probability > 0.05  # a difference is no misfit


def test_the_prior_check_names_the_group_and_the_repair_ends_the_conflict():
    model = ev.TwoProportions(5, 20, groups=("treated", "control"))
    summary = model.summary(n=(10, 300), successes=(9, 60))
    check, repair = ev.prior_conflict(model, summary), ev.repair_prior(model, summary)
    assert (check.worst_part, check.probability) == ("treated group", approx(0.00011669, rel=1e-4))
    assert repair.factor > 1 and ev.prior_conflict(repair.model, summary).probability > 0.05
    far = ev.repair_prior(ev.TwoMeans(9, 0.01, 2, 2), (X, Y))
    assert far.before.worst_part == "difference" and far.after.probability > 0.05


@pytest.mark.parametrize(
    ("model", "data"),
    [
        (ev.TwoMeans(0, 1, 2, 2, groups=("new", "old")), (X, Y)),
        (ev.TwoProportions(groups=("new", "old")), ([1, 0, 1], [0, 0])),
    ],
)
def test_every_sentence_on_the_difference_says_which_way_it_is_taken(model, data):
    belief = ev.infer(model, data)
    for result in (
        belief,
        belief.assess(0),
        belief.assess(0, delta=0.1),
        belief.event((0, 1)),
        belief.point_mass(0),
        ev.hypothesis_bias(model, 0, n=5, delta=0.2),
        ev.estimation_bias(model, n=300, delta=0.2),
        ev.sample_size(model, 0, delta=0.2, max_n=5),
    ):
        assert "(new minus old)" in str(result)
    assert "new minus old" in belief.plot(Figure().subplots()).get_xlabel()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: ev.infer(MEANS, (X, [])), "no observations in the second group"),
        (lambda: ev.infer(UNIFORM, (pd.Series([]), [1])), "no observations in the first group"),
        (lambda: ev.infer(MEANS, (X, Y, X)), "two groups.*got 3"),
        (lambda: ev.infer(MEANS, X), "got one column"),
        (lambda: ev.infer(MEANS, pd.DataFrame({"a": X, "b": X})), "got a DataFrame"),
        (lambda: ev.infer(MEANS, (X, [2, 2, 2])), "Every value in the second group is 2"),
        (lambda: MEANS.summary(n=5, mean=(1, 2), sum_of_squares=(0, 4)), "a constant one"),
        (lambda: ev.infer(MEANS, ([1, np.nan], Y)), "In the first group.*finite"),
        (lambda: ev.infer(UNIFORM, ([0, 1], [0, 2])), "In the second group.*at most 1"),
        (lambda: ev.infer(ev.TwoMeans(), (np.multiply(X, 900), Y)), "TwoMeans.elicit"),
        (lambda: ev.infer(MEANS, UNIFORM.summary(n=3, successes=(1, 2))), "must be possible"),
        (lambda: UNIFORM.summary(n=(3, 4), successes=(4, 4)), "successes must be at most 3"),
        (lambda: UNIFORM.summary(n=(3, 4, 5), successes=(1, 1)), "one for each group"),
        (lambda: ev.hypothesis_bias(UNIFORM, 0, n=(20, 40), delta=0.1), "allocation"),
        (lambda: ev.bias_against(UNIFORM, 1.1, n=5), "at most 1"),
        (lambda: ev.bias_against(ev.TwoProportions(allocation=9), 0, n=10**6), "at most 555,555"),
        (lambda: ev.TwoProportions(0.01, 1), "at least 0.1"),
        (lambda: ev.TwoProportions.elicit(-0.2, 0.2), "not for their difference"),
        (lambda: ev.TwoMeans(allocation=0), "allocation must be"),
        (lambda: ev.TwoMeans(groups=("a", "a")), "two different names"),
    ],
)
def test_refusals_name_the_cause(call, cause):
    with pytest.raises(ev.InputError, match=cause):
        call()


def test_a_sample_size_below_where_the_search_starts_is_found():
    model = ev.TwoProportions()
    n = ev.sample_size(model, delta=0.4, against=0.1, in_favor=0.1).n
    before, at = (ev.estimation_bias(model, n=size, delta=0.4) for size in (n - 1, n))
    assert n < model.first_size / 4
    assert max(at.against, at.in_favor) <= 0.1 < max(before.against, before.in_favor)


@pytest.mark.parametrize(
    ("model", "data", "direction"),
    [
        (ev.TwoProportions(100, 100, allocation=10), ([1] * 2000, [1] * 20_000), "in favor"),
        (ev.NormalMean(0, 0.001, 1), [0.0] * 500, "in favor"),
        (ev.NormalMean(0, 0.001, 1), [9.0] * 10, "against"),
    ],
)
def test_a_cell_that_holds_nearly_all_belief_still_has_a_direction(model, data, direction):
    belief = ev.infer(model, data)
    found = belief.assess(0, delta=0.3)
    assert abs(found.log_ratio) < 1e-9
    assert found.direction == belief.event((-0.3, 0.3)).direction == direction
    assert len(found.plausible) == 1 and (0 in found.plausible) == (direction == "in favor")
    assert "the ratio is just" in str(found)


@pytest.mark.parametrize("shapes", [(0.5, 0.5), (0.1, 3), (0.5, 5, 5, 0.5)])
def test_the_worst_truth_is_found_under_priors_piled_at_an_end(shapes):
    truths = np.r_[np.linspace(-1, 1, 41), -0.001, 0.001]
    for value in -0.9, 0.02, 0.3:
        bias = ev.hypothesis_bias(ev.TwoProportions(*shapes), value, n=10, delta=0.2)
        rivals = bias.chance_in_favor(truths[abs(truths - value) >= 0.2])
        assert rivals.max() <= bias.in_favor + 1e-6
