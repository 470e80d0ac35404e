"""Set the findings of Taper et al. beside a larger run of their study.

``python tools/study_findings.py`` prints the figures in docs/findings.md and redraws its picture.
It takes a few minutes, or less with fewer ``--datasets``.
"""

import argparse
from functools import partial
from itertools import product
from pathlib import Path

import matplotlib as mpl
import numpy as np
import pandas as pd
from interval_remedies import MODELS, PAIRS, candidates
from matplotlib.figure import Figure
from scipy import stats

import evteach as ev
from evteach.evidence.bootstrap import double_bootstrap
from evteach.evidence.families.normal import NormalModels
from evteach.evidence.intervals import calibrated_levels, quantiles
from evteach.plots import STYLE, add_legend, draw
from evteach.simulation.study import PAPER_SIZES

PICTURE = Path(__file__).parents[1] / "docs/img/study.png"

papers = partial(ev.compare, method="percentile", n_resamples=500)


def show(title: str, figures: pd.DataFrame | pd.Series) -> None:
    print(f"\n{title}\n{figures.round(3).to_string()}")


def run(process: ev.Process, datasets: int, **options: list) -> ev.Study:
    return ev.study(
        process, n_datasets=datasets, n_truth=100 * datasets, workers=-1, rng=1, **options
    )


def scores(study: ev.Study) -> None:
    """Coverage, length, estimators and categories, for spurious terms and for real effects."""
    table = study.table.assign(spurious=study.table.contrast.str.contains("spurious"))
    show("Coverage", table.groupby(["method", "spurious", "n"]).coverage.agg(["min", "max"]))
    show("Misses", table.groupby(["method", "spurious"])[["high_misses", "low_misses"]].mean())

    table = table.set_index(["method", "spurious", "n", "contrast"]).sort_index()
    plain, double = table.loc["percentile"], table.loc["calibrated"]
    show(
        "Calibrated length / percentile",
        (double.length / plain.length).groupby(level=[0, 1]).mean(),
    )
    rmse = double.filter(regex="^evidence.*rmse$").div(double.evidence_observed_rmse, axis=0)
    show("RMSE / that of the observed evidence", rmse.groupby("spurious").mean().T)
    show(
        "Reliability, mean size of error", double.filter(regex="^reliab.*(rmse|bias)$").abs().mean()
    )
    bounds = double.reliability_bounds_coverage[double.global_reliability < 0.999]
    show("Coverage of its bounds", bounds.groupby("spurious").agg(["min", "median", "max"]))
    counts = table[["misleading", "MS", "SS"]].mul(table.n_datasets, axis=0)
    show("Counts", counts.groupby(["method", "n"]).sum())
    show("Misspecification at n = 200", plain.xs(200, level="n")[["global_reliability", "strong"]])


def lengths(study: ev.Study) -> None:
    """Are the intervals around misleading evidence the longer ones? In cases that have any."""
    rows = [
        (case.method, kind[0], length / np.median(case.lengths))
        for case in study.cases()
        if case.category_scores["misleading"].value
        for kind, length in zip(case.categories, case.lengths, strict=True)
    ]
    table = pd.DataFrame(rows, columns=["method", "kind", "ratio"])
    show("Length / its case's median", table.groupby(["method", "kind"]).ratio.median())


def discarded_estimators(study: ev.Study) -> None:
    """The two estimators of expected evidence that the paper tried and dropped."""
    rng, ratios = np.random.default_rng(1), []
    for n in study.plan.sizes:
        expected = [case.truth.expected for case in study.cases(n=n, method="percentile")]
        estimates = []
        for columns in ev.Process().draw(max(study.plan.n_datasets // 5, 1), n, rng):
            design = NormalModels.over(columns, MODELS)
            double = double_bootstrap(design, PAIRS, 100, 100, rng)
            calibrated = quantiles(double.replicates, calibrated_levels(double.inner, 0))
            bca = candidates(design, rng, level=0)["Accelerated (BCa)"]
            estimates.append([double.observed, bca[:, 0], calibrated[:, 0]])
        rmse = np.sqrt(np.mean((np.array(estimates) - expected) ** 2, axis=0))
        ratios.append(np.mean(rmse[1:] / rmse[0], axis=1))
    show("RMSE / observed", pd.Series(np.mean(ratios, axis=0), ["BCa median", "calibrated median"]))


def laws(datasets: int) -> None:
    """How far the evidence against spurious terms is from q ln n less a chi-square variable."""
    gaps = {}
    for q, name in enumerate(["One spurious term", "Two spurious terms"], 1):
        for n in PAPER_SIZES:
            truth = ev.sampling_distribution(
                ev.Process(), *ev.CONTRASTS[name], n=n, n_datasets=100 * datasets, rng=1
            )
            gaps[q, n] = stats.kstest(truth.ceiling - truth.values, stats.chi2(q).cdf).statistic
    show("Largest gap between the distribution functions, by q and n", pd.Series(gaps).unstack())


def exaggeration(datasets: int) -> None:
    """The estimate of X's slope from 20 rows, over its true value, by the evidence for X."""
    process, rng, rows = ev.Process(), np.random.default_rng(1), []
    for _ in range(5 * datasets):
        data = process.columns(20, rng=rng)
        verdict = papers(data, *ev.CONTRASTS["Strong effect"], rng=rng).verdict
        predictors = np.column_stack([np.ones(20), *(data[name] for name in "WYQX")])
        slope = np.linalg.lstsq(predictors, data["R"])[0][-1]
        rows.append({"verdict": str(verdict), "ratio": slope / process.x})
    show("Estimate / slope", pd.DataFrame(rows).groupby("verdict").ratio.agg(["mean", "count"]))


def continued_sampling(datasets: int) -> None:
    """How often the evidence stays within its interval when a study of 200 rows is extended."""
    rng, inside = np.random.default_rng(1), []
    for name, _ in product(["Weak effect", "Strong effect"], range(datasets)):
        data, models = ev.Process().sample(2000, rng=rng), ev.CONTRASTS[name]
        low, high = papers(data[:200], *models, rng=rng).interval
        stays = {n: low <= ev.delta_sic(data[:n], *models) <= high for n in (400, 2000)}
        inside.append({"contrast": name, **stays})
    show("Still inside, by the new n", pd.DataFrame(inside).groupby("contrast").mean())


def false_rejections(datasets: int) -> None:
    """How often a 5% F test rejects a curvature that is truly zero, with 200 rows."""
    n, rates = 200, {}
    for errors in "normal", "unequal":
        truth = ev.sampling_distribution(
            ev.Process(q=0, errors=errors),
            "__WXYQ",
            "__WXY_",
            n=n,
            n_datasets=100 * datasets,
            rng=1,
        )
        f = (n - 5) * np.expm1((truth.values - truth.floor) / n)
        rates[errors] = np.mean(f > stats.f.isf(0.05, 1, n - 5))
    show("Type I error", pd.Series(rates))


def rivals(w: float, datasets: int) -> ev.Study:
    """X alone against W alone, when the truth has both and they are correlated."""
    process = ev.Process(x=0.5, w=w, y=0, q=0, correlation=0.9)
    study = run(process, datasets, contrasts=[("R ~ X", "R ~ W")], methods=["percentile"])
    show(f"Rivals, w = {w}", study.table.set_index("n")[["strong", "misleading", "MS", "SS"]])
    return study


def many_levels(f: float, datasets: int) -> ev.Study:
    """The true model with and without a factor of 20 levels, whose effects have an SD of `f`."""
    options = {"contrasts": ["Factor of 20 levels"], "methods": ["centered", "percentile"]}
    study = run(ev.Process(f=f), datasets, **options)
    figures = study.table.set_index(["n", "method"])[["coverage", "length", "misleading", "MS"]]
    show(f"A factor, f = {f}", figures.unstack())
    return study


def picture(study: ev.Study, factor: ev.Study, misspecified: ev.Study, path: Path) -> None:
    with mpl.rc_context(STYLE):
        figure = Figure(figsize=(14, 4.2), layout="constrained")
        left, middle, right = axes = figure.subplots(1, 3, width_ratios=(5, 3.5, 5))
        draw(factor, middle, view="coverage")
        draw(study, left, view="coverage")
        draw(misspecified, right, view="six")
        titles = "The paper's 44 cases", "A spurious factor", "Two wrong, correlated models"
        for ax, title in zip(axes, titles, strict=True):
            ax.set_title(title)
            add_legend(ax, room=200 if ax is middle else 330)
        figure.savefig(path, dpi=85)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--datasets", type=int, default=1000, help="at each size")
    parser.add_argument("--picture", type=Path, default=PICTURE, help="the file to draw")
    args = parser.parse_args()
    whole = run(ev.Process(), args.datasets)
    scores(whole)
    lengths(whole)
    discarded_estimators(whole)
    misspecified = rivals(0.4, args.datasets)
    lengths(misspecified)
    picture(whole, many_levels(0, args.datasets), misspecified, args.picture)
    for f in 0.3, 0.8:
        many_levels(f, args.datasets)
    rivals(0.5, args.datasets)
    for finding in laws, exaggeration, continued_sampling, false_rejections:
        finding(args.datasets)
