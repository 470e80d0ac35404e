"""Studies of means or of proportions, and what a test and SIC will make of them.

Unlike the biases, these take the nuisance parameter at one guessed value.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import Any, ClassVar, NamedTuple

import numpy as np
from scipy import special

from evteach import checks, words
from evteach.belief import NormalMeanVariance, Proportion, TwoMeans, TwoProportions
from evteach.belief.model import SCALE
from evteach.belief.models.elicitation import CERTAINTY, Unstated
from evteach.belief.models.normal_gamma import NormalGamma
from evteach.errors import InputError
from evteach.likelihood.design import Nested
from evteach.numerics.arrays import Array, Numbers
from evteach.numerics.discrete import Binomial
from evteach.numerics.probability import TIE, no_more_probable

DIRECTIONS = {"either": (1, -1), "up": (1,), "down": (-1,)}
_MOST_OUTCOMES = 50_000
_LIBERAL = 1.5  # times its stated level: Bradley's bound on the real level of a test
_ONE_STUDY = "or the three sizes would be for different studies"


class Chances(NamedTuple):
    """The chance of finding a difference if there is one, and if there is none."""

    found: Any
    false_alarm: Any
    cutoff: float | None = None
    """What |z| must pass, if the usual cutoff would give far too many false alarms."""


@dataclass(frozen=True)
class StudyDesign(ABC):
    """A `model` of one group or two, a hypothesized `value`, and the difference that matters."""

    model: Any
    value: float
    delta: float

    exact: ClassVar[bool]

    def sizes(self, n: Numbers) -> tuple[Any, ...]:
        """The size of each group, when the first has `n`."""
        return self.model.sizes(n) if self.two_groups else (n,)

    @property
    def two_groups(self) -> bool:
        return isinstance(self.model, TwoMeans | TwoProportions)

    @abstractmethod
    def power(self, n: Numbers, alpha: float) -> Array:
        """The chance that the two-sided test finds a difference of δ."""

    @abstractmethod
    def evidence_below(self, level: float, n: Numbers, *, differ: bool) -> Array:
        """The chance that the evidence for a difference is at most `level`, if it is δ or none."""

    def counted(self, n: int, alpha: float, threshold: float) -> dict[str, Chances]:
        """Where those two are approximate: the real "power" and "evidence", if within reach."""
        return {}

    @property
    @abstractmethod
    def test(self) -> str:
        """The name of the test."""

    @property
    @abstractmethod
    def guess(self) -> str:
        """In words, what the test and the evidence take for granted."""

    @property
    @abstractmethod
    def prior(self) -> str:
        """In words, the prior, and what the biases are averaged over."""


@dataclass(frozen=True)
class Means(StudyDesign):
    """Normal observations, whose standard deviation is guessed to be `sigma`."""

    sigma: float
    exact = True

    def power(self, n: Numbers, alpha: float) -> Array:
        total, models = sum(self.sizes(n)), self._models
        critical = special.stdtrit(total - models.coefficients, alpha / 2) ** 2
        return 1 - self.evidence_below(models.evidence(critical, total), n, differ=True)

    def evidence_below(self, level: Numbers, n: Numbers, *, differ: bool) -> Array:
        total, information = sum(self.sizes(n)), self.model.layout(n)[0]
        # Beyond this noncentrality the chances are 0 or 1, and slow to compute.
        noncentrality = np.minimum(information * (self.delta / self.sigma) ** 2, 1e7)
        return self._models.chance_below(level, total, differ * np.sqrt(noncentrality / total))

    @property
    def test(self) -> str:
        return "pooled t test" if self.two_groups else "t test"

    @property
    def guess(self) -> str:
        return f"normal observations with a standard deviation of {words.number(self.sigma, 6)}"

    @property
    def prior(self) -> str:
        model, (least, most) = self.model, map(words.number, _sigma_range(self.model))
        return (
            f"Given the standard deviation σ, the prior on the {model.parameter} is normal about "
            f"{words.stated(model.prior_mean)} with variance {words.number(model.prior_variance)} "
            f"σ², and 1/σ² is gamma with shape {words.number(model.shape)} and rate "
            f"{words.number(model.rate)}, which puts σ between {least} and {most} with probability "
            f"{words.percent(CERTAINTY)}. The biases average over σ."
        )

    @property
    def _models(self) -> Nested:
        return Nested(coefficients=1 + self.two_groups, tested=1)


@dataclass(frozen=True)
class Proportions(StudyDesign):
    """Trials in which the (first) group's proportion may move from `baseline` to any of `truths`.

    The chances are normal approximations, for the truth that is hardest to find.
    """

    baseline: float
    truths: tuple[float, ...]
    exact = False

    def power(self, n: Numbers, alpha: float) -> Array:
        sizes, chances = self.sizes(n), []
        for truth in self.truths:
            shares = self._shares(truth)
            spread = np.sqrt(sum(p * (1 - p) / size for p, size in zip(shares, sizes, strict=True)))
            critical = -special.ndtri(alpha / 2) * self._null_spread(shares, sizes)
            chances.append(1 - _within(critical, self.delta, np.maximum(spread, 1e-300)))
        return np.min(chances, axis=0)

    def evidence_below(self, level: float, n: Numbers, *, differ: bool) -> Array:
        sizes = self.sizes(n)
        deviance = np.min([self._deviance(self._shares(p), sizes) for p in self.truths], axis=0)
        critical = np.sqrt(np.maximum(level + np.log(sum(sizes)), 0))
        return _within(critical, differ * np.sqrt(np.maximum(deviance, 0)), 1)

    def counted(self, n: int, alpha: float, threshold: float) -> dict[str, Chances]:
        sizes, usual, raised = self.sizes(n), float(-special.ndtri(alpha / 2)), None
        found: list[list[float]] = []
        for truth in self.baseline, *self.truths:
            groups = [*map(_outcomes, sizes, self._shares(truth))]
            if np.prod([len(counts) for counts, _ in groups]) > _MOST_OUTCOMES:
                return {}
            shares, chances = (np.ix_(*each) for each in zip(*groups, strict=True))
            gap = shares[0] - (shares[1] if self.two_groups else self.baseline)
            z = np.abs(gap) / np.maximum(self._null_spread(shares, sizes), 1e-300)
            strong = self._deviance(shares, sizes) - np.log(sum(sizes)) >= threshold
            joint = chances[0] * (chances[1] if self.two_groups else 1)
            if not found and joint[z > usual].sum() > _LIBERAL * alpha:
                raised = _cutoff(z.ravel(), joint.ravel(), alpha)
            found.append([joint[z > (raised or usual)].sum(), joint[strong].sum()])
        test, evidence = map(Chances, np.min(found[1:], axis=0).tolist(), map(float, found[0]))
        return {"power": test._replace(cutoff=raised), "evidence": evidence}

    @property
    def test(self) -> str:
        return "chi-squared test" if self.two_groups else "score test"

    @property
    def guess(self) -> str:
        truths = " or ".join(words.number(truth, 6) for truth in self.truths)
        harder = ", whichever is harder to find" if len(self.truths) > 1 else ""
        if self.two_groups:
            second = f"{words.number(self.baseline, 6)} in the second group"
            return f"proportions of {second} and {truths} in the first{harder}"
        return f"a true proportion of {truths}{harder}"

    @property
    def prior(self) -> str:
        each = self.model.each if self.two_groups else [self.model]
        betas = [f"beta({words.number(model.a, 4)}, {words.number(model.b, 4)})" for model in each]
        if not self.two_groups:
            return f"The prior on the proportion is {betas[0]}."
        return (
            f"The two proportions have independent {words.listed(dict.fromkeys(betas))} priors, "
            "and the biases average over their level."
        )

    def _shares(self, truth: float) -> tuple[float, ...]:
        return (truth, self.baseline) if self.two_groups else (truth,)

    def _null(self, shares: Any, sizes: Any) -> Any:
        """The proportion that is fitted if there is no difference."""
        if not self.two_groups:
            return self.baseline
        return (shares[0] * sizes[0] + shares[1] * sizes[1]) / sum(sizes)

    def _null_spread(self, shares: Any, sizes: Any) -> Array:
        null = self._null(shares, sizes)
        return np.sqrt(null * (1 - null) * sum(1 / size for size in sizes))

    def _deviance(self, shares: Any, sizes: Any) -> Any:
        """Twice the log likelihood ratio of a difference to none."""
        null, each = self._null(shares, sizes), Proportion().deviance
        return sum(size * each(null, p, p) for p, size in zip(shares, sizes, strict=True))


def design_for(
    model: Any, value: Any, delta: Any, sigma: Any, baseline: Any, direction: str
) -> StudyDesign:
    """The design of a study under this model, with the arguments checked."""
    if not isinstance(model, NormalMeanVariance | TwoMeans | Proportion | TwoProportions):
        rule = "a NormalMeanVariance, TwoMeans, Proportion or TwoProportions"
        raise InputError(f"model must be {rule}; got {model!r:.160}.")
    checks.one_of("direction", direction, DIRECTIONS)
    value, delta = model.value(value), checks.number("delta", delta, above=0, at_most=1e40)
    needed = {"sigma": not model.discrete, "baseline": isinstance(model, TwoProportions)}
    for name, given in ("sigma", sigma), ("baseline", baseline):
        if needed[name] != (given is not None):
            rule = "given, as your best guess," if needed[name] else "left out"
            raise InputError(f"{name} must be {rule} for a {type(model).__name__}; got {given}.")
    if isinstance(model, NormalGamma):
        sigma = checks.number("sigma", sigma, **SCALE)
        return Means(_prior_for(model, sigma), value, delta, sigma)
    if needed["baseline"] and value:
        raise InputError(f"value must be 0 for two proportions; got {words.stated(value)}.")
    if not (needed["baseline"] or value):
        raise InputError("value must be above 0: give the hypothesized proportion; got 0.")
    name, given = ("baseline", baseline) if needed["baseline"] else ("value", value)
    baseline = checks.number(name, given, above=0, below=1)
    if isinstance(model, TwoProportions):
        _check_baseline(model.each[1], baseline)
    if not (truths := moved(baseline, delta, direction)):
        way = "up or down" if direction == "either" else direction
        rule = f"leave a proportion between 0 and 1, {way} from {words.stated(baseline)}"
        raise InputError(f"delta must {rule}; got {words.stated(delta)}.")
    return Proportions(model, value, delta, baseline, truths)


def _prior_for(model: NormalGamma, sigma: float) -> NormalGamma:
    """A prior on σ that was left to its default is moved to the guess. Any other must allow it."""
    if isinstance(model.rate, Unstated):
        return replace(model, rate=model.shape * sigma**2)
    least, most = _sigma_range(model)
    if not least * (1 - TIE) <= sigma <= most * (1 + TIE):
        rule = f"within the prior's range for σ, {words.number(least)} to {words.number(most)}"
        raise InputError(f"sigma must be {rule}, {_ONE_STUDY}; got {words.stated(sigma)}.")
    return model


def _sigma_range(model: NormalGamma) -> Array:
    tail = (1 - CERTAINTY) / 2
    return (special.gammaincinv(model.shape, [1 - tail, tail]) / model.rate) ** -0.5


def _check_baseline(second: Proportion, baseline: float) -> None:
    peaked = min(second.a, second.b) >= 1
    if peaked and no_more_probable(second.prior, baseline) < (1 - CERTAINTY) / 2:
        rule = f"one that its beta({words.number(second.a)}, {words.number(second.b)}) prior allows"
        raise InputError(f"baseline must be {rule}, {_ONE_STUDY}; got {words.stated(baseline)}.")


def moved(baseline: float, delta: float, direction: str) -> tuple[float, ...]:
    """The possible proportions that are `delta` from the baseline."""
    truths = (baseline + sign * delta for sign in DIRECTIONS[direction])
    return tuple(min(max(p, 0), 1) for p in truths if -TIE <= p <= 1 + TIE)


def _within(reach: Numbers, center: Numbers, spread: Numbers) -> Array:
    """The chance that a normal value is within `reach` of 0."""
    return special.ndtr((reach - center) / spread) - special.ndtr((-reach - center) / spread)


def _cutoff(z: Array, chances: Array, alpha: float) -> float:
    """The least number with two decimals that `z` passes with a chance of at most `alpha`."""
    order = np.argsort(-z)
    return float(np.ceil(100 * z[order][chances[order].cumsum() > alpha][0] * (1 + TIE)) / 100)


def _outcomes(size: int, share: float) -> tuple[Array, Array]:
    """The observed shares that hold all but 10⁻⁶ of the probability, and the chance of each."""
    reach = 5 * np.sqrt(size * share * (1 - share)) + 6
    counts = np.arange(max(int(size * share - reach), 0), min(int(size * share + reach), size) + 1)
    return counts / size, np.exp(Binomial(size, share).logpmf(counts))
