"""Tests of a model that use only what its summary leaves, so that the prior plays no part."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from scipy import special

from evteach.numerics.arrays import Array, Counts
from evteach.numerics.probability import TIE

_DRAWS, _MOST_SIMULATED = 10_000, 50
_BY_CHANCE = 0.001


def order(observations: Array) -> dict[str, float]:
    """Neighbors too alike or too unlike, among all orders of the same values.

    Values that have been sorted have lost their order, and are not checked.
    """
    if is_sorted(observations):
        return {}
    if not by_runs(observations):
        return serial_correlation(observations, np.zeros(len(observations), np.int64))
    counts, shares, seen = runs(observations)
    if seen == 1:
        return {}
    return {"order": _two_sided(shares[counts <= seen].sum(), shares[counts >= seen].sum())}


def order_within(groups: Iterable[Array]) -> dict[str, float]:
    """The same for the group in which it is most extreme, allowing for their number."""
    found = [p for group in groups for p in order(group).values()]
    return {"order": min(1.0, len(found) * min(found))} if found else {}


def is_sorted(observations: Array) -> bool:
    """Whether the values only rise or only fall, and are too many to have done so by chance."""
    steps = np.diff(observations)
    if (steps > 0).any() and (steps < 0).any():
        return False
    _, ties = np.unique(observations, return_counts=True)
    log_orders = special.gammaln(ties.sum() + 1) - special.gammaln(ties + 1).sum()
    return bool(log_orders > np.log(2 / _BY_CHANCE))


def by_runs(observations: Array) -> bool:
    """Whether they are too few, or too often one value, for ranks. Runs are exact, but weaker."""
    n = len(observations)
    return n < 10 or bool(2 * np.unique(observations, return_counts=True)[1].max() >= n)


def serial_correlation(observations: Array, groups: Counts) -> dict[str, float]:
    """Each rank times the next in its group, summed, against a normal with that sum's exact mean
    and variance. The `groups` are numbered from 0, and each stands together."""
    _, which, ties = np.unique(observations, return_inverse=True, return_counts=True)
    n, ranks = np.bincount(groups), (ties.cumsum() - ties / 2)[which]  # ties share theirs
    ranks -= (np.bincount(groups, ranks) / n)[groups]
    second, fourth = np.bincount(groups, ranks**2), np.bincount(groups, ranks**4)
    # Two of the products share both of their ranks, or else one or none.
    square = (second**2 - fourth) / n + (second**2 - 2 * fourth) / np.maximum(n * (n - 1.0), 1)
    mean, products = -second / n, (ranks[:-1] * ranks[1:])[np.diff(groups) == 0]
    if (variance := (square - mean**2).sum()) <= TIE * square.sum():
        return {}
    return {"order": float(2 * special.ndtr(-abs(products.sum() - mean.sum()) / variance**0.5))}


def runs(observations: Array) -> tuple[Counts, Array, int]:
    """The possible numbers of runs, their probabilities in a random order, and the number seen."""
    middle = np.median(observations)
    splits = observations > middle, observations >= middle
    high = min(splits, key=lambda split: abs(split.mean() - 0.5))
    ups, downs = int(high.sum()), int((~high).sum())
    if not (ups and downs):
        return np.array([1]), np.array([1.0]), 1

    def log_ways(items: int, runs: Counts) -> Array:
        """Ways to cut a row of items into runs, up to a factor that depends on `items` alone."""
        return -special.gammaln(runs) - special.gammaln(items - runs + 1)

    counts = np.arange(2, 2 * min(ups, downs) + 2)
    fewer, more = counts // 2, (counts + 1) // 2
    logs = np.logaddexp(
        log_ways(ups, fewer) + log_ways(downs, more), log_ways(ups, more) + log_ways(downs, fewer)
    )
    return counts, special.softmax(logs), 1 + int(np.count_nonzero(np.diff(high)))


def spread(residuals: Array) -> dict[str, float]:
    """Too small or too large a sum of squares, for residuals in units of a known sigma. Exact."""
    df, squares = len(residuals) - 1, residuals @ residuals
    if not df:
        return {}
    return {"spread": _two_sided(special.chdtr(df, squares), special.chdtrc(df, squares))}


def variance_ratio(first: Array, second: Array) -> dict[str, float]:
    """One group's variance too small or too large beside the other's, by the exact F test."""
    dfs = len(first) - 1, len(second) - 1
    if not all(dfs):
        return {}
    ratio = first.var(ddof=1) / second.var(ddof=1)
    return {"variance ratio": _two_sided(special.fdtr(*dfs, ratio), special.fdtrc(*dfs, ratio))}


def explained(name: str, values: Array, columns: Sequence[Array], df: int) -> dict[str, float]:
    """Too much of the `values`, which have `df` degrees of freedom, in these columns: an F test."""
    units = [column / np.linalg.norm(column) for column in columns if column.any()]
    if not (units and values.any()):
        return {}
    slopes, _, rank, _ = np.linalg.lstsq(np.transpose(units), values, rcond=1e-7)
    left = np.linalg.norm(values - slopes @ units) / np.linalg.norm(values)
    if df <= rank:
        return {}
    return {name: float(special.betainc((df - rank) / 2, rank / 2, min(left**2, 1)))}


def shape(residuals: Array) -> dict[str, float]:
    """Anderson and Darling's distance from the normal shape."""
    n = len(residuals)
    if n < 3 or not np.ptp(residuals):
        return {}

    def distance(samples: Array) -> Array:
        centered = samples - samples.mean(axis=-1, keepdims=True)
        scores = np.sort(centered / centered.std(axis=-1, ddof=1, keepdims=True))
        logs = special.log_ndtr(scores) + special.log_ndtr(-scores[..., ::-1])
        return -n - logs @ (2 * np.arange(n) + 1) / n

    if n < 8:
        return {
            "shape": _simulated(distance, residuals, lambda rng: rng.normal(size=(_DRAWS, n)))[1]
        }
    # D'Agostino and Stephens (1986), as statsmodels gives it: a quadratic for each stretch.
    a = min(float(distance(residuals)) * (1 + 0.75 / n + 2.25 / n**2), 150)
    if a < 0.34:
        fit = (-223.73, 101.14, -13.436) if a < 0.2 else (-59.938, 42.796, -8.318)
        return {"shape": 1 - float(np.exp(np.polyval(fit, a)))}
    fit = (-1.38, -4.279, 0.9177) if a < 0.6 else (0.0186, -5.709, 1.2937)
    return {"shape": float(np.exp(np.polyval(fit, a)))}


def dispersion(counts: Array) -> dict[str, float]:
    """Counts too even or too uneven, given their total, which Poisson counts share at random."""
    n, total = len(counts), float(counts.sum())
    if n < 2 or total < 2:
        return {}

    def pearson(samples: Array) -> Array:
        return ((samples - total / n) ** 2).sum(axis=-1) * n / total

    if n <= _MOST_SIMULATED:
        even = np.full(n, 1 / n)
        tails = _simulated(pearson, counts, lambda rng: rng.multinomial(int(total), even, _DRAWS))
        return {"dispersion": _two_sided(*tails)}
    # A shifted gamma with the statistic's exact three moments, corrected by half a step.
    variance, scale = 2 * (n - 1) * (1 - 1 / total), (n + 2 * total - 6) / total
    form = variance / scale**2
    at, half_step = form + (pearson(counts) - (n - 1)) / scale, n / total / scale
    lower = special.gammainc(form, max(at + half_step, 0))
    return {"dispersion": _two_sided(lower, special.gammaincc(form, max(at - half_step, 0)))}


def _simulated(
    statistic: Callable[[Array], Array], seen: Array, draw: Callable[[np.random.Generator], Any]
) -> tuple[float, float]:
    """Both tails of a statistic, from draws that are the same every time."""
    observed = statistic(seen)
    values = np.r_[observed, statistic(draw(np.random.default_rng(0)))]
    tie = TIE * abs(observed)
    return float(np.mean(values <= observed + tie)), float(np.mean(values >= observed - tie))


def _two_sided(lower: float, upper: float) -> float:
    return float(min(1, 2 * lower, 2 * upper))
