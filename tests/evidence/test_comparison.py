"""`sic`, `delta_sic`, `compare`, `rank` and `diagnose` as a user meets them."""

import subprocess
import sys
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from statsmodels.datasets import longley

import evteach as ev
from evteach.evidence.verdicts import judge

CURVED, STRAIGHT = "foodexp ~ income + I(income**2)", "foodexp ~ income"


@pytest.fixture
def data():
    return ev.Process().sample(120, rng=1)


@pytest.mark.parametrize(
    "terms, from_r",
    [
        ("air_flow + water_temp + acid_conc", 119.798203),
        ("air_flow + water_temp", 117.892471),
        ("air_flow", 125.870670),
    ],
)
def test_stack_loss_as_r_gives_it(terms, from_r):
    assert ev.sic(ev.dataset("stackloss"), f"stack_loss ~ {terms}") == pytest.approx(
        from_r, abs=1e-6
    )


def test_longley_as_nist_certifies_it():
    table = longley.load_pandas().data
    assert ev.sic(table, "TOTEMP ~ .") == pytest.approx(241.415579, abs=1e-6)
    residuals = ev.diagnose(table, "TOTEMP ~ .", "TOTEMP ~ 1").residuals[0]
    assert residuals @ residuals == pytest.approx(836424.055505915, rel=1e-11)


def test_engel_hangs_on_one_household():
    engel = ev.dataset("engel")
    assert ev.delta_sic(engel, CURVED, STRAIGHT) == pytest.approx(51.918, abs=5e-4)
    assert str(ev.compare(engel, CURVED, STRAIGHT, rng=1).verdict) == "strong but insecure"
    ((row, without),) = ev.diagnose(engel, CURVED, STRAIGHT).most_influential(1)
    assert (row, without) == (engel.income.idxmax(), pytest.approx(-4.698, abs=5e-4))


def test_codes_formulas_and_structures_agree(data):
    results = [
        ev.compare(data, "__WXYQ", "___XYQ", rng=1),
        ev.compare(data.to_dict("list"), "R ~ W + X + Y + Q", "R ~ X + Y + Y^2 - Y^2 + Q", rng=1),
        ev.compare(data, ev.Regression("R", [*"WXY", ("Y", "Y")]), "R ~ X + Y + I(Y**2)", rng=1),
    ]
    for result in results[1:]:
        np.testing.assert_allclose(result.replicates, results[0].replicates, atol=1e-9)


def test_swapping_the_models_mirrors_the_result(data):
    one, other = (
        ev.compare(data, "___XY_", "U___Y_", rng=1),
        ev.compare(data, "U___Y_", "___XY_", rng=1),
    )
    assert other.interval == pytest.approx((-one.interval[1], -one.interval[0]))
    assert (other.verdict, other.reliability) == (one.verdict, pytest.approx(one.reliability))


@pytest.mark.parametrize("method", ["percentile", "calibrated"])
def test_steps_lead_to_the_same_answer(method):
    data = ev.Process().columns(100_000, rng=1)
    options = {
        "method": method,
        "n_resamples": 100 if method == "percentile" else 21,
        "n_inner": 12,
        "rng": 1,
    }
    shares, results = zip(*ev.compare.steps(data, "__WXYQ", "___XYQ", **options), strict=True)
    assert len(shares) > 2 and sorted(shares) == list(shares) and shares[-1] == 1
    assert results[0].interval == (-np.inf, np.inf)
    assert not any("nan" in str(result) for result in results)
    assert results[-1].interval == ev.compare(data, "__WXYQ", "___XYQ", **options).interval


def test_verdicts_at_the_thresholds():
    evidence = np.array([7, 7, 6.9, -7, -5, 8])
    interval = np.array([[4, 9], [3.9, 9], [4, 8], [-9, -4], [-9, 5], [-9, -5]])
    assert np.array(judge(evidence, interval), dtype=int).tolist() == [
        [1, 1, 1, 0, 0, 1],
        [1, 1, 0, 1, 0, 1],
        [1, 0, 1, 1, 0, 0],
    ]


def test_thresholds_can_be_set(data):
    verdict = ev.compare(data, "___XY_", "______", strong=500, marginal=0, rng=1).verdict
    assert (verdict.favored, str(verdict)) == ("___XY_", "weak but secure")


def test_calibration_says_when_it_reaches_the_edge(data):
    data["U"] -= (
        np.linalg.lstsq(data[["R"]] - data.R.mean(), data.U)[0] * data.R
    )  # no effect at all
    spurious = ev.compare(data, "______", "U_____", method="calibrated", n_resamples=100, rng=1)
    assert spurious.at_edge and "edge" in str(spurious)
    assert not ev.compare(data, "___XY_", "______", rng=1).at_edge


@pytest.mark.parametrize(
    "options",
    [
        {"method": "bca"},
        {"n_resamples": 0},
        {"n_resamples": 10**7},
        {"n_inner": 2.5},
        {"confidence_level": 90},
        {"confidence_level": np.nan},
        {"strong": -1},
        {"marginal": 8},
        {"rng": "seed"},
    ],
)
def test_bad_options_are_named(data, options):
    with pytest.raises(ev.InputError, match=next(iter(options))):
        ev.compare(data, "__WXYQ", "___XYQ", **options)


def test_a_step_with_no_resample_yet_says_nothing_of_its_interval():
    rows, models = ev.Process().columns(20_000, rng=1), ("__WXYQ", "___XYQ")
    _, first = next(ev.compare.steps(rows, *models, method="calibrated"))
    assert not first.resampled and first.verdict.secure is None and not first.notes
    assert str(first.verdict) == "strong" and "still to come" in str(first)
    assert "Local reliability" not in first.facts()
    assert "secure" not in str(next(ev.rank.steps(rows, models, method="calibrated"))[1])


def test_names_stay_text_in_html():
    table = dict(zip(["y", "<b>x</b>"], np.random.default_rng(1).normal(size=(2, 20)), strict=True))
    models = ev.Regression("y", ["<b>x</b>"]), ev.Regression("y")
    for result in ev.compare(table, *models), ev.rank(table, models), ev.diagnose(table, *models):
        assert "<b>" in str(result) and "<b>" not in result._repr_html_()


def test_codes_on_arrays_load_nothing_heavy():
    script = (
        "import sys, evteach as ev;"
        "data = ev.Process().columns(30);"
        "str(ev.compare(data, '__WXYQ', '___XYQ', method='calibrated', n_resamples=9));"
        "print({'pandas', 'formulaic', 'scipy.stats', 'matplotlib'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


def test_memory_stays_far_below_the_model_matrix():
    rng, n = np.random.default_rng(1), 200_000
    table = {"y": rng.normal(size=n), "g": pd.Categorical(rng.integers(60, size=n))}
    tracemalloc.start()
    steps = ev.compare.steps(table, ev.Regression("y", ["g"]), ev.Regression("y"), n_resamples=50)
    next(done for done, _ in steps if done)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 60 * n / 4


def test_ranking_orders_by_sic_on_shared_resamples(data):
    codes = ["UVWXYQ", "___XY_", "______", "__WXYQ", "___X__"]
    ranking = ev.rank(data, codes, method="percentile", rng=1)
    assert ranking.models == sorted(codes, key=lambda code: ev.sic(data, code))
    assert ranking.table.evidence.tolist()[1:] == pytest.approx(
        [ev.delta_sic(data, ranking.best, code) for code in ranking.models[1:]]
    )
    behind = {ranking.best: np.zeros(2000)} | {
        c.alternative: c.replicates for c in ranking.comparisons
    }
    # Only on the same resamples does the larger of two nested models always fit better.
    assert (behind["UVWXYQ"] - behind["__WXYQ"] <= 2 * np.log(120) + 1e-9).all()
    assert ranking.wins == pytest.approx(
        np.bincount(np.argmin(list(behind.values()), axis=0), minlength=5) / 2000
    )


@pytest.mark.parametrize(
    "models, message",
    [
        ("R ~ X", "list"),
        (["R ~ X"], "at least 2"),
        (["R ~ X"] * 51, "at most 50"),
        (["R ~ X", 3], r"models\[1\]"),
        (["R ~ X", "R ~ Y", "___X__"], "same model"),
    ],
)
def test_bad_rankings(data, models, message):
    with pytest.raises(ev.InputError, match=message):
        ev.rank(data, models)


@pytest.mark.parametrize("wild", [1, 1e9])
def test_leaving_out_each_row_equals_refitting(wild):
    table = ev.Process().sample(25, rng=2).set_axis([f"plot {i}" for i in range(25)])
    table["g"] = ["alone", *"abc" * 8]
    table.loc["plot 3", "W"] = np.nan
    table.loc["plot 5", "X"] *= wild
    table.loc["plot 7", "R"] *= wild
    models = "R ~ X + g", "R ~ 0 + W + Y"
    found, complete = ev.diagnose(table, *models), table.dropna()
    assert found.rows.tolist() == complete.index.tolist()
    expected = [ev.delta_sic(complete.drop(row), *models) for row in complete.index]
    np.testing.assert_allclose(found.without, expected, atol=1e-5)
    x = complete[["W", "Y"]].to_numpy()
    np.testing.assert_allclose(found.fitted[1], x @ np.linalg.lstsq(x, complete.R)[0])


def test_a_row_that_alone_spoils_a_perfect_fit():
    found = ev.diagnose({"x": [1, 2, 3, 4, 5], "y": [2, 4, 6, 8, 11]}, "y ~ x", "y ~ 1")
    assert found.most_influential(1) == [(4, np.inf)]
