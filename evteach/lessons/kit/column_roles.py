"""What a column is good for on a page, judged by its first rows."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from evteach.data import Table
from evteach.data.kinds import SAMPLE, are_groups
from evteach.formulas.columns import read_column

if TYPE_CHECKING:
    import pandas as pd

_FEW = 30  # labels, of which one can be counted
_ID = re.compile(
    r"(?i:(?:.*[\W_])?(?:id|uid|uuid|nr|no\.?|#)|index|row|obs|case|subject|participant|respondent)"
    r"|.*[a-z]I[Dd]"
)


def is_numeric(table: Table, name: str) -> bool:
    """Whether the column holds numbers."""
    values = _first_values(table)[name]
    return values.dtype.kind in "iuf" and len(values) > 0


def holds_data(table: Table, name: str) -> bool:
    """Whether it holds numbers, dates or recurring categories, as prose does not."""
    values = _first_values(table)[name]
    if name in table.problems or values.dtype.kind != "O":
        return len(values) > 0
    return _recur(values)


def is_identifier(table: Table, name: str) -> bool:
    """Whether it only tells rows apart: names, remarks, or whole numbers that count the rows."""
    values = _first_values(table)[name]
    if not is_numeric(table, name):
        return not holds_data(table, name)
    if not (values.is_unique and (values % 1 == 0).all()):
        return False
    whole = table.frame[name]
    counts_rows = len(whole) > 30 and whole.max() - whole.min() < 1.1 * len(whole)
    return bool(_ID.fullmatch(name) or counts_rows)


def could_be_codes(table: Table, name: str) -> bool:
    """Whether it holds a few neighboring whole numbers that recur, as coded groups do."""
    if not is_numeric(table, name) or _first_values(table)[name].nunique() > 9:
        return False
    codes = table.frame[name].dropna().unique()
    few = 2 < len(codes) <= len(table.frame) / 2 and (codes % 1 == 0).all()
    return bool(few and 0 <= codes.min() <= codes.max() <= 9)


def could_respond(table: Table, name: str) -> bool:
    """Whether it holds numbers, true and false, or a few labels; or has a problem to be named."""
    is_two_valued = _first_values(table)[name].dtype.kind == "b"
    usable = is_numeric(table, name) or is_two_valued or labels_in(table, name)
    return bool(usable) or name in table.problems


def labels_in(table: Table, name: str) -> list[str]:
    """The labels of a column that has a few, in the order that a model gives them."""
    return _labels(table).get(name, [])


@lru_cache(maxsize=1)  # the page asks again and again, and this goes through every row
def _labels(table: Table) -> dict[str, list[str]]:
    found = {}
    for name, values in _first_values(table).items():
        is_text = values.dtype.kind == "O" and name not in table.problems
        if is_text and values.nunique() <= _FEW and holds_data(table, name):
            distinct = table.frame[name].drop_duplicates()
            labels = read_column(name, distinct, None, strict=False).levels or ()
            found[name] = [*labels] if len(labels) <= _FEW else []
    return found


@lru_cache(maxsize=1)  # every picker asks at every move
def _first_values(table: Table) -> dict[str, "pd.Series"]:
    """Each column's values in the first rows or, if it has none there, its first values."""
    found = {}
    for name in table.frame.columns:
        values = table.frame[name].head(SAMPLE).dropna()
        found[name] = values if len(values) else table.frame[name].dropna().head(SAMPLE)
    return found


def _recur(values: "pd.Series") -> bool:
    counts = {str(label): count for label, count in values.value_counts().items() if count}
    return are_groups(counts, most=SAMPLE) or len(counts) < min(len(values), 6)
