"""One coefficient of a formula, against statsmodels and against two means."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from matplotlib.figure import Figure
from pytest import approx

import evteach as ev

PRIOR = {"prior_mean": 0, "prior_variance": 1, "shape": 2, "rate": 4e5}
BIRDS = ev.dataset("penguins").rename(columns={"body_mass_g": "mass", "bill_depth_mm": "depth"})
BIRDS = BIRDS.assign(both=BIRDS.depth + BIRDS.year, three=3.0, zero=0.0)


def test_reference_values():
    formula = "stack_loss ~ air_flow + water_temp + acid_conc"
    model = ev.Coefficient(formula, "acid_conc", prior_mean=0, prior_variance=0.1, shape=2, rate=20)
    belief = ev.infer(model, ev.dataset("stackloss"))
    assert belief.ratio(0) == approx(4.2429, abs=1e-4)
    assert belief.plausible[0] == approx([-0.46225, 0.15531], abs=1e-5)


@pytest.mark.parametrize(
    ("formula", "term", "theirs", "their_term"),
    [
        ("mass ~ sex + species", "sex", None, "sex[T.male]"),
        ("mass ~ sex + species", "species[Gentoo]", None, "species[T.Gentoo]"),
        ("mass ~ sex * depth", "depth", None, "depth"),
        ("mass ~ sex * depth", "depth:sex", None, "sex[T.male]:depth"),
        ("mass ~ C(year) + depth", "year[2009]", None, "C(year)[T.2009]"),
        ("mass ~ depth", "Intercept", None, "Intercept"),
        ("log(mass) ~ 0 + depth", "depth", "np.log(mass) ~ 0 + depth", "depth"),
        ("mass ~ depth + depth^2", "depth^2", "mass ~ depth + I(depth**2)", "I(depth ** 2)"),
        ("mass ~ depth + offset(both)", "depth", "I(mass - both) ~ depth", "depth"),
        ("mass ~ depth + year + both + sex", "sex", "mass ~ depth + year + sex", "sex[T.male]"),
    ],
)
def test_the_fit_is_that_of_statsmodels(formula, term, theirs, their_term):
    model, fit = ev.Coefficient(formula, term, **PRIOR), smf.ols(theirs or formula, BIRDS).fit()
    reported = model.summary(
        n=fit.nobs,
        coefficients=len(fit.params),
        estimate=fit.params[their_term],
        standard_error=fit.bse[their_term],
        sigma=fit.scale**0.5,
    )
    ours = model.read(BIRDS)
    for name in "n", "estimate", "sum_of_squares", "information", "df":
        assert getattr(ours, name) == approx(getattr(reported, name), rel=1e-8)


def test_a_factor_of_two_levels_is_two_means():
    belief = ev.infer(ev.Coefficient("mass ~ sex", "sex", **PRIOR), BIRDS)
    groups = [BIRDS.mass[BIRDS.sex == sex] for sex in ("male", "female")]
    two = ev.infer(ev.TwoMeans(**PRIOR), groups)
    assert belief.log_ratio([0, 700]) == approx(two.log_ratio([0, 700]))
    assert ev.bias_in_favor(belief.model, 0, n=333, delta=200) == approx(
        ev.bias_in_favor(two.model, 0, n=168, delta=200)
    )
    assert "333 rows (after 11 with missing values)" in str(belief)
    assert "sex[male] minus sex[female]" in str(belief.assess(0))


def test_a_frequency_table_is_its_rows_written_out():
    table = {"y": [1, 2, 4, 2, 3, 5], "x": [0, 0, 0, 1, 1, 1], "count": [3, 5, 2, 4, 0, 6]}
    rows = {name: np.repeat(table[name], table["count"]) for name in "xy"}
    counted, plain = (
        ev.Coefficient("y ~ x", "x", 0, 1, 2, 2, frequency=f) for f in ("count", None)
    )
    assert ev.infer(counted, table).ratio(0) == approx(ev.infer(plain, rows).ratio(0))
    assert "order" not in ev.check_model(counted, table).probabilities
    with pytest.raises(ev.InputError, match="frequency table"):
        ev.infer(plain, table)


def test_a_planned_design_needs_no_table():
    """A balanced column of 0s and 1s has variance 1/4."""
    planned = ev.Coefficient.elicit(
        "y ~ g", "g", -2, 2, sigma_low=1, sigma_high=2, information=0.25, coefficients=2
    )
    two = ev.TwoMeans.elicit(-2, 2, sigma_low=1, sigma_high=2)
    rows, each = (ev.sample_size(model, 0, delta=0.5).n for model in (planned, two))
    assert (rows + 1) // 2 == each
    assert ev.sample_size(planned, 0, delta=0.5, against=1, in_favor=1).n == 3


@pytest.mark.parametrize(
    ("part", "make"),
    [
        ("curvature", lambda x, noise: x + x**2 + noise),
        ("evenness of spread", lambda x, noise: noise * np.exp(x / 2)),
        ("shape", lambda x, noise: x + np.sign(noise) + noise / 9),
        ("order", lambda x, noise: x + np.convolve(noise, [1, 1, 1], "same")),
    ],
)
def test_the_model_check_finds_each_fault(part, make):
    x, noise = np.random.default_rng(2).normal(size=(2, 150))
    check = ev.check_model(ev.Coefficient("y ~ x", "x"), {"y": make(x, noise), "x": x})
    assert check.worst_part == part and check.probability < 0.001
    assert check.fits[0] == approx(np.polyval(np.polyfit(x, make(x, noise), 1), x))
    assert check.fits.sum(axis=0) == approx(make(x, noise))
    assert check.plot(Figure().subplots()).has_data()


@pytest.mark.parametrize("keys", [["g", "y"], ["h", "y"], ["h"], ["g", "u"]])
def test_a_sound_table_that_was_sorted_passes_the_check_of_order(keys):
    rng = np.random.default_rng(1)
    x, u, noise = rng.normal(size=(3, 200))
    g, h = rng.choice([*"abc"], 200), rng.integers(2, size=200)
    table = pd.DataFrame({"x": x, "u": u, "g": g, "h": h, "y": np.exp(x + u + 2 * h + noise)})
    table = table.assign(x=table.x.mask(table.index % 20 == 0)).sort_values(keys)
    model = ev.Coefficient("log(y) ~ x + g", "x")
    check = ev.check_model(model, table.assign(row=range(200)))
    assert check.probabilities.get("order", 1) > 0.05 and f"arranged by “{keys[0]}”" in str(check)
    if "g" not in keys:  # without its key, the sort looks like a series
        assert ev.check_model(model, table[["x", "g", "y"]]).probabilities["order"] < 0.001


@pytest.mark.parametrize(
    "columns",
    [{}, {"x": np.arange(150) ** 2}, {"year": range(1850, 2000)}, {"h": np.arange(150) // 50}],
)
def test_a_series_fails_whatever_else_is_in_order(columns):
    x, noise = np.random.default_rng(2).normal(size=(2, 150))
    table = {"y": np.convolve(noise, [1, 1, 1], "same"), "x": x} | columns
    assert ev.check_model(ev.Coefficient("y ~ x", "x"), table).probabilities["order"] < 1e-8


def test_clusters_are_not_taken_for_a_sort():
    check = ev.check_model(ev.Coefficient("stem_dry_mass ~ watershed", "watershed"), "maples")
    assert check.probabilities["order"] < 0.001 and "random intercept" in str(check)


def test_blocks_of_two_do_not_alarm_the_model_check():
    """The usual residuals would come in equal and opposite pairs."""
    rng, model = np.random.default_rng(1), ev.Coefficient("y ~ g + block", "g")
    design = {"g": [0, 1] * 15, "block": np.repeat([*"abcdefghijklmno"], 2)}
    found = [
        ev.check_model(model, design | {"y": y}).probability for y in rng.normal(size=(40, 30))
    ]
    assert np.mean(np.array(found) <= 0.05) <= 0.15


@pytest.mark.parametrize(
    ("formula", "term", "cause"),
    [
        ("mass ~ depth + year + both", "depth", "cannot identify “depth”.*“year” and “both”"),
        ("mass ~ depth + year + both", "both", "cannot identify “both”"),
        ("mass ~ three + depth", "three", "can be made from “Intercept”"),
        ("mass ~ zero + depth", "zero", "always 0"),
        ("mass ~ species * island", "species[Gentoo]:island[Dream]", "cannot identify"),
        ("mass ~ species", "species", "has 2 coefficients"),
        ("mass ~ depth", "year", "must be a coefficient of"),
        ("both ~ depth + year", "depth", "perfect fit"),
        ("mass ~ depth + (1 | island)", "depth", "random intercept"),
        ("cbind(mass, year) ~ depth", "depth", "successes and failures"),
        ("sex ~ depth", "depth", "only two values"),
    ],
)
def test_refusals_name_the_cause(formula, term, cause):
    with pytest.raises(ev.InputError, match=cause):
        ev.infer(ev.Coefficient(formula, term, **PRIOR), BIRDS)


def test_biases_need_a_design_and_more_rows_than_coefficients():
    model = ev.Coefficient("mass ~ depth", "depth", **PRIOR)
    with pytest.raises(ev.InputError, match=r"like\(table\)"):
        ev.sample_size(model, 0, delta=1)
    with pytest.raises(ev.InputError, match="n must be at least 3"):
        ev.bias_against(model.like(BIRDS), 0, n=2)
