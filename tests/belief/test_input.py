"""Bad input is refused with its cause, and a hopeless design gets a clear answer."""

import subprocess
import sys

import numpy as np
import pytest

import evteach as ev

NORMAL, COIN, HALF = ev.NormalMean(), ev.Proportion(), [0.5, 0.5]
FINITE = ev.FiniteModel(HALF, [[0.5, 0.5, 0], [0.2, 0.8, 0]])
NAMED = ev.FiniteModel(HALF, [HALF, [0.2, 0.8]], values=["a", "b"], outcomes=["x", "y"])
BELIEF = ev.infer(COIN, [0, 1])
REFUSALS = {
    "prior_variance must be above 0; got -1": lambda: ev.NormalMean(prior_variance=-1),
    "sigma must be finite": lambda: ev.NormalMean(sigma=np.nan),
    "sigma must be at least 1e-40": lambda: ev.NormalMean(sigma=1e-200),
    "observations must be at most 1e": lambda: ev.infer(NORMAL, [1e300]),
    "expected total must be at most": lambda: ev.bias_against(ev.Rate(), 1e15, n=1000),
    "a must be at least 0.001": lambda: ev.Proportion(1e-9, 1),
    "rate must be at most 1,000,000,000": lambda: ev.Rate(1, 1e20),
    "prior_variance must be at least 1e-09": lambda: ev.NormalMeanVariance(0, 1e-20),
    "no masked values": lambda: ev.infer(NORMAL, np.ma.masked_equal([0.3, 1, 0], 0)),
    "b must be above 0": lambda: ev.Proportion(1, 0),
    "rate must be numeric": lambda: ev.Rate(1, "2"),
    "shape must be at least 0.1": lambda: ev.NormalMeanVariance(shape=0),
    "prior must sum to 1": lambda: ev.FiniteModel([0.5, 0.6], [HALF, HALF]),
    "likelihoods must sum to 1 by row": lambda: ev.FiniteModel(HALF, [HALF, [1, 1]]),
    "likelihoods must have a row for each": lambda: ev.FiniteModel(HALF, [HALF] * 3),
    "values must be 2 increasing": lambda: ev.FiniteModel(HALF, [HALF] * 2, values=[1, 1]),
    "values must be 2 different": lambda: ev.FiniteModel(HALF, [HALF] * 2, values=["a", "a"]),
    "outcomes must be 2 different": lambda: ev.FiniteModel(HALF, [HALF] * 2, outcomes=["x", 1]),
    "observations must be one of 'x', 'y'; got 'z'": lambda: ev.infer(NAMED, ["x", "z"]),
    "value must be one of 'a', 'b'; got 'c'": lambda: ev.infer(NAMED, ["x"]).assess("c"),
    "delta must be left out": lambda: ev.sample_size(NAMED, "a", delta=1),
    "delta must be given": lambda: ev.sample_size(NORMAL, 0),
    "probability must be below 1": lambda: BELIEF.point_mass(0.5, probability=1),
    "must have a continuous prior": lambda: ev.infer(FINITE, [0]).point_mass(0),
    "model must be a model": lambda: ev.infer(ev.NormalMean, [1]),
    "observations must be one column": lambda: ev.infer(NORMAL, []),
    "observations must be finite": lambda: ev.infer(NORMAL, [1, np.nan]),
    "observations must be at most 1; got 2": lambda: ev.infer(COIN, [0, 2]),
    "observations must be a whole number": lambda: ev.infer(ev.Rate(), [1.5]),
    "possible under FiniteModel": lambda: ev.infer(FINITE, [2]),
    "possible under Proportion": lambda: ev.infer(COIN, NORMAL.summary(n=3, mean=2)),
    "possible under NormalMean": lambda: ev.infer(NORMAL, ev.Summary(0, 1)),
    "possible under NormalMeanVariance": lambda: ev.infer(ev.NormalMeanVariance(), BELIEF.summary),
    "must be the raw values": lambda: ev.check_model(COIN, BELIEF.summary),
    "successes must be at most 5": lambda: COIN.summary(n=5, successes=6),
    "n must be at least 1; got 0": lambda: ev.bias_against(NORMAL, 0, n=0),
    "n must be a whole number": lambda: ev.estimation_bias(NORMAL, n=2.5, delta=1),
    "n must be at most 1,153": lambda: ev.bias_against(FINITE, 0, n=5000),
    "n must be at most 5,000,000": lambda: ev.prior_conflict(COIN, ev.Summary(10**8, 5)),
    "delta must be above 0": lambda: ev.bias_in_favor(NORMAL, 0, n=5, delta=0),
    "delta must be larger than the rounding": lambda: ev.infer(NORMAL, [1]).ratio(1, delta=1e-20),
    "value must be at most 1": lambda: BELIEF.ratio(1.2),
    "value must be one of": lambda: ev.infer(FINITE, [0]).ratio(0.5),
    "must broadcast": lambda: ev.bias_against(NORMAL, [0, 1], n=[1, 2, 3]),
    "intervals must be pairs": lambda: BELIEF.event((0.6, 0.4)),
    "above 0 and below 1": lambda: BELIEF.event((0, 1)),
    "against must be above 0": lambda: ev.sample_size(NORMAL, 0, delta=1, against=0),
    "high must be above 2": lambda: ev.NormalMean.elicit(2, 1, sigma=1),
    "mode must be above 0.2": lambda: ev.Proportion.elicit(0.2, 0.4, mode=0.2),
    "wide enough": lambda: ev.Rate.elicit(1, 1.000001),
    "model must be a Proportion": lambda: ev.predict(NORMAL, [1], n_future=2),
    "model must be a NormalMean": lambda: ev.weak_informativity(NORMAL, COIN, n=5),
    "sample mean alone": lambda: ev.compare_coverage(FINITE, n=2),
    "with_trait must be at most 10": lambda: ev.prosecutor(population=10, with_trait=11),
}


@pytest.mark.parametrize("message", REFUSALS)
def test_refusals_name_the_cause(message):
    with pytest.raises(ev.InputError, match=message):
        REFUSALS[message]()


@pytest.mark.parametrize("value", [0.5, None])
@pytest.mark.parametrize("model", [NORMAL, COIN])
def test_no_sample_within_the_limit(model, value):
    design = ev.sample_size(model, value, delta=0.01, max_n=500)
    assert design.n is None and "no sample of up to 500" in str(design)


@pytest.mark.parametrize(("value", "delta"), [(0.5, 0.1), (0.03, 0.05), (0.8, 0.15)])
def test_a_discrete_sample_size_agrees_with_trying_every_size(value, delta):
    sizes = np.arange(1, 5000)
    worst = np.maximum(
        ev.bias_against(COIN, value, n=sizes), ev.bias_in_favor(COIN, value, n=sizes, delta=delta)
    )
    steps = list(ev.sample_size.steps(COIN, value, delta=delta))
    shares, design = [share for share, _ in steps], steps[-1][1]
    assert design.n == sizes[worst > 0.05].max() + 1
    assert design.sizes[: design.n].tolist() == sizes[: design.n].tolist()
    assert shares == sorted(shares) and shares[-1] == 1


def test_relative_belief_loads_nothing_heavy():
    code = (
        "import sys, evteach.belief; "
        "print([m for m in ('pandas', 'scipy.stats', 'scipy.optimize', 'matplotlib') "
        "if m in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


@pytest.mark.parametrize(
    ("model", "data", "advice"),
    [
        (ev.Proportion(), "survey.csv", "read_table"),
        (ev.Proportion(), ["Left", "Right"], "column == 'Left'"),
        (ev.TwoMeans(), ([1, 2, float("nan")], [2, 3]), "dropna"),
        (ev.NormalMean(sigma=80), [850, 740, 900], "NormalMean.elicit"),
    ],
)
def test_the_usual_slips_with_real_data_get_advice(model, data, advice):
    with pytest.raises(ev.InputError, match=advice):
        ev.infer(model, data)


def test_a_table_of_one_column_is_that_column():
    assert ev.infer(ev.Rate(), [[3], [1], [2]]).estimate == 2
