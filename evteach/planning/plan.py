"""Three answers to "how many?", each with what it promises."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from evteach import checks, words
from evteach.belief import SampleSize, hypothesis_bias, sample_size
from evteach.numerics.arrays import Array, Flags, Numbers
from evteach.numerics.search import least_size
from evteach.planning.designs import Chances, StudyDesign, design_for
from evteach.result import Result
from evteach.steps import Steps, stepwise

MOST_N = 100_000
METHODS = ("both biases", "evidential design", "classical power")


class Need(NamedTuple):
    """A sample size and, where its formula is approximate, the chances that it really has."""

    n: int | None
    counted: Chances | None


@dataclass(frozen=True)
class Frequencies:
    """The two methods that count how often a study finds a difference of δ."""

    design: StudyDesign
    power: float
    alpha: float
    threshold: float

    def strong(self, n: Numbers) -> Array:
        """The chance of strong evidence for a difference, if it is δ."""
        return 1 - self.design.evidence_below(self.threshold, n, differ=True)

    def misleading(self, n: Numbers) -> Array:
        """The greater chance of strong evidence for what is false, with a difference or without."""
        below = self.design.evidence_below
        missed = below(-self.threshold, n, differ=True)
        return np.maximum(missed, 1 - below(self.threshold, n, differ=False))

    def significant(self, n: Numbers) -> Array:
        """The power of the test."""
        return self.design.power(n, self.alpha)

    @cached_property
    def by_evidence(self) -> Need:
        def enough(n: Array) -> Flags:
            return (self.strong(n) >= self.power) & (self.misleading(n) <= self.alpha)

        return self._need(enough, "evidence", most_false=self.alpha)

    @cached_property
    def by_power(self) -> Need:
        return self._need(lambda n: self.significant(n) >= self.power, "power", most_false=1)

    def _need(self, enough: Callable[[Array], Flags], method: str, most_false: float) -> Need:
        """The size by the formulas, raised in growing steps while a count finds it too small."""
        first = n = least_size(enough, 2, MOST_N)
        while first and n and n <= MOST_N:
            counted = self.design.counted(n, self.alpha, self.threshold).get(method)
            if not counted or (counted.found >= self.power and counted.false_alarm <= most_false):
                return Need(n, counted)
            n += 1 + (n - first) // 4
        return Need(None, None)


@dataclass(frozen=True, repr=False, eq=False)
class StudyPlan(Result):
    """The size of the (first) group by three methods. One that is over 100,000 is None."""

    design: StudyDesign
    biases: SampleSize
    frequencies: Frequencies
    searching: bool
    """Whether `by_biases` is still to be found."""

    @property
    def by_biases(self) -> int | None:
        """The size from which the bias against and the bias in favor stay within their targets."""
        return None if self.searching else self.biases.n

    @property
    def by_evidence(self) -> int | None:
        """The size at which a difference of δ is likely to give strong evidence by SIC."""
        return self.frequencies.by_evidence.n

    @property
    def by_power(self) -> int | None:
        """The size at which a difference of δ is likely to be significant."""
        return self.frequencies.by_power.n

    def facts(self) -> dict[str, str]:
        by_biases = (
            "a size that is still to be found" if self.searching else self._size(self.by_biases)
        )
        sizes = by_biases, self._size(self.by_evidence), self._size(self.by_power)
        return {f"By {method}": size for method, size in zip(METHODS, sizes, strict=True)}

    def __str__(self) -> str:
        """A paragraph for a protocol."""
        design, found = self.design, self.frequencies
        by_biases, by_evidence, by_power = self.facts().values()
        against, in_favor, power, alpha = map(
            words.stated_percent, (*self.biases.targets, found.power, found.alpha)
        )
        evidence, test = map(self._counted, (found.by_evidence.counted, found.by_power.counted))
        rough = "" if design.exact else ", and rest on normal approximations"
        return (
            f"The study will assess the hypothesis of {design.model.hypothesis(design.value)}. The "
            f"smallest departure from it that matters is δ = {words.stated(design.delta)}. "
            f"By relative belief (Evans) the sample needed is {by_biases}. That holds to {against} "
            "the chance of no evidence in favor of the hypothesis if it is true, and to "
            f"{in_favor} the chance of no evidence against it if it is off by δ or more. "
            f"{design.prior} "
            f"By evidential design (Dennis, Taper and Ponciano) it is {by_evidence}. A departure "
            "of δ then gives strong evidence against the hypothesis, a difference of "
            f"{words.stated(found.threshold)} or more in Schwarz's criterion, with probability "
            f"at least {power}{evidence}. The chance of strong evidence for what is false is at "
            f"most {alpha}, at δ or at no departure. "
            f"By classical power it is {by_power}. The two-sided {design.test} at the {alpha} "
            f"level then has a power of at least {power} at δ{test}. "
            f"The last two sizes assume {design.guess}{rough}. "
            "All three assume independent observations, one analysis at the end, and no dropouts."
        )

    def reading(self, n: int) -> str:
        """What a sample of another size achieves by each method, in a sentence for a protocol."""
        design, found = self.design, self.frequencies
        n = checks.count("n", n, at_least=2, at_most=MOST_N)
        bias = hypothesis_bias(design.model, design.value, n=n, delta=design.delta)
        power, strong = float(found.significant(n)), float(found.strong(n))
        aside = "" if design.exact else ", both approximately"
        if counted := design.counted(n, found.alpha, found.threshold):
            power, strong = counted["power"].found, counted["evidence"].found
            aside = _raised(counted["power"])
        return (
            f"With a sample of {design.model.sample_text(n)}, the bias against is "
            f"{words.percent(bias.against)} and the bias in favor {words.percent(bias.in_favor)}; "
            f"at δ, the chance of strong evidence is {words.percent(strong)} and the power "
            f"{words.percent(power)}{aside}."
        )

    def _counted(self, chances: Chances | None) -> str:
        if chances is None:
            return ""
        found = words.percent(chances.found, apart_from=[self.frequencies.power])
        false_alarm = words.percent(chances.false_alarm, apart_from=[self.frequencies.alpha])
        how = f"by counting outcomes{_raised(chances)}"
        return f" ({how}: {found}, and {false_alarm} if the hypothesis is true)"

    def _size(self, n: int | None) -> str:
        return ("" if n else "more than ") + self.design.model.sample_text(n or MOST_N)


def _raised(chances: Chances) -> str:
    cutoff = chances.cutoff
    return f", with the test's cutoff raised to |z| > {words.number(cutoff, 6)}" if cutoff else ""


@stepwise
def plan_study(
    model: Any,
    value: float = 0,
    *,
    delta: float,
    sigma: float | None = None,
    baseline: float | None = None,
    direction: str = "either",
    against: float = 0.05,
    in_favor: float = 0.05,
    power: float = 0.8,
    alpha: float = 0.05,
    threshold: float = 7,
) -> Steps[StudyPlan]:
    """The sample that tells `value` from one that is `delta` away, by three methods side by side.

    The model is a `NormalMeanVariance` or `TwoMeans`, with a guess of `sigma`; a `Proportion`; or
    `TwoProportions`, with a guess of the second group's `baseline`. A proportion may move "up",
    "down" or in "either" `direction`. The biases have the targets `against` and `in_favor`.
    Evidence that passes `threshold`, and a significant test of level `alpha`, must each be as
    likely as `power`. The result prints as a paragraph for a protocol.

    >>> import evteach as ev
    >>> plan = ev.plan_study(ev.Proportion(a=1, b=1), 0.5, delta=0.2)
    >>> plan.by_biases, plan.by_evidence, plan.by_power
    (97, 111, 48)
    """
    design = design_for(model, value, delta, sigma, baseline, direction)
    frequencies = Frequencies(
        design,
        checks.number("power", power, above=0, below=1),
        checks.number("alpha", alpha, at_least=1e-6, at_most=0.5),
        checks.number("threshold", threshold, above=0, at_most=1000),
    )
    against, in_favor = checks.number("against", against), checks.number("in_favor", in_favor)
    asked: Any = {"delta": design.delta, "against": against, "in_favor": in_favor, "max_n": MOST_N}
    finished = _finished(design.model, design.value, **asked)
    for done, biases in [*finished] or sample_size.steps(design.model, design.value, **asked):
        if done == 1:
            finished[:] = [(done, biases)]
        yield done, StudyPlan(design, biases, frequencies, searching=done < 1)


@lru_cache(maxsize=16)
def _finished(*_: Any, **__: Any) -> list[tuple[float, SampleSize]]:
    """A place for the last step of this search, which other targets for power need not repeat."""
    return []
