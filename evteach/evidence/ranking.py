"""Several models against the best of them."""

import reprlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from evteach import checks, words
from evteach.errors import InputError
from evteach.evidence.comparing import comparisons
from evteach.evidence.comparison import Comparison
from evteach.evidence.limits import MAX_MODELS
from evteach.evidence.models.fitting import Model, fit
from evteach.evidence.models.table import Data
from evteach.evidence.settings import Settings
from evteach.evidence.verdicts import MARGINAL, STRONG
from evteach.result import Result
from evteach.steps import Steps, stepwise

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False, eq=False)
class Ranking(Result):
    """The model with the lowest SIC, and its `comparisons` with the others from nearest to last."""

    comparisons: tuple[Comparison, ...]

    @property
    def best(self) -> str:
        """The model with the lowest SIC."""
        return self.comparisons[0].reference

    @property
    def models(self) -> list[str]:
        """All the models, best first."""
        return [self.best, *(comparison.alternative for comparison in self.comparisons)]

    @property
    def wins(self) -> list[float]:
        """For each of `models`, the share of resamples in which it comes first. Ties share."""
        behind = np.nan_to_num([each.resamples.replicates for each in self.comparisons])
        behind = np.vstack([np.zeros(behind.shape[1]), behind])
        first = behind == behind.min(axis=0)
        return ((first / first.sum(axis=0)).sum(axis=1) / max(first.shape[1], 1)).tolist()

    @property
    def notes(self) -> tuple[str, ...]:
        """Sentences on anything unusual in the data or the resamples."""
        shared = self.comparisons[0].sample.notes
        own = (
            f"Against {each.alternative}: {' '.join(each.notes[len(shared) :])}"
            for each in self.comparisons
            if each.notes != shared
        )
        return (*shared, *own)

    @property
    def table(self) -> "pd.DataFrame":
        """A row for each model, with the evidence for the best over it."""
        import pandas as pd

        rows = [(0.0, 0.0, 0.0, "best")]
        rows += [(c.evidence, *c.interval, str(c.verdict)) for c in self.comparisons]
        index = pd.Index(self.models, name="model")
        return pd.DataFrame(rows, index, ["evidence", "low", "high", "verdict"]).assign(
            wins=self.wins
        )

    def __str__(self) -> str:
        if not self.comparisons[0].resampled:
            return f"Of {len(self.models)} models, {self.best} has the lowest SIC."
        rivals = [each.alternative for each in self.comparisons if not each.verdict.secure]
        return " ".join(
            [
                f"Of {len(self.models)} models, {self.best} has the lowest SIC, and comes first in"
                f" {words.percent(self.wins[0])} of resamples.",
                f"Its lead is insecure over {words.listed(rivals)}."
                if rivals
                else "Its lead over every other is secure.",
                *self.notes,
            ]
        )

    def facts(self) -> dict[str, str]:
        return {self.best: "best"} | {
            each.alternative: f"behind by {words.number(each.evidence)}"
            f" ({' to '.join(map(words.number, each.interval))}), {each.verdict}"
            for each in self.comparisons
        }


@stepwise
def rank(
    data: Data,
    models: Iterable[Model],
    *,
    method: str = "percentile",
    n_resamples: int = 2000,
    n_inner: int = 100,
    confidence_level: float = 0.90,
    strong: float = STRONG,
    marginal: float = MARGINAL,
    rng: checks.Seed = None,
) -> Steps[Ranking]:
    """Order `models` by SIC, and `compare` the best with each other on the same resamples.

    >>> import numpy as np
    >>> x, z, noise = np.random.default_rng(1).normal(size=(3, 100))
    >>> rank({"x": x, "z": z, "y": x + noise}, ["y ~ z", "y ~ x + z", "y ~ x"], rng=1).models
    ['y ~ x', 'y ~ x + z', 'y ~ z']
    """
    if isinstance(models, str | Mapping) or not isinstance(models, Iterable):
        raise InputError(f"models must be a list of models; got {reprlib.repr(models)}.")
    given = {f"models[{place}]": model for place, model in enumerate(models)}
    checks.count("The number of models", len(given), at_least=2, at_most=MAX_MODELS)
    settings = Settings(method, n_resamples, n_inner, confidence_level, strong, marginal)
    settings, generator = settings.checked(len(given) - 1), checks.generator(rng)
    fitted = fit(data, given)
    best, *others = np.argsort(fitted.design.observed, kind="stable").tolist()
    for done, results in comparisons(
        fitted, [(best, other) for other in others], settings, generator
    ):
        yield done, Ranking(tuple(results))
