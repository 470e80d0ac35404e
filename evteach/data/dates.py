"""Dates written as text."""

import pandas as pd

from evteach.data.cells import DATE, DAY_AND_MONTH


def date_readings(texts: list[str]) -> tuple[pd.Series, pd.Series]:
    """The dates with the day first and with the month first, NaT where a text is no such date.

    Dates with a zone are put in UTC. With dots, as in 01.02.2024, the day always comes first.
    """
    dates = pd.Series([text if DATE.fullmatch(text) else "" for text in texts], dtype=object)
    if not any(map(DAY_AND_MONTH.fullmatch, dates)):
        return (parsed := _parse(dates)), parsed
    day_first, month_first = (
        _parse(dates.map(lambda text, order=order: _year_first(text, order)))
        for order in (True, False)
    )
    return day_first, month_first


def _year_first(text: str, day_first: bool) -> str:
    if not (match := DAY_AND_MONTH.fullmatch(text)):
        return text
    first, mark, second, year, time = match.groups()
    day, month = (first, second) if day_first or mark == "." else (second, first)
    if len(year) == 2:
        year = ("20" if year < "30" else "19") + year  # as spreadsheets do
    return f"{year}-{month:0>2}-{day:0>2}{time.lstrip(',')}" if int(month) <= 12 else ""


def _parse(texts: pd.Series) -> pd.Series:
    dates = pd.to_datetime(texts, format="ISO8601", errors="coerce", utc=True).dt.as_unit("us")
    rest = texts[dates.isna() & (texts != "")]
    worded = rest[rest.str.contains("[A-Za-z]")]  # 31 Jan 2024, or 3:15 PM
    others = pd.to_datetime(worded, format="mixed", errors="coerce", utc=True).dt.as_unit("us")
    return dates.fillna(others).dt.tz_localize(None)
