"""Controls: which values a setting may take, and how it is written in a link."""

import math
import re
import reprlib
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any, ClassVar, Literal

from evteach import checks
from evteach.errors import InputError

State = Mapping[str, Any]
"""A lesson's settings, by the names of the arguments of its `compute`."""

SHARE = re.compile(r"/| in |%\s*$")
"""What makes a typed number a share: 1/5, 1 in 5 or 20%."""

_DECADE = (10, 11, 12, 13, 14, 15, 16, 18, 20, 22, 25, 28, 30, 35, 40, 45, 50, 55, 60, 70, 80, 90)


@dataclass(frozen=True)
class Control(ABC):
    """One setting. Its methods get the `state` of the controls that come before it."""

    label: str
    _: KW_ONLY
    group: Literal["data", "model", "view", "more"] = "data"
    when: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    """Show the control only while each of these other settings has one of the listed values."""
    clears_with: Sequence[str] = ()
    """Earlier settings whose change, in a link or a preset, sets this one to None."""
    personal: bool = False
    """The user's value outlasts a preset that does not name the setting, as a seat should."""
    kind: type = object
    """The argument's type, which `Lesson` fills in from the signature."""
    gradual: ClassVar[bool] = False
    """Whether a move only varies the picture, so that "Guess first" has nothing new to ask."""

    @abstractmethod
    def check(self, value: Any, state: State) -> Any:
        """The value as `compute` takes it, or an `InputError`."""

    @abstractmethod
    def values(self, state: State) -> Sequence[Any]:
        """The values on offer, in order."""

    def follow(self, value: Any, state: State) -> Any:
        """What becomes of the value when an earlier control changes."""
        return value

    def keep(self, value: Any, state: State) -> Any:
        """The same for a value that the user chose, of which as much as possible stays."""
        return self.follow(value, state)

    def lacking(self, wanted: Any, value: Any) -> str:
        """What the user should be told that `value` lacks of the one that they chose."""
        return ""

    def subject(self, state: State) -> tuple[Hashable, ...]:
        """What a value is about, from the wider to the narrower. Each subject has its own value."""
        return ()

    def goes_with(self, other: "Control") -> bool:
        """Whether to choose a value of the other control is to accept that of this one."""
        return False

    def names(self, name: str) -> dict[str, str]:
        """What a message calls the library's options that this control sets."""
        return {name: f"“{self.label}”"}

    def parse(self, text: str) -> Any:
        """Read what a link or a person wrote. It is checked afterwards."""
        return text

    def text(self, value: Any) -> str:
        """The value as a link holds it."""
        return str(value)

    def linkable(self, state: State) -> bool:
        """Whether the value may go in a link. What comes from an upload may not."""
        return True

    def source(self, value: Any) -> str:
        """The value as Python code."""
        return repr(value)

    def applies(self, state: State) -> bool:
        """Whether the control is shown."""
        return all(state[name] in values for name, values in self.when.items())


@dataclass(frozen=True)
class Slider(Control):
    """A number. The handle moves by `step`, and any value in the range can be typed."""

    low: float
    high: float
    step: float | None = None
    _: KW_ONLY
    at_most: str | None = None
    """An earlier setting that this one cannot exceed, as heads cannot exceed tosses."""
    play: Sequence[float] = ()
    """The values that a Play button steps through."""
    gradual = True

    def check(self, value: Any, state: State) -> float:
        check: Any = checks.count if self.kind is int else checks.number
        return check(self.label, value, at_least=self.low, at_most=self._top(state))

    def values(self, state: State) -> Sequence[float]:
        top = self._top(state)
        return [*self._stops[: bisect_left(self._stops, top)], self.kind(top)]

    def follow(self, value: float, state: State) -> float:
        return self.kind(min(value, self._top(state)))

    def parse(self, text: str) -> float:
        return parse_number(self.label, text)

    def text(self, value: float) -> str:
        return repr(value).removesuffix(".0")

    def _top(self, state: State) -> float:
        return min(self.high, state[self.at_most]) if self.at_most else self.high

    @cached_property
    def _stops(self) -> list[float]:
        inside = (round(stop) if self.kind is int else round(stop, 12) for stop in self._ladder())
        return sorted({self.kind(stop) + 0 for stop in (self.low, *inside) if stop >= self.low})

    def _ladder(self) -> list[float]:
        from evteach.plots.style import snap

        step = self.step or (1 if self.kind is int else snap((self.high - self.low) / 200))
        return [step * k for k in range(math.floor(self.low / step), math.ceil(self.high / step))]


@dataclass(frozen=True)
class LogSlider(Slider):
    """A positive number over several powers of ten. The handle stops at round values."""

    def _ladder(self) -> list[float]:
        powers = range(math.floor(math.log10(self.low)), math.ceil(math.log10(self.high)))
        return [stop * 10.0 ** (power - 1) for power in powers for stop in _DECADE]


@dataclass(frozen=True)
class Seed(Slider):
    """The random seed, always in sight, with a button for the next one."""

    label: str = "Seed"
    low: float = 1
    high: float = 9999
    _: KW_ONLY
    button: str = "New data"
    gradual = False


@dataclass(frozen=True)
class Choice(Control):
    """One of a few options, given as ``{value in links: name on the page}``."""

    options: Mapping[str, str]

    def check(self, value: Any, state: State) -> str:
        return checks.one_of(self.label, value, self.offered(state))

    def values(self, state: State) -> Sequence[str]:
        return list(self.offered(state))

    def offered(self, state: State) -> Mapping[str, str]:
        """The values on offer, with their names on the page."""
        return self.options


@dataclass(frozen=True)
class Tabs(Choice):
    """A choice of pictures, shown as tabs above them."""


@dataclass(frozen=True)
class Toggle(Control):
    """On or off."""

    def check(self, value: Any, state: State) -> bool:
        return bool(checks.one_of(self.label, value, (0, 1)))

    def values(self, state: State) -> Sequence[bool]:
        return (False, True)

    def parse(self, text: str) -> Any:
        return {"0": False, "false": False, "1": True, "true": True}.get(text.lower(), text)

    def text(self, value: bool) -> str:
        return str(int(value))


def parse_number(name: str, text: str) -> float:
    """A typed number, percentage or fraction.

    A comma before three digits groups thousands, and any other marks decimals.

    >>> [parse_number("x", text) for text in ("1,200", "0,2", "20%", "1/5", "1 in 5")]
    [1200.0, 0.2, 0.2, 0.2, 0.2]
    """
    plain = re.sub(r"%$", "/100", text.strip().replace("−", "-"))
    try:
        top, *bottom = map(_plain_number, SHARE.split(plain, maxsplit=1))
        return float(f"{top / bottom[0]:.15g}") if bottom else top
    except (ValueError, ZeroDivisionError):
        raise InputError(f"{name} must be a number; got {reprlib.repr(text)}.") from None


def _plain_number(text: str) -> float:
    grouped = re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", text.strip())
    return float(text.replace(",", "" if grouped else "."))
