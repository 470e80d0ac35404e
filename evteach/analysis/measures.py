"""Three measures of one hypothesis side by side, and why they disagree when they do."""

import math
from dataclasses import dataclass

from evteach import words
from evteach.belief import Assessment
from evteach.belief.events import ratio_text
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
        n, exact, reasons = self.comparison.n, self.exact, []
        if by_test != by_sic:
            reasons.append(
                "To reject the hypothesis, a 5% test asks that a free "
                f"{exact.belief.model.parameter} improve −2 log L by about 3.84 at any n. SIC asks "
                f"for ln n = {words.number(math.log(n))}. The improvement here is "
                f"{words.number(math.log(n) - self.comparison.evidence)}."
            )
        if by_test and not by_ratio:
            reasons.append(
                "This is the Jeffreys-Lindley paradox. The data are unusual under the hypothesis, "
                "but more so under the prior as a whole, which spreads belief over values that fit "
                f"far worse. With a strength of {words.number(exact.strength, 2)}, other values "
                "are better supported."
            )
        elif by_ratio and not by_test:
            reasons.append(
                "The data are not unusual enough for the test to reject, but the prior as a whole "
                "predicted them better than the hypothesis did, so belief in it fell."
            )
        if by_sic != by_ratio:
            reasons.append(
                "SIC acts like a prior centered on the data and worth one observation. Yours puts "
                f"{'more' if by_ratio else 'less'} belief near the estimate than that, so the "
                f"hypothesis has {'a harder' if by_ratio else 'an easier'} rival."
            )
        if self.near.direction != exact.direction:
            reasons.append(
                f"Allowing for δ changes the answer: for {self.near.hypothesis} the ratio is "
                f"{ratio_text(self.near.log_ratio)}."
            )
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


def _with_strength(assessment: Assessment) -> str:
    return (
        f"{ratio_text(assessment.log_ratio)} ({assessment.direction}), "
        f"strength {p_text(assessment.strength)}"
    )
