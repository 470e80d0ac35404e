"""The ratio along the whole line: where it peaks, and where it is above 1."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy import special

from evteach import words
from evteach.belief.draws.cells import Cells, least_delta, mixing_note
from evteach.belief.draws.chains import ENOUGH, Chains
from evteach.belief.regions import precisely
from evteach.errors import InputError
from evteach.numerics.arrays import Array, Counts

_SURE = 3.5  # standard errors: with two, some of the many cells would seem plausible by chance
_PLENTY = 400  # prior draws, which give a share to within 10%
_NO_PEAK = "find the greatest ratio", "It may be greater further out, where more draws would reach."
_NO_REGION = (
    "show a ratio above 1",
    "More may do, unless the data say little beside the prior, or delta is as wide as the prior.",
)


@dataclass(frozen=True)
class RatioCurve:
    """Cells centered on a few hundred of the draws, and so only on values that are possible."""

    prior: Chains
    posterior: Chains
    delta: float

    @cached_property
    def values(self) -> Array:
        """The centers: close together where the posterior is, and out to the ends of the prior."""
        bulk = self.posterior.quantile(special.ndtr(np.linspace(-5, 5, 201)))
        first, last = bulk[0] - 2 * self.delta, bulk[-1] + 2 * self.delta
        further = (last - first) * 2.0 ** np.arange(-6, 8, 0.5)
        edges = bulk[::4] - self.delta, bulk[::4] + self.delta
        wanted = np.r_[bulk, *edges, np.linspace(first, last, 150), first - further, last + further]
        return np.unique(self._drawn[self._place(wanted)])

    @cached_property
    def cells(self) -> Cells:
        return Cells.around(self.prior, self.posterior, self.values, self.delta)

    @cached_property
    def peak(self) -> tuple[float, float]:
        """The middle one of the values whose ratio may be the greatest, and its error.

        A cell much wider than the posterior would put the peak at its side, so cells are narrowed
        as far as the prior's draws allow.
        """
        lower, middle, upper = self.posterior.quantile(np.array([0.25, 0.5, 0.75]))
        half = min(self.delta, max((upper - lower) / 4, self.prior.reach(middle, _PLENTY)))
        cells = Cells.around(self.prior, self.posterior, self.values, half)
        least, most = cells.bounds()
        lesser = most < least.max()
        rivals = np.flatnonzero(~lesser & cells.reached & (cells.after.draws >= ENOUGH))
        if not rivals.size:
            raise self._refusal(self.values[least.argmax()], *_NO_PEAK)
        ends = []
        for side in np.arange(rivals[0], -1, -1), np.arange(rivals[-1], len(lesser)):
            # The ratio must be seen to fall on each side, unless the values come to an end first.
            if not lesser[side].any() and len(side) > 1:
                raise self._refusal(self.values[side[0]], *_NO_PEAK)
            end = side[lesser[side].argmax()]
            ends.append(self._beside(end, toward=side[0]))
        found = self.values[rivals[len(rivals) // 2]]
        return float(found), float(np.abs(np.array(ends) - found).max())

    @cached_property
    def crossings(self) -> Array:
        """The ends of the plausible region in order, over a row of their errors.

        Noise makes the ratio cross 1 many times near an end. So there is one end between each value
        that is surely above 1 and the next that is surely below, and none elsewhere.
        """
        least, most = self.cells.bounds(_SURE)[0], self.cells.bounds()[1]
        middle = float(self.posterior.quantile(0.5))
        if not (self.cells.reached & (least > 1)).any():
            raise self._refusal(middle, *_NO_REGION)
        sure = np.r_[-1, np.flatnonzero((least > 1) | (most < 1)), len(least)]
        above = np.r_[least > 1, False]  # the last stands for what lies beyond either end
        pairs = [pair for pair in pairwise(sure) if above[pair[0]] != above[pair[1]]]
        return np.transpose(
            [self._crossing(*pair[:: 1 if above[pair[0]] else -1]) for pair in pairs]
        )

    def _crossing(self, inside: int, outside: int) -> tuple[float, float]:
        """The end between two values, and its error: infinite if the draws give out before it."""
        step = 1 if outside > inside else -1
        between = np.arange(inside + step, outside, step)
        after, before = self.cells.after.share[between], self.cells.before.share[between]
        end = self.values[inside + step * np.r_[0, np.cumsum(after - before)].argmax()]
        if 0 <= outside < len(self.values):
            furthest = self._beside(outside, toward=inside)
        elif not self.cells.reached[outside - step]:
            return end, np.inf
        elif between.size:
            furthest = self.values[outside - step]
        else:
            return self._edge(float(end), step)
        return end, max(abs(end - self.values[inside]), abs(end - furthest))

    def _edge(self, last: float, step: int) -> tuple[float, float]:
        """Where the values end, and its error: the roundest number just beyond the last draw."""
        gap = self.prior.reach(last, 10)
        if not gap:
            return last, 0
        nearby = (round(last + step * gap / 2, digits) for digits in range(-101, 340))
        return next((end for end in nearby if 0 <= step * (end - last) <= gap), last), gap

    def _refusal(self, value: float, aim: str, otherwise: str) -> InputError:
        """Blame the cell at this value if it has too few draws, or else say `otherwise`."""
        cell = Cells.around(self.prior, self.posterior, np.array([value]), self.delta)
        place = precisely(value, self.delta * 10)
        cause = f"Near {place} the ratio is {words.number(cell.ratio[0])}. {otherwise}"
        if not cell.known[0]:
            wider = least_delta(self.prior, self.posterior, value, self.delta)
            cause = (
                f"Within {words.stated(self.delta)} of {place} the prior has "
                f"{cell.before.draws[0]:,} and the posterior {cell.after.draws[0]:,}, and a ratio "
                f"needs {ENOUGH} of each. Take more, or a delta of at least {words.stated(wider)}."
            )
        note = mixing_note(self.prior, self.posterior)
        return InputError(f"There are too few draws to {aim}. {cause}{note}")

    def _beside(self, index: int, toward: int) -> float:
        """The draw next to one of the values, on the way to another."""
        return self._drawn[self._place(self.values[index]) + np.sign(toward - index)]

    def _place(self, wanted: Array) -> Counts:
        """Where the first draw at or above each value is, or else the last."""
        return np.minimum(self._drawn.searchsorted(wanted), len(self._drawn) - 1)

    @cached_property
    def _drawn(self) -> Array:
        """Every value that was drawn, in order."""
        both = np.sort(np.r_[self.prior.sorted, self.posterior.sorted], kind="stable")
        return both[np.r_[True, both[1:] > both[:-1]]]
