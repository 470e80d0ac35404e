"""Numbers written as text: which mark is the decimal one, and what unit stands beside them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from evteach.data.cells import MEASURE, NUMBER, quoted

HOW_TO_SETTLE = "To settle it, set the “decimal” option to the file's decimal mark, “.” or “,”."

_OTHER = {".": ",", ",": "."}
_PLAIN = {
    mark: str.maketrans({mark: "."} | dict.fromkeys(f"{other} '’"))
    for mark, other in _OTHER.items()
}
_INFINITE = {sign + word for sign in ("", "+", "-") for word in ("inf", "infinity", "∞")}


@dataclass(frozen=True)
class Marks:
    """What is known of a file's decimal mark."""

    given: str | None
    shown: str | None  # by numbers such as 12,5 or 0.125, where they all agree
    usual: str  # in files with this separator

    @classmethod
    def of(cls, rows: Sequence[Sequence[str]], given: str | None, separator: str | None) -> "Marks":
        """From the user's choice, the file's first rows and its separator."""
        votes = mark_votes(cell for row in rows for cell in row)
        if separator == "," and not votes:  # such a file has decimal commas only in quotes
            votes["."] = not any("," in cell for row in rows for cell in row)
        shown = next(iter(+votes)) if len(+votes) == 1 else None
        return cls(given, shown, "," if separator == ";" else ".")

    @property
    def certain(self) -> str | None:
        """The decimal mark, if there is no doubt of it."""
        return self.given or self.shown


def mark_votes(texts: Iterable[str]) -> Counter[str]:
    """For each decimal mark, how many of `texts` are numbers with that mark alone."""
    point, comma = NUMBER["."].fullmatch, NUMBER[","].fullmatch
    votes = Counter(
        bool(point(text)) - bool(comma(text)) for text in texts if "." in text or "," in text
    )
    return +Counter({".": votes[1], ",": votes[-1]})


def parse_number(text: str, mark: str) -> float | None:
    """The number that `text` spells with this decimal mark, if it does."""
    if NUMBER[mark].fullmatch(text):
        return float(text.translate(_PLAIN[mark]))
    return float(text.replace("∞", "inf")) if text.lower() in _INFINITE else None


def is_ambiguous(text: str) -> bool:
    """Whether this is a different number with each decimal mark, as 1,234 is."""
    return ("." in text or "," in text) and all(p.fullmatch(text) for p in NUMBER.values())


def both_readings(text: str) -> str:
    """The two things that an ambiguous number could mean."""
    small, large = sorted((parse_number(text, mark) or 0 for mark in NUMBER), key=abs)
    return f"{quoted(text)} could mean {small:g} or {large:.0f}"


def split_unit(text: str) -> tuple[str, str] | None:
    """The number and the unit of "$1,200", "12%" or "3.5 kg"."""
    if match := MEASURE.fullmatch(text):
        sign, currency, number, unit = match.groups("")
        return sign + number, currency.strip() + unit
    return None
