"""Bias curves, sample sizes and inference, beside plain loops over scipy.stats."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from scipy import stats

import evteach as ev
from benchmarks.harness import Row, milliseconds

POINTS, LOOPED = 1000, 50


def normal_loop(values: np.ndarray, n: int, delta: float) -> np.ndarray:
    """Both biases under a N(0, 1) prior with sigma 1, a value at a time."""
    biases = []
    for value in values:
        center = value * (1 + 1 / n)
        half = np.sqrt((1 + n) * (value**2 + np.log(1 + n))) / n
        rivals = [value - delta, value + delta] + [center] * int(abs(center - value) >= delta)
        low, high = stats.norm.cdf([[center - half], [center + half]], [value, *rivals], n**-0.5)
        biases.append((1 - (high - low)[0], (high - low)[1:].max()))
    return np.transpose(biases)


def proportion_loop(values: np.ndarray, n: int, delta: float) -> np.ndarray:
    """The same under a uniform prior. It is spared all but the two nearest rivals."""
    biases, counts = [], np.arange(n + 1)
    for value in values:
        ratios = stats.beta.pdf(value, 1 + counts, 1 + n - counts)
        truths = [[t] for t in (value, value - delta, value + delta) if 0 <= t <= 1]
        true, *false = stats.binom.pmf(counts, n, truths)
        biases.append((true @ (ratios <= 1), max(false @ (ratios >= 1))))
    return np.transpose(biases)


def curves(model: ev.BeliefModel, values: np.ndarray, n: int, delta: float) -> np.ndarray:
    against = ev.bias_against(model, values, n=n)
    return np.array([against, ev.bias_in_favor(model, values, n=n, delta=delta)])


def timed(what: str, job: Callable[[], object], at_most: float | None = None) -> Row:
    return Row(what, milliseconds(job), "ms", at_most=at_most)


def run() -> Iterator[Row]:
    normal, coin = ev.NormalMean(), ev.Proportion()
    unknown, rate = ev.NormalMeanVariance(0, 1, 3, 2), ev.Rate(3, 2)
    for name, model, loop, values, delta, goal in (
        ("normal mean", normal, normal_loop, np.linspace(-3, 3, POINTS), 0.5, 2),
        ("proportion", coin, proportion_loop, np.linspace(0.001, 0.999, POINTS), 0.1, 20),
    ):
        some = values[:: POINTS // LOOPED]
        np.testing.assert_allclose(
            curves(model, some, 100, delta), loop(some, 100, delta), atol=1e-9
        )
        what = f"Both biases at 1,000 values, {name}, n = 100"
        yield (ours := timed(what, partial(curves, model, values, 100, delta), goal))
        peer = milliseconds(partial(loop, values, 100, delta))
        yield Row("  quicker than a loop over scipy.stats", peer / ours.value, "times")

    values = np.linspace(-2, 2, 100)
    what = "Both biases at 100 values, unknown variance, n = 100"
    yield timed(what, partial(curves, unknown, values, 100, 0.5), 200)
    for name, model in (("proportion", coin), ("rate", rate)):
        job = partial(curves, model, np.linspace(0.01, 0.99, POINTS), 10**6, 0.001)
        yield timed(f"Both biases at 1,000 values, {name}, n = 1,000,000", job)

    for name, model, value, delta, goal in (
        ("normal mean, a hypothesis", normal, 0, 0.136, 100),
        ("normal mean, estimation", normal, None, 0.145, 100),
        ("proportion, a hypothesis", coin, 0.5, 0.068, 100),
        ("proportion, estimation", coin, None, 0.061, 100),
        ("proportion, a hypothesis", coin, 0.5, 0.02, None),
        ("unknown variance, a hypothesis", unknown, 0, 0.2, None),
    ):
        job = partial(ev.sample_size, model, value, delta=delta)
        yield timed(f"Sample size, {name} (n = {job().n:,})", job, goal)

    rng = np.random.default_rng(1)
    for name, model, data in (
        ("unknown variance", unknown, rng.normal(size=10**6)),
        ("proportion", coin, rng.integers(2, size=10**6)),
        ("rate", rate, rng.poisson(1.5, size=10**6)),
    ):
        for n in (100, 10**6):
            job = partial(checked_inference, model, data[:n])
            yield timed(f"Both checks and inference, {name}, n = {n:,}", job)


def checked_inference(model: ev.BeliefModel, data: np.ndarray) -> str:
    belief = ev.infer(model, data)
    checks = ev.check_model(model, data), ev.prior_conflict(model, data)
    return f"{checks} {belief} {belief.assess(0.5, delta=0.1)}"
