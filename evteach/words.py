"""Numbers as they read in a sentence."""

import math
from collections.abc import Iterable


def number(value: float, digits: int = 3) -> str:
    """A number to `digits` significant digits, keeping all of its whole part: 0.0738, 1,097."""
    if math.isinf(value):
        return "infinity" if value > 0 else "-infinity"
    if value == 0:
        return "0"
    if not 1e-5 <= abs(value) < 1e15:
        return f"{value:.{digits}g}"
    text = f"{value:,.{max(0, digits - 1 - math.floor(math.log10(abs(value))))}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def percent(share: float) -> str:
    """A share as a percentage that rounds to neither 0% nor 100% unless it is: 7.4%, 33%."""
    if 0 < share < 1e-5:
        return "under 0.001%"
    if 0.999 < share < 1:
        return "over 99.9%"
    return f"{number(100 * share, 3 if share > 0.99 else 2)}%"


def counted(count: int, one: str, many: str = "") -> str:
    """A count with its noun: 1 row, 1,200 rows."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def listed(items: Iterable[str]) -> str:
    """Items in a sentence: a, b and c."""
    *first, last = [*items] or ["none"]
    return f"{', '.join(first)} and {last}" if first else last
