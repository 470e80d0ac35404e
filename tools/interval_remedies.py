"""Would another simple bootstrap interval cover the paper's cases better than the default?

``python tools/interval_remedies.py`` tries each on the paper's 44 cases, under the paper's process
and three harder ones, and prints the table in docs/intervals.md. It takes several minutes, or less
with fewer ``--datasets``.
"""

import argparse
from itertools import product

import numpy as np
import pandas as pd
from scipy import stats

import evteach as ev
from evteach.evidence.bootstrap import bootstrap, evidence_from_sic
from evteach.evidence.families.normal import NormalModels
from evteach.evidence.intervals import (
    centered,
    centered_interval,
    percentile_interval,
    quantiles,
    tails,
)
from evteach.numerics.arrays import Array
from evteach.simulation.contrasts import shared_models
from evteach.simulation.sampling import simulate
from evteach.simulation.study import PAPER_SIZES
from evteach.workers import spread

PROCESSES = {
    "Table 1": ev.Process(),
    "t(5) errors": ev.Process(errors="heavy"),
    "Unequal variances": ev.Process(errors="unequal"),
    "Correlation 0.7": ev.Process(correlation=0.7),
}
CONTRASTS = list(ev.PAPER_CONTRASTS.values())
MODELS, PAIRS = shared_models(CONTRASTS)


def candidates(
    family: NormalModels, rng: np.random.Generator, level: float = 0.9
) -> dict[str, Array]:
    """Each kind of interval for each contrast, from the same resamples."""
    n, resamples = family.n, bootstrap(family, PAIRS, 2000, rng)
    observed, replicates = resamples.observed[:, None], resamples.replicates
    percentile = percentile_interval(replicates, level)
    z, finite = stats.norm.ppf(tails(level)), np.isfinite(replicates)

    rows = family.terms(slice(0, n)).T
    jackknife = evidence_from_sic(family.score_sums(rows.sum(axis=1)[:, None] - rows)[0], PAIRS)
    influence = jackknife.mean(axis=1, keepdims=True) - jackknife
    skew = (np.sum(influence**3, axis=1) / np.sum(influence**2, axis=1) ** 1.5)[:, None]
    bias = stats.norm.ppf(np.mean(replicates < observed, axis=1).clip(1e-4, 1 - 1e-4))[:, None]

    expanded = stats.t.ppf(tails(level), n - 1) * np.sqrt(n / (n - 1))
    accelerated = bias + (bias + z) / (1 - skew / 6 * (bias + z))
    known = resamples.observed, resamples.bounds
    return {
        "Centered": centered_interval(centered(replicates, *known), *known, n, level),
        "Percentile": percentile,
        "Expanded percentile": quantiles(replicates, stats.norm.cdf(expanded)),
        "Bias-corrected (BC)": quantiles(replicates, stats.norm.cdf(2 * bias + z)),
        "Accelerated (BCa)": quantiles(replicates, stats.norm.cdf(accelerated)),
        "Basic": 2 * observed - percentile[:, ::-1],
        "Normal": observed + z * replicates.std(axis=1, keepdims=True, where=finite),
    }


def score(task: tuple[str, int, int]) -> pd.DataFrame:
    """The coverage and mean length of each kind of interval, for one process and size."""
    name, n, datasets = task
    process, rng = PROCESSES[name], np.random.default_rng([n, list(PROCESSES).index(name)])
    truth = np.hstack([values for _, values in simulate(process, CONTRASTS, n, 25 * datasets, rng)])
    expected = truth.mean(axis=1)
    found = [
        candidates(NormalModels.over(process.draw(1, n, rng)[0], MODELS), rng)
        for _ in range(datasets)
    ]
    tables = []
    for kind in found[0]:
        low, high = np.array([each[kind] for each in found]).transpose(2, 0, 1)
        table = {"process": name, "n": n, "contrast": list(ev.PAPER_CONTRASTS), "interval": kind}
        table["coverage"] = np.mean((low <= expected) & (expected <= high), axis=0)
        table["length"] = np.mean(high - low, axis=0, where=np.isfinite(high - low))
        tables.append(pd.DataFrame(table))
    return pd.concat(tables)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--datasets", type=int, default=2000, help="in each case")
    tasks = list(product(PROCESSES, PAPER_SIZES, [parser.parse_args().datasets]))
    cases = pd.concat(spread(score, tasks, workers=-1))
    worst = cases.pivot_table("coverage", "interval", "process", "min", sort=False)
    lengths = cases.pivot(index=["process", "n", "contrast"], columns="interval", values="length")
    relative = lengths.div(lengths["Percentile"], axis=0)
    worst["Length"], worst["Longest"] = relative.mean(), relative.max()
    print(worst.round(3).to_string(), end="\n\n")
    default = cases[cases.interval == "Centered"].sort_values("coverage")
    print(default.groupby("process", sort=False).head(2).round(3).to_string(index=False))
