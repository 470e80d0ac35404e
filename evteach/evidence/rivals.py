"""Rival readings: would strong evidence stay strong if the rows were not taken as independent?

Each rival changes all the models alike, and counts if it improves the best one's SIC by as
much as strong evidence takes. Quick tests on the best model's residuals pick those worth fitting.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from evteach import words
from evteach.errors import InputError
from evteach.evidence.families.choice import family_for
from evteach.evidence.families.family import RowFits
from evteach.evidence.fitting import Fitted
from evteach.evidence.patterns import (
    is_scattered,
    is_series,
    is_too_varied,
    likely_groupings,
    restates,
    shares_trend,
)
from evteach.formulas.design import Stated, design_for
from evteach.formulas.regression import (
    Expression,
    Factor,
    Lag,
    Regression,
    printed,
    sources,
    unlagged,
)
from evteach.formulas.selection import EACH_ROW, Places
from evteach.naming import choice
from evteach.numerics.arrays import Array, same_within


@dataclass(frozen=True)
class Change:
    """A `cause` for doubt, and `how` the `models` allow for it in their `families`.

    Its `kind` is "groups" by a `column`, "series", "scatter", or "repeats" where only the rows in
    `counts` are kept. `term` is what it adds to each model, if it changes nothing else in them.
    """

    kind: str
    cause: str
    how: str
    models: Sequence[Regression]
    families: Sequence[str]
    term: str = ""
    column: str = ""
    counts: Places | None = field(default=None, repr=False)


@dataclass(frozen=True, kw_only=True)
class Rival(Change):
    """The changed models as they are `written`, with the `sic` of each, and the best one's `gain`.

    Models that were not stated as formulas have no `stated_families`.
    """

    written: Sequence[str]
    sic: Array
    gain: float
    stated_families: Sequence[str]
    stated_group: str

    def of(self, reference: int, alternative: int) -> "Rival":
        """The same for two of the models."""
        return replace(
            self,
            models=(self.models[reference], self.models[alternative]),
            written=(self.written[reference], self.written[alternative]),
            families=(self.families[reference], self.families[alternative]),
            sic=self.sic[[reference, alternative]],
        )

    @property
    def evidence(self) -> float:
        """For the first model over the second."""
        return float(self.sic[1] - self.sic[0])

    @property
    def advice(self) -> str:
        """What to do instead."""
        if self.kind == "repeats":
            return f"Keep one row for each {self.column}."
        family = choice("family", self.families[0])
        if self.kind == "scatter" and self.stated_families:
            drop = f", without (1 | {self.stated_group}): that family takes no random intercept"
            return f"Use {family} instead{drop if self.stated_group else ''}."
        other = self.families[0] == self.families[1] and {*self.families} != {*self.stated_families}
        return f"Write {words.listed(self.written)} instead{f', with {family}' if other else ''}."


def screens(fitted: Fitted) -> dict[str, str]:
    """The kinds of rival that these models leave open, each with what to look for."""
    design, models = fitted.family.design, [each.model for each in fitted.stated]
    own = {*map(unlagged, sources(models[0].response))}
    lagged = any(lag.column in own for model in models for lag in model.lags)
    one_each = design.variables.group and design.variables.units == design.variables.n
    has_trials = design.response.failures is not None and not one_each
    open_kinds = {
        "groups": len({bool(model.groups) for model in models}) == 1 and "groups in unused columns",
        "series": fitted.counts is None and not lagged and "serial correlation",
        "scatter": ({*fitted.families} == {"poisson"} or has_trials) and "overdispersion",
    }
    return {kind: sign for kind, sign in open_kinds.items() if sign}


def rival_readings(fitted: Fitted, strong: float) -> tuple[Rival, ...]:
    """The rivals that were worth fitting, from the one that improves the best model most."""
    observed = fitted.family.observed
    if np.ptp(observed) < strong:
        return ()
    best, found = int(observed.argmin()), []
    group = ":".join(map(printed, fitted.family.design.variables.group))
    rival = partial(Rival, stated_families=fitted.families, stated_group=group)
    for change in _changes(fitted, best):
        with suppress(InputError):  # such as when the change makes two models the same
            gain, sic = _try(fitted, change, best)
            pairs = zip(fitted.given, change.models, strict=True)
            written = [_written(given, model, change.term) for given, model in pairs]
            found.append(rival(**vars(change), written=written, sic=sic, gain=gain))
    return tuple(sorted(found, key=lambda each: -each.gain))


def _written(given: object, changed: Regression, term: str) -> str:
    """A changed model, as the user typed it if the change only adds a `term`."""
    if term and isinstance(given, str) and "~" in given:
        return re.sub(r"~ ?1 \+", "~", f"{' '.join(given.split())} + {term}")
    return changed.formula()


def _try(fitted: Fitted, change: Change, best: int) -> tuple[float, Array]:
    """What the best model gains, on the rows that the changed models can use; and their SIC."""
    pairs = enumerate(zip(change.models, change.families, strict=True))
    stated = [Stated(str(place), model, family) for place, (model, family) in pairs]
    if change.counts is not None:
        design = design_for(fitted.table, stated, change.counts)
        return np.inf, family_for(design, change.families).observed
    before = Stated("before", fitted.stated[best].model, fitted.families[best])
    if change.column and before.model.groups:  # one design has room for only one grouping
        design = design_for(fitted.table, stated, fitted.counts)
        if design.variables.n != fitted.family.n:
            raise InputError("The two groupings leave different rows.")
        sic = family_for(design, change.families).observed
        return fitted.family.observed[best] - sic[best], sic
    design = design_for(fitted.table, [*stated, before], fitted.counts)
    if change.column and design.variables.n < 0.75 * fitted.family.n:
        raise InputError("Too many rows have no group.")
    sic = family_for(design, [*change.families, before.kind]).observed
    return sic[-1] - sic[best], sic[:-1]


def _changes(fitted: Fitted, best: int) -> Iterator[Change]:
    models, families = [each.model for each in fitted.stated], fitted.families
    variables, fits = fitted.family.design.variables, fitted.family.row_fits(best)
    kinds = screens(fitted)
    if "groups" in kinds:
        yield from _groupings(fitted, best, fits)
    scatter = [*_scatter(fitted, fits)] if "scatter" in kinds else []
    yield from scatter
    if "series" not in kinds or _is_replicated_trend(fitted, fits):
        return
    if is_series(variables, fitted.used, fits.response, fits.standardized):
        lag, cause = _lag(models[0].response), "each row resembles the one before it"
        lagged, term = [replace(model, terms=[*model.terms, lag]) for model in models], str(lag)
        yield Change("series", f"{cause}, as in a series", f"with {lag}", lagged, families, term)
        if scatter and scatter[0].kind == "scatter" and not variables.group:
            # Counts in a series can stay strong under either change alone, and not under both.
            cause, how = f"{cause} and {scatter[0].cause}", f"{scatter[0].how} with {lag}"
            yield Change("series", cause, how, lagged, scatter[0].families, term)


def _is_replicated_trend(fitted: Fitted, fits: RowFits) -> bool:
    """Whether the models differ only in time, along which the independent groups all move alike.

    A lag would then be no rival: with an intercept, it is another way to write that trend.
    """
    uses = [{*each.model.columns} for each in fitted.stated]
    differing = [fitted.table.find(n) or n for n in set.union(*uses) - set.intersection(*uses)]
    rows = fitted.family.design.variables
    return len(differing) == 1 and shares_trend(rows, differing[0], fits.response)


def _scatter(fitted: Fitted, fits: RowFits) -> Iterator[Change]:
    """Either way of allowing for it takes the place of any random intercept."""
    models = [each.model for each in fitted.stated]
    is_grouped = fitted.family.design.variables.group
    if fitted.families[0] == "poisson":
        if is_scattered(*fits[:3]):
            yield Change(
                "scatter",
                "the counts scatter more than Poisson counts do",
                "as negative binomial" + (" with no random intercept" if is_grouped else ""),
                [replace(model, group=()) for model in models],
                ["negative_binomial"] * len(models),
            )
    elif is_too_varied(fits.standardized[np.asarray(fits.trials) > 1]):
        term = f"(1 | {EACH_ROW})"
        yield Change(
            "groups",
            "the successes scatter more than independent trials do",
            f"with {term} as the only random intercept" if is_grouped else f"with {term}",
            [replace(model, group=EACH_ROW) for model in models],
            fitted.families,
            "" if is_grouped else term,
            EACH_ROW,
        )


def _groupings(fitted: Fitted, best: int, fits: RowFits) -> Iterator[Change]:
    rows, models = fitted.family.design.variables, [each.model for each in fitted.stated]
    unused = [name for name in map(str, fitted.table.columns) if name not in fitted.used]
    if rows.group and unused:
        with suppress(InputError):  # such as when one more model is past a limit
            fits = _without_groups(fitted, best)
    for name, codes, is_number in likely_groupings(rows, unused, fits.standardized):
        cause = f"the rows come in {codes.max() + 1:,} groups by {name}"
        if not same_within(fits.response, codes):
            if not restates(codes, fits.response):
                term = f"(1 | {printed(name, strict=True)})"
                families = [own.replace("negative_binomial", "poisson") for own in fitted.families]
                grouped = [replace(model, group=name) for model in models]
                how = f"with {term}" if families == fitted.families else f"as Poisson with {term}"
                if rows.group:
                    how, term = f"{how} as the only random intercept", ""
                yield Change("groups", cause, how, grouped, families, term, name)
        elif fitted.counts is None and _are_repeats(fitted, codes, fits.response, is_number):
            counts, firsts = np.zeros(rows.size, np.intp), np.unique(codes, return_index=True)[1]
            counts[firsts if rows.kept is None else rows.kept[firsts]] = 1
            how = f"with one row for each {name}"
            yield Change("repeats", cause, how, models, fitted.families, "", name, counts)


def _without_groups(fitted: Fitted, best: int) -> RowFits:
    """A model's fit with no random intercept, which could hide larger groups around its own."""
    plain = Stated("plain", replace(fitted.stated[best].model, group=()))
    design = design_for(fitted.table, [*fitted.stated, plain], fitted.counts)  # on the same rows
    return family_for(design, [*fitted.families, fitted.families[best]]).row_fits(-1)


def _are_repeats(fitted: Fitted, codes: Places, response: Array, is_number: bool) -> bool:
    """Whether groups with one response each are observations repeated, and not its own classes."""
    design, firsts = fitted.family.design, np.unique(codes, return_index=True)[1]
    if design.response.success is not None and len(firsts) >= 10:
        return not is_number or int(np.count_nonzero(np.diff(response[firsts]))) > 1
    rows = slice(0, design.variables.n)
    own = (variable for variables in design.variables.of.values() for variable in variables)
    return all(same_within(variable.at(rows), codes) for variable in own)


def _lag(response: Factor) -> Factor:
    if not isinstance(response, Expression):
        return Lag(response) if isinstance(response, str) else replace(response, by=response.by + 1)
    columns = tuple((code, _lag(name)) for code, name in response.columns)
    return Expression(f"({response.code})", f"lag({response})", columns)  # type: ignore[arg-type]
