"""The further abilities that a model may have, and `BeliefModel`, which has the usual ones."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, is_dataclass
from os import PathLike
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from evteach import checks, words
from evteach.belief.base import InferenceModel, S
from evteach.errors import InputError
from evteach.numerics.arrays import Array, Counts, Numbers
from evteach.numerics.probability import (
    Distribution,
    check_resolved,
    is_discrete,
    mass,
    no_more_probable,
)
from evteach.numerics.quadrature import nodes

LOCATION = {"at_least": -1e40, "at_most": 1e40}
SCALE = {"above": 0, "at_least": 1e-40, "at_most": 1e40}
VARIANCE = {"above": 0, "at_least": 1e-80, "at_most": 1e80}
"""Bounds for `checks`, wide enough for any units, within which no square overflows."""


@dataclass(frozen=True)
class Summary:
    """All that most models need from the data: how many observations, and their sum."""

    n: Numbers
    total: Numbers

    @property
    def mean(self) -> Numbers:
        return self.total / self.n


class Statistic(NamedTuple):
    """What a check or a test looks at. It is shown under `name`, divided by `per`."""

    name: str
    distribution: Distribution
    observed: Numbers
    per: float = 1


class Examined(NamedTuple):
    """What a model check needs: the `misfit`, and each group's values or residuals in order."""

    misfit: dict[str, float]
    groups: tuple[Array, ...]
    sorted_by: tuple[Array, ...] = ()
    """For each group of residuals, the observations, by which the rows may have been sorted."""
    fits: Array | None = None
    as_sorted: Callable[[Any], Any] | None = None
    """For a table, a second look at a check whose order fails."""


class HasBiases(InferenceModel[S]):
    """A model that knows what evidence to expect of a sample, and so how large one must be."""

    error: ClassVar[float] = 0.0
    """How far `chance` may be from the truth, beyond rounding."""
    batch: ClassVar[int] = 1000
    """About how many biases can be computed in a hundredth of a second."""
    first_size: ClassVar[int] = 1
    """Where a search for an estimate's sample size starts, if smaller sizes take longer."""
    _rule = "be a model that has biases, such as NormalMean()"

    @abstractmethod
    def chance(self, value: Numbers, truth: Numbers, n: Numbers, *, in_favor: bool) -> Array:
        """Given the `truth`, the probability that the ratio at `value` is ≥ 1, or else ≤ 1."""

    @abstractmethod
    def rivals(self, value: Numbers, n: Numbers, delta: Numbers) -> Array:
        """A few true values, among them the one at least `delta` away that most favors `value`."""

    @abstractmethod
    def summaries(self, n: int) -> tuple[S, Array]:
        """The possible summaries, or fixed nodes among them, and their prior probabilities."""

    @abstractmethod
    def turns(self, summary: S) -> Array:
        """As for any model, but along the first axis for all of `summaries` at once."""

    def plausible_size(self, n: int) -> tuple[float, float]:
        """Over all samples, the mean prior probability and mean length of the plausible region."""
        summaries, weights = self.summaries(n)
        check_resolved(self.posterior(summaries), self.parameter)
        low, high, above = self.blocks(summaries, 0.0)
        length = np.where(above, high, 0) - np.where(above, low, 0)
        content = mass(self.prior, low, high) * above
        return float(content.sum(axis=0) @ weights), float(length.sum(axis=0) @ weights)

    def lapses(self, failed: int) -> Counts:
        """For discrete data, the sizes at which to look for another that misses a target, as
        `failed` does. The smaller ones are for the picture."""
        return np.r_[failed + 1 : 2 * failed + 31, 1 : min(failed, 2000)]

    def jumps(self, values: Array, n: int) -> Array:
        """The places next to these values at which the bias against jumps to a peak."""
        return values[:0]

    def prior_nodes(self, n: int, *breaks: float) -> tuple[Array, Array]:
        """Values and weights for the prior mean of a bias, whose curve may jump at `breaks`."""
        return nodes(self.prior.ppf, 601 if self.discrete else 401)

    def mean_error(self, n: int) -> float:
        """About how far a mean over `prior_nodes` may be from the exact one."""
        if is_discrete(self.prior):
            return 0.0
        return 2 * self.error or (0.002 if self.discrete else 0.0001)

    @property
    def smallest_n(self) -> int:
        return 1

    @property
    def largest_n(self) -> int:
        """The largest sample size for which biases can be computed."""
        return 10**9

    def checked_n(self, n: Any) -> int:
        """The `n` argument, where it must be a single size."""
        return checks.count("n", n, at_least=self.smallest_n, at_most=self.largest_n)

    @property
    def size_label(self) -> str:
        """What n is, for an axis."""
        return "Sample size n"

    def sample_text(self, n: int) -> str:
        """The size in words that follow "a sample of"."""
        return f"{n:,}"


class HasChecks(InferenceModel[S]):
    """A model that can be checked against the raw observations, and its prior against a summary."""

    _rule = "be a model that has checks, such as NormalMean()"

    @abstractmethod
    def statistics(self, summary: S) -> dict[str, Statistic]:
        """For each part of the prior, the statistic that checks it, with its prior predictive."""

    def conflict(self, summary: S) -> dict[str, Array]:
        """For each part, the probability of a statistic no more probable than the observed one."""
        found = {}
        for part, (name, predictive, observed, per) in self.statistics(summary).items():
            check_resolved(predictive, name.lower(), per)
            found[part] = no_more_probable(predictive, observed)
        return found

    def misfit(self, observations: Array) -> dict[str, float]:
        """For each feature that the summary leaves out, the probability of one as extreme.

        The order of the observations is such a feature in any model, and is checked for all.
        """
        return {}

    def examine(self, data: Any) -> Examined:
        """By default the raw observations are one group."""
        sample = self.sample(data)
        return Examined(self.misfit(sample), (sample,))

    def observations(self, data: Any) -> NDArray[Any]:
        """Raw observations as an array, or `InputError` if the model cannot have made them."""
        return checks.numbers("observations", data, **LOCATION)

    def sample(self, data: Any) -> Any:
        """Checked raw observations."""
        refuse_summary(data)
        if np.ma.is_masked(data):
            raise InputError("observations must have no masked values; give data.compressed().")
        try:
            observations = np.atleast_1d(self.observations(data))
        except InputError as error:
            raise InputError(f"{error}{_advice(data)}") from None
        if observations.shape[1:] == (1,):  # a table of one column
            observations = observations[:, 0]
        if observations.ndim > 1 or not observations.size:
            rule = "one column of at least one value"
            raise InputError(f"observations must be {rule}; got shape {observations.shape}.")
        return observations

    @property
    def known_sigma(self) -> float | None:
        """The standard deviation of an observation, if the model takes it as known."""
        return None


class HasPrediction(InferenceModel[S]):
    """A model of trials that can predict the successes in more of them."""

    _rule = "be a Proportion, or another model that can predict trials"

    @abstractmethod
    def log_future(self, summary: S, counts: Counts) -> tuple[Array, Array, Array]:
        """The log probability of each count, from none to all: before the data, after them, and
        after them for any one sequence with that count."""


class BeliefModel(HasBiases[S], HasChecks[S]):
    """A model of independent observations, with biases, checks and a prior that can be repaired.

    Its summary is a dataclass with an `n`. Most new models can start from `Conjugate`.
    """

    _rule = "be a model whose prior can be widened, such as NormalMean()"

    @abstractmethod
    def log_predictive(self, summary: S, value: Numbers | None = None) -> Array:
        """The log density of a summary given the parameter's `value`, or under the prior."""

    @abstractmethod
    def widened(self, factor: float) -> Self:
        """The same model with a prior of about `factor` times the variance."""

    @abstractmethod
    def accepts(self, summary: Any) -> bool:
        """Whether this is a summary that the model could have made."""

    def log_ratio(self, value: Numbers, summary: S) -> Array:
        """Savage and Dickey's m(t | value) / m(t)."""
        return self.log_predictive(summary, value) - self.log_predictive(summary)

    def summarize(self, observations: Any) -> Any:
        """The sufficient statistic."""
        return Summary(len(observations), observations.sum())

    def read(self, data: Any) -> S:
        summary: Any = data if is_dataclass(data) else self.summarize(self.sample(data))
        if not self.accepts(summary):
            raise InputError(f"observations must be possible under {self}; got {summary}.")
        return summary

    def describe(self, summary: Any) -> str:
        return f"{words.counted(summary.n, 'observation')} with mean {words.number(summary.mean)}"


class HasTest(BeliefModel[S]):
    """A model whose evidence the seven steps can set beside a p-value and SIC."""

    prior_family: ClassVar[str]

    @abstractmethod
    def test(self, observations: Array, value: float) -> Statistic:
        """The usual exact test of `value`, with its statistic's distribution if that is true."""

    @abstractmethod
    def deviance(self, value: float, mean: Array, variance: Array) -> Array:
        """Twice the log likelihood ratio of the best value to `value`, for each observation."""


def refuse_summary(data: Any) -> None:
    if is_dataclass(data):
        raise InputError(f"observations must be the raw values, not a summary; got {data}.")


def _advice(data: Any) -> str:
    """What to do about the usual slips with a column from a file."""
    if isinstance(data, str | PathLike):
        return " For a file, give a column of read_table(file), or use seven_steps."
    cells = [*data] if np.iterable(data) and not hasattr(data, "columns") else []
    if any(cell is None or str(cell) in ("nan", "<NA>") for cell in cells):
        return " Leave out missing values first, as column.dropna() does."
    if label := next((cell for cell in cells if isinstance(cell, str)), None):
        return f" To count one label, give column == {label!r:.40}."
    return ""
