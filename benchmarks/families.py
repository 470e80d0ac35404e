"""`compare` for yes/no answers, counts and groups, beside batched NumPy and other packages."""

import tracemalloc
import warnings
from collections.abc import Callable, Iterator
from functools import partial

import mixedlm_rs
import numpy as np
import pandas as pd
import statsmodels.api as sm

import evteach as ev
from benchmarks.harness import Row, milliseconds
from evteach.numerics.arrays import blocks

RESAMPLES = 2000
LOOP_SAMPLE = 40  # resamples timed in a loop, whose cost for each is constant
TERMS = "y ~ a + b + c + d", "y ~ a + b + c"
GROUP = " + (1 | site)"


def table(family: str, n: int, spread: float = 0) -> pd.DataFrame:
    """Four predictors, and groups of 10 rows whose intercepts have this `spread`."""
    rng = np.random.default_rng(1)
    x, site = rng.normal(size=(n, 4)), np.arange(n) // 10
    link = 0.3 + x @ [0.5, -0.4, 0.3, 0.3] + rng.normal(0, spread, n)[site]
    y = {
        "normal": link + rng.normal(size=n),
        "binomial": 1.0 * (link > rng.logistic(size=n)),
        "poisson": rng.poisson(np.exp(link)),
        "negative_binomial": rng.negative_binomial(2, 2 / (2 + np.exp(link))),
    }[family]
    found = pd.DataFrame(x, columns=[*"abcd"]).assign(y=y)
    return found.assign(site=site) if spread else found


def ours(data: pd.DataFrame, family: str) -> tuple[float, float]:
    models = (each + GROUP if "site" in data else each for each in TERMS)
    return ev.compare(data, *models, family=family, n_resamples=RESAMPLES, rng=1).interval


def arrays(data: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    return np.column_stack([np.ones(len(data)), data[[*"abcd"]]]), data.y.to_numpy(float)


def newton(x: np.ndarray, y: np.ndarray, start: np.ndarray, logistic: bool) -> tuple:
    """Batched Newton steps on gathered rows (resamples, n, columns), until they all settle."""
    slopes = np.tile(start, (len(x), 1, 1))
    for _ in range(50):
        link = x @ slopes
        mean = 1 / (1 + np.exp(-link)) if logistic else np.exp(link)
        variance = mean * (1 - mean) if logistic else mean
        step = np.linalg.solve((x * variance).mT @ x, x.mT @ (y - mean))
        slopes += step
        if np.abs(step).max() < 1e-5:
            break
    link = x @ slopes
    return (y * link - (np.log1p(np.exp(link)) if logistic else np.exp(link))).sum((1, 2)), slopes[
        0
    ]


def batched(data: pd.DataFrame, family: str) -> np.ndarray:
    """Each resample starts from the fit to the data, in chunks that fit the cache."""
    (x, y), rng, fit = (
        arrays(data),
        np.random.default_rng(1),
        partial(newton, logistic=family == "binomial"),
    )
    starts = {k: fit(x[None, :, :k], y[None, :, None], np.zeros((k, 1)))[1] for k in (4, 5)}
    evidence = []
    for chunk in blocks(RESAMPLES, 20_000 // len(y)):
        drawn = rng.integers(len(y), size=(chunk.stop - chunk.start, len(y)))
        small, large = (fit(x[:, :k][drawn], y[drawn][..., None], starts[k])[0] for k in (4, 5))
        evidence.append(2 * (large - small) - np.log(len(y)))
    return np.quantile(np.concatenate(evidence), [0.05, 0.95])


def loop(data: pd.DataFrame, fit: Callable, size: int = 1) -> float:
    """The time for all resamples of units of `size` rows, from a sample of them."""
    (x, y), rng = arrays(data), np.random.default_rng(1)

    def sample() -> None:
        for _ in range(LOOP_SAMPLE):
            units = rng.integers(len(y) // size, size=len(y) // size)
            drawn = (size * units[:, None] + np.arange(size)).ravel()
            for k in 4, 5:
                fit(y[drawn], x[drawn, :k])

    with warnings.catch_warnings(action="ignore"):
        return milliseconds(sample, repeats=3) * RESAMPLES / LOOP_SAMPLE


def generalized(family: str, n: int) -> Iterator[Row]:
    data, what = table(family, n), f"compare, {family}, {RESAMPLES:,} resamples, n = {n:,}"
    took, kind = milliseconds(partial(ours, data, family)), getattr(sm.families, family.title())()
    own = sm.Logit if family == "binomial" else sm.Poisson
    yield Row(what, took, "ms")
    yield Row(
        f"{what}: batched Newton",
        milliseconds(partial(batched, data, family), repeats=3) / took,
        "×",
        at_least=3,
    )
    glm = loop(data, lambda y, x: sm.GLM(y, x, kind).fit().llf)
    yield Row(f"{what}: statsmodels GLM", glm / took, "×", at_least=25)
    yield Row(
        f"{what}: statsmodels {own.__name__}",
        loop(data, lambda y, x: own(y, x).fit(disp=0).llf) / took,
        "×",
        at_least=25,
    )


def random_intercept() -> Iterator[Row]:
    data, what = table("normal", 300, 0.7), "compare, normal, 30 groups of 10"
    took, groups = milliseconds(partial(ours, data, "normal"), repeats=50), data.site.to_numpy()
    yield Row(what, took, "ms")
    for name, model in ("statsmodels", sm.MixedLM), ("mixedlm-rs", mixedlm_rs.MixedLM):
        peer = loop(
            data, lambda y, x, model=model: model(y, x, groups=groups).fit(reml=False).llf, 10
        )
        yield Row(f"{what}: {name}", peer / took, "×", at_least=200)


def memory(family: str, n: int, spread: float) -> Row:
    data = table(family, n, spread)
    models = (each + GROUP if spread else each for each in TERMS)
    tracemalloc.start()
    steps = ev.compare.steps(data, *models, family=family, rng=1)
    next(done for done, _ in steps if done)  # every batch takes the same room
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return Row(
        f"compare, {family}{' in groups' if spread else ''}, {n:,} rows: memory",
        peak / 1e6,
        "MB",
        at_most=300,
    )


def run() -> Iterator[Row]:
    for family in "binomial", "poisson":
        for n in 200, 2000:
            yield from generalized(family, n)
    yield from random_intercept()
    for family, spread in ("negative_binomial", 0), ("binomial", 0.7), ("poisson", 0.7):
        took = milliseconds(partial(ours, table(family, 300, spread), family), repeats=3)
        yield Row(
            f"compare, {family}{' in groups' if spread else ''}, 300 rows",
            took / 1000,
            "s",
            at_most=5,
        )
    for family, spread in (
        ("binomial", 0),
        ("negative_binomial", 0),
        ("normal", 0.7),
        ("poisson", 0.7),
    ):
        yield memory(family, 100_000, spread)
