"""The figures of one contrast: its evidence, its intervals and its effects."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from evteach.evidence import intervals
from evteach.evidence.bootstrap import Resamples, evidence_from_sic
from evteach.evidence.effects import Effect, effects, effects_table
from evteach.evidence.sample import Sample
from evteach.evidence.settings import Settings
from evteach.numerics.arrays import Array

if TYPE_CHECKING:
    import pandas as pd

_MANY_ROWS = 100  # from which Student's t would widen an effect's interval by under 2%


@dataclass(frozen=True, repr=False, eq=False)
class Bootstrapped:
    """Two models, and what their resamples show."""

    reference: str
    alternative: str
    sample: Sample
    settings: Settings
    resamples: Resamples
    stretch: float = 1.0
    """What a ranking multiplies the interval's arms by, so that all of its pairs hold at once."""

    @property
    def fitted(self) -> tuple[str, str]:
        """The reference and the alternative, with all of their terms written out."""
        return self.sample.fitted[self.reference], self.sample.fitted[self.alternative]

    @property
    def family(self) -> tuple[str, ...]:
        """The family of each model, unless they are likelihoods of the user's own."""
        return tuple(self.sample.families[model] for model in self._models if self.sample.families)

    @property
    def n(self) -> int:
        """The number of rows used."""
        return self.sample.n

    @property
    def dropped(self) -> int:
        """The number of rows left out for a missing value."""
        return self.sample.dropped

    @property
    def missing(self) -> Mapping[str, int]:
        """The number of missing values in each column that a model uses and that has any."""
        return self.sample.missing

    @property
    def method(self) -> str:
        """How the interval was made: "centered", "percentile" or "calibrated"."""
        return self.settings.method

    @property
    def confidence_level(self) -> float:
        """The interval's nominal coverage."""
        return self.settings.confidence_level

    @property
    def effects_level(self) -> float:
        """The level at which the effects' intervals are read: higher, for few rows or groups."""
        if not self.sample.n_groups and self.n >= _MANY_ROWS:
            return self.confidence_level
        return intervals.expanded_level(self.confidence_level, self.sample.n_groups or self.n)

    @property
    def evidence(self) -> float:
        """SIC(alternative) - SIC(reference): positive favors the reference."""
        return float(self.resamples.observed)

    @property
    def resampled(self) -> bool:
        """Whether any resample is done. The first steps of a long comparison have none."""
        return len(self.resamples.replicates) > 0

    @cached_property
    def in_each_resample(self) -> Array:
        """The evidence in each resample, NaN where it is undefined, as the method uses it."""
        found = self.resamples
        if self.method == "centered":
            return intervals.centered(found.replicates, found.observed, found.bounds)
        return found.replicates

    @cached_property
    def replicates(self) -> Array:
        """The evidence in each resample in which it is defined. The centered method slides it."""
        return self.in_each_resample[~np.isnan(self.in_each_resample)]

    @cached_property
    def interval(self) -> tuple[float, float]:
        """The confidence interval for the expected evidence."""
        found, level = self.resamples, self._level
        if self.method == "centered":
            given = found.observed, found.bounds, self.n, level
            ends = intervals.centered_interval(self.replicates, *given)
            estimates = (self.sample.estimates.get(model, ()) for model in self._models)
            if any(each.is_endless for own in estimates for each in own):
                ends = intervals.allow_for_separation(ends, *given)
        else:
            ends = intervals.quantiles(self.replicates, self._nominal_levels)
        if self.stretch > 1:
            ends = intervals.stretched(ends, self.replicates, self.stretch).clip(*found.bounds)
        return float(ends[0]), float(ends[1])

    @cached_property
    def levels(self) -> tuple[float, float]:
        """Which quantiles of the replicates are the ends of the interval."""
        low, high = intervals.levels_of(self.interval, self.replicates, self._nominal_levels)
        return float(low), float(high)

    @property
    def sd(self) -> float:
        """The standard deviation of the finite replicates; infinite until there are any."""
        finite = self.replicates[np.isfinite(self.replicates)]
        return float(finite.std()) if len(finite) else np.inf

    @property
    def at_edge(self) -> bool:
        """Whether a level is nearer to 0 or 1 than these resamples can resolve."""
        if not self.resampled:
            return False
        inner, outer = self.resamples.inner, max(len(self.replicates), 1)
        edge = intervals.at_edge(self._nominal_levels, outer, inner.size if inner else outer)
        return bool(edge.any())

    @property
    def reliability(self) -> float:
        """The local reliability: the share of resamples that point the same way as the data."""
        return float(intervals.reliability(self.replicates, self.evidence))

    @property
    def expected_evidence(self) -> dict[str, float]:
        """Three estimates of the mean evidence over data sets of this size."""
        estimates = intervals.expected_evidence(self.resamples.observed, self.resamples.replicates)
        return {name: float(value) for name, value in estimates.items()}

    @property
    def global_reliability(self) -> dict[str, float]:
        """Estimates and bounds of how often a new study would favor the same model.

        All but the first-level estimate need the inner resamples of the calibrated method.
        """
        if self.resamples.inner is None:
            return {"first level": self.reliability}
        estimates, (low, high) = intervals.global_reliability(
            self.replicates, self.resamples.inner, self.evidence, self.confidence_level
        )
        figures = {**estimates, "lower bound": low, "upper bound": high}
        return {name: float(value) for name, value in figures.items()}

    @cached_property
    def local_replicates(self) -> Array | None:
        """The evidence in the data themselves under each resample's fitted parameters."""
        if (local := self.resamples.scores.local) is None:
            return None
        (evidence,) = evidence_from_sic(local, [self._places])
        return evidence[~np.isnan(evidence)]

    @property
    def local_interval(self) -> tuple[float, float] | None:
        """An interval for the evidence in these data under each model's best parameters.

        It is for normal models of independent rows, and None for others.
        """
        if self.local_replicates is None:
            return None
        low, high = intervals.percentile_interval(self.local_replicates, self.confidence_level)
        return float(low), float(high)

    @cached_property
    def parameters(self) -> list[Effect]:
        """The coefficients, and any θ or standard deviation of groups, each with its interval."""
        resampled = self.resamples.scores.estimates
        if resampled is None:
            return []
        return effects(self.sample, self._models, resampled, intervals.tails(self.effects_level))

    @property
    def effects(self) -> "pd.DataFrame":
        """Each coefficient with its interval: a difference, or else an odds or rate ratio."""
        return effects_table(self.parameters)

    @property
    def n_infinite(self) -> int:
        """The resamples that one model fits perfectly. They keep their rank."""
        return int(np.isinf(self.replicates).sum())

    @property
    def n_undefined(self) -> int:
        """The resamples that both models fit perfectly. They are left out."""
        return len(self.resamples.replicates) - len(self.replicates) - self.n_failed

    @property
    def n_failed(self) -> int:
        """The resamples in which a fit failed or did not converge. They are left out."""
        return int(np.isnan(self.resamples.scores.sic[[*self._places]]).any(axis=0).sum())

    @property
    def n_reduced(self) -> int:
        """The resamples in which either model left out a column that had become redundant."""
        return int(self.resamples.scores.reduced[[*self._places]].any(axis=0).sum())

    @property
    def _level(self) -> float:
        """With groups, the centered interval is read at the level of the effects."""
        is_expanded = self.sample.n_groups and self.method == "centered"
        return self.effects_level if is_expanded else self.confidence_level

    @cached_property
    def _nominal_levels(self) -> Array:
        if self.resamples.inner is None:
            return intervals.tails(self._level)
        return intervals.calibrated_levels(self.resamples.inner, self.confidence_level)

    @property
    def _models(self) -> tuple[str, str]:
        return self.reference, self.alternative

    @cached_property
    def _places(self) -> tuple[int, int]:
        labels = [*self.sample.fitted]
        return labels.index(self.reference), labels.index(self.alternative)
