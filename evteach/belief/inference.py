"""What the data say about the parameter: an estimate, regions, and the evidence on a hypothesis."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from evteach import checks, words
from evteach.belief.base import InferenceModel
from evteach.belief.events import EventEvidence, Evidence, direction, evidence_phrase, ratio_text
from evteach.belief.ratio import BeliefRatio
from evteach.belief.regions import Region, precisely
from evteach.belief.within import plausible_within
from evteach.errors import InputError
from evteach.numerics.arrays import Array, Flags
from evteach.numerics.probability import TIE, is_discrete, log_mass, mass, mode
from evteach.numerics.search import at_largest, boundary
from evteach.result import Result


def infer(model: InferenceModel, observations: Any) -> "Inference":
    """Update a model's prior on raw observations, or on the model's `summary` of them.

    >>> import evteach as ev
    >>> belief = ev.infer(ev.NormalMean(), [0.9, 1.4, 0.2, 1.1])
    >>> round(belief.ratio(0), 3), round(belief.strength(0), 3)
    (0.612, 0.062)
    >>> print(belief.plausible)
    0.149 to 1.65
    """
    summary: Any = InferenceModel.checked(model).read(observations)
    model.check_defaults(summary)
    return Inference(model.like(summary), summary)


@dataclass(frozen=True, repr=False, eq=False)
class Inference(BeliefRatio, Result):
    """All that the ratio gives. With a `delta`, a value stands for value ± delta."""

    def assess(self, value: Any, *, delta: float | None = None) -> "Assessment":
        """The evidence on one hypothesis, with its strength, as a result to read or draw."""
        value = self.model.value(value)
        if delta is None:
            self.model.check_exact(value)
        log_ratio, strength = self.log_ratio(value, delta=delta), self.strength(value, delta=delta)
        return Assessment(self, value, delta, log_ratio, strength)

    def event(self, *intervals: Any) -> EventEvidence:
        """The ratio and Bayes factor of the event that the value is in one of these intervals.

        Each is a pair (low, high), or the name of a value.
        """
        model = self.model
        intervals = tuple((model.value(i),) * 2 if isinstance(i, str) else i for i in intervals)
        try:
            event = Region(intervals)
            low, high = np.array(event).T
            ordered = all(start <= end for start, end in intervals)
        except (TypeError, ValueError):
            ordered = False
        if not ordered:
            raise InputError(f"intervals must be pairs (low, high), in order; got {intervals}.")
        gaps = np.r_[-np.inf, high], np.r_[low, np.inf]
        if is_discrete(self.prior):
            gaps = np.nextafter(gaps[0], np.inf), np.nextafter(gaps[1], -np.inf)
        before, after = (
            float(np.logaddexp.reduce(log_mass(belief, low, high)))
            - float(np.logaddexp.reduce(log_mass(belief, *gaps)))
            for belief in (self.prior, self.posterior)
        )
        if np.isinf(before):
            rule = "have a prior probability above 0 and below 1"
            raise InputError(f"intervals must {rule}; got {event}, with {int(before > 0)}.")
        possible = Region(np.clip(event, *self.prior.support()).tolist(), model.names)
        name = " or ".join(f"“{name}”" for name in possible.names)
        spans = (" to ".join(dict.fromkeys(words.number(x, 12) for x in span)) for span in possible)
        name = name or f"a {model.quantity} of {words.listed(spans)}{model.assuming}"
        return EventEvidence(name, before, after)

    def point_mass(self, value: float, *, probability: float = 0.5) -> EventEvidence:
        """Jeffreys's test: the evidence on `value` if it is given a prior `probability` of its own.

        The rest keeps the prior's shape, and so the Bayes factor is the ratio at `value`.
        """
        value = self.model.value(value)
        self.model.check_exact(value)
        share = checks.number("probability", probability, above=0, below=1)
        if is_discrete(self.prior):
            raise InputError(f"model must have a continuous prior, or use event; got {self.model}.")
        odds = float(np.log(share / (1 - share)))
        name = self.model.hypothesis(value) + self.model.assuming
        return EventEvidence(name, odds, odds + self.log_ratio(value))

    def bayes_factor(self, *intervals: Any) -> float:
        """Posterior over prior odds that the value is in one of these intervals."""
        return self.event(*intervals).bayes_factor

    @cached_property
    def estimate(self) -> Any:
        """The value with the greatest ratio."""
        turns = self.model.turns(self.summary)
        return self.model.named(at_largest(self.model.heights(turns, self.summary), turns))

    @cached_property
    def most_probable(self) -> Any:
        """The MAP estimate. It follows belief, not evidence: it may have evidence against it."""
        return self.model.named(mode(self.posterior))

    @cached_property
    def plausible(self) -> Region:
        """The values with evidence in their favor: a ratio above 1."""
        return self._region(*self._blocks(0.0))

    @cached_property
    def plausible_content(self) -> float:
        """The posterior probability of the plausible region."""
        return self.content(self.plausible)

    @cached_property
    def implausible(self) -> Region:
        """The values with evidence against them: a ratio below 1."""
        low, high, above = self._blocks(-2 * TIE if is_discrete(self.prior) else 0)
        return self._region(low, high, ~above)

    def credible(self, content: float) -> Region:
        """The values with the greatest ratios that together have this posterior probability.

        It may not exceed the plausible region's, or values with evidence against would be let in.
        """
        content = checks.number("content", content, above=0)
        if content > self.plausible_content * (1 + TIE):
            most = words.number(self.plausible_content, 6, apart_from=[content])
            rule = f"at most {most}, that of the plausible region"
            raise InputError(f"content must be {rule}; got {content:.15g}.")

        def enough(level: Array) -> Flags:
            return self._mass(*self._blocks(level)) >= content * (1 - 1e-12)

        if slope := self.model.ratio_slope(self.summary):
            edge = self.posterior.ppf(content if slope < 0 else 1 - content)
            return self._region(*self._beyond(edge, slope))
        level = boundary(enough, 0.0, self.log_ratio(self.estimate))
        return self._region(*self._blocks(level))

    def content(self, region: Region) -> float:
        """The posterior probability of a region."""
        return min(1.0, sum(float(mass(self.posterior, low, high)) for low, high in region))

    def __str__(self) -> str:
        return self.text()

    def text(self, beside: float | None = None) -> str:
        """The sentences, with the digits that show whether a value `beside` them is plausible."""
        data = self.model.describe(self.summary)
        if not self.plausible:
            return f"The data, {data}, are evidence neither for nor against any value."
        return (
            f"From {data}, the best supported {self.model.quantity} is {self._estimate_text}. "
            f"The evidence is in favor of {self.plausible.text(beside)} (the plausible region), "
            f"which has posterior probability {self._content_text}."
        )

    def facts(self) -> dict[str, str]:
        return {
            "Estimate": self._estimate_text,
            "Ratio at the estimate": ratio_text(self.log_ratio(self.estimate)),
            "Plausible region": str(self.plausible),
            "Its posterior probability": self._content_text,
        }

    @property
    def _content_text(self) -> str:
        """Only among separate values can it be a certainty."""
        most = 1 if is_discrete(self.prior) else 1 - TIE
        return words.percent(min(self.plausible_content, most))

    @property
    def _estimate_text(self) -> str:
        if self.model.names:
            return f"“{self.estimate}”"
        return precisely(self.estimate, self.plausible.length)

    def _region(self, low: Array, high: Array, chosen: Flags) -> Region:
        chosen = chosen & (low <= high)
        return Region(zip(low[chosen], high[chosen], strict=True), self.model.names)


@dataclass(frozen=True, repr=False, eq=False)
class Assessment(Evidence[float]):
    """The ratio of a hypothesis, and the strength of that evidence."""

    belief: Inference
    value: float
    delta: float | None
    log_ratio: float
    strength: float

    @property
    def direction(self) -> str:
        """One of "in favor", "against" and "neither"."""
        return direction(self._lean)

    @property
    def phrase(self) -> str:
        """The direction in words that take an object: evidence in favor of ..."""
        return evidence_phrase(self._lean)

    @property
    def ratio_text(self) -> str:
        """The ratio in words that bear out the direction."""
        if direction(self.log_ratio) == self.direction:
            return ratio_text(self.log_ratio)
        return f"just {'over' if self._lean > 0 else 'under'} 1"

    @property
    def hypothesis(self) -> str:
        """The hypothesis in words."""
        model = self.belief.model
        if self.delta is None:
            return model.hypothesis(self.value)
        return f"a {model.quantity} within {words.stated(self.delta)} of {words.stated(self.value)}"

    @cached_property
    def plausible(self) -> Region:
        """The values that have evidence in their favor when each is given this one's `delta`."""
        if self.delta is None:
            return self.belief.plausible
        return plausible_within(self.belief, self.belief.plausible, self.delta, self.value)

    @property
    def better_supported(self) -> Region:
        """The values with a greater ratio. The strength is the probability of the rest."""
        return self.belief._region(*self.belief._ranked(self.value, self.delta))

    def __str__(self) -> str:
        return (
            f"The data are {self.phrase} {self.hypothesis}"
            f"{self.belief.model.assuming}: the ratio is {self.ratio_text}. "
            "The strength, the posterior probability of values "
            f"with no greater a ratio, is {words.probability(self.strength, 3)}."
        )

    def facts(self) -> dict[str, str]:
        return {
            "Relative belief ratio": self.ratio_text,
            "Evidence": self.direction,
            "Strength": words.probability(self.strength, 3),
        }

    @cached_property
    def _lean(self) -> float:
        return self.belief.lean(self.value, self.delta)
