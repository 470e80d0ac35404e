"""Binomial and Poisson outcomes.

With the link η, a row's log likelihood is y η - trials b(η) + c.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import gammaln

from evteach.numerics.arrays import Array


@dataclass(frozen=True)
class Outcomes(ABC):
    """The count `y` in each row, out of its `trials`."""

    y: Array
    trials: Array

    @staticmethod
    @abstractmethod
    def moments(link: Array) -> tuple[Array, Array, Array]:
        """b(η), and its two derivatives: the mean and the variance of one trial."""

    @abstractmethod
    def skew(self, link: Array) -> Array:
        """The third derivative of b."""

    @property
    @abstractmethod
    def constant(self) -> Array:
        """Each row's c."""

    @property
    @abstractmethod
    def rough_link(self) -> Array:
        """Each row's η by itself, kept finite."""


class BinomialOutcomes(Outcomes):
    """η is the log of the odds."""

    @staticmethod
    def moments(link: Array) -> tuple[Array, Array, Array]:
        total = np.minimum(link, 40)  # in place, since most of a bootstrap's time goes here
        np.exp(total, out=total)
        total += 1
        cumulant = np.log(total)
        np.maximum(cumulant, link, out=cumulant)
        failure = np.divide(1, total, out=total)
        mean = 1 - failure
        return cumulant, mean, np.multiply(mean, failure, out=failure)

    def skew(self, link: Array) -> Array:
        _, mean, variance = self.moments(link)
        return variance * (1 - 2 * mean)

    @cached_property
    def constant(self) -> Array:
        return gammaln(self.trials + 1) - gammaln(self.y + 1) - gammaln(self.trials - self.y + 1)

    @property
    def rough_link(self) -> Array:
        return np.log((self.y + 0.5) / (self.trials - self.y + 0.5))


class PoissonOutcomes(Outcomes):
    """η is the log of the mean."""

    @staticmethod
    def moments(link: Array) -> tuple[Array, Array, Array]:
        mean = np.minimum(link, 300)
        return np.exp(mean, out=mean), mean, mean

    def skew(self, link: Array) -> Array:
        return self.moments(link)[1]

    @cached_property
    def constant(self) -> Array:
        return -gammaln(self.y + 1)

    @property
    def rough_link(self) -> Array:
        return np.log(self.y + 0.5)
