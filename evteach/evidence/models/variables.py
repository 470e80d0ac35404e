"""A table's column as numbers or as categories."""

import reprlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evteach.errors import InputError
from evteach.evidence.least_squares import Flags

_NUMERIC = {"integer", "floating", "mixed-integer-float", "decimal", "boolean", "empty"}


@dataclass(frozen=True)
class Column:
    """Numbers (times count ticks), or with `levels` each row's place among them."""

    values: NDArray[Any]
    missing: Flags | None
    levels: Sequence[str] | None = None


def read_column(name: str, given: Any, labels: Sequence[Any] | None, *, strict: bool) -> Column:
    """Read a column, without a copy where it already holds plain numbers.

    If `strict`, numbers with a few stray words among them are refused, not taken as categories.
    """
    try:
        values = np.asarray(given) if not hasattr(given, "dtype") else given
    except ValueError:
        values = np.empty(())
    if values.ndim != 1:
        raise InputError(f"{name!r} must be one column of values; got {reprlib.repr(given)}.")
    if isinstance(values.dtype, np.dtype) and values.dtype.kind in "fiub":
        if np.ma.isMaskedArray(values):
            values = np.ma.filled(values.astype(float), np.nan)
        values = np.asarray(values)
        if values.dtype.kind == "b":
            return Column(values.view(np.int8), None)
        return Column(values, _if_any(np.isnan(values)) if values.dtype.kind == "f" else None)
    return _read_with_pandas(name, given, labels, strict)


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
        return Column(times.view(np.int64), missing)
    if kind in ("timedelta64", "timedelta"):
        return Column(pd.to_timedelta(series).to_numpy().view(np.int64), missing)
    try:
        if kind == "complex":
            raise TypeError
        codes, levels = pd.factorize(series)
    except TypeError:
        got = reprlib.repr(series.iloc[0])
        raise InputError(f"{name!r} must hold real numbers, times or text; got {got}.") from None
    if strict and kind != "categorical":
        is_number = pd.to_numeric(pd.Series(levels, dtype=object), errors="coerce").notna()
        strays = np.flatnonzero(~is_number.to_numpy()[codes] & (codes >= 0))
        if is_number.sum() >= 5 and 0 < len(strays) <= 0.2 * np.count_nonzero(codes >= 0):
            raise InputError(
                f"{name!r} holds numbers, but {row_name(labels, strays[0])} has"
                f" {reprlib.repr(series.iloc[strays[0]])}. Correct it or leave it blank. If the"
                " values are categories, make the column categorical."
            )
    names = [f"{level:.15g}" if isinstance(level, float) else str(level) for level in levels]
    return Column(codes.astype(np.min_scalar_type(-len(levels) - 1)), missing, names)


def _if_any(flags: Flags) -> Flags | None:
    return flags if flags.any() else None
