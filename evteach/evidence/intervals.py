"""Intervals, reliabilities and estimates from resamples, for all contrasts at once."""

from statistics import NormalDist

import numpy as np

from evteach.evidence.bootstrap import Inner
from evteach.numerics.arrays import Array, Flags

_NO_ARM = 1e-6  # an interval that reaches no further than this from its middle is rounding error


def quantiles(values: Array, levels: Array | list[float]) -> Array:
    """Quantiles along the last axis, interpolated as NumPy's are; `levels` may differ by row.

    Undefined values (NaN) are left out and infinite ones keep their rank. With no values at all
    nothing is ruled out: levels below a half give -inf and the others inf.
    """
    levels = np.asarray(levels)
    ordered = np.sort(values) if values.shape[-1] else np.full((*values.shape[:-1], 1), np.nan)
    place = levels * np.maximum(_defined(values) - 1, 0)[..., None]
    place = place.round(9)  # so that rounding cannot reach over to an infinite neighbor
    below = np.take_along_axis(ordered, np.floor(place).astype(int), -1)
    above = np.take_along_axis(ordered, np.ceil(place).astype(int), -1)
    with np.errstate(invalid="ignore"):
        between = below + place % 1 * (above - below)
    between = np.where(np.isinf(above), above, np.where(np.isinf(below), below, between))
    unknown = np.isnan(between) | ((below == -np.inf) & (above == np.inf))
    return np.where(unknown, np.where(levels < 0.5, -np.inf, np.inf), between)


def tails(confidence_level: float) -> Array:
    """The levels of an equal-tailed interval: 0.05 and 0.95 for 90%."""
    return np.array([1 - confidence_level, 1 + confidence_level]) / 2


def expanded_level(confidence_level: float, units: int) -> float:
    """The level at which to read resamples of few rows or groups, which spread too little.

    It puts Student's t in the place of the normal, as the expanded percentile interval does.
    """
    from scipy.special import ndtr, stdtrit

    free = max(units - 2, 1)
    z = stdtrit(free, (1 + confidence_level) / 2) * (units / free) ** 0.5
    return float(2 * ndtr(min(z, 7)) - 1)  # a larger z would round the level to 1


def percentile_interval(replicates: Array, confidence_level: float) -> Array:
    """The middle of the resampled evidence, as (..., 2)."""
    return quantiles(replicates, tails(confidence_level))


def centered(replicates: Array, observed: Array, bounds: Array) -> Array:
    """The replicates, slid until their median is within 1 of the observed evidence.

    A resample overfits once more than the data did, which moves the replicates toward the larger
    model by about its number of extra parameters. None passes the `bounds` (..., 2).
    """
    with np.errstate(invalid="ignore"):
        bias = np.nan_to_num(_median(replicates, observed) - observed, posinf=0, neginf=0)
    slide = bias - np.clip(bias, -1, 1)
    return np.clip(replicates - slide[..., None], bounds[..., :1], bounds[..., 1:])


def centered_interval(
    slid: Array, observed: Array, bounds: Array, n: int, confidence_level: float
) -> Array:
    """The middle of the `centered` replicates, as (..., 2), widened to hold the observed evidence.

    A sample that lacks the rare rows on which a term shows most understates both the term and its
    own uncertainty. So for nested models the end on the larger one's side goes at least as far as
    normal theory would take it, provided that a fifth of that tail is still left outside.
    """
    levels = np.concatenate([tails(confidence_level), tails(1 - (1 - confidence_level) / 5)])
    low, high, lowest, highest = np.moveaxis(quantiles(slid, levels), -1, 0)
    floor, ceiling = np.moveaxis(bounds, -1, 0)
    z = NormalDist().inv_cdf((1 + confidence_level) / 2)
    down, up = _reach(ceiling - observed, n, z), _reach(observed - floor, n, z)
    low = np.minimum(low, np.minimum(observed, np.maximum(observed - down, lowest)))
    high = np.maximum(high, np.maximum(observed, np.minimum(observed + up, highest)))
    return np.stack([low, high], axis=-1)


def allow_for_separation(
    ends: Array, observed: Array, bounds: Array, n: int, confidence_level: float
) -> Array:
    """Move the end on the smaller model's side at least as far as normal theory would take it.

    Rows that a model fits perfectly stay so in every resample, as they would not in new data.
    """
    z, (floor, ceiling) = NormalDist().inv_cdf((1 - confidence_level) / 2), bounds
    far = observed + _reach(observed - floor, n, z) - _reach(ceiling - observed, n, z)
    return np.array([min(ends[0], far), max(ends[1], far)])


def _reach(gain: Array, n: int, z: float) -> Array:
    """How far z standard deviations move `gain`, twice a log likelihood ratio; 0 if it is infinite.

    Its root is nearly normal, with a variance of R² / -ln(1 - R²), where R² = 1 - exp(-gain / n).
    """
    nested = np.isfinite(gain)
    gain = np.where(nested, gain, 0).clip(1e-9)
    root = np.sqrt(gain) + z * np.sqrt(-np.expm1(-gain / n) * n / gain)
    return np.where(nested, np.maximum(root, 0) ** 2 - gain, 0)


def stretch_for_all_pairs(behind: Array, confidence_level: float) -> float:
    """How many times longer every pair's interval must be for all of them to hold at once.

    `behind` (models, resamples) is each model's SIC less that of any one of them. A difference is
    standardized by the arm of its own interval on its side, so two models need no stretch.
    """
    if len(behind) == 2 or not behind.size:
        return 1.0
    largest = np.zeros(behind.shape[1])
    with np.errstate(invalid="ignore", divide="ignore"):
        for place, own in enumerate(behind[:-1]):
            pairs = behind[place + 1 :] - own
            low, high, middle = quantiles(pairs, [*tails(confidence_level), 0.5]).T[..., None]
            arm = np.where(pairs > middle, high, low) - middle
            standardized = np.where(np.abs(arm) > _NO_ARM, (pairs - middle) / arm, 0)
            largest = np.fmax(largest, np.fmax.reduce(standardized))
    return max(1.0, float(quantiles(largest, [confidence_level])[0]))


def stretched(ends: Array, replicates: Array, factor: float) -> Array:
    """An interval with each arm, from the replicates' median, `factor` times as long."""
    middle = _median(replicates, 0.0)
    with np.errstate(invalid="ignore"):
        low, high = middle + factor * (ends - middle)
    return np.array([np.fmin(ends[0], low), np.fmax(ends[1], high)])


def levels_of(ends: tuple[float, float], replicates: Array, nominal: Array) -> Array:
    """The levels at which `quantiles` gives the `ends`: the `nominal` ones, unless an end moved."""
    moved = quantiles(replicates, nominal) != ends
    if not moved.any():
        return nominal
    ordered = np.nan_to_num(np.sort(replicates), posinf=1e300, neginf=-1e300)
    return np.where(moved, np.interp(ends, ordered, np.linspace(0, 1, len(ordered))), nominal)


def calibrated_levels(inner: Inner, confidence_level: float) -> Array:
    """The levels at which the inner intervals would miss the observed evidence as often as asked.

    The calibrated interval is ``quantiles(replicates, levels)``.
    """
    at_or_below, _, _, undefined = inner.tallies
    shares = _share(at_or_below, inner.size - undefined)
    return percentile_interval(shares, confidence_level).clip(0, 1)


def at_edge(levels: Array, n_resamples: int, n_inner: int) -> Flags:
    """Whether each level is nearer to 0 or 1 than the resamples can resolve."""
    return np.minimum(levels, 1 - levels) < (1 - 1e-9) / min(n_resamples, n_inner)


def reliability(replicates: Array, direction: Array | float) -> Array:
    """The share of resamples that point to the reference if `direction` >= 0, else away from it.

    With the observed evidence as `direction` this is the local reliability. A tie counts half, and
    with no resample to go by the share is a half.
    """
    share = _share(np.nansum(1 + np.sign(replicates), axis=-1) / 2, _defined(replicates))
    return np.nan_to_num(np.where(np.greater_equal(direction, 0), share, 1 - share), nan=0.5)


def global_reliability(
    replicates: Array, inner: Inner, direction: Array | float, confidence_level: float
) -> tuple[dict[str, Array], Array]:
    """The paper's three estimates of how often evidence points in `direction`, and their bounds."""
    _, positive, _, undefined = inner.tallies
    shares = _share(positive, inner.size - undefined)
    shares = np.where(np.greater_equal(direction, 0)[..., None], shares, 1 - shares)
    estimates = {
        "first level": reliability(replicates, direction),
        "second-level mean": _mean(shares, 0.5),
        "second-level median": _median(shares, 0.5),
    }
    return estimates, np.clip(percentile_interval(shares, confidence_level), 0, 1)


def expected_evidence(observed: Array, replicates: Array) -> dict[str, Array]:
    """The paper's three estimates of the expected evidence. The mean is of the finite resamples."""
    return {
        "observed": observed,
        "bootstrap mean": _mean(replicates, observed),
        "bootstrap median": _median(replicates, observed),
    }


def _defined(values: Array) -> Array:
    return (~np.isnan(values)).sum(axis=-1)


def _share(part: Array, whole: Array) -> Array:
    return part / np.where(whole > 0, whole, np.nan)


def _mean(values: Array, if_none: Array | float) -> Array:
    finite = np.isfinite(values)
    mean = _share(values.sum(axis=-1, where=finite), finite.sum(axis=-1))
    return np.where(finite.any(axis=-1), mean, if_none)


def _median(values: Array, if_none: Array | float) -> Array:
    return np.where(_defined(values) > 0, quantiles(values, [0.5])[..., 0], if_none)
