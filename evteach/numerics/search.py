"""Searches that solve a whole array of problems at once, on any scale."""

from collections.abc import Callable
from typing import Any

import numpy as np

from evteach.numerics.arrays import Array, Counts, Flags, Numbers


def boundary(
    holds: Callable[[Array], Flags], inside: Numbers, outside: Numbers, *, whole: bool = False
) -> Array:
    """The last number at which `holds` is true, on the way from `inside` to `outside`.

    The ends are taken on trust and may be infinite. The search is over the floats in their order,
    or over whole numbers, so it is exact and needs no tolerance. A few problems are cut into many
    parts at a time, and many problems into two.
    """
    good, bad = np.broadcast_arrays(_rank(inside, whole), _rank(outside, whole))
    parts = int(np.clip(256 // max(good.size, 1), 2, 64))
    cuts = np.arange(1, parts).reshape(-1, *[1] * good.ndim)
    while True:
        low, high = np.minimum(good, bad), np.maximum(good, bad)
        if not (high - 1 > low).any():
            return _unrank(good, whole)
        tried = np.clip(low + cuts * np.maximum(high // parts - low // parts, 1), low, high - 1)
        with np.errstate(all="ignore"):  # absurd trials overflow, and then do not hold
            passed = holds(_unrank(tried, whole))
        upward, fresh = bad > good, tried > low
        beneath = passed == upward  # the trial lies beneath the boundary
        high = np.where(fresh & ~beneath, tried, high).min(axis=0)
        low = np.where(beneath & (tried < high), tried, low).max(axis=0)
        good, bad = np.where(upward, low, high), np.where(upward, high, low)


def least_size(enough: Callable[[Any], Flags], first: int, last: int) -> int | None:
    """The smallest size from which all up to the `last` are `enough`, or None if that one is not.

    A tiny size may pass by luck where a larger one fails. So sizes are tried one by one, then 5%
    apart, and the last gap is closed.
    """
    span = last - first + 1
    sizes = first - 1 + np.unique(np.geomspace(1, span, int(21 * np.log(span)) + 2).round())
    failed = np.flatnonzero(~enough(sizes))
    if not failed.size:
        return first
    if failed[-1] == len(sizes) - 1:
        return None
    return int(boundary(enough, sizes[failed[-1] + 1], sizes[failed[-1]], whole=True))


def maximize(
    function: Callable[[Array], Array], points: Array, *, rounds: int, parts: int = 4
) -> Array:
    """Where `function` is largest: the best of ordered `points`, then ever finer steps round it."""
    heights = function(points)
    shares = np.arange(1, parts).reshape(-1, *[1] * (points.ndim - 1)) / parts
    for _ in range(rounds):
        best = heights.argmax(axis=0)
        around = np.clip([best - 1, best, best + 1], 0, len(points) - 1)
        (left, top, right), known = (np.take_along_axis(a, around, 0) for a in (points, heights))
        fresh = np.concatenate([left + shares * (top - left), top + shares * (right - top)])
        order = [0, *range(3, parts + 2), 1, *range(parts + 2, 2 * parts + 1), 2]
        points = np.concatenate([[left, top, right], fresh])[order]
        heights = np.concatenate([known, function(fresh)])[order]
    return at_largest(heights, points)


@np.errstate(all="ignore")  # heights may be infinite
def turning_points(function: Callable[[Array], Array], points: Array, rounds: int = 26) -> Array:
    """The peaks and troughs of `function`, of which no two lie between neighboring `points`."""
    slopes = np.sign(np.nan_to_num(np.diff(function(points))))
    bends = np.sign(slopes[:-1] - slopes[1:])
    at = np.flatnonzero(bends)
    return maximize(lambda x: bends[at] * function(x), points[[at, at + 1, at + 2]], rounds=rounds)


def at_largest(heights: Array, points: Array) -> Array:
    """The point with the greatest height, along the first axis."""
    return np.take_along_axis(points, heights.argmax(axis=0)[None], 0)[0]


def _rank(numbers: Numbers, whole: bool) -> Counts:
    """Integers in the same order as the numbers, with neighbors one apart."""
    if whole:
        return np.asarray(numbers).astype(np.int64)
    return _flip(np.asarray(numbers, dtype=float).view(np.int64))


def _unrank(ranks: Counts, whole: bool) -> Array:
    return ranks.astype(float) if whole else np.asarray(_flip(ranks)).view(float)


def _flip(bits: Counts) -> Counts:
    """The bits of negative floats run the wrong way."""
    return bits ^ ((bits >> 63) & (2**63 - 1))


def cubic_roots(terms: Array) -> Array:
    """The real parts, in order, of the roots of x³ = a x² + b x + c. The `terms` are a, b and c."""
    companion = np.zeros((*terms.shape[1:], 3, 3)) + np.eye(3, k=-1)
    companion[..., 0, :] = np.moveaxis(terms, 0, -1)
    return np.moveaxis(np.sort(np.linalg.eigvals(companion).real), -1, 0)
