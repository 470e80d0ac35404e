"""Numbers as a CSV file in which text stays text."""

import csv
import io
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

Block = Mapping[str, Any]
"""Named columns of one length. A single value stands for a whole column of it."""


def to_csv(blocks: Iterable[Block]) -> str:
    """The blocks one under another, with blanks where a block lacks a column."""
    blocks = list(blocks)
    names = list(dict.fromkeys(name for block in blocks for name in block))
    file = io.StringIO()
    writer = csv.writer(file)
    writer.writerow(map(_inert, names))
    for block in blocks:
        columns = (np.array(block.get(name, ""), dtype=object, ndmin=1) for name in names)
        writer.writerows(
            map(_inert, row) for row in zip(*np.broadcast_arrays(*columns), strict=True)
        )
    return file.getvalue()


def _inert(cell: object) -> object:
    """An apostrophe stops a spreadsheet from running text as a formula."""
    risky = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if risky else cell
