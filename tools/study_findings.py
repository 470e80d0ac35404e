"""Set the findings of Taper et al. beside a larger run of their study.

``python tools/study_findings.py`` prints the figures in docs/study.md and redraws its picture.
It takes a few minutes.
"""

from pathlib import Path

import matplotlib as mpl
import numpy as np
import pandas as pd
from interval_remedies import MODELS, PAIRS, candidates
from matplotlib.figure import Figure

import evteach as ev
from evteach.evidence.bootstrap import double_bootstrap
from evteach.evidence.design import Design
from evteach.evidence.intervals import calibrated_levels, quantiles
from evteach.plots import STYLE, add_legend, draw

PICTURE = Path(__file__).parents[1] / "docs/img/study.png"


def show(title: str, figures: pd.DataFrame | pd.Series) -> None:
    print(f"\n{title}\n{figures.round(3).to_string()}")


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
        {"method": case.method, "kind": kind[0], "ratio": length / np.median(case.lengths)}
        for case in study.cases()
        if case.category_scores["misleading"].value
        for kind, length in zip(case.categories, case.lengths, strict=True)
    ]
    show(
        "Length / its case's median", pd.DataFrame(rows).groupby(["method", "kind"]).ratio.median()
    )


def discarded_estimators(study: ev.Study) -> None:
    """The two estimators of expected evidence that the paper tried and dropped."""
    rng, ratios = np.random.default_rng(1), []
    for n in study.plan.sizes:
        expected = [case.truth.expected for case in study.cases(n=n, method="percentile")]
        estimates = []
        for columns in ev.Process().draw(200, n, rng):
            design = Design.of(columns, MODELS)
            double = double_bootstrap(design, PAIRS, 100, 100, rng)
            calibrated = quantiles(double.replicates, calibrated_levels(double.inner, 0))
            bca = candidates(design, rng, level=0)["Accelerated (BCa)"]
            estimates.append([double.observed, bca[:, 0], calibrated[:, 0]])
        rmse = np.sqrt(np.mean((np.array(estimates) - expected) ** 2, axis=0))
        ratios.append(np.mean(rmse[1:] / rmse[0], axis=1))
    show("RMSE / observed", pd.Series(np.mean(ratios, axis=0), ["BCa median", "calibrated median"]))


def rivals(w: float) -> ev.Study:
    """X alone against W alone, when the truth has both and they are correlated."""
    process = ev.Process(x=0.5, w=w, y=0, q=0, correlation=0.9)
    options = {"contrasts": [("R ~ X", "R ~ W")], "methods": ["percentile"], "n_datasets": 1000}
    study = ev.study(process, **options, workers=-1, rng=1)
    show(f"Rivals, w = {w}", study.table.set_index("n")[["strong", "misleading", "MS", "SS"]])
    return study


def picture(study: ev.Study, misspecified: ev.Study) -> None:
    with mpl.rc_context(STYLE):
        figure = Figure(figsize=(11, 4.2), layout="constrained")
        left, right = figure.subplots(1, 2)
        draw(study, left, view="coverage")
        draw(misspecified, right, view="six")
        for ax, title in (left, "The paper's 44 cases"), (right, "Two wrong, correlated models"):
            ax.set_title(title)
            add_legend(ax, room=380)
        figure.savefig(PICTURE, dpi=85)


if __name__ == "__main__":
    whole = ev.study(ev.Process(), n_datasets=1000, workers=-1, rng=1)
    scores(whole)
    lengths(whole)
    discarded_estimators(whole)
    misspecified = rivals(0.4)
    lengths(misspecified)
    picture(whole, misspecified)
    rivals(0.5)
