"""A group's likelihood, with its normal random intercept σ u integrated out.

The quadrature is Gauss-Hermite's, centered on the group's most likely u.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.polynomial.hermite_e import hermegauss

from evteach.evidence.families.outcomes import Outcomes
from evteach.numerics.arrays import Array

HERMITE = 25  # nodes, beyond which another rule takes over


class GroupRows(NamedTuple):
    """Groups of about one size, as (groups, rows, ...). Rows with no trials make up the length."""

    x: Array
    y: Array
    trials: Array
    offset: Array


def integrate(outcomes: Outcomes, groups: GroupRows, place: Array, nodes: int) -> Array:
    """For each group at its own `place`: log likelihood, gradient and information in a row."""
    x, y, trials = groups.x, groups.y[:, None], groups.trials[:, None]
    link, sigma = (x @ place[:, :-1, None])[..., 0] + groups.offset, place[:, -1:]
    mode, spread = modes(outcomes, groups, link, sigma)
    points, log_weights = _rule(nodes)
    u = mode + spread * points
    links = link[:, None] + (sigma * u)[..., None]
    cumulant, mean, variance = outcomes.moments(links)
    logs = (links @ y.mT - cumulant @ trials.mT)[..., 0] - u**2 / 2 + log_weights
    top = logs.max(axis=1, keepdims=True)
    posterior = np.exp(logs - top)
    total = posterior.sum(axis=1, keepdims=True)
    posterior /= total

    # σ is the slope of u. The information is its mean given u, less the score's variance.
    residuals = y - trials * mean
    scores = np.concatenate([residuals @ x, (residuals.sum(axis=2) * u)[..., None]], axis=2)
    gradient = posterior[:, None] @ scores
    scores -= gradient
    information = -(scores.mT * posterior[:, None]) @ scores
    moments = np.stack([posterior, posterior * u, posterior * u**2], axis=1) @ variance * trials
    information[:, :-1, :-1] += (x.mT * moments[:, :1]) @ x
    information[:, -1:, :-1] += (mixed := moments[:, 1:2] @ x)
    information[:, :-1, -1:] += mixed.mT
    information[:, -1, -1] += moments[:, 2].sum(axis=1)
    value = top + np.log(total * spread)
    return np.hstack([value, gradient[:, 0], information.reshape(len(x), -1)])


def modes(outcomes: Outcomes, groups: GroupRows, link: Array, sigma: Array) -> tuple[Array, Array]:
    """Each group's most likely u, and its spread. Newton's steps are kept within a bracket."""
    u, total = np.zeros((len(link), 1)), groups.y.sum(axis=1, keepdims=True)
    low, high, limit = u - np.inf, u + np.inf, 2 / (abs(sigma) + 1e-9)
    for _ in range(100):
        _, mean, variance = outcomes.moments(link + sigma * u)
        slope = sigma * (total - np.vecdot(groups.trials, mean)[:, None]) - u
        bend = 1 + sigma**2 * np.vecdot(groups.trials, variance)[:, None]
        low, high = np.where(slope > 0, u, low), np.where(slope < 0, u, high)
        onward = u + np.clip(slope / bend, -limit, limit)
        stuck = ((onward <= low) | (onward >= high)) & (onward != u)
        u = np.where(stuck, (np.where(stuck, low, 0) + np.where(stuck, high, 0)) / 2, onward)
        if not (slope**2 > 1e-4 * bend).any():
            break
    return u, bend**-0.5


@cache
def _rule(nodes: int) -> tuple[Array, Array]:
    """Points, and the logs of weights that integrate f(u) / √(2π) if f is near a normal curve.

    With a large σ, a group of zeros has a cliff on one side and a long tail on the other, which no
    number of Hermite's points will fit. So beyond 25, the points are even on the scale of arcsinh.
    """
    if nodes > HERMITE:
        even, step = np.linspace(-4, 4, nodes, retstep=True)
        return np.sinh(even), np.log(step * np.cosh(even) / np.sqrt(2 * np.pi))
    points, weights = hermegauss(nodes)
    return points, np.log(weights / np.sqrt(2 * np.pi)) + points**2 / 2
