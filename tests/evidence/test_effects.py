"""Coefficients on the user's own scale, and the local interval."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats

import evteach as ev
from evteach.evidence.fitting import fit
from evteach.words import from_log


@pytest.fixture
def data():
    rng = np.random.default_rng(1)
    table = pd.DataFrame({"x": rng.normal(50, 4, 90), "z": rng.uniform(1, 3, 90)})
    table = table.assign(g=rng.choice([*"cab"], 90), h=rng.choice([*"qp"], 90))
    return table.assign(y=200 + 0.5 * table.x + 2 * (table.g == "b") + rng.normal(size=90))


def by_term(result):
    return result.effects[result.effects.model == result.reference].set_index("term")


@pytest.mark.parametrize(
    "right",
    [
        "x + g",
        "x * z",
        "g * h",
        "x * g",
        "0 + g + x",
        "g / x",
        "x + I(x**2) + I(x**3)",
        "0 + x",
        "x:g",
        "0 + g + x * h",
    ],
)
def test_coefficients_of_the_data_and_of_a_resample_equal_statsmodels(data, right):
    def peer(rows):
        found = smf.ols(f"y ~ {right}", rows).fit().params
        names = [
            n.replace("T.", "").replace("I(x ** 2)", "x²").replace("I(x ** 3)", "x³")
            for n in found.index
        ]
        return pytest.approx(dict(zip(names, found, strict=True)), rel=1e-6)

    found = by_term(ev.compare(data, f"y ~ {right}", "y ~ z", n_resamples=5))
    assert found.estimate.to_dict() == peer(data)
    counts = np.bincount(np.random.default_rng(1).integers(90, size=90), minlength=90)
    family = fit(data, {"a": f"y ~ {right}", "b": "y ~ z"}, None, None).family
    drawn = family.score(counts[None] * 1.0).estimates[: len(found), 0]
    assert dict(zip(found.index, drawn, strict=True)) == peer(data.loc[data.index.repeat(counts)])


def test_intervals_are_near_the_usual_ones_and_the_sentence_gives_the_direction(data):
    result = ev.compare(data, "y ~ x + g", "y ~ x", rng=1)
    usual = smf.ols("y ~ x + g", data).fit(cov_type="HC1").conf_int(0.1).loc["g[T.b]"]
    assert by_term(result).loc["g[b]", ["low", "high"]].tolist() == pytest.approx(
        [*usual], abs=0.05
    )
    assert list(result.effects) == ["model", "term", "estimate", "low", "high"]
    assert (
        "y is higher where g is b than where it is a" in result.direction
        and result.direction in str(result)
    )


def test_the_reference_level_is_the_first_that_is_stated_or_sorted(data):
    for column, terms in (
        (pd.Categorical(data.g, [*"cba"]), ["g[b]", "g[a]"]),
        (data.g.map({"a": "plot 10", "b": "plot 2", "c": "Plot 9"}), ["g[Plot 9]", "g[plot 10]"]),
    ):
        assert (
            by_term(ev.compare(data.assign(g=column), "y ~ g", "y ~ 1")).index[1:].tolist() == terms
        )


def test_a_slope_in_time_is_for_a_day_and_an_offset_costs_no_digits(data):
    table = data.assign(
        t=pd.Timestamp("2024-01-01") + pd.to_timedelta(data.x, "D"), far=data.x + 1e9
    )
    results = [
        ev.compare(table, f"y ~ {x} + {x}^2", "y ~ 1", n_resamples=5) for x in ("x", "t", "far")
    ]
    squares = [by_term(result).estimate.iloc[-1] for result in results]
    assert squares == pytest.approx([squares[0]] * 3, rel=1e-4)


@pytest.mark.parametrize("family, y", [("normal", "y"), ("poisson", "round(y)")])
def test_a_rare_level_has_an_interval_from_the_resamples_that_hold_it(data, family, y):
    table = data.assign(g=data.g.mask(data.index < 3, "rare"), y=data.y + 100 * (data.index < 3))
    found = by_term(ev.compare(table, f"{y} ~ g", f"{y} ~ 1", family=family, rng=1)).loc["g[rare]"]
    assert 0.97 * found.estimate < found.low < found.estimate < found.high < 1.03 * found.estimate


@pytest.mark.parametrize("group", ["", " + (1 | site)"])
def test_nothing_bounds_an_effect_that_rests_on_one_row_or_group(data, group):
    site = data.index // (5 if group else 1)
    table = data.assign(site=site, lone=site == 0)
    result = ev.compare(table, f"y ~ x + lone{group}", f"y ~ x{group}", n_resamples=300, rng=1)
    lone, x = (by_term(result).loc[term] for term in ("lone", "x"))
    assert (lone.low, lone.high) == (-np.inf, np.inf) and np.isfinite([x.low, x.high]).all()
    assert f"from too few {'groups' if group else 'rows'} to bound it" in result.direction


@pytest.mark.parametrize("y, family", [("y", None), ("h", None), ("round(y)", "poisson")])
def test_coefficients_that_the_data_cannot_tell_apart_are_not_given(data, y, family):
    table = data.assign(both=data.x + data.z)
    models = f"{y} ~ x + z + both + g", f"{y} ~ x + g"
    result = ev.compare(table, *models, family=family, n_resamples=20, rng=1)
    plain = ev.compare(table, f"{y} ~ x + z + g", models[1], family=family, n_resamples=20, rng=1)
    expected = by_term(plain).drop(["x", "z"]).estimate
    assert by_term(result).estimate.to_dict() == pytest.approx(expected.to_dict(), rel=1e-4)
    assert "cannot determine the effect of x, z and both" in str(result) and not result.direction


def test_the_local_interval_scores_the_data_under_each_resamples_fit(data):
    models = "y ~ x + g", "y ~ z"
    counts = np.bincount(np.random.default_rng(1).integers(90, size=90), minlength=90)
    expected = []
    for model in models:
        drawn = smf.ols(model, data.loc[data.index.repeat(counts)]).fit()
        likelihood = stats.norm.logpdf(data.y, drawn.predict(data), (drawn.ssr / 90) ** 0.5).sum()
        expected.append((len(drawn.params) + 1) * np.log(90) - 2 * likelihood)
    family = fit(data, dict(zip("ab", models, strict=True)), None, None).family
    assert family.score(counts[None] * 1.0).local[:, 0] == pytest.approx(expected)
    result = ev.compare(data, *models, rng=1)
    assert result.local_interval == pytest.approx(
        np.quantile(result.local_replicates, [0.05, 0.95])
    )
    assert np.ptp(result.local_interval) < np.ptp(result.interval) / 2
    assert ev.compare(data, "h ~ x", "h ~ 1", n_resamples=5).local_interval is None


@pytest.mark.parametrize(
    "model, sentence",
    [
        ("y ~ C(code)", "y is higher where code is 1 than where it is 0: the difference is 1.32"),
        ("y ~ code", "y is higher where code is 1 than where it is 0: the difference is 1.32"),
        ("I(y > 225) ~ x", "the odds that y > 225 are higher for each rise of 1 in x"),
        ("h ~ I(h == 'p')", "is estimated as 0, since some rows are fitted perfectly."),
    ],
)
def test_the_sentence_says_what_is_compared(data, model, sentence):
    table, null = data.assign(code=(data.g == "b") * 1), model.split("~")[0] + "~ 1"
    assert sentence in ev.compare(table, model, null, n_resamples=50, rng=1).direction


def test_a_ratio_prints_its_digits_in_any_units(data):
    table = data.assign(yes=data.y > 225, tiny=data.x / 1e4, huge=data.x * 1e4)
    plain, tiny, huge = (
        ev.compare(table, f"yes ~ {x}", "yes ~ 1", n_resamples=99, rng=1).parameters[1]
        for x in ("x", "tiny", "huge")
    )
    assert tiny.printed[0].endswith(from_log(1e4 * np.log(plain.estimate))[-4:])
    assert len({*huge.printed}) == 3 and huge.per(1e4).printed == plain.printed


def test_a_regression_counts_one_label_or_successes_in_trials(data):
    table = data.assign(**{"no. hit": data.z.round(), "all - tried": 3})
    for model, formula in (
        (ev.Regression("g", ["x"], success="a"), "I(g == 'a') ~ x"),
        (ev.Regression("no. hit", trials="all - tried"), "cbind(`no. hit`, 3 - `no. hit`) ~ 1"),
    ):
        expected = pytest.approx(ev.sic(table, formula))
        assert ev.sic(table, model) == expected == ev.sic(table, model.formula())
    with pytest.raises(ev.InputError, match="success must be one of 'a', 'b', 'c'"):
        ev.sic(data, ev.Regression("g", success="d"))


def test_the_effect_of_two_small_groups_is_covered_as_often_as_claimed():
    rng, arm = np.random.default_rng(1), np.arange(10) % 2
    tables = ({"y": y, "arm": arm} for y in rng.normal(size=(400, 10)))
    found = (ev.compare(t, "y ~ arm", "y ~ 1", n_resamples=300, rng=rng) for t in tables)
    covered = [each.parameters[1].low < 0 < each.parameters[1].high for each in found]
    assert 0.875 < np.mean(covered) < 0.95
