"""Numbers as a CSV file in which text stays text."""

import re
from collections.abc import Iterable, Mapping
from numbers import Number
from typing import Any

import numpy as np

Block = Mapping[str, Any]
"""Named columns of one length. A single value stands for a whole column of it."""

LOG_RATIO = "natural log of ratio"
"""The name for a column of log ratios, which says their base."""

_BREAKS = re.compile(r'[",;\t\r\n]')
_FORMULA = re.compile(r'(?:^|(?<=[;\t\r\n]))(?=[\s"]*[-=+@－＝＋＠])')
"""Where a formula could start. Split on semicolons or tabs, a line's quotes protect nothing."""


def marked(columns: Block) -> Block:
    """The figures of a point that the picture marks, as a row to stand under the curves."""
    return {**columns, "marked": True}


def ratio_columns(found: Any) -> Block:
    """The ratio of an `Assessment` or a `Growth`, with its logarithm and its strength."""
    return {"ratio": found.ratio, LOG_RATIO: found.log_ratio, "strength": found.strength}


def plausible_columns(found: Any) -> Block:
    """The spans of a plausible region, one to a row."""
    low, high = np.reshape(found.plausible, (-1, 2)).T
    return {"plausible from": low, "plausible to": high}


def to_csv(blocks: Iterable[Block]) -> str:
    """The blocks one under another, with blanks where a block lacks a column."""
    blocks = list(blocks)
    names = list(dict.fromkeys(name for block in blocks for name in block))
    rows: list[Iterable[object]] = [names]
    for block in blocks:
        columns = (np.array(block.get(name, ""), dtype=object, ndmin=1) for name in names)
        rows += zip(*np.broadcast_arrays(*columns), strict=True)
    return "".join(csv_cells(row) + "\r\n" for row in rows)


def csv_cells(cells: Iterable[object]) -> str:
    """Some neighboring cells of a row."""
    return ",".join(map(_field, cells))


def _field(cell: object) -> str:
    """A cell as it is written. The csv module would quote for commas only."""
    text = "" if cell is None else str(cell)
    if isinstance(cell, Number):
        return text
    text = _FORMULA.sub("'", text)  # an apostrophe stops a spreadsheet from running it
    return '"' + text.replace('"', '""') + '"' if _BREAKS.search(text) else text
