"""The first check: could the data have come from this model, whatever the parameter?"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from evteach import words
from evteach.belief.checks import goodness_of_fit
from evteach.belief.model import HasChecks
from evteach.numerics.arrays import Array, Counts
from evteach.result import Result

LEVEL = 0.05
"""The tail probability at or below which a check's sentence speaks of a problem."""
_TINY = 0.0001
_SORTED = (
    "The values are sorted, so their order cannot be checked. If they arose in that order, they "
    "are not independent."
)
_UNLESS_SORTED = "Unless the values were sorted or grouped, they are not independent."
_ONE_SIGMA = (
    "With one σ for all, the estimate may seem more or less precise than it is. For two groups, "
    "seven_steps gives each its own."
)


def check_model(model: HasChecks, observations: Any) -> "ModelCheck":
    """How surprising the raw observations are, given their summary. The prior plays no part.

    Give them in the order in which they arose, which is checked for serial dependence.

    >>> import evteach as ev
    >>> round(ev.check_model(ev.Proportion(), [0] * 5 + [1] * 5).probability, 4)
    0.0159
    """
    misfit, groups, sorted_by, fits, as_sorted = HasChecks.checked(model).examine(observations)
    is_sorted = [goodness_of_fit.is_sorted(values) for values in sorted_by or groups]
    unsorted = (group for group, lost in zip(groups, is_sorted, strict=True) if not lost)
    probabilities = misfit | goodness_of_fit.order_within(unsorted)
    remark = _SORTED if any(is_sorted) else ""
    sizes = tuple(map(len, groups))
    check = ModelCheck(model, np.concatenate(groups), probabilities, remark, sizes, fits)
    return as_sorted(check) if as_sorted and probabilities.get("order", 1) <= LEVEL else check


def tail_text(probability: float, digits: int = 2) -> str:
    """A check's probability, with the digits that show on which side of `LEVEL` it lies."""
    return words.probability(probability, digits, apart_from=[LEVEL])


@dataclass(frozen=True, repr=False, eq=False)
class ModelCheck(Result):
    """For each feature of the data that could be checked, the probability of one as extreme."""

    model: HasChecks
    observations: Array
    probabilities: dict[str, float]
    remark: str = ""
    """What a reader must know about the order of the observations, if they were arranged."""
    sizes: tuple[int, ...] = ()
    """Those of the groups, whose `observations` follow one another."""
    fits: Array | None = None
    """In a regression, a row of the fitted values and one of the usual residuals."""
    pairs: tuple[Array, Array] | None = None
    """The two groups' residuals as the column `paired_by` matches them, if one does."""
    paired_by: str = ""

    @property
    def groups(self) -> list[Array]:
        return np.split(self.observations, np.cumsum(self.sizes[:-1], dtype=int))

    @property
    def probability(self) -> float:
        """The chance that the least of so many `probabilities` is so small; 1 if there are none."""
        least = min(self.probabilities.values(), default=1.0)
        return least * sum((1 - least) ** k for k in range(len(self.probabilities) or 1))

    @property
    def worst_part(self) -> str:
        return min(self.probabilities, key=self.probabilities.__getitem__, default="")

    @property
    def pairing_advice(self) -> str:
        """What to do if the two groups fail the check of their pairing, and otherwise nothing."""
        if not self._fails("pairing"):
            return ""
        instead = "the pairs that differ" if self.model.discrete else "their differences"
        by = f", by “{self.paired_by}”" if self.paired_by else ""
        return f"If the two groups are the halves of pairs{by}, analyze one column of {instead}."

    @property
    def normal_scores(self) -> tuple[Array, Array]:
        """For a quantile plot: where ordered normal observations would lie, and where these do."""
        n, ordered = len(self.observations), np.sort(self.observations)
        scores = special.ndtri((np.arange(1, n + 1) - 0.375) / (n + 0.25))
        return ordered.mean() + (self.model.known_sigma or ordered.std()) * scores, ordered

    @property
    def runs(self) -> tuple[Counts, Array, int]:
        """For the check of order: each number of runs, its probability, and the number seen."""
        worst = min(self.groups, key=lambda group: goodness_of_fit.order(group).get("order", 2))
        return goodness_of_fit.runs(worst)

    def __str__(self) -> str:
        if not self.probabilities:
            return self.remark or "The data are too few, or too alike, to check the model."
        found = words.listed(
            f"{_text(p)} for their {part}" for part, p in self.probabilities.items()
        )
        if len(self.probabilities) > 1 and self.probability >= _TINY:
            found += f", or {tail_text(self.probability)} for the checks taken together"
        reading = (
            f"The data do not contradict the model{self.model.assuming}"
            if self.probability > LEVEL
            else f"The data are surprising under the model{self.model.assuming}, so reconsider it "
            "before going on"
        )
        found = f"{reading}: the probability of data as extreme is {found}."
        remark = self.remark or (_UNLESS_SORTED if self._fails("order") else "")
        uneven = (
            _ONE_SIGMA if any(map(self._fails, ["variance ratio", "evenness of spread"])) else ""
        )
        return " ".join(filter(None, [found, self._accuracy, uneven, remark, self.pairing_advice]))

    def facts(self) -> dict[str, str]:
        return {f"Check of the {part}": tail_text(p, 3) for part, p in self.probabilities.items()}

    def _fails(self, part: str) -> bool:
        return self.probabilities.get(part, 1) <= LEVEL / max(len(self.probabilities), 1)

    @property
    def _accuracy(self) -> str:
        approximate = ["shape", "dispersion", "evenness of spread"]
        if not all(map(goodness_of_fit.by_runs, self.groups)):
            approximate.append("order")
        errors = [
            f"{0.01 if p < 0.1 else 0.05} for the {part}"
            for part, p in self.probabilities.items()
            if part in approximate and p >= _TINY
        ]
        return f"It is accurate to about {words.listed(errors)}." if errors else ""


def _text(probability: float) -> str:
    return tail_text(probability) if probability >= _TINY else "well under 0.01"
