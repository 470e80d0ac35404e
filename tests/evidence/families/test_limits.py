"""Fits at the end of what a model allows, and responses that a family cannot have."""

import numpy as np
import pytest
from scipy import stats

import evteach as ev
from evteach.numerics import newton

pytestmark = pytest.mark.filterwarnings("error")


def effect(result, term):
    return result.effects.query("model == @result.reference").set_index("term").loc[term]


def test_under_complete_separation_the_likelihood_is_one():
    table = {"x": np.arange(40.0) ** 2, "y": np.arange(40) > 24}
    assert ev.sic(table, "y ~ x") == pytest.approx(2 * np.log(40), abs=1e-4)
    result = ev.compare(table, "y ~ x", "y ~ 1", n_resamples=300, rng=1)
    assert effect(result, "x").estimate == effect(result, "x").low == np.inf
    assert result.verdict.secure and not result.n_failed
    assert "separation" in str(result) and "nan" not in str(result)


@pytest.mark.parametrize("family", ["binomial", "poisson", "negative_binomial"])
@pytest.mark.parametrize("group", ["", " + (1 | site)"])
def test_an_all_zero_group_is_fitted_perfectly(field, family, group):
    if group and family == "negative_binomial":
        group = ""
    y = "yes" if family == "binomial" else "count"
    table = field.assign(**{y: field[y].where(field.g != "b", 0)})
    model, rest = f"{y} ~ x + g{group}", table[table.g != "b"]
    k = 4 + (bool(group) or family == "negative_binomial")
    expected = ev.sic(rest, model, family=family) - (k - 1) * np.log(len(rest))
    assert ev.sic(table, model, family=family) - k * np.log(len(table)) == pytest.approx(
        expected, abs=1e-4
    )
    result = ev.compare(table, model, f"{y} ~ x{group}", family=family, n_resamples=60, rng=1)
    assert (
        effect(result, "g[b]").high
        == 0
        < effect(result, "g[c]").low
        < effect(result, "g[c]").high
        < 30
    )
    assert not result.n_failed and not result.n_reduced and "nan" not in str(result)


@pytest.mark.parametrize("y, family", [("y", None), ("yes", None), ("y", "poisson")])
def test_groups_that_are_all_alike_have_a_variance_of_zero(y, family):
    table = {"site": np.arange(120) // 6, "y": [0, 1, 2, 2, 3, 5] * 20, "yes": [0, 1, 1] * 40}
    result = ev.compare(
        table, f"{y} ~ (1 | site)", f"{y} ~ 1", family=family, n_resamples=50, rng=1
    )
    np.testing.assert_allclose([result.evidence, *result.interval], -np.log(120), atol=1e-5)
    assert "estimated as 0" in str(result)


def test_counts_with_little_scatter_have_an_infinite_theta():
    y = np.random.default_rng(1).binomial(40, 0.6, 150)
    result = ev.compare(
        {"y": y}, "y ~ 1", "y ~ 1", family=["negative_binomial", "poisson"], n_resamples=50
    )
    np.testing.assert_allclose([result.evidence, *result.interval], -np.log(150), atol=1e-5)
    assert "θ is infinite" in str(result) and not result.n_failed
    expected = np.log(150) - 2 * stats.poisson.logpmf(y, y.mean()).sum()
    assert ev.sic({"y": y}, "y ~ 1", family="poisson") == pytest.approx(expected)


def test_a_fit_that_does_not_converge_is_counted_or_refused(field, monkeypatch):
    models = "yes ~ x", "yes ~ 1"
    steps = ev.compare.steps(field, *models, n_resamples=20_000, independent=True, rng=1)
    assert next(steps)[1].n_failed == 0
    monkeypatch.setattr(newton, "_MOST_STEPS", 1)
    *_, (_, result) = steps
    assert result.n_failed > 1000 and result.n_undefined == 0 and not result.verdict.secure
    assert f"In {result.n_failed:,} of 20,000 resamples a fit failed" in str(result)
    monkeypatch.setattr(newton, "_MOST_STEPS", 0)
    with pytest.raises(ev.InputError, match="did not converge"):
        ev.sic(field, models[0])


@pytest.mark.parametrize(
    "model, family, message",
    [
        ("count - 1 ~ x", "poisson", r"whole numbers from 0.*got -1 in row \d"),
        ("hours ~ x", "negative_binomial", r"whole numbers.*in row 0"),
        ("cbind(hits, 3 - hits) ~ x", None, r"more successes than trials in row \d"),
        ("cbind(hours, hits) ~ x", None, "successes must be whole"),
        ("cbind(0 * hits, hits) ~ x", None, "no successes"),
        ("cbind(hits) ~ x", None, "two columns"),
        ("cbind(hits, misses) ~ x", "poisson", "must be binomial"),
        ("count ~ x", "binomial", "cbind"),
        ("g ~ x", None, r"I\(g == 'c'\)"),
        ("one ~ x", "poisson", "constant, always 1"),
        ("y ~ (1 | one)", None, "single group"),
        ("y ~ (1 | x)", None, "each has only one"),
        ("site ~ x + (1 | site)", None, "never varies within"),
        ("I(site > 5) ~ x + (1 | site)", None, "never varies within"),
        ("count ~ (1 | site)", "negative_binomial", "normal, binomial and Poisson"),
        ("y ~ (x | site)", None, "an intercept for one grouping"),
        ("y ~ (1 + x || site)", None, "an intercept for one grouping"),
        ("y ~ (1 | site) + (1 | g)", None, "an intercept for one grouping"),
        ("y ~ (1 | site/g)", None, "an intercept for one grouping"),
        ("y ~ x * offset(hours)", None, "by itself"),
        ("y ~ offset(g)", None, "column of numbers"),
        ("y ~ lag(y, 0)", None, "at least 1"),
        ("y ~ x", "gamma", "family must be one of"),
    ],
)
def test_refusals(field, model, family, message):
    with pytest.raises(ev.InputError, match=message):
        ev.sic(field.assign(one=1), model, family=family)


def test_models_that_cannot_be_compared(field):
    with pytest.raises(ev.InputError, match="a density is not a probability"):
        ev.compare(field, "count ~ x", "count ~ x", family=("normal", "poisson"))
    with pytest.raises(ev.InputError, match="one grouping"):
        ev.compare(field, "y ~ (1 | site)", "y ~ (1 | g)")


def test_whole_numbers_are_told_of_the_count_families(field):
    for y, family, told in ("count", None, True), ("count", "normal", False), ("y", None, False):
        notes = ev.compare(field, f"{y} ~ x", f"{y} ~ 1", family=family, n_resamples=50).notes
        assert any('"poisson" or family="negative_binomial"' in note for note in notes) == told


def test_no_verdict_from_few_groups_is_secure(field):
    table, models = field.assign(y=field.y + field.x), ("y ~ x + (1 | site)", "y ~ (1 | site)")
    assert ev.compare(table, *models, rng=1).verdict.secure
    few = ev.compare(table[table.site < 7], *models, rng=1)
    assert few.interval[0] > 4 and few.verdict.secure is False and "groups, no verdict" in str(few)


@pytest.mark.parametrize("groups", [2, 3, 4])
@pytest.mark.parametrize("level", [0.9, 0.999])
def test_very_few_groups_get_an_interval_that_is_never_secure(groups, level):
    x, noise = np.random.default_rng(1).normal(size=(2, 60))
    data = {"x": x, "y": 2 * x + noise, "g": np.arange(60) % groups}
    result = ev.compare(data, "y ~ x + (1 | g)", "y ~ (1 | g)", confidence_level=level, rng=1)
    assert 4 < result.interval[0] < result.evidence and str(result.verdict) == "strong but insecure"


def test_every_resample_converges_when_its_variance_falls_to_zero():
    """Newton's steps could leap between two values of the same likelihood."""
    from statsmodels.datasets import grunfeld

    models = (f"invest ~ value + {more}lag(invest) + (1 | firm)" for more in ("capital + ", ""))
    assert ev.compare(grunfeld.load_pandas().data, *models, rng=1).n_failed == 0


def test_a_level_with_no_trials_has_no_effect_and_no_nan():
    data = {"s": [3, 5, 2, 8, 7, 6, 0, 0], "f": [7, 5, 8, 2, 3, 4, 0, 0], "g": [*"aaabbbcc"]}
    result = ev.compare(data, "cbind(s, f) ~ g", "cbind(s, f) ~ 1", n_resamples=50, rng=1)
    assert result.effects.estimate.tolist() == pytest.approx([0.5, 14 / 3, 31 / 29])
    assert "cannot determine the effect of g[c]" in str(result)


def test_a_far_row_that_was_not_drawn_cannot_spoil_a_negative_binomial_fit():
    rng = np.random.default_rng(1)
    x = np.append(rng.normal(size=39), 5000)
    y = np.append(rng.negative_binomial(2, 2 / (2 + np.exp(1 + x[:-1]))), 3)
    result = ev.compare({"x": x, "y": y}, "y ~ x", "y ~ 1", family="negative_binomial", rng=1)
    assert result.n_failed == 0


def test_groups_that_each_give_one_answer_have_an_infinite_variance():
    """In the limit a group is one trial, and the model with x fits both shares exactly."""
    y = np.repeat([1, 0, 1, 0, 1], [32, 8, 8, 33, 1])
    table = {"y": y, "x": np.arange(82) < 40, "nest": np.arange(82) // 2}
    models = "y ~ x + (1 | nest)", "y ~ (1 | nest)"
    counts, evidence = ev.resample_rows(table, *models, n_resamples=8, rng=1)
    pure = counts[:, -1] == 0
    assert len(evidence) == 8 and pure.any()
    for drawn, found in zip(counts[pure, :-2:2], evidence[pure], strict=True):
        cells = np.add.reduceat(drawn, [0, 16, 20, 24]).reshape(2, 2)
        g = stats.chi2_contingency(cells, correction=False, lambda_=0).statistic
        assert found == pytest.approx(g - np.log(82), abs=0.03)


def test_pairs_that_only_ever_change_one_way_have_an_infinite_variance():
    kinds = np.array([30, 1, 3])
    y = np.repeat([[0, 0], [0, 1], [1, 1]], kinds, axis=0).ravel()
    table = {"y": y, "after": np.arange(68) % 2, "id": np.arange(68) // 2}
    result = ev.compare(table, "y ~ after + (1 | id)", "y ~ after", n_resamples=2, rng=1)
    limit = 3 * np.log(68) - 2 * kinds @ np.log(kinds / 34)
    assert ev.sic(table, result.reference) == pytest.approx(limit, abs=0.03)
    assert effect(result, "after").estimate == np.inf and "are infinite" in str(result)


def test_under_separation_the_interval_reaches_the_expected_evidence():
    """With 30 rows an arm and chances of 5% and 95%, a fifth of all studies look this clear."""
    cells = np.arange(31)
    weights = np.outer(stats.binom.pmf(cells, 30, 0.05), stats.binom.pmf(cells, 30, 0.95))
    entropy = stats.bernoulli.entropy
    apart = entropy(cells / 30)[:, None] + entropy(cells / 30)
    gains = 120 * entropy((cells[:, None] + cells) / 60) - 60 * apart
    table = {"y": np.arange(60) > 30, "arm": np.arange(60) >= 30}
    low, high = ev.compare(table, "y ~ arm", "y ~ 1", rng=1).interval
    assert 40 < low < np.sum(weights * gains) - np.log(60) < high


def test_pairs_that_all_change_by_as_much_are_a_perfect_fit():
    before, after = np.arange(24) // 2 % 7, np.arange(24) % 2
    table = {"y": before + 2.0 * after, "after": after, "id": np.arange(24) // 2}
    models = "y ~ after + (1 | id)", "y ~ (1 | id)"
    with pytest.raises(ev.InputError, match="perfect fit within the groups"):
        ev.compare(table, *models)
    table["y"][-1] += 1
    counts, evidence = ev.resample_rows(table, *models, n_resamples=30, rng=1)
    assert np.array_equal(evidence == np.inf, counts[:, -1] == 0) and len(evidence) == 30
    result = ev.compare(table, *models, n_resamples=100, rng=1)
    assert result.verdict.secure and not result.n_failed and "nan" not in str(result)
