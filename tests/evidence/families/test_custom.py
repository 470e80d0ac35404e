"""A likelihood of the user's own."""

import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats
from statsmodels.miscmodels.ordinal_model import OrderedModel

import evteach as ev
from evteach.evidence.fitting import fit


def line(rows):
    residuals = rows.y - np.polyval(np.polyfit(rows.x, rows.y, 1), rows.x)
    return stats.norm.logpdf(residuals, 0, residuals.std(ddof=0)).sum(), 3


def level(rows):
    return stats.norm.logpdf(rows.y, rows.y.mean(), rows.y.std(ddof=0)).sum(), 2


def test_a_function_gets_what_the_same_formula_gets(field):
    own, built_in = (
        ev.compare(field, *m, n_resamples=400, rng=1) for m in ((line, level), ("y ~ x", "y ~ 1"))
    )
    assert own.evidence == pytest.approx(built_in.evidence) and own.verdict.favored == "line"
    assert own.interval == pytest.approx(built_in.interval, abs=0.4 * built_in.sd)
    assert ev.sic(field, line) == pytest.approx(ev.sic(field, "y ~ x"))
    assert ev.rank(field, [level, line], n_resamples=5).best == "line" and own.effects.empty
    found = ev.diagnose(field[:20], line, level).without
    np.testing.assert_allclose(found, ev.diagnose(field[:20], "y ~ x", "y ~ 1").without)


@pytest.mark.parametrize("method", ["centered", "calibrated"])
def test_workers_change_no_result(field, method):
    options = {"method": method, "n_resamples": 12, "n_inner": 4, "rng": 1}
    one, two = (
        ev.compare(field, line, lambda rows: level(rows), workers=w, **options) for w in (1, 2)
    )
    assert one.replicates.tolist() == two.replicates.tolist() and one.interval == two.interval


@pytest.mark.parametrize("refitted", [True, False])
@pytest.mark.parametrize(
    "fit, model, family",
    [
        (lambda f, d: smf.ols(f, d).fit(), "y ~ x", None),
        (lambda f, d: smf.logit(f, d).fit(disp=0), "yes ~ x", None),
        (lambda f, d: smf.glm(f, d, family=sm.families.Poisson()).fit(), "count ~ x", "poisson"),
    ],
)
def test_statsmodels_results_and_functions_that_return_them(field, fit, model, family, refitted):
    formulas = model, model.replace("x", "1")
    models = [fit(f, field) if refitted else lambda rows, f=f: fit(f, rows) for f in formulas]
    result = ev.compare(field, *models, n_resamples=15, rng=1)
    assert ev.sic(field, models[0]) == pytest.approx(ev.sic(field, model, family=family))
    slope = result.effects.set_index("term").loc["x"]
    assert 0 < slope.low < slope.high and not result.n_failed


def test_failed_fits_are_counted_and_left_out(field):
    def fragile(rows):
        if field.x.max() not in rows.x.to_numpy():
            raise np.linalg.LinAlgError
        return line(rows)

    result = ev.compare(field, fragile, level, n_resamples=100, rng=1)
    assert 25 < result.n_failed == 100 - len(result.replicates) < 50 and not result.verdict.secure


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "model, message",
    [
        (lambda rows: 3, "log likelihood, k"),
        (lambda rows: (np.nan, 1), "finite"),
        (lambda rows: rows.nope, "nope"),
        (lambda rows: smf.logit("yes ~ x", rows).fit(maxiter=1, disp=0), "did not converge"),
        (lambda rows: smf.mixedlm("y ~ x", rows, groups="site").fit(), "REML"),
        (lambda rows: smf.ols("y ~ x", rows[1:]).fit(), "Drop the others"),
        (lambda rows: sm.tsa.AutoReg(rows.y, 1).fit(), "series"),
        (lambda rows: smf.gee("y ~ x", rows.index % 7, rows).fit(), "column"),
        (lambda rows: (-100, 3), "same likelihood for every resample"),
        ("y ~ x", "all must be"),
    ],
)
def test_refusals(field, model, message):
    with pytest.raises(ev.InputError, match=message):
        ev.compare(field, model, level)


@pytest.mark.parametrize(
    "first, second, message",
    [
        ((smf.ols, "y ~ x"), (smf.ols, "np.exp(y) ~ x"), "different responses"),
        ((smf.ols, "yes ~ x"), (smf.logit, "yes ~ x"), "a density and alternative a probability"),
        ((smf.poisson, "count ~ x"), (smf.logit, "yes ~ x"), "different responses"),
        ((smf.phreg, "count ~ x"), (smf.ols, "count ~ x"), "partial likelihood"),
    ],
)
def test_likelihoods_of_different_things_are_refused(field, first, second, message):
    with pytest.raises(ev.InputError, match=message):
        ev.delta_sic(field, *(make(f, field).fit(disp=0) for make, f in (first, second)))


@pytest.mark.parametrize(
    "fit",
    [
        lambda d: OrderedModel(d.grade, d[["x"]], distr="logit").fit(method="bfgs", disp=0),
        lambda d: smf.mnlogit("grade ~ x", d).fit(disp=0),
    ],
)
def test_a_result_with_categories_is_refitted_as_its_function_is(field, fit):
    table = field.assign(grade=field["count"].clip(upper=2))
    result, function = (ev.diagnose(table[:25], model, level) for model in (fit(table[:25]), fit))
    np.testing.assert_allclose(result.without, function.without, atol=1e-3)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("refitted, label", [(True, str), (False, str), (False, int)])
def test_a_mixed_model_is_resampled_by_whole_groups(field, refitted, label):
    table = field.assign(site=[label(10 + code) for code in field.site.factorize()[0]])
    table = table.assign(y=table.y + table.site.astype(int) % 5).sort_values("site")

    def mixed(rows):
        return smf.mixedlm("y ~ x", rows, groups="site").fit(reml=False)

    own, built_in = (
        fit(table, {"model": model}, None, None)
        for model in (mixed(table) if refitted else mixed, "y ~ x + (1 | site)")
    )
    counts = np.array([[3, 0, 0, 2, 0, *[1] * (own.units - 5)]], dtype=float)
    assert own.score(counts).sic == pytest.approx(built_in.family.score(counts).sic, abs=1e-3)
    result = ev.compare(table, mixed, level, n_resamples=2, rng=1)
    assert f"in {table.site.nunique()} groups" in str(result) and not result.n_failed


@pytest.mark.parametrize(
    "data, y, x, fit, family",
    [
        ("maples", "stem_dry_mass", "watershed", smf.ols, "normal"),
        ("creek", "salamanders", "section", smf.poisson, "poisson"),
    ],
)
def test_a_statsmodels_result_gets_the_rival_readings_of_its_formula(data, y, x, fit, family):
    table, formulas = ev.dataset(data), (f"{y} ~ {x}", f"{y} ~ 1")
    own = ev.compare(table, *(fit(f, table).fit(disp=0) for f in formulas), n_resamples=2)
    built_in = ev.compare(table, *formulas, family=family, n_resamples=2)
    assert own.verdict.withheld and own.rival_reading == built_in.rival_reading
    assert f'instead, with family="{own.rival.families[0]}"' in own.advice


def test_likelihoods_that_no_formula_has_say_what_they_take_on_trust(field):
    table = field.assign(yes=1 * (field.x + 10 * np.sin(field.index) > field.x.median()))
    probits = [smf.probit(f"yes ~ {x}", table).fit(disp=0) for x in "x1"]
    for independent in False, True:
        result = ev.compare(table, *probits, independent=independent, n_resamples=2)
        assert ("takes the rows as independent" in str(result)) != independent
