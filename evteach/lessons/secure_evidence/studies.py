"""One seat's study with all its resamples, and the studies of the whole class."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from matplotlib.axes import Axes

import evteach as ev
from evteach.lessons.kit import Block, Guess
from evteach.plots.evidence.bands import evidence_axis
from evteach.plots.evidence.comparison import draw_comparison
from evteach.plots.evidence.verdicts import draw_stack, draw_tally
from evteach.plots.style import RULE, snap
from evteach.words import counted, number, percent


@dataclass(frozen=True)
class Studies:
    """The study of each seat so far. `truth` is None in the researcher's view.

    Only the `seats` are counted, and one's own `seat` need not be among them.
    """

    by_seat: dict[int, ev.Comparison]
    seats: range
    seat: int
    truth: ev.SamplingDistribution | None

    @cached_property
    def results(self) -> list[ev.Comparison]:
        """The studies that are counted."""
        return [each for seat, each in self.by_seat.items() if seat in self.seats]

    @cached_property
    def models(self) -> ev.Contrast:
        """What every seat compares."""
        return ev.Contrast(self.results[0].reference, self.results[0].alternative)

    @cached_property
    def numbers(self) -> np.ndarray:
        """Each seat's evidence and the ends of its interval."""
        return np.array([(each.evidence, *each.interval) for each in self.by_seat.values()])

    @cached_property
    def kinds(self) -> np.ndarray:
        """Each seat's category."""
        settings, direction = self.results[0].settings, self.truth.direction if self.truth else 0
        limits = {"strong": settings.strong, "marginal": settings.marginal}
        return ev.six_categories(self.numbers[:, 0], self.numbers[:, 1:], direction, **limits)

    @property
    def categories(self) -> np.ndarray:
        """The categories that are counted."""
        return self.kinds[[seat in self.seats for seat in self.by_seat]]

    def covering(self, expected: float) -> int:
        """How many of the intervals hold the expected evidence."""
        return sum(each.interval[0] <= expected <= each.interval[1] for each in self.results)

    def table(self) -> list[Block]:
        columns = dict(zip(("evidence", "low", "high"), self.numbers.T, strict=True))
        known = {"expected evidence": self.truth.expected} if self.truth else {}
        marked = [seat == self.seat for seat in self.by_seat]
        return [
            {"seat": [*self.by_seat], **columns, "category": self.kinds, **known, "marked": marked}
        ]


class OneStudy(Studies):
    widths = (1,)

    def draw(self, ax: Axes) -> None:
        (result,) = self.results
        shown = window(*self.models, result.n)
        draw_comparison(result, ax, truth=self.truth, include=shown, names=self.models.names)
        ax.set_title(ev.SIX_CATEGORIES[self.categories[0]].capitalize())

    def explain(self) -> str:
        (result,), truth = self.results, self.truth
        found = tenths(result.evidence, result.settings.strong)
        low, high = (tenths(end, result.settings.marginal) for end in result.interval)
        sentence = (
            f"Seat {self.seat} finds evidence of {found}, with a "
            f"{percent(result.confidence_level)} interval from "
            f"{low} to {high}: {result.verdict} for the model "
            f"{self.models.names[result.evidence < 0]}. "
            f"{percent(result.reliability).capitalize()} of resamples point the same way."
        )
        if result.at_edge:
            sentence += " The interval is at the limit of these resamples."
        if truth:
            sentence += (
                f" In truth the one {self.models.names[0]} is better, and the interval "
                f"{'covers' if self.covering(truth.expected) else 'misses'} the expected evidence, "
                f"{tenths(truth.expected)}."
            )
        return sentence

    def table(self) -> list[Block]:
        return [*super().table(), {"resampled evidence": self.results[0].replicates}]

    def guess(self) -> Guess:
        (result,) = self.results
        return Guess(
            f"Your {result.n:,} rows give evidence of {tenths(result.evidence)}. Where will the "
            f"lower end of its {percent(result.confidence_level)} interval be?",
            result.interval[0],
            along="x",
        )


class Classroom(Studies):
    widths = (7, 4)

    def draw(self, left: Axes, right: Axes) -> None:
        first = self.results[0]
        size = math.ceil(snap(len(self.seats), steps=(1, 1.5, 2, 3, 4, 5, 6, 8)))
        shown = [*window(*self.models, first.n), *self.numbers[:, 0]]
        evidence_axis(left, shown, first.settings.strong, first.settings.marginal)
        own = self.seat if self.seat in self.seats else size + max(2, size // 9)  # set apart
        rows = [own if seat == self.seat else seat for seat in self.by_seat]
        draw_stack(left, self.numbers, self.kinds, rows, of=max(size, own), marked=own)
        if self.truth:
            left.axvline(self.truth.expected, **RULE, label="Expected")
        every = int(snap(max(size / 4, 1)))
        ticks = {row: f"{row}" for row in sorted({1, *range(every, size + 1, every)})}
        ticks |= {own: "You"} if own > size else {}
        left.set_yticks([*ticks], ticks.values())
        left.set_ylabel("Seat")
        left.set_title(self.models.title)
        kinds = [kind for kind in ev.SIX_CATEGORIES if self.truth or not kind.startswith("M")]
        draw_tally(right, self.categories, kinds, of=size)
        right.set_title("What they are" if self.truth else "What they report")

    def explain(self) -> str:
        total, count = len(self.results), Counter(self.categories.tolist())
        strong, misled = count["SS"] + count["SI"], count["MS"] + count["MI"]
        right = " and right" if self.truth else ""
        sentence = (
            f"With n = {self.results[0].n:,}, the evidence is strong{right} "
            f"in {strong or 'none'} of {counted(total, 'study', 'studies')}"
            f"{_secure(strong, count['SS'])}."
        )
        if self.truth:
            sentence += (
                f" It misleads in {misled or 'none'}{_secure(misled, count['MS'], 'is ')}. "
                f"The interval covers the expected evidence, {tenths(self.truth.expected)}, in "
                f"{self.covering(self.truth.expected)}."
            )
        if mine := self.by_seat.get(self.seat):
            kind = ev.SIX_CATEGORIES[self.kinds[[*self.by_seat].index(self.seat)]]
            place = "marked" if self.seat in self.seats else "shown apart and not counted"
            found = tenths(mine.evidence, mine.settings.strong)
            sentence += f" Seat {self.seat}, {place}, finds {found}: {kind}."
        return sentence

    def table(self) -> list[Block]:
        counts = [int(np.sum(self.categories == kind)) for kind in ev.SIX_CATEGORIES]
        return [*super().table(), {"category": [*ev.SIX_CATEGORIES], "studies": counts}]

    def guess(self) -> Guess:
        first, side = self.results[0], ", for the better model" if self.truth else ""
        return Guess(
            f"{len(self.seats)} students each collect {first.n:,} rows and weigh the evidence for "
            f"{self.models.in_words}. How many get evidence that is both "
            f"strong and secure{side}?",
            int(np.sum(self.categories == "SS")),
            plot=1,
            along="x",
            at_least=0,
            at_most=len(self.seats),
        )


def _secure(among: int, secure: int, verb: str = "") -> str:
    return f", and {verb}secure in {secure or 'none'} of those" if among else ""


def window(reference: str, alternative: str, n: int) -> list[float]:
    """Round room for nearly every study of this size, so that the axis seldom moves."""
    middle = n * ev.Process().evidence_per_observation(reference, alternative)
    top = snap(middle + 7 * middle**0.5 + 11, (1, 1.5, 2, 3, 5, 7))
    return [-18, 18] if middle < 1e-6 else [min(-9, -300 / n), 0.95 * top]


def tenths(evidence: float, threshold: float = math.nan) -> str:
    """Evidence to one decimal place, or to more where that would put it on a `threshold`."""
    if abs(rounded := round(evidence, 1)) == threshold:
        return number(evidence, 2, apart_from=[-threshold, threshold])
    return number(rounded, 6)
