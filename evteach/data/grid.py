"""The cells of a table as a file gives them, before each column has its type."""

from dataclasses import dataclass

import pandas as pd

from evteach.data.numbers import Marks


@dataclass(frozen=True)
class Grid:
    """Names, and cells with columns counted from 0 and rows as the spreadsheet numbers them."""

    names: list[str]
    body: pd.DataFrame
    marks: Marks
    notes: list[str]
    sheets: tuple[str, ...] = ()
