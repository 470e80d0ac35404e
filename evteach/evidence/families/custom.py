"""Any other likelihood: a user's function, or a statsmodels result, refitted to each resample."""

import math
import warnings
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from evteach.errors import InputError
from evteach.evidence.families.family import Family, Scores
from evteach.evidence.families.foreign import Likelihood, check_comparable, read, refit, told_apart
from evteach.evidence.resampling import Resampler
from evteach.formulas.coefficients import Parameter
from evteach.formulas.selection import Places
from evteach.numerics.arrays import Array
from evteach.steps import Steps
from evteach.workers import Workers, spread

if TYPE_CHECKING:
    import pandas as pd

Refit = Callable[[Places, Places], Any]
"""It takes the rows that were drawn, and which copy of its group each is in."""
Refits = tuple[int, list[list[float]]]
"""A resample's number of rows, and for each model its log likelihood and then its estimates."""

_ENOUGH = 20  # resamples, in which no fit gives the same likelihood every time by chance


def is_custom(model: object) -> bool:
    """Whether a model is a function of the rows, or a statsmodels result."""
    return callable(model) or hasattr(model, "llf")


class Custom(Family):
    """Each resample keeps the k that the data gave. A fit that raises an error has failed.

    `models` are those of statsmodels, or None. If one has groups, those are the units, and `group`
    is their column.
    """

    def __init__(self, rows: "pd.DataFrame", models: Mapping[str, Any], workers: Workers) -> None:
        self.n, self.labels, self.rows, self.workers = len(rows), [*models], rows, workers
        answers = [_first_answer(label, model, rows) for label, model in models.items()]
        self.models = [answer.model for answer in answers]
        check_comparable(dict(zip(models, self.models, strict=True)))
        self.group = _group_column(rows, self.models)
        groups = rows.groupby(self.group, observed=True).indices if self.group is not None else {}
        self.group_names, self.units = [*map(str, groups)], len(groups) or self.n
        self.k = [answer.k for answer in answers]
        self.parameters = [[Parameter(name) for name in a.estimates] for a in answers]
        fits = [_fit_for(model, rows, self.group) for model in models.values()]
        members = [np.asarray(own) for own in groups.values()]
        self._job = partial(_fit_all, fits, [[*a.estimates] for a in answers], members)
        own = [[a.log_likelihood, *a.estimates.values()] for a in answers]
        self.fit_to_data = self._scores([(self.n, own)])

    def score(self, counts: Array) -> Scores:
        tasks = [(np.arange(self.units).repeat(each), None) for each in counts.astype(int)]
        return self._scores([*spread(self._job, tasks, self.workers)])

    def batch(self) -> int:
        return 100 if self.workers == 1 else 10**6  # workers are started once for each batch

    def resample(self, resampler: Resampler, size: int, copies: int = 1) -> Steps[Scores | None]:
        for done, scores in self._draw([self.units] * size, resampler):
            if scores and size >= _ENOUGH:
                self._check_varied(scores.sic)
            yield done, scores

    def double_batch(self, n_inner: int) -> tuple[int, int]:
        return 20, n_inner

    def resample_each(self, outer: Places, resampler: Resampler, size: int) -> Steps[Array | None]:
        for done, scores in self._draw([each for each in outer.T for _ in range(size)], resampler):
            yield done, scores and scores.sic.reshape(len(self.k), -1, size)

    def _draw(self, among: list[Any], resampler: Resampler) -> Steps[Scores | None]:
        """Each task draws its own units from a seed, so that the workers change no result."""
        seeds, found = resampler.rng.integers(2**63, size=len(among)).tolist(), []
        for each in spread(self._job, [*zip(among, seeds, strict=True)], self.workers):
            found.append(each)
            yield len(found) / (len(among) + 1), None
        yield 1, self._scores(found)

    def _scores(self, found: Sequence[Refits]) -> Scores:
        n, fits = zip(*found, strict=True)
        models = [np.transpose(each) for each in zip(*fits, strict=True)]
        sic = np.array([k * np.log(n) - 2 * m[0] for k, m in zip(self.k, models, strict=True)])
        return Scores(sic, np.zeros(sic.shape, dtype=bool), np.vstack([m[1:] for m in models]))

    def _check_varied(self, sic: Array) -> None:
        for label, k, own, observed in zip(self.labels, self.k, sic, self.observed, strict=True):
            if k and (own == observed).all():
                raise InputError(
                    f"{label} gives the same likelihood for every resample. It must fit the rows"
                    " that it is given, and not the whole table."
                )


def _fit_for(model: Any, table: "pd.DataFrame", group: Any = None) -> Refit:
    return partial(_call, model, table, group) if callable(model) else partial(refit, model)


def _call(function: Any, table: "pd.DataFrame", group: Any, rows: Places, copy: Places) -> Any:
    drawn = table.iloc[rows].reset_index(drop=True)
    if group is not None:
        drawn[group] = told_apart(drawn[group], copy)
    return function(drawn)


def _first_answer(label: str, model: Any, table: "pd.DataFrame") -> Likelihood:
    """The fit to the data themselves. A result must be one that a refit can repeat."""
    rows = np.arange(len(table))
    try:
        given = None if callable(model) else read(model, len(table))
        answer = _answer(_fit_for(model, table), rows, 0 * rows)
        if given and not math.isclose(given[0], answer[0], abs_tol=1e-3):
            raise InputError("it fits differently anew. Give a function of the rows")
    except Exception as error:  # the user's code may raise anything
        cause = f"{error}" if isinstance(error, InputError) else f"{error!r}"
        raise InputError(f"{label} cannot be fitted to the data: {cause}.") from error
    return given or answer


def _group_column(table: "pd.DataFrame", models: Sequence[Any]) -> Any:
    """The column that holds the groups of those models that have any."""
    given = [np.asarray(m.groups) for m in models if getattr(m, "groups", None) is not None]
    for name in table.columns if given else ():
        if all(np.array_equal(table[name].to_numpy(object), own.astype(object)) for own in given):
            return name
    if given:
        raise InputError(
            "Whole groups are resampled, so the models' groups must all be one column of data."
        )
    return None


def _fit_all(
    fits: list[Refit], names: list[list[str]], members: list[Places], task: tuple[Any, int | None]
) -> Refits:
    """Fit some units, or with a seed a resample of them. Groups have rows as their `members`."""
    units, seed = task
    if seed is not None:
        size = np.size(units) if np.ndim(units) else units
        units = np.sort(np.random.default_rng(seed).choice(units, size))
    rows, copy = units, np.arange(len(units)) - np.searchsorted(units, units)
    if members:
        drawn = [members[unit] for unit in units]
        rows, copy = np.concatenate(drawn), copy.repeat([*map(len, drawn)])
    found = []
    for fit, wanted in zip(fits, names, strict=True):
        try:
            value, _, estimates, _ = _answer(fit, rows, copy)
        except Exception:  # the user's code may raise anything
            value, estimates = math.nan, {}
        # With another level as its reference, a coefficient of the same name means something else.
        alike = [*estimates] == wanted
        found.append([value, *(estimates[name] if alike else math.nan for name in wanted)])
    return len(rows), found


def _answer(fit: Refit, rows: Places, copy: Places) -> Likelihood:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        given = fit(rows, copy)
        answer = read(given, len(rows))
    warned = any("failed to converge" in str(warning.message).lower() for warning in caught)
    if warned and not getattr(given, "converged", False):  # or a second try succeeded
        raise InputError("its fit did not converge")
    if not (math.isfinite(answer.log_likelihood) and 0 <= answer.k < math.inf):
        raise InputError(f"its log likelihood and k must be finite; got {answer[:2]}")
    return answer
