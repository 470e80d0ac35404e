"""The paper's simulation study: do the bootstrap's intervals and estimates keep their promises?"""

import reprlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from evteach import checks, words
from evteach.errors import InputError
from evteach.evidence.settings import DEFAULT_METHOD, MAX_RESAMPLES, METHODS, Settings
from evteach.evidence.verdicts import MARGINAL, STRONG
from evteach.result import Result
from evteach.simulation.case import StudyCase
from evteach.simulation.contrasts import (
    PAPER_CONTRASTS,
    STUDY_CONTRASTS,
    Contrast,
    checked_contrast,
)
from evteach.simulation.convergence import checked_sizes
from evteach.simulation.process import Process, checked_process
from evteach.simulation.sampling import SamplingDistribution
from evteach.simulation.trials import Plan, Trials
from evteach.steps import Steps, stepwise
from evteach.workers import Workers, spread

if TYPE_CHECKING:
    import pandas as pd

PAPER_SIZES = (20, 50, 200, 2000)

_MOST_DATASETS = 2_000_000  # over all sizes and contrasts
_MOST_TRUTH = 50_000_000  # likewise


@dataclass(frozen=True, repr=False, eq=False)
class Study(Result):
    """How bootstrap intervals and estimates fared over many simulated data sets."""

    plan: Plan
    trials: Sequence[Trials]

    def cases(
        self, *, n: int | None = None, contrast: str | None = None, method: str | None = None
    ) -> list[StudyCase]:
        """The cases, by size, contrast and method; or only those that match."""
        return [
            case
            for case in self._cases
            if n in (None, case.n)
            and contrast in (None, case.contrast)
            and method in (None, case.method)
        ]

    def case(self, **which: Any) -> StudyCase:
        """The one case that has this `n`, `contrast` and `method`."""
        matches = self.cases(**which)
        if len(matches) != 1:
            raise InputError(
                f"n, contrast and method must pick out one case; {which} fits {len(matches)}."
            )
        return matches[0]

    @cached_property
    def table(self) -> "pd.DataFrame":
        """A row for each size, contrast and method. Each score X has its Monte Carlo `X_error`.

        The estimators do not depend on the kind of interval, so their scores repeat for each
        method. They come from the double bootstrap if there was one.
        """
        import pandas as pd

        fullest = {(case.n, case.contrast): case for case in self._cases}
        rows = []
        for case in self._cases:
            row = {"n": case.n, "contrast": case.contrast, **case.truth.contrast._asdict()}
            row |= {"method": case.method, "n_datasets": len(case.evidence)}
            estimators = fullest[case.n, case.contrast].estimator_scores
            for name, score in (case.interval_scores | case.category_scores | estimators).items():
                row |= {name: score.value, f"{name}_error": score.error}
            rows.append(row)
        return pd.DataFrame(rows)

    @cached_property
    def _cases(self) -> list[StudyCase]:
        plan, cases = self.plan, []
        for n in sorted({trials.n for trials in self.trials}):
            parts = [trials for trials in self.trials if trials.n == n]
            values = np.hstack([part.truth for part in parts])
            findings = {
                method: {
                    name: np.concatenate([part.findings[method][name] for part in parts])
                    for name in parts[0].findings[method]
                }
                for method in plan.methods
            }
            for place, (contrast, models) in enumerate(plan.contrasts_at(n).items()):
                truth = SamplingDistribution(plan.process, models, n, values[place])
                for method, settings in plan.methods.items():
                    own = {name: found[:, place] for name, found in findings[method].items()}
                    cases.append(StudyCase(contrast, settings, truth, own))
        return cases

    def __str__(self) -> str:
        sizes = words.listed(f"{n:,}" for n in self.plan.sizes)
        sentences = [
            f"A study of {words.counted(len(self.plan.contrasts), 'contrast')} at n = {sizes}, "
            f"with {words.counted(len(self._cases[0].evidence), 'data set')} at each."
        ]
        short = [n for n in self.plan.sizes if self.plan.contrasts_at(n) != self.plan.contrasts]
        if short:
            sizes = words.listed(map(str, short))
            sentences.append(f"At n = {sizes} the factor has too few rows, and is left out.")
        for method, settings in self.plan.methods.items():
            coverage, *_ = self._spans(method).values()
            sentences.append(
                f"The {100 * settings.confidence_level:.6g}% {method} interval covered the "
                f"expected evidence {coverage} of the time."
            )
        return " ".join(sentences)

    def facts(self) -> dict[str, str]:
        return {
            f"{name}, {method}": span
            for method in self.plan.methods
            for name, span in self._spans(method).items()
        }

    def _spans(self, method: str) -> dict[str, str]:
        """The range of the main shares over a method's cases."""
        scores = [case.interval_scores | case.category_scores for case in self.cases(method=method)]
        names = {"Coverage": "coverage", "Misleading": "misleading", "Misleading and secure": "MS"}
        spans = {}
        for label, name in names.items():
            ends = (words.percent(end(each[name].value for each in scores)) for end in (min, max))
            spans[label] = " to ".join(dict.fromkeys(ends))
        return spans


@stepwise
def study(
    process: Process,
    *,
    sizes: Sequence[int] = PAPER_SIZES,
    contrasts: Iterable[str | tuple[str, str]] = tuple(PAPER_CONTRASTS),
    methods: Iterable[str] = METHODS,
    n_datasets: int = 100,
    n_truth: int = 100_000,
    n_resamples: int = 2000,
    n_outer: int = 100,
    n_inner: int = 100,
    confidence_level: float = 0.90,
    strong: float = STRONG,
    marginal: float = MARGINAL,
    workers: Workers = 1,
    rng: checks.Seed = None,
) -> Steps[Study]:
    """Bootstrap `n_datasets` data sets of each size, and score the results against the truth.

    A contrast is a name in `STUDY_CONTRASTS` or a pair of models; one with the factor is left out
    below 40 rows. The truth comes from `n_truth` further data sets. The centered and percentile
    intervals share `n_resamples`, and the calibrated one takes `n_outer` times `n_inner`.
    `workers` is a number of processes, -1 for one on each core, or a function like `map`; it
    changes no result.

    >>> result = study(Process(), sizes=[200], contrasts=["One spurious term"], rng=1)
    >>> (result.table.coverage > 0.85).tolist(), result.table.method.tolist()
    ([True, True, False], ['centered', 'percentile', 'calibrated'])
    """
    named = dict(map(_named, _listed("contrasts", contrasts)))
    ladder = checked_sizes(sizes, list(named.values()))
    cases = len(ladder) * len(named)
    n_datasets = checks.count("n_datasets", n_datasets, at_least=2, at_most=_MOST_DATASETS // cases)
    n_truth = checks.count("n_truth", n_truth, at_least=n_datasets, at_most=_MOST_TRUTH // cases)
    n_outer = checks.count("n_outer", n_outer, at_most=MAX_RESAMPLES // len(named))
    chosen = [checks.one_of("methods", method, METHODS) for method in _listed("methods", methods)]
    plain = Settings(DEFAULT_METHOD, n_resamples, n_inner, confidence_level, strong, marginal)
    counts = {method: n_outer if method == "calibrated" else n_resamples for method in METHODS}
    settings = {
        method: replace(plain, method=method, n_resamples=count).checked(len(named))
        for method, count in counts.items()
        if method in chosen
    }
    seed = int(checks.generator(rng).integers(2**63))
    plan = Plan(checked_process(process), ladder, named, settings, n_datasets, n_truth, seed)

    tasks = plan.tasks()
    done: tuple[Trials, ...] = ()
    for trials in spread(plan.run, tasks, workers):
        done = (*done, trials)
        yield len(done) / len(tasks), Study(plan, done)


def _listed(name: str, values: Any) -> list[Any]:
    """A non-empty list, of which a single name or contrast may stand for itself."""
    single = isinstance(values, str | Contrast) or not isinstance(values, Iterable)
    listed = [values] if single else list(values)
    if not listed:
        raise InputError(f"{name} must hold at least one; got none.")
    return listed


def _named(contrast: Any) -> tuple[str, Contrast]:
    if isinstance(contrast, str) and contrast in STUDY_CONTRASTS:
        return contrast, STUDY_CONTRASTS[contrast]
    if not isinstance(contrast, tuple | list) or len(contrast) != 2:
        raise InputError(
            f"contrasts must hold pairs of models, or names among "
            f"{', '.join(map(repr, STUDY_CONTRASTS))}; got {reprlib.repr(contrast)}."
        )
    models = checked_contrast(*contrast)
    names = {pair: name for name, pair in STUDY_CONTRASTS.items()}
    return names.get(models, str(models)), models
