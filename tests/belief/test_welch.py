"""Two means with their own variances, against scipy, brute force and simulation."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

import evteach as ev
from evteach.belief.models.welch import WelchMeans, evened

MODEL = WelchMeans.elicit(-6, 6, sigma_low=0.5, sigma_high=4)


@pytest.mark.parametrize("seed", range(20))
def test_the_test_is_welchs_and_the_deviance_is_the_least_of_all_common_means(seed):
    rng = np.random.default_rng(seed)
    sizes, (value, *centers) = rng.integers(2, 40, 2), rng.normal(0, 3, 3)
    x, y = groups = [*map(rng.normal, centers, rng.lognormal(size=2), sizes)]
    theirs, fit = stats.ttest_ind(x - value, y, equal_var=False), MODEL.read(groups)
    assert (MODEL.p_value(fit, value)[1], fit.df) == approx(
        (theirs.pvalue, theirs.df), abs=0, rel=1e-6
    )
    assert MODEL.like(fit).layout(len(x)) == approx((fit.information, fit.df))
    first, second = evened(groups)
    assert stats.ttest_ind(first - value, second).statistic == approx(theirs.statistic)
    means = np.linspace(x.mean() - value, y.mean(), 10_001)[:, None]
    grid = sum(len(g) * np.log(((g - means) ** 2).mean(axis=1) / g.var()) for g in (x - value, y))
    squares = sizes * [x.var(), y.var()]
    assert MODEL.deviance(value, sizes, np.array(fit.means), squares) == approx(
        grid.min(), abs=1e-3
    )


def test_a_resample_with_a_constant_group_fixes_the_common_mean_there():
    found = MODEL.deviance(0, np.array([3, 10]), np.array([2.0, 0]), np.array([0, 10.0]))
    assert found == approx(10 * np.log(1 + 2**2))


@pytest.mark.parametrize(("n", "m", "ratio"), [(8, 80, 16), (80, 8, 16), (10, 10, 1)])
def test_a_true_zero_meets_the_stated_error_rates(n, m, ratio):
    rng, sizes, variances = np.random.default_rng(1), np.array([n, m]), np.array([ratio, 1])
    variances = variances / np.average(variances, weights=1 / sizes)
    rejected, against = [], []
    for precision in rng.gamma(MODEL.shape + 0.5, 1 / MODEL.rate, 1500):
        own = variances / precision
        mean, squares = rng.normal(0, np.sqrt(own / sizes)), own * rng.chisquare(sizes - 1)
        fit = MODEL.summary(n=sizes, mean=mean, sum_of_squares=squares)
        rejected.append(MODEL.p_value(fit, 0)[1] < 0.05)
        against.append(MODEL.log_ratio(0, fit) < 0)
    planned = MODEL.like(
        MODEL.summary(n=sizes, mean=(0, 0), sum_of_squares=variances * (sizes - 1))
    )
    assert np.mean(rejected) == approx(0.05, abs=0.017)
    assert np.mean(against) == approx(ev.bias_against(planned, 0, n=n), abs=0.025)


def test_only_the_models_with_one_sigma_object_to_two():
    rng = np.random.default_rng(1)
    x, y = rng.normal(0, 5, 20), rng.normal(0, 1, 60)
    assert ev.check_model(MODEL, (x, y)).probability > 0.05
    table = {"y": np.r_[x, y], "g": np.repeat(["a", "b"], [20, 60])}
    for model, data in (ev.TwoMeans(), (x, y)), (ev.Coefficient("y ~ g", "g"), table):
        assert "seven_steps gives each its own" in str(ev.check_model(model, data))
