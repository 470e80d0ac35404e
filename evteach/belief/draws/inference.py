"""What draws say about a parameter, and how much of that is Monte Carlo error."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from evteach import checks, words
from evteach.belief.draws.cells import Cells, least_delta, mixing_note, strength, too_few
from evteach.belief.draws.chains import Chains
from evteach.belief.draws.curve import RatioCurve
from evteach.belief.draws.sources import LARGEST, read_draws
from evteach.belief.regions import Region, precisely
from evteach.errors import InputError
from evteach.numerics.arrays import Array, plain
from evteach.result import Result

_VALUE = {"at_least": -LARGEST, "at_most": LARGEST}


def infer_draws(
    prior: Any, posterior: Any = None, *, delta: float | None = None, variable: str | None = None
) -> "DrawsInference":
    """Relative belief for one parameter of any model, from draws of its prior and its posterior.

    Each is an array, with a row for each chain if there are several, or ArviZ's data, a table or
    a dict that holds the `variable`. ArviZ's data with both groups can be given once. A value
    stands for value ± `delta`, where `delta` is the smallest difference that matters.

    >>> import evteach as ev
    >>> rng = np.random.default_rng(1)
    >>> prior, posterior = rng.normal(0, 1, 100_000), rng.normal(0.7, 0.4, (4, 25_000))
    >>> belief = ev.infer_draws(prior, posterior, delta=0.1)
    >>> round(belief.ratio(0), 2), round(belief.ratio_error(0), 2), round(belief.estimate, 1)
    (0.55, 0.02, 0.8)
    """
    if posterior is None and hasattr(prior, "keys") and "prior" in prior:
        posterior = prior
    before = read_draws("prior", prior, variable)
    after = read_draws("posterior", posterior, variable)
    if np.array_equal(before, after):
        raise InputError("prior and posterior must be different draws; got the same ones twice.")
    chains = Chains(before), Chains(after)
    if delta is None:
        least = least_delta(*chains, float(chains[1].quantile(0.5)))
        enough = f"one of {words.stated(least)} or more" if least > 1 / LARGEST else "any"
        raise InputError(
            "delta must be given, since draws show the probability of an interval and not of a "
            "point; got None. It is the smallest difference that matters, and at the posterior's "
            f"median these draws are enough for {enough}."
        )
    delta = checks.number("delta", delta, above=0, at_least=1 / LARGEST, at_most=LARGEST)
    return DrawsInference(*chains, delta, "value" if variable is None else f"value of {variable}")


@dataclass(frozen=True, repr=False, eq=False)
class DrawsInference(Result):
    """A value stands for value ± `delta`. Each error is meant to hold in 95% of a sampler's runs.

    What the draws are too few to give raises an `InputError` that says what would do.
    """

    prior: Chains
    posterior: Chains
    delta: float
    quantity: str

    def ratio(self, value: Any) -> Any:
        """Posterior over prior share of the draws: evidence in favor above 1, against below."""
        return plain(self._ratios(value)[0])

    def ratio_error(self, value: Any) -> Any:
        """How far the `ratio` may be from the one that endless draws would give."""
        return _error(self._ratios(value))

    def strength(self, value: Any) -> Any:
        """The posterior probability of the cells with no greater a ratio."""
        return plain(self._strengths(value)[0])

    def strength_error(self, value: Any) -> Any:
        """How far the `strength` may be from the one that endless draws would give."""
        return _error(self._strengths(value))

    def assess(self, value: float) -> "DrawsAssessment":
        """The evidence on one hypothesis, with its strength, as a result to read or draw."""
        value = checks.number("value", value, **_VALUE)
        ratio, low, high = self._ratios(value).tolist()
        found, least, most = self._strengths(value).tolist()
        return DrawsAssessment(self, value, ratio, (low, high), found, (least, most))

    @property
    def estimate(self) -> float:
        """The value with the greatest ratio."""
        return self.curve.peak[0]

    @property
    def estimate_error(self) -> float:
        """How far from the `estimate` the greatest ratio may lie."""
        return self.curve.peak[1]

    @property
    def plausible(self) -> Region:
        """The values with evidence in their favor: a ratio above 1."""
        return Region(self.curve.crossings[0].reshape(-1, 2).tolist())

    @property
    def plausible_error(self) -> Array:
        """The error of each end of `plausible`. It is infinite where the draws give out first."""
        return self.curve.crossings[1].reshape(-1, 2)

    @property
    def plausible_content(self) -> float:
        """The share of the posterior's draws that are in the plausible region."""
        low, high = np.transpose(self.plausible)
        return float(
            self.posterior.count(low, np.nextafter(high, np.inf)).sum() / len(self.posterior)
        )

    @cached_property
    def curve(self) -> RatioCurve:
        """The ratio along the whole line."""
        return RatioCurve(self.prior, self.posterior, self.delta)

    def __str__(self) -> str:
        note, found, refused = mixing_note(self.prior, self.posterior), "", ""
        for sentence in self._estimate_sentence, self._plausible_sentence:
            try:
                found += f" {sentence()}"
            except InputError as refusal:
                refused = f" {refusal}".removesuffix(note)
        return (
            f"In {len(self.prior):,} prior and {len(self.posterior):,} posterior draws, a value "
            f"stands for all within {words.stated(self.delta)} of it.{found}{refused}{note}"
        )

    def facts(self) -> dict[str, str]:
        return {
            f"{name} draws": f"{len(chains):,} in {words.counted(chains.n_chains, 'chain')}, worth "
            f"about {chains.worth:,.0f} independent ones where they mix worst"
            for name, chains in (("Prior", self.prior), ("Posterior", self.posterior))
        }

    def _estimate_sentence(self) -> str:
        found, error = self.curve.peak
        margin = f", with a Monte Carlo error of {words.number(error, 2)}" if error else ""
        return f"The best supported {self.quantity} is {precisely(found, 10 * error)}{margin}."

    def _plausible_sentence(self) -> str:
        ends, errors = self.curve.crossings
        text = (
            f"The evidence is in favor of {self.plausible} (the plausible region), which holds "
            f"{words.percent(self.plausible_content)} of the posterior."
        )
        if most := errors[errors < np.inf].max(initial=0):
            text += f" Monte Carlo error may move an end by {words.number(most, 2)}."
        if open_ends := [precisely(end, self.plausible.length) for end in ends[errors == np.inf]]:
            text += f" It may go on past {words.listed(open_ends)}, where the draws give out."
        return text

    def _ratios(self, value: Any) -> Array:
        """Each ratio, and the least and the most that it may be, along a new first axis."""
        values = checks.numbers("value", value, **_VALUE)
        cells = Cells.around(self.prior, self.posterior, values.ravel(), self.delta)
        if (unknown := values.ravel()[~cells.known]).size:
            raise too_few(self.prior, self.posterior, unknown[0], self.delta)
        return np.reshape([cells.ratio, *cells.bounds()], (3, *values.shape))

    def _strengths(self, value: Any) -> Array:
        """The same for each strength, which needs the ratio to be known."""
        shape, values = self._ratios(value).shape, np.asarray(value, dtype=float).ravel()
        found = [strength(self.prior, self.posterior, each, self.delta) for each in values]
        return np.transpose(found).reshape(shape)


@dataclass(frozen=True, repr=False, eq=False)
class DrawsAssessment(Result):
    """The ratio of a hypothesis and its strength, each with a 95% Monte Carlo interval."""

    belief: DrawsInference
    value: float
    ratio: float
    ratio_interval: tuple[float, float]
    strength: float
    strength_interval: tuple[float, float]

    @property
    def direction(self) -> str:
        """Either "in favor" or "against", or "unsettled" if Monte Carlo error could reverse it."""
        low, high = self.ratio_interval
        return "in favor" if low > 1 else "against" if high < 1 else "unsettled"

    def __str__(self) -> str:
        belief, (ratio, _, strength) = self.belief, self.facts().values()
        opening = {
            "in favor": "The data are evidence in favor of",
            "against": "The data are evidence against",
            "unsettled": "These draws cannot tell whether the data are evidence for or against",
        }[self.direction]
        return (
            f"{opening} a {belief.quantity} within {words.stated(belief.delta)} of "
            f"{words.stated(self.value)}: the ratio is {ratio}. The strength, the posterior "
            f"probability of values with no greater a ratio, is {strength}. The ranges allow for "
            "Monte Carlo error, at 95%."
            f"{mixing_note(belief.prior, belief.posterior)}"
        )

    def facts(self) -> dict[str, str]:
        return {
            "Relative belief ratio": _ranged(self.ratio, *self.ratio_interval),
            "Evidence": self.direction,
            "Strength": _ranged(self.strength, *self.strength_interval),
        }


def _error(found: Array) -> Any:
    """The distance from an estimate to the further end of its interval."""
    return plain(np.abs(found[1:] - found[0]).max(axis=0))


def _ranged(found: float, low: float, high: float) -> str:
    middle, least, most = (words.number(each, apart_from=[1]) for each in (found, low, high))
    return (
        f"{middle} ({least} to {most})"
        if found
        else f"below {words.number(high, 2, apart_from=[1])}"
    )
