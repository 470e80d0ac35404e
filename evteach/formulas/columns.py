"""A table's column as numbers or as categories."""

import re
import reprlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evteach.data.cells import CLOCK, DATE, is_number, marks_of, split_unit, tidy
from evteach.data.kinds import SAMPLE, are_groups, kind_of, refusal
from evteach.errors import InputError
from evteach.formulas.limits import MAX_COLUMNS
from evteach.naming import called
from evteach.numerics.arrays import Flags

_NUMERIC = {"integer", "floating", "mixed-integer-float", "decimal", "boolean", "empty"}
_DAY_OR_MONTH = re.compile(r"\d\d?[-/]\d\d?[-/]")


@dataclass(frozen=True)
class Column:
    """Numbers (times count ticks), or with `levels` each row's place among them."""

    values: NDArray[Any]
    missing: Flags | None
    levels: Sequence[str] | None = None
    day: float = 1  # in ticks


def read_column(name: str, given: Any, labels: Sequence[Any] | None, *, strict: bool) -> Column:
    """Read a column, without a copy where it already holds plain numbers.

    If `strict`, text that looks like numbers or dates is refused, not taken as categories.
    """
    try:
        values = np.asarray(given) if not hasattr(given, "dtype") else given
    except ValueError:
        values = np.empty(())
    if values.ndim != 1:
        raise InputError(f"{name!r} must be one column of values; got {reprlib.repr(given)}.")
    if not (isinstance(dtype := values.dtype, np.dtype) and dtype.kind in "fiub"):
        return _read_with_pandas(name, given, labels, strict)
    if np.ma.isMaskedArray(values):
        values = np.ma.filled(values.astype(float), np.nan)
    values = np.asarray(getattr(values, "values", values))  # a Series is slow to convert
    if values.dtype.kind == "b":
        return Column(values.view(np.int8), None)
    return Column(values, _if_any(np.isnan(values)) if values.dtype.kind == "f" else None)


def row_name(labels: Sequence[Any] | None, place: int) -> str:
    """A row as the user knows it: by its label, or else by its position."""
    return f"row {place if labels is None else labels[place]}"


def _read_with_pandas(name: str, given: Any, labels: Sequence[Any] | None, strict: bool) -> Column:
    import pandas as pd

    series = pd.Series(given)
    kind, missing = pd.api.types.infer_dtype(series), _if_any(series.isna().to_numpy())
    if kind in _NUMERIC:
        return Column(series.to_numpy(float, na_value=np.nan), missing)
    if kind in ("datetime64", "datetime", "date"):
        times = pd.to_datetime(series, utc=True).dt.tz_localize(None).to_numpy()
        return _ticks(times, missing)
    if kind in ("timedelta64", "timedelta"):
        return _ticks(pd.to_timedelta(series).to_numpy(), missing)
    try:
        if kind == "complex":
            raise TypeError
        codes, levels = pd.factorize(series)
    except TypeError:
        got = reprlib.repr(series.iloc[0])
        raise InputError(f"{name!r} must hold real numbers, times or text; got {got}.") from None
    if strict and kind != "categorical":
        if problem := refusal(series):
            raise InputError(problem)
        _refuse_values(name, codes, [*map(tidy, levels[:SAMPLE])], labels)
    names = [f"{level:.15g}" if isinstance(level, float) else str(level) for level in levels]
    if len(names) <= MAX_COLUMNS:  # the first is the reference for the others' effects
        stated = [*series.cat.categories] if kind == "categorical" else []
        chosen = [*map(str, stated)] != sorted(map(str, stated))
        keys: list[Any] = [*map(stated.index, levels)] if chosen else [*map(_natural, names)]
        order = sorted(range(len(names)), key=keys.__getitem__)
        codes, names = np.append(np.argsort(order), -1)[codes], [names[place] for place in order]
    return Column(codes.astype(np.min_scalar_type(-len(levels) - 1)), missing, names)


def _ticks(times: NDArray[Any], missing: Flags | None) -> Column:
    unit: Any = np.datetime_data(times.dtype)[0]
    day = np.timedelta64(1, "D") / np.timedelta64(1, unit)
    return Column(times.view(np.int64), missing, day=float(day))


def _natural(label: str) -> list[object]:
    """A key that sorts by the alphabet, but with 2 before 10."""
    parts = re.split(r"([0-9]{1,18})", label.casefold())
    return [int(part) if place % 2 else part for place, part in enumerate(parts)]


def _refuse_values(
    name: str, codes: NDArray[Any], texts: list[str], labels: Sequence[Any] | None
) -> None:
    """Refuse text that holds numbers or dates, unless they plainly name a few groups."""
    counts = dict(zip(texts, np.bincount(codes + 1)[1:].tolist(), strict=False))
    if (kind := kind_of(counts)) == "labels":
        return
    held, _, unit = kind.partition(" in ")
    tests: dict[str, Callable[[str], object]] = {
        "numbers": (lambda text: split_unit(text)[1] == unit) if unit else is_number,
        "dates": DATE.fullmatch,
        "times": CLOCK.fullmatch,
    }
    strays = [place for place, text in enumerate(texts) if not tests[held](text)]
    doubtful = any(marks_of(text) == ".," or _DAY_OR_MONTH.match(text) for text in texts)
    groups = are_groups(counts) or ("".join(texts).isdecimal() and are_groups(counts, SAMPLE))
    if strays or doubtful or not groups:
        place = strays[0] if strays else 0
        row = row_name(labels, int(np.argmax(codes == place)))
        found = f", but {row} has" if strays else f" as text: {row} has"
        raise InputError(
            f"{name!r} holds {held}{found} {reprlib.repr(texts[place])}. Convert the column to"
            f" {held}. If the values are categories, use {called('labels', f'C({name})')}."
        )


def _if_any(flags: Flags) -> Flags | None:
    return flags if flags.any() else None
