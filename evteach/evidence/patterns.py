"""Signs that rows are not independent, told apart from the way that a file happens to be sorted."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evteach.formulas.selection import Places, Selection, earlier_rows
from evteach.numerics.arrays import Array, same_within

_FEWEST = 5  # groups of several rows
_MEASURED = 15  # distinct numbers, from which they may be measurements
_SMOOTH = 5  # an F ratio for a curve, which groups with arbitrary numbers reach 1 time in 100
_SHARED = 4  # standard errors, which the mean slope of 12 random walks reaches 1 time in 500
_MOST = 5  # groupings that are worth fitting


class Grouping(NamedTuple):
    """A column, and the group that it puts each row in."""

    name: str
    codes: Places
    is_number: bool


def likely_groupings(rows: Selection, names: Sequence[str], residuals: Array) -> list[Grouping]:
    """A few of the columns `names`, in whose groups the residuals are most alike.

    Numbers that only describe the groups of a label, as a latitude does a site, are passed over.
    """
    scored = []
    for name in names:
        values = _at(rows.table.columns[name], rows.kept)
        if (codes := _group_codes(values)) is None or _is_stated(codes, rows.groups):
            continue
        is_number, score = values.dtype.kind in "iuf", _likeness(residuals, codes)
        if score > 2 and not (is_number and _is_measured(values, residuals, codes)):
            scored.append((-score, Grouping(name, codes, is_number)))
    found = [each for _, each in sorted(scored, key=lambda pair: pair[0])]
    labels = [each.codes for each in found if not each.is_number]
    return [
        each
        for each in found
        if not (each.is_number and any(same_within(each.codes, codes) for codes in labels))
    ][:_MOST]


def _group_codes(values: NDArray[Any]) -> Places | None:
    """Each row's group, if the column makes enough that recur. Numbers must nearly all recur."""
    if is_number := values.dtype.kind in "iuf":
        ordered = np.sort(values)
        if 3 * np.count_nonzero(ordered[1:] == ordered[:-1]) < len(values):
            return None
        codes = np.unique(values, return_inverse=True)[1]
    else:
        codes = _numbered(values)
    sizes = np.bincount(codes)
    recur = np.count_nonzero(sizes > 1) >= _FEWEST
    return codes if recur and not (is_number and np.sum(sizes == 1) > 0.1 * len(codes)) else None


def _is_stated(codes: Places, groups: Places | None) -> bool:
    """Whether these are the groups that the models have, by other names."""
    return groups is not None and same_within(codes, groups) and same_within(groups, codes)


def _is_measured(values: NDArray[Any], residuals: Array, codes: Places) -> bool:
    """Rows of one age are alike too, but along a smooth curve, which makes a term and not groups.

    Numbers are names all the same if they are few or recur about equally often, and so are whole
    numbers that stand together or count up from 1. Fractions that stand apart are never names.
    """
    sizes, count = np.bincount(codes), codes.max() + 1
    if count < _MEASURED or sizes.var() < sizes.mean() / 2:
        return False
    is_whole, together = not (values % 1 > 0).any(), np.count_nonzero(np.diff(codes)) < 1.5 * count
    if is_whole and (together or (np.nanmin(values) <= 1 and np.nanmax(values) <= count)):
        return False
    if not (is_whole or together):
        return True
    means, places = np.bincount(codes, residuals) / sizes, np.arange(count)
    curve = np.polynomial.Chebyshev.fit(places, means, 4, w=sizes**0.5)(places)
    along, about = sizes @ (curve - residuals.mean()) ** 2, sizes @ (means - curve) ** 2
    return bool(along / 4 > _SMOOTH * about / (count - 5))


def _likeness(residuals: Array, codes: Places) -> float:
    """By how many standard errors the rows of a group are more alike than chance makes them."""
    sizes = np.bincount(codes)
    several, scaled = sizes > 1, residuals / (residuals.std() or 1)
    products = (np.bincount(codes, scaled) ** 2 - np.bincount(codes, scaled**2))[several]
    pairs = (sizes * (sizes - 1.0))[several]
    # Weigh the pairs alike, and then the groups, in case one of them is most of the data.
    weights = np.array([np.ones(len(pairs)), pairs**-0.5])
    return float(np.max(weights @ products / np.sqrt(2 * weights**2 @ pairs)))


def restates(codes: Places, response: Array) -> bool:
    """Whether the groups only cut the response into classes, as grades do marks."""
    order = np.argsort(response)
    borders, steps = np.diff(codes[order]) != 0, np.diff(response[order])
    return borders.sum() == codes.max() and steps[borders].sum() <= 10 * steps[~borders].sum()


def is_scattered(counts: Array, residuals: Array, standardized: Array) -> bool:
    """Whether counts vary more than Poisson's, by the score test or by Pearson's statistic."""
    score = (residuals @ residuals - counts.sum()) / np.linalg.norm(counts - residuals)
    return bool(score > 1.5 * 2**0.5) or is_too_varied(standardized)


def is_too_varied(standardized: Array) -> bool:
    """Whether Pearson's statistic is 1.5 standard errors above its mean."""
    count = len(standardized)
    return bool(standardized @ standardized - count > 1.5 * (2 * count) ** 0.5)


def is_series(rows: Selection, used: Sequence[str], response: Array, residuals: Array) -> bool:
    """Whether neighbors' residuals are alike, and not just as the file is sorted."""
    groups = np.zeros(rows.n, np.intp) if rows.groups is None else rows.groups
    if _serial(residuals, groups) < 2:
        return False
    names = (name for name in map(str, rows.table.columns) if name != used[0])
    others = {name: _at(rows.table.columns[name], rows.kept) for name in names}
    cuts = np.zeros(rows.n - 1, dtype=bool)
    for values in others.values():
        if 4 * np.count_nonzero(changes := np.diff(_numbered(values)) != 0) <= rows.n:
            cuts |= changes
    blocks = np.unique(groups * rows.n + np.append(0, cuts.cumsum()), return_inverse=True)[1]
    earlier = earlier_rows(blocks, 1)
    steps = (response - response[earlier])[earlier >= 0]
    # Many short runs that each rise are sorted too, though a few rows may be out of place.
    slack = 0.1 * np.count_nonzero(steps) if blocks.max() >= _FEWEST else 0
    if min(np.sum(steps > 0), np.sum(steps < 0)) <= slack:
        return any(_is_clock(values, earlier, name in used) for name, values in others.items())
    return _serial(residuals, blocks) > 2.5 or not cuts.any()


def shares_trend(rows: Selection, name: str, response: Array) -> bool:
    """Whether a column is the clock of each group, and the groups agree on a trend along it."""
    values, groups = _at(rows.table.columns[name], rows.kept), rows.groups
    if groups is None or not _is_clock(values, earlier_rows(groups, 1), True):
        return False
    times = values.astype(float)
    times -= (np.bincount(groups, times) / np.bincount(groups))[groups]
    trends = np.bincount(groups, times * response)
    return bool(abs(trends.mean()) * (len(trends) - 1) ** 0.5 > _SHARED * trends.std())


def _serial(residuals: Array, blocks: Places) -> float:
    """By how many standard errors neighbors within a block are more alike than by chance."""
    sizes, earlier = np.bincount(blocks), earlier_rows(blocks, 1)
    about = residuals - (np.bincount(blocks, residuals) / sizes)[blocks]
    pairs, squares = len(blocks) - len(sizes), np.bincount(blocks, about**2)
    if not squares.sum():
        return 0
    excess = about @ np.where(earlier < 0, 0, about[earlier]) + (squares / sizes).sum()
    return excess / squares.sum() * pairs**0.5


def _is_clock(values: NDArray[Any], earlier: Places, is_used: bool) -> bool:
    """Whether a column counts time: it has dates or mostly equal steps, but is not row numbers."""
    if values.dtype.kind not in "iufM" or not (earlier >= 0).any():
        return False
    times, is_date = values.astype(float), values.dtype.kind == "M"
    if not (is_used or is_date) and times[0] <= 1 and (np.diff(times) > 0).all():
        return False
    steps = (times - times[earlier])[earlier >= 0]
    even = np.isclose(steps, np.median(steps)).mean() > 0.75
    return bool((steps > 0).all() and (even or is_date))


def _at(column: Any, kept: Places | None) -> NDArray[Any]:
    values = np.asarray(column)
    return values if kept is None else values[kept]


def _numbered(values: NDArray[Any]) -> Places:
    if values.dtype.kind != "O":
        return np.unique(values, return_inverse=True)[1]
    import pandas as pd

    try:
        return pd.factorize(values, use_na_sentinel=False)[0]
    except TypeError:  # cells such as lists, which make no groups
        return np.arange(len(values))
