"""How often does `compare`'s interval cover outside the paper's cases, and how often does chance
give the winner of a ranking a secure lead?

``python tools/interval_coverage.py`` prints the tables in docs/intervals.md. It takes several
minutes, or less with fewer ``--datasets``. An effect is a noncentrality: n times the variance that
the tested terms explain, over that of the errors.
"""

import argparse
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

import evteach as ev
from evteach.workers import spread

Drawn = tuple[dict[str, Any], str, str]  # the data, and the two models
Draw = Callable[[np.random.Generator], Drawn]


def terms(count: int, n: int, effect: float, rng: np.random.Generator) -> Drawn:
    x = {f"x{place}": rng.normal(size=n) for place in range(count)}
    y = np.sqrt(effect / n / count) * sum(x.values()) + rng.normal(size=n)
    return {"y": y, **x}, "y ~ " + " + ".join(x), "y ~ 1"


def factor(levels: int, n: int, effect: float, rng: np.random.Generator) -> Drawn:
    means, group = np.linspace(-1, 1, levels), rng.integers(levels, size=n)
    y = np.sqrt(effect / n) * means[group] / means.std() + rng.normal(size=n)
    return {"y": y, "g": pd.Categorical(group)}, "y ~ g", "y ~ 1"


def ten_against_one(n: int, effect: float, rng: np.random.Generator) -> Drawn:
    (data, ten, _), other = terms(10, n, 0, rng), rng.normal(size=n)
    return data | {"y": data["y"] + np.sqrt(effect / n) * other, "z": other}, ten, "y ~ z"


def square(n: int, slope: float, rng: np.random.Generator) -> Drawn:
    x = rng.normal(size=n)
    return {"y": slope * x**2 + rng.normal(size=n), "x": x}, "y ~ x + x^2", "y ~ x"


def skewed(n: int, slope: float, rng: np.random.Generator) -> Drawn:
    x = rng.lognormal(sigma=0.8, size=n)
    return {"y": slope * x + rng.normal(size=n), "x": x}, "y ~ x", "y ~ 1"


CASES: dict[tuple[str, int, float], Draw] = {
    (name, n, effect): partial(draw, n, effect)
    for name, draw, n, effects in [
        ("One term", partial(terms, 1), 200, (0, 4, 16, 60)),
        ("Three terms", partial(terms, 3), 20, (0, 60)),
        ("Eight terms", partial(terms, 8), 50, (0, 16)),
        ("Fifteen terms", partial(terms, 15), 500, (0, 16, 60)),
        ("A factor of 12 levels", partial(factor, 12), 120, (0, 12, 58)),
        ("A factor of 20 levels", partial(factor, 20), 200, (0, 20, 90)),
        ("Ten terms against one other", ten_against_one, 100, (0, 20)),
        ("A square, by its slope", square, 50, (0.3, 1)),
        ("A lognormal predictor, by its slope", skewed, 50, (0.35,)),
    ]
    for effect in effects
}


def coverage(draw: Draw, datasets: int, n_resamples: int = 1000) -> dict[str, float]:
    """Each method's coverage; the centered interval's high misses, and its relative length."""
    rng = np.random.default_rng(1)
    found = [ev.compare(*draw(rng), n_resamples=n_resamples, rng=rng) for _ in range(datasets)]
    more = [ev.delta_sic(*draw(rng)) for _ in range(4 * datasets)]
    expected = np.mean([each.evidence for each in found] + more)
    scores, lengths = {}, []
    for method in "percentile", "centered":
        settings = replace(found[0].settings, method=method)
        low, high = np.transpose([replace(each, settings=settings).interval for each in found])
        scores[method] = np.mean((low <= expected) & (expected <= high))
        lengths.append(np.mean(high - low, where=np.isfinite(high - low)))
    return scores | {"too high": np.mean(low > expected), "length": lengths[1] / lengths[0]}


def secure_leads(models: int, datasets: int, *, lead: float = 1) -> dict[str, float]:
    """How often the winner securely beats any other model, and every other.

    Each model has one predictor, with a slope of 1, or for the first `lead`.
    """
    rng, running = np.random.default_rng(1), []
    for _ in range(datasets):
        x = {f"x{place}": rng.normal(size=300) for place in range(models)}
        y = sum(x.values()) + (lead - 1) * x["x0"] + rng.normal(size=300)
        ranking = ev.rank({"y": y, **x}, [f"y ~ {name}" for name in x], n_resamples=1000, rng=rng)
        running.append(len(ranking.in_the_running))
    return {"any": np.mean(np.less(running, models)), "every": np.mean(np.equal(running, 1))}


def _call(job: Callable[[], dict[str, float]]) -> dict[str, float]:
    return job()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--datasets", type=int, default=2000, help="in each case")
    datasets = parser.parse_args().datasets
    for jobs in (
        {case: partial(coverage, draw, datasets) for case, draw in CASES.items()},
        {
            (f"{models} models", f"lead {lead}"): partial(secure_leads, models, datasets, lead=lead)
            for lead in (1, 4)
            for models in (2, 5, 10, 20)
        },
    ):
        rows = list(spread(_call, list(jobs.values()), workers=-1))
        print(pd.DataFrame(rows, pd.MultiIndex.from_tuples(jobs)).round(3).to_string(), end="\n\n")
