"""The evidence between two models on one data set, and how far to trust it."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from evteach import checks, words
from evteach.data.reading import Data
from evteach.evidence.bootstrap import Contrasts
from evteach.evidence.bootstrapped import Bootstrapped
from evteach.evidence.effects import what_separates
from evteach.evidence.families.choice import FAMILIES, FamilyChoice
from evteach.evidence.families.family import Family
from evteach.evidence.fitting import AnyModel, family_of, fit
from evteach.evidence.rivals import Rival
from evteach.evidence.sample import Sample
from evteach.evidence.settings import DEFAULT_METHOD, Settings
from evteach.evidence.verdicts import FEWEST_GROUPS, MARGINAL, STRONG, Verdict, judge
from evteach.frequencies import Frequency
from evteach.naming import choice
from evteach.result import Result
from evteach.steps import Steps, stepwise
from evteach.workers import Workers


@dataclass(frozen=True, repr=False, eq=False)
class Comparison(Bootstrapped, Result):
    """The evidence for a reference model over an alternative, and how far to trust it."""

    @cached_property
    def verdict(self) -> Verdict:
        """The favored model, and whether the evidence is strong and secure."""
        for_reference, strong, secure = judge(
            self.resamples.observed,
            np.array(self.interval),
            self.settings.strong,
            self.settings.marginal,
        )
        favored = self.reference if for_reference else self.alternative
        withheld = any(map(self.is_overturned_by, self.rivals))
        return Verdict(
            favored if self.evidence else "neither model",
            bool(strong),
            bool(secure and not self._doubts) if self.resampled and not withheld else None,
            withheld,
        )

    @cached_property
    def rivals(self) -> tuple[Rival, ...]:
        """Readings that fit better than the stated one: any that overturn it, then the weakest."""
        if abs(self.evidence) < self.settings.strong:
            return ()
        rivals = (r.of(*self._places) for r in self.sample.tried if r.gain >= self.settings.strong)

        def place(rival: Rival) -> float:
            """Rows of a group are neighbors too, so groups are likelier the cause than a series."""
            is_series = rival.kind == "series"
            return is_series - 1 if self.is_overturned_by(rival) else abs(rival.evidence)

        return tuple(sorted(rivals, key=place))

    @property
    def notes(self) -> tuple[str, ...]:
        """Sentences on anything unusual in the data or the resamples."""
        notes, drawn = [*self.sample.notes], len(self.resamples.replicates)
        if self.n_reduced:
            rare = [f"{name} ({words.counted(k, 'row')})" for name, k in self.sample.rare.items()]
            if len(rare) > 5:
                rare[5:] = [f"{len(rare) - 5:,} more"]
            notes.append(
                f"In {self.n_reduced:,} of {drawn:,} resamples a column became redundant and was"
                " left out of that fit."
                + (f" Rare levels are absent from many: {words.listed(rare)}." if rare else "")
            )
        notes += _perfect_fits(self.n_infinite, self.n_undefined, drawn, "resamples")
        if self.n_failed:
            notes.append(f"In {self.n_failed:,} of {drawn:,} resamples a fit failed (left out).")
        notes += self._doubts
        if inner := self.resamples.inner:
            *_, infinite, undefined = map(int, inner.tallies.sum(axis=1))
            notes += _perfect_fits(infinite, undefined, inner.size * drawn, "inner resamples")
        if self.at_edge:
            low, high = map(words.percent, self._nominal_levels)
            notes.append(
                f"The interval's levels, {low} and {high}, reach the edge of what these resamples"
                " can resolve, so it may be too short."
            )
        return tuple(notes)

    @property
    def printed(self) -> tuple[str, str, str]:
        """The evidence and its interval's ends, with digits enough to bear out the verdict."""
        strong, marginal = self.settings.strong, self.settings.marginal
        low, high = (words.number(end, apart_from=[marginal, -marginal]) for end in self.interval)
        return words.number(self.evidence, apart_from=[strong, -strong]), low, high

    @property
    def direction(self) -> str:
        """A sentence on the direction and size of what separates the two models."""
        return self.direction_in(*self._models)

    def direction_in(self, reference: str, alternative: str) -> str:
        """The same, with other names for the models."""
        found = self.parameters if self.resampled else []
        names = {self.reference: reference, self.alternative: alternative}
        favored = self.verdict.favored
        return what_separates(found, self.sample, names, favored, self.confidence_level)

    def is_overturned_by(self, rival: Rival) -> bool:
        """Whether the evidence under it is no longer strong on the same side."""
        return rival.evidence * math.copysign(1, self.evidence) < self.settings.strong

    @property
    def rival(self) -> Rival | None:
        """The one to report: it overturns the evidence, or puts it outside the interval."""
        (low, high), withheld = self.interval, self.verdict.withheld
        return next((r for r in self.rivals if withheld or not low <= r.evidence <= high), None)

    @property
    def rival_reading(self) -> str:
        """Why the verdict is withheld, or what a rival that lets it stand makes of the figure."""
        if not (rival := self.rival):
            return ""
        withheld, strong = self.verdict.withheld, self.settings.strong
        opening = "verdict is withheld, since" if withheld else "evidence stays strong although"
        other = words.number(rival.evidence, apart_from=[strong, -strong])
        figures = f"ΔSIC is {self.printed[0]} as stated, and {other} {rival.how}"
        return f"The {opening} {rival.cause}: {figures}."

    @property
    def advice(self) -> str:
        """What to do about a verdict that is withheld."""
        if not (self.rival and self.verdict.withheld):
            return ""
        vouching = choice("independent", True)
        return f"{self.rival.advice} If you can vouch for the stated models, use {vouching}."

    def __str__(self) -> str:
        evidence, low, high = self.printed
        other = self.alternative if self.evidence > 0 else self.reference
        side = f"{self.verdict.favored} over {other}" if self.evidence else self.verdict.favored
        spread = (
            f", with a {self._interval_name} from {low} to {high}."
            f" {words.percent(self.reliability).capitalize()} of resamples point the same way."
            if self.resampled
            else ". Its interval is still to come."
        )
        figures = f"From {self.sample.size}, ΔSIC is {evidence}{spread}"
        if self.verdict.withheld:
            stated = f"As stated, the evidence favors {side}."
            opening = [self.rival_reading, self.advice, stated, figures]
        else:
            stated = f"The evidence favors {side}, and is {self.verdict}."
            opening = [stated, figures, self.rival_reading]
        rest = [*self.sample.about(self._models), self.direction, *self.notes]
        return " ".join(filter(None, opening + rest))

    def facts(self) -> dict[str, str]:
        inner, (evidence, low, high) = self.resamples.inner, self.printed
        verdict = self.verdict
        facts = {"Reference": self.reference, "Alternative": self.alternative}
        if self.family:
            facts["Family"] = words.listed(dict.fromkeys(FAMILIES[each] for each in self.family))
        facts["Rows"] = f"{self.n:,}"
        if self.sample.n_groups:
            facts[f"Groups, by {self.sample.group}"] = f"{self.sample.n_groups:,}"
        facts["Evidence for the reference, ΔSIC"] = evidence
        if self.resampled:
            facts[self._interval_name] = f"{low} to {high}"
            facts["Local reliability"] = words.percent(self.reliability)
        facts["Verdict"] = "withheld" if verdict.withheld else f"{verdict}, for {verdict.favored}"
        each = f" × {inner.size:,}" if inner else ""
        return facts | {"Resamples": f"{len(self.resamples.replicates):,}{each}"}

    @property
    def _doubts(self) -> list[str]:
        """Why this interval cannot make any verdict secure."""
        if 0 < self.sample.n_groups < FEWEST_GROUPS:
            return [f"With fewer than {FEWEST_GROUPS} groups, no verdict counts as secure."]
        if self.n_failed > (1 - self.confidence_level) / 2 * len(self.resamples.replicates):
            return ["With so many failed fits, no verdict counts as secure."]
        return []

    @property
    def _interval_name(self) -> str:
        kind = f"simultaneous {self.method}" if self.stretch > 1 else self.method
        return f"{100 * self.confidence_level:.6g}% {kind} interval"


def _perfect_fits(infinite: int, undefined: int, total: int, what: str) -> list[str]:
    if not infinite + undefined:
        return []
    return [
        f"Of {total:,} {what}, one model fits {infinite:,} perfectly (kept, as infinite evidence)"
        f" and both fit {undefined:,} perfectly (left out)."
    ]


def sic(
    data: Data, model: AnyModel, *, family: FamilyChoice = None, frequency: Frequency = None
) -> float:
    """Schwarz's criterion, -2 log L + k ln n, where k counts the coefficients and any variance.

    >>> round(sic({"x": [1, 2, 3, 4, 5], "y": [1.0, 2.2, 2.9, 4.1, 4.8]}, "y ~ x"), 2)
    -1.98
    """
    return float(family_of(fit(data, {"model": model}, family, frequency)).observed[0])


def delta_sic(
    data: Data,
    reference: AnyModel,
    alternative: AnyModel,
    *,
    family: FamilyChoice = None,
    frequency: Frequency = None,
) -> float:
    """The evidence for `reference`: SIC(alternative) - SIC(reference), on the same rows.

    A model is a formula, a code like "__WXYQ" or a `Regression`.

    >>> data = {"x": [1, 2, 3, 4, 5], "y": [1.0, 2.2, 2.9, 4.1, 4.8]}
    >>> round(delta_sic(data, "y ~ x", "y ~ 1"), 1)
    22.4
    """
    given = {"reference": reference, "alternative": alternative}
    ours, theirs = family_of(fit(data, given, family, frequency)).observed
    return float(theirs - ours)


@stepwise
def compare(
    data: Data,
    reference: AnyModel,
    alternative: AnyModel,
    *,
    family: FamilyChoice = None,
    frequency: Frequency = None,
    independent: bool = False,
    method: str = DEFAULT_METHOD,
    n_resamples: int = 2000,
    n_inner: int = 100,
    confidence_level: float = 0.90,
    strong: float = STRONG,
    marginal: float = MARGINAL,
    workers: Workers = 1,
    rng: checks.Seed = None,
) -> Steps[Comparison]:
    """The evidence for `reference` over `alternative`, with an interval from resampling the rows.

    `data` is a DataFrame, a mapping of columns, a file or a bundled set's name. In a frequency
    table, the column `frequency` says how many individuals each row stands for.

    A model is a formula, a code like "__WXYQ" or a `Regression`. Its `family` is "normal",
    "binomial", "poisson" or "negative_binomial"; a response with two values is binomial unless you
    say otherwise. A model can also be a statsmodels result, or a function of the rows that returns
    one or (log likelihood, k); `workers` processes refit those.

    The "percentile" `method` takes the middle of the resamples, "centered" first slides them back
    to the observed evidence, and "calibrated" resamples each resample `n_inner` times. Evidence is
    strong from `strong` on, and secure if its whole interval is at or beyond `marginal`. The
    verdict is withheld if it rests on overlooking groups, a series or scattered counts, unless you
    vouch for the models with `independent`.

    >>> import numpy as np
    >>> x, noise = np.random.default_rng(1).normal(size=(2, 100))
    >>> result = compare({"x": x, "y": x + noise}, "y ~ x", "y ~ 1", rng=1)
    >>> print(result.verdict)
    strong and secure
    """
    settings = Settings(method, n_resamples, n_inner, confidence_level, strong, marginal).checked()
    generator = checks.generator(rng)
    given = {"reference": reference, "alternative": alternative}
    fitted = fit(data, given, family, frequency, workers)
    sample = Sample.of(fitted, None if independent else settings.strong)
    for done, (found,) in comparisons(family_of(fitted), sample, [(0, 1)], settings, generator):
        yield done, found


def comparisons(
    family: Family, sample: Sample, pairs: Contrasts, settings: Settings, rng: np.random.Generator
) -> Steps[list[Comparison]]:
    """Compare pairs of a family's models on the same resamples."""
    labels = [*sample.fitted]
    for done, resamples in settings.resample(family, pairs, rng):
        found = [
            Comparison(labels[a], labels[b], sample, settings, resamples.of(place))
            for place, (a, b) in enumerate(pairs)
        ]
        yield done, found
