"""A lesson, and the one path from settings to a result."""

import inspect
import reprlib
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property, partial
from numbers import Number
from typing import TYPE_CHECKING, Any, Generic, TypeVar, get_args

from evteach import checks, naming
from evteach.errors import InputError
from evteach.lessons.kit.blame import SourceLine
from evteach.lessons.kit.controls import Control, State
from evteach.lessons.kit.numeric import Numeric
from evteach.lessons.kit.sheet import Block, to_csv
from evteach.lessons.kit.teaching import Guess, Question, Remedy
from evteach.steps import Steps, finish

if TYPE_CHECKING:
    from matplotlib.figure import Figure

R = TypeVar("R")


@dataclass(frozen=True)
class Lesson(Generic[R]):
    """All that is particular to one lesson. The signature of `compute` declares the controls."""

    compute: Callable[..., R | Steps[R]]
    draw: Callable[..., None]
    """Called as ``draw(result, *axes)``, with one axes for each of `widths`."""
    explain: Callable[[R], str]
    _: KW_ONLY
    table: Callable[[R], Sequence[Block]] | None = None
    guess: Callable[[R], Guess] | None = None
    questions: Callable[[], Sequence[Question]] = list
    numeric: Callable[[], Sequence[Numeric]] = list
    """Exercises whose answers are read from the panel, with each student's own settings."""
    called: str = ""
    """A `name` of its own, for a lesson that shares its module with another."""
    opening: State = field(default_factory=dict)
    """Settings that take the place of the defaults in the signature."""
    presets: Mapping[str, State] = field(default_factory=dict)
    plan: Sequence[tuple[int, str]] = ()
    """For the instructor: minutes, and what to do in them."""
    widths: Sequence[float] | Callable[[R], Sequence[float]] = ()
    """By default the plots are equally wide, and as many as `draw` takes."""
    notes: Callable[[R], Sequence[str]] | None = None
    remedy: Callable[[R], Remedy | None] | None = None
    report: Callable[[R], str] | None = None
    paragraph: Callable[[R], str] | None = None

    @classmethod
    def of(cls, compute: Callable[..., Any], **others: Any) -> "Lesson[Any]":
        """The lesson whose functions are defined beside `compute`, under the names of its parts."""
        beside = inspect.unwrap(compute).__globals__
        parts = "draw", "explain", "table", "guess", "questions", "numeric", "notes", "remedy"
        return cls(compute, **{name: beside[name] for name in parts if name in beside} | others)

    def edited(self, *, defaults: State | None = None, **parts: Any) -> "Lesson[R]":
        """This lesson with other `defaults`, or other parts such as `presets` or `draw`.

        The presets apply to the new defaults, unless those are of another table: a preset is about
        the table that it was written for.
        """
        if not defaults:
            return replace(self, **parts)
        opening, presets = self.settle(defaults), self.presets
        if any(c.subject(opening) != c.subject(self.defaults) for c in self.controls.values()):
            shared = [name for name, control in self.controls.items() if not control.personal]
            whole = {label: self.settle(preset) for label, preset in presets.items()}
            presets = {label: {name: whole[label][name] for name in shared} for label in whole}
        return replace(self, opening=opening, presets=presets).edited(**parts)

    def as_shown(self, /, **settings: Any) -> "Lesson[R]":
        """What ``Panel(lesson, **settings)`` shows."""
        if not isinstance(self, Lesson):
            raise InputError(f"Panel takes a Lesson; got {reprlib.repr(self)}.")
        return self.edited(defaults=settings) if settings else self

    @property
    def name(self) -> str:
        """The stem of the files that the lesson exports, and what its work is kept under."""
        if self.called:
            return self.called
        if self.compute.__module__ == "__main__":  # it is written in a notebook
            labels = [(name, control.label) for name, control in self.controls.items()]
            return f"lesson-{zlib.crc32(ascii(labels).encode()):08x}"
        return self.compute.__module__.rpartition(".")[2].replace("_", "-")

    @cached_property
    def controls(self) -> dict[str, Control]:
        """The controls, in the order of the signature."""
        hints = {name: get_args(p.annotation) for name, p in self._parameters.items()}
        for name, hint in hints.items():
            stated = self._parameters[name].default is not inspect.Parameter.empty
            if not (stated and len(hint) == 2 and isinstance(hint[1], Control)):
                raise InputError(
                    f"The argument “{name}” of compute needs a control and a default, as in "
                    f'{name}: Annotated[int, Slider("Label", 1, 100)] = 20.'
                )
        return {name: replace(control, kind=kind) for name, (kind, control) in hints.items()}

    @cached_property
    def names(self) -> dict[str, str]:
        """What the library's messages call its options on this lesson's page."""
        return {k: v for name, c in self.controls.items() for k, v in c.names(name).items()}

    @cached_property
    def defaults(self) -> State:
        """The settings that the lesson opens with."""
        written = self.settle({name: p.default for name, p in self._parameters.items()}, {})
        return self.settle(self.opening, written)

    @property
    def scope(self) -> dict[str, Any]:
        """The names that `compute` sees in its module or notebook."""
        return inspect.unwrap(self.compute).__globals__

    @property
    def written_at(self) -> list[SourceLine]:
        """The files and lines at which its three main functions start."""
        parts = self.compute, self.explain, self.draw
        codes = (getattr(inspect.unwrap(part), "__code__", None) for part in parts)
        return [(code.co_filename, code.co_firstlineno) for code in codes if code]

    def settle(self, changes: State, state: State | None = None) -> State:
        """Check `changes` and apply them to `state`, or to the defaults."""
        before = self.defaults if state is None else state
        for name in changes:
            checks.one_of("A setting", name, self.controls)
        after: dict[str, Any] = {}
        for name, control in self.controls.items():
            if name in changes:
                after[name] = control.check(changes[name], after)
            elif any(after[other] != before[other] for other in control.clears_with):
                after[name] = None
            else:
                after[name] = control.follow(before[name], after)
        return after

    def steps(self, state: State) -> Steps[R]:
        """The results on the way to the final one. A quick lesson has one step."""
        with naming.using(self.names):
            outcome = self.compute(**state)
        steps = outcome if isinstance(outcome, Iterator) else iter([(1.0, outcome)])
        return iter(naming.using(self.names)(partial(next, steps, None)), None)

    def run(self, **settings: Any) -> R:
        """The final result for these settings, with the others at their defaults."""
        return finish(self.steps(self.settle(settings)))

    def sentence(self, result: R) -> str:
        """What `explain` says, which a forgotten ``return`` would make None."""
        if not isinstance(said := self.explain(result), str):
            raise TypeError(f"explain must return a sentence; got {reprlib.repr(said)}.")
        return said

    def columns(self, result: R) -> tuple[float, ...]:
        """The relative widths of the plots that show `result`."""
        return tuple(self.widths(result) if callable(self.widths) else self.widths or self._equal)

    def figure(self, result: R, figure: "Figure | None" = None) -> "Figure":
        """The picture of `result` as the panel shows it, on a new figure or the one given."""
        from evteach.plots.layout import WIDE

        return WIDE.figure(partial(self.draw, result), self.columns(result), figure)

    def csv(self, state: State, result: R) -> str:
        """The numbers behind the picture of `result`, and under them the settings that gave it."""
        shown = {
            name: state[name] if isinstance(state[name], Number) else each.text(state[name])
            for name, each in self.controls.items()
            if each.applies(state)
        }
        settings = {"setting": ["lesson", *shown], "set to": [self.name, *shown.values()]}
        return to_csv([*(self.table(result) if self.table else ()), settings])

    @cached_property
    def _equal(self) -> tuple[float, ...]:
        taken = inspect.signature(self.draw).parameters.values()
        if any(each.kind is each.VAR_POSITIONAL for each in taken):
            return 1, 1
        return (1,) * max(sum(each.default is each.empty for each in taken) - 1, 1)

    @cached_property
    def _parameters(self) -> Mapping[str, inspect.Parameter]:
        return inspect.signature(self.compute, eval_str=True).parameters
