"""The panel. A slider, a preset and a link take one path: checked state, result, then a frame."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, Generic, TypeVar

import ipywidgets as w

from evteach.errors import InputError
from evteach.lessons.kit import Lesson, State
from evteach.lessons.kit.links import MODES, read_query, write_query
from evteach.panel import veil
from evteach.panel.browser import Browser
from evteach.panel.controls import Controls
from evteach.panel.exports import Exports
from evteach.panel.jobs import Job, Runner, in_turn
from evteach.panel.picture import Picture
from evteach.panel.widgets import Message, Text, box, button, make, mark, stylesheet, traits
from evteach.plots.layout import LARGE_TYPE, NARROW, WIDE
from evteach.steps import finish

R = TypeVar("R")

FIRST_FRAME = 0.005  # seconds of work before a slow result gets a frame
NEXT_FRAME = 0.25  # between its later frames
PAUSE = 0.1  # without a move, before the address follows
REST = 0.35  # without a move, before the sharp frame
DWELL = 0.7  # on each of Play's pictures


class Panel(w.Box, Generic[R]):
    """A lesson's controls, picture and sentence. Keyword arguments change its opening settings."""

    def __init__(self, lesson: Lesson[R], /, **settings: Any) -> None:
        self.lesson, self.state = lesson, lesson.settle(settings)
        self.result = finish(lesson.steps(self.state))
        self.picture, self.browser = Picture(lesson), Browser("glue")
        self.summary, self.problem = Text("summary"), Message("problem")
        self._final = True
        self._waiting: list[Callable[[R], None]] = []
        self._playing: str | None = None
        self._runner, self._sharpener, self._teller = Runner(), Runner(), Runner()
        super().__init__(self._build(), **traits(w.Box, "panel"))
        self.browser.observe(lambda event: self.open_link(event.new["settings"]), "opened")
        self.browser.observe(lambda _: self._fit(), "screen")
        self._paint()
        self._sync()

    def __repr__(self) -> str:
        return self.summary.text

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        return {**super()._repr_mimebundle_(**options), "text/plain": repr(self)}

    @property
    def query(self) -> str:
        """The settings, as a link holds them."""
        return write_query(self.lesson, self.state, {n: m.value for n, m in self.modes.items()})

    def change(self, name: str, value: Callable[[], Any]) -> None:
        """Set one control to ``value()``. If that fails, say why and keep everything as it is."""
        self._go(lambda: self.lesson.settle({name: value()}, self.state))

    def preset(self, settings: State) -> None:
        """Go to the defaults with these settings."""
        self._go(lambda: self.lesson.settle(settings))

    @in_turn
    def open_link(self, texts: dict[str, str]) -> None:
        """Go where a link says. A setting that it gets wrong is reported and left out."""
        state, modes, problems = read_query(self.lesson, texts)
        if any(name in self.lesson.controls for name in texts):
            self._go(lambda: state)
        for name, on in modes.items():
            self.modes[name].value = on
        if problems:
            self.problem.say(" ".join(["Part of this link was left out.", *problems]))
        self._sync()

    @in_turn
    def play(self, name: str) -> None:
        """Step a slider through its `play` values, or stop if it is playing."""
        self._playing = None if self._playing == name else name
        self._sync()
        if self._playing:
            self._runner.start(self._tour(name))

    @in_turn
    def when_final(self, action: Callable[[R], None]) -> None:
        """Call `action` with the result, as soon as it is complete."""
        if self._final:
            with self._reporting():
                action(self.result)
        else:
            self._waiting.append(action)

    def _build(self) -> list[w.Widget]:
        self.controls, self.exports = Controls(self.lesson, self), Exports(self)
        self.veil = veil.Veil(self._repaint)
        self._notes = Message("notes")
        self._progress = make(w.FloatProgress, "progress", "idle", max=1)
        self._pin = button("Pin this curve", self._toggle_pin, "spoiler")
        self.modes = {
            name: make(w.Checkbox, "tick", description=mode.label, indent=False)
            for name, mode in MODES.items()
        }
        self.modes["guess"].observe(lambda event: self._draw_veil(event.new), "value")
        self.modes["projector"].observe(lambda _: self._fit(), "value")
        presets = [button(n, partial(self.preset, s)) for n, s in self.lesson.presets.items()]
        reset = button("Reset", partial(self.preset, {}), "reset")
        figure = box("figure", self.picture.image)
        reading = box("reading", self.problem, self.veil.outcome, self.summary, self._notes)
        stage = box("stage", *self.controls.tabs, figure, self.veil.widget, self._progress, reading)
        return [
            stylesheet(),
            self.browser,
            box("presets", Text("heading", "Try"), *presets, reset),
            box("body", self.controls.column, stage),
            box("tools", *self.modes.values(), self._pin, *self.exports.buttons),
            self.exports.drawer,
        ]

    @in_turn
    def _go(self, state: Callable[[], State]) -> None:
        with self._reporting():
            self.state, self._playing = state(), None
            self._runner.start(self._work())
            return  # the controls follow the first frame, so as not to hold it up
        self._sync()

    def _work(self) -> Job:
        """Compute the state, with a frame at once and more as the result fills in."""
        self._final, self.veil.guessed = False, None
        self._waiting.clear()
        self.problem.say("")
        yield 0  # the page sends its next move only once this one is acknowledged
        due = time.perf_counter() + FIRST_FRAME
        stepping = False
        with self._reporting():
            for done, result in self.lesson.steps(self.state):
                self.result = result
                if done < 1 and time.perf_counter() >= due:
                    self._paint(done)
                    self._sync()
                    due, stepping = time.perf_counter() + NEXT_FRAME, True
                if stepping:
                    yield 0
            self._paint()
            self._final = True
        mark(self, "stale", not self._final)
        if not self._final:
            self.summary.say("")
            self._notes.say("")
            mark(self._progress, "idle", True)
        self._sync()
        while self._final and self._waiting:
            self.when_final(self._waiting.pop(0))

    def _tour(self, name: str) -> Job:
        slider: Any = self.lesson.controls[name]
        for value in slider.play:
            if self._playing != name:
                return
            self.state = self.lesson.settle({name: slider.follow(value, self.state)}, self.state)
            self._sync()
            yield from self._work()
            yield DWELL
        self._playing = None
        self._sync()

    def _paint(self, done: float = 1) -> None:
        """Send the picture and the words for the result in hand."""
        self.picture.guess = self.veil.show(self.lesson.guess(self.result))
        self.picture.show(self.result)
        self.summary.say(self.lesson.explain(self.result))
        self._notes.say("\n".join(self.lesson.notes(self.result)) if self.lesson.notes else "")
        self._progress.value = done
        mark(self._progress, "idle", done >= 1)
        mark(self, "stale", False)
        self._sharpener.start(self._sharpen() if done >= 1 else iter(()))

    def _sharpen(self) -> Job:
        yield REST
        with self._reporting():
            self.picture.sharpen()

    @in_turn
    def _repaint(self) -> None:
        """Show a change that needs no new result. A running job will show it by itself."""
        mark(self, "veiled", self.veil.down)
        if self._final:
            with self._reporting():
                self._paint()
        self._sync()

    def _sync(self) -> None:
        """Bring the controls, the address and what a screen reader hears in line with the state."""
        self.controls.show(self.state, self._playing)
        self.exports.refresh()
        self._teller.start(self._tell_browser())

    def _tell_browser(self) -> Job:
        yield PAUSE  # a drag is quicker for waiting, and browsers limit changes of address
        with self.browser.hold_sync():
            if self.browser.opened:
                self.browser.query = self.query
            self.browser.attributes = {
                ".evteach-figure img": {"alt": self.summary.text},
                ".evteach-summary": {"role": "status"},
                ".evteach-message": {"aria-live": "polite"},
                **veil.ATTRIBUTES,
                **self.controls.attributes(self.state),
            }

    @in_turn
    def _fit(self) -> None:
        """Choose the layout for the screen and the mode."""
        projector, screen = self.modes["projector"].value, self.browser.screen
        width = screen.get("width", WIDE.width)
        large = projector or width < LARGE_TYPE.width  # a picture that is shrunk needs it too
        layout = NARROW if width < 480 else LARGE_TYPE if large else WIDE
        fit = layout, width * screen.get("density", 1) > 1.05 * layout.width
        mark(self, "projector", projector)
        if fit != (self.picture.layout, self.picture.dense):
            self.picture.layout, self.picture.dense = fit
            self._repaint()
        self._sync()

    @in_turn
    def _draw_veil(self, down: bool) -> None:
        self.veil.down, self.veil.guessed = down, None
        self.veil.show(self.lesson.guess(self.result))
        self._repaint()

    @in_turn
    def _toggle_pin(self) -> None:
        if self.picture.ghosts:
            self.picture.ghosts = []
        else:
            with self._reporting():
                self.picture.pin(self.result)
        self._pin.description = "Unpin" if self.picture.ghosts else "Pin this curve"
        self._repaint()

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        """Put any failure on the page, where Voila would otherwise show nothing."""
        try:
            yield
        except InputError as error:
            self.problem.say(str(error))
        except MemoryError:
            self.problem.say("These settings need more memory than one lesson may use.")
        except Exception as error:
            logging.getLogger(__name__).exception("%s failed", self.lesson.name)
            self.problem.say(f"This is a fault in evteach. {type(error).__name__}: {error}")
