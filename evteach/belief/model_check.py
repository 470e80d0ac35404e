"""The first check: could the data have come from this model, whatever the parameter?"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from evteach import words
from evteach.belief.model import BeliefModel, checked
from evteach.belief.search import Array
from evteach.belief.surprise import APPROXIMATE, runs
from evteach.result import Result

LEVEL = 0.05
"""The tail probability at or below which a check's sentence speaks of a problem."""
_TINY = 0.0001


def check_model(model: BeliefModel, observations: Any) -> "ModelCheck":
    """How surprising the raw observations are, given their summary. The prior plays no part.

    >>> import evteach as ev
    >>> round(ev.check_model(ev.Proportion(), [0] * 5 + [1] * 5).probability, 4)
    0.0159
    """
    sample = checked(model).sample(observations)
    return ModelCheck(model, sample, model.misfit(sample))


@dataclass(frozen=True, repr=False, eq=False)
class ModelCheck(Result):
    """For each feature of the data that could be checked, the probability of one as extreme."""

    model: BeliefModel
    observations: Array
    probabilities: dict[str, float]

    @property
    def probability(self) -> float:
        """The smallest of the probabilities, or 1 if the data leave nothing to check."""
        return min(self.probabilities.values(), default=1.0)

    @property
    def normal_scores(self) -> tuple[Array, Array]:
        """For a quantile plot: where ordered normal observations would lie, and where these do."""
        n, ordered = len(self.observations), np.sort(self.observations)
        scores = special.ndtri((np.arange(1, n + 1) - 0.375) / (n + 0.25))
        return ordered.mean() + getattr(self.model, "sigma", ordered.std()) * scores, ordered

    @property
    def runs(self) -> tuple[Array, Array, int]:
        """For the check of order: each number of runs, its probability, and the number seen."""
        return runs(self.observations)

    def __str__(self) -> str:
        if not self.probabilities:
            return "The data are too few, or too alike, to check the model."
        found = words.listed(
            f"{words.number(p, 2) if p >= _TINY else 'well under 0.01'} for their {part}"
            for part, p in self.probabilities.items()
        )
        reading = (
            "The data do not contradict the model"
            if self.probability > LEVEL
            else "The data are surprising under the model, so reconsider it before going on"
        )
        note = "".join(
            f" That for the {part} is accurate to about {0.01 if p < 0.1 else 0.05}."
            for part, p in self.probabilities.items()
            if part in APPROXIMATE and p >= _TINY
        )
        return f"{reading}: the probability of data as extreme is {found}.{note}"

    def facts(self) -> dict[str, str]:
        return {f"Check of the {part}": words.number(p) for part, p in self.probabilities.items()}
