"""Intervals, reliabilities and estimates from resamples, for all contrasts at once."""

import numpy as np

from evteach.evidence.bootstrap import Inner
from evteach.evidence.least_squares import Array, Flags


def quantiles(values: Array, levels: Array | list[float]) -> Array:
    """Quantiles along the last axis, interpolated as NumPy's are; `levels` may differ by row.

    Undefined values (NaN) are left out and infinite ones keep their rank. With no values at all
    nothing is ruled out: levels below a half give -inf and the others inf.
    """
    levels = np.asarray(levels)
    ordered = np.sort(values) if values.shape[-1] else np.full((*values.shape[:-1], 1), np.nan)
    place = levels * np.maximum(_defined(values) - 1, 0)[..., None]
    place = np.round(place, 9)  # so that rounding cannot reach over to an infinite neighbor
    below, above = (
        np.take_along_axis(ordered, end(place).astype(int), -1) for end in (np.floor, np.ceil)
    )
    with np.errstate(invalid="ignore"):
        between = below + place % 1 * (above - below)
    between = np.where(np.isinf(above), above, np.where(np.isinf(below), below, between))
    unknown = np.isnan(between) | (np.isneginf(below) & np.isposinf(above))
    return np.where(unknown, np.where(levels < 0.5, -np.inf, np.inf), between)


def tails(confidence_level: float) -> Array:
    """The levels of an equal-tailed interval: 0.05 and 0.95 for 90%."""
    return np.array([1 - confidence_level, 1 + confidence_level]) / 2


def percentile_interval(replicates: Array, confidence_level: float) -> Array:
    """The middle of the resampled evidence, as (..., 2)."""
    return quantiles(replicates, tails(confidence_level))


def calibrated_levels(inner: Inner, confidence_level: float) -> Array:
    """The levels at which the inner intervals would miss the observed evidence as often as asked.

    The calibrated interval is ``quantiles(replicates, levels)``.
    """
    shares = _share(inner.at_or_below, inner.size - inner.undefined)
    return np.clip(quantiles(shares, tails(confidence_level)), 0, 1)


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
    shares = _share(inner.positive, inner.size - inner.undefined)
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
    return np.count_nonzero(~np.isnan(values), axis=-1)


def _share(part: Array, whole: Array) -> Array:
    return part / np.where(whole > 0, whole, np.nan)


def _mean(values: Array, if_none: Array | float) -> Array:
    finite = np.isfinite(values)
    mean = _share(values.sum(axis=-1, where=finite), finite.sum(axis=-1))
    return np.where(finite.any(axis=-1), mean, if_none)


def _median(values: Array, if_none: Array | float) -> Array:
    return np.where(_defined(values) > 0, quantiles(values, [0.5])[..., 0], if_none)
