"""Three measures of one hypothesis side by side, and why they disagree when they do."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from evteach import words
from evteach.analysis.fixed_or_free import Difference, FixedOrFree, OneColumn
from evteach.analysis.observations import Observations
from evteach.analysis.rivals import rivals
from evteach.belief import Assessment
from evteach.data import Table
from evteach.evidence import Comparison
from evteach.evidence.bootstrap import Resamples
from evteach.evidence.sample import Sample
from evteach.evidence.settings import Settings
from evteach.numerics.probability import two_sided
from evteach.result import Result
from evteach.steps import Steps

ALPHA = 0.05


def measure(
    table: Table,
    seen: Observations,
    exact: Assessment,
    settings: Settings,
    seed: int,
    independent: bool,
) -> Steps["Measures"]:
    """Set the usual test, and SIC's evidence for the value against any, beside relative belief."""
    model: Any = exact.belief.model
    family: FixedOrFree
    if seen.groups:
        test, p_value = model.p_value(exact.belief.summary, exact.value)
        family = Difference(model, seen, exact.value)
    else:
        test, distribution, observed, _ = model.test(seen.values, exact.value)
        p_value = float(two_sided(distribution, observed))
        family = OneColumn(model, seen.values, exact.value)
    names = f"{model.quantity} = {words.stated(exact.value)}", f"any {model.quantity}"
    sample = Sample({name: name for name in names}, family.n, seen.dropped, ())
    ends = family.exact_ends((1 - settings.confidence_level) / 2)

    def so_far(resamples: Resamples) -> Measures:
        sic = _Widened(*names, sample, settings, resamples.of(0), exact_ends=ends)
        return Measures(test, p_value, sic, exact)

    in_doubt = not independent and float(np.ptp(family.observed)) >= settings.strong
    for done, resamples in settings.resample(family, [(0, 1)], np.random.default_rng(seed)):
        if in_doubt:
            if table.frame.shape[1] > 1:  # groups take a while: show all but the verdict first
                yield 0, so_far(resamples.first(0))
            found = rivals(table, seen, exact.value, settings.strong)
            sample, in_doubt = replace(sample, tried=found), False
        if done:
            yield done, so_far(resamples)


@dataclass(frozen=True, repr=False, eq=False)
class _Widened(Comparison):
    """Resamples of a few events spread too little, so the interval also holds the `exact_ends`."""

    exact_ends: list[float] = field(kw_only=True)

    @cached_property
    def interval(self) -> tuple[float, float]:
        ends = [*super().interval, *self.exact_ends]
        return float(min(ends)), float(max(ends))


@dataclass(frozen=True, repr=False, eq=False)
class Measures(Result):
    """A p-value, the SIC `comparison` and relative belief, all three for the `exact` value.

    If a δ was stated, `near` is relative belief in the values within it.
    """

    test: str
    p_value: float
    comparison: Comparison
    exact: Assessment
    near: Assessment | None = None

    @property
    def against(self) -> dict[str, bool]:
        """For each measure, whether it speaks against the hypothesis."""
        return {
            "the p-value": self.p_value < ALPHA,
            "SIC": self.comparison.evidence < 0,
            "the ratio": self.exact.direction == "against",
        }

    @property
    def agreement(self) -> str:
        """Where the measures disagree, in one sentence."""
        against = [name for name, says in self.against.items() if says]
        others = [name for name in self.against if name not in against]
        if not others:
            return "All three are against it."
        if not against:
            return "None is against it, though a large p-value is not evidence in favor."
        verbs = ("speak", "does") if len(against) == 2 else ("speaks", "do")
        return (
            f"They disagree: {words.listed(against)} {verbs[0]} against it, and "
            f"{words.listed(others)} {verbs[1]} not."
        )

    @property
    def reasons(self) -> list[str]:
        """Why each pair that disagrees does so."""
        by_test, by_sic, by_ratio = self.against.values()
        exact, reasons = self.exact, []
        if by_test != by_sic:
            bar = words.number(math.sqrt(math.log(self.comparison.n)), 2, apart_from=[2])
            reasons.append(
                f"A 5% test turns against at about 2 standard errors, and SIC at √(ln n) = {bar}."
            )
        if by_test and not by_ratio:
            reasons.append(
                "The data are unusual under the hypothesis, but more so under the prior as a "
                "whole: the Jeffreys-Lindley paradox."
            )
        elif by_ratio and not by_test:
            reasons.append(
                "The test does not reject, but the prior as a whole predicted the data better."
            )
        if by_sic != by_ratio:
            reasons.append(
                "SIC acts like a prior worth one observation; yours puts "
                f"{'more' if by_ratio else 'less'} belief near the estimate."
            )
        if (near := self.near) and near.direction != exact.direction:
            reasons.append(
                f"Step 7 differs because it counts all values within δ: the data are "
                f"{near.phrase} those, with a ratio of {near.ratio_text}."
            )
        return reasons

    def __str__(self) -> str:
        hypothesis = self.exact.hypothesis + self.exact.belief.model.assuming
        opening = f"The hypothesis is {hypothesis}."
        if self.near:
            opening = f"These three leave δ aside, and measure the exact value: {hypothesis}."
        return " ".join([opening, self.agreement, *self.reasons])

    def facts(self) -> dict[str, str]:
        sic, (evidence, low, high) = self.comparison, self.comparison.printed
        level = words.number(100 * sic.confidence_level, 6)
        return {
            f"p-value, {self.test}": p_text(self.p_value),
            "SIC evidence for it": f"{evidence} ({level}% interval {low} to {high}), {sic.verdict}",
            "Relative belief ratio": _with_strength(self.exact),
        } | ({"The same within δ, as at step 7": _with_strength(self.near)} if self.near else {})


def p_text(probability: float) -> str:
    """A tail probability, which is never quite zero."""
    return words.probability(probability, apart_from=[ALPHA])


def _with_strength(found: Assessment) -> str:
    return f"{found.ratio_text} ({found.direction}), strength {p_text(found.strength)}"
