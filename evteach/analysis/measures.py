"""Three measures of one hypothesis side by side, and why they disagree when they do."""

import math
from dataclasses import dataclass

from evteach import words
from evteach.belief import Assessment
from evteach.evidence import Comparison
from evteach.result import Result

ALPHA = 0.05


@dataclass(frozen=True, repr=False, eq=False)
class Measures(Result):
    """A p-value, the SIC `comparison`, and relative belief in the `exact` value and `near` it."""

    test: str
    p_value: float
    comparison: Comparison
    exact: Assessment
    near: Assessment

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
            bar = words.number(math.sqrt(math.log(self.comparison.n)), 2)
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
        if self.near.direction != exact.direction:
            reasons.append(f"Within δ, the ratio changes sides: it is {rb_text(self.near)}.")
        return reasons

    def __str__(self) -> str:
        hypothesis = f"The hypothesis is {self.exact.hypothesis}."
        return " ".join([hypothesis, self.agreement, *self.reasons])

    def facts(self) -> dict[str, str]:
        sic, (low, high) = self.comparison, map(words.number, self.comparison.interval)
        return {
            f"p-value, {self.test}": p_text(self.p_value),
            "SIC evidence for it": f"{words.number(sic.evidence)} "
            f"({words.percent(sic.confidence_level)} interval {low} to {high}), {sic.verdict}",
            "Relative belief ratio": _with_strength(self.exact),
            "The same, within δ": _with_strength(self.near),
        }


def p_text(probability: float) -> str:
    """A tail probability, which is never quite zero."""
    return words.number(probability, 2) if probability >= 1e-5 else "under 0.00001"


def rb_text(assessment: Assessment) -> str:
    """A relative belief ratio, without the exponent of an extreme one."""
    if abs(assessment.log_ratio) <= math.log(1e5):
        return words.number(assessment.ratio)
    return "under 0.00001" if assessment.log_ratio < 0 else "over 100,000"


def _with_strength(assessment: Assessment) -> str:
    return f"{rb_text(assessment)} ({assessment.direction}), strength {p_text(assessment.strength)}"
