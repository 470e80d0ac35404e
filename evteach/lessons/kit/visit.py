"""A lesson in use. A slider, a preset and a link take one path: checked state, result, frame."""

import logging
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar

from evteach import naming
from evteach.errors import InputError
from evteach.lessons.kit import Guess, Lesson, Remedy, State, blame, shelf
from evteach.lessons.kit.ahead import Ahead, Glimpse
from evteach.lessons.kit.chapter import read_step
from evteach.lessons.kit.crowd import Cast, Crowd, question_key
from evteach.lessons.kit.errands import Errand, Errands
from evteach.lessons.kit.guessing import Guessing
from evteach.lessons.kit.jobs import Job, Runner, in_turn
from evteach.lessons.kit.links import MODES, fits_a_link, read_query, write_query
from evteach.lessons.kit.picture import Painting, Picture
from evteach.lessons.kit.statements import Statements
from evteach.plots.frames.encoding import Encoded
from evteach.steps import Steps, finish

R = TypeVar("R")

NEXT_FRAME = 0.25  # seconds between the frames of a slow result
PAINTING = 0.1  # the most time that those frames take, as a share of the work's
SENDING = 0.015  # of pause after the first, in which it gets to the screen
REST = 0.35  # without a move, before the sharp frame
DWELL = 0.7  # on each of Play's pictures


class Frame(NamedTuple):
    """A result as it is shown, in plain values. `done` is the share of the work behind it."""

    image: Encoded
    sentence: str
    notes: Sequence[str]
    guess: Guess | None
    done: float
    remedy: Remedy | None = None


class Visit(Generic[R]):
    """One person's settings, guess and pin, and the `frame` that follows from them.

    It calls `on_change` whenever there is something new to show. While it is `stale`, the settings
    have failed, `problem` says why, and the frame's picture is that of earlier ones.
    """

    frame: Frame

    def __init__(self, lesson: Lesson[R], /, **settings: Any) -> None:
        self.lesson, self.state = lesson, lesson.settle(settings)
        self.result, self.picture = finish(shelf.steps(lesson, self.state)), Picture(lesson)
        self.statements, self.guessing = Statements(lesson, self.state), Guessing()
        self.ahead = Ahead(lesson, self.picture)
        self.before_preset: tuple[State, Statements] | None = None
        self.modes: dict[str, Any] = dict.fromkeys(MODES, False)
        self.problem, self.stale, self.final = "", False, True
        self.remarks: list[str] = []
        self.errands = Errands(lesson, self._reporting, lambda: self.on_change())
        self.playing: str | None = None
        self.cast: Cast | None = None
        self.on_change: Callable[[], None] = lambda: None
        self._personal: dict[str, Any] = {}
        self._screen: Mapping[str, float] = {}
        self._link: Mapping[str, str] = {}
        self._steps_pin: State | None = None
        self._runner, self._sharpener = Runner(), Runner()
        self._paint()

    @property
    def query(self) -> str:
        """The settings, modes and pin, as a link holds them."""
        return write_query(self.lesson, self.state, self.modes)

    @property
    def view(self) -> str | None:
        """The settings alone as a link holds them, if it holds them all."""
        whole = fits_a_link(self.lesson, self.state)
        return write_query(self.lesson, self.state, {}) if whole else None

    @property
    def question(self) -> str | None:
        """The key under which the room's guesses about this frame are kept."""
        guess = self.frame.guess
        return question_key(self.lesson, self.state, guess) if guess and not self.stale else None

    @property
    def veiled(self) -> bool:
        """Whether the frame waits for a guess."""
        return self.guessing.veiled

    @property
    def guessed(self) -> float | str | None:
        """The guess about this frame."""
        return self.guessing.guessed

    @property
    def outcome(self) -> str:
        """The guess, beside the answer once that is final."""
        if self.guessed is None or not (guess := self.frame.guess):
            return ""
        waiting = f"You guessed {guess.spelled(self.guessed)}. The answer is being worked out."
        return guess.outcome(self.guessed) if self.frame.done >= 1 else waiting

    @in_turn
    def change(self, name: str, value: Callable[[], Any]) -> None:
        """Set one control to ``value()``. If that fails, say why and keep everything as it is."""
        with self._reporting():
            with naming.using(self.lesson.names):
                state, self.before_preset = self.statements.change(name, value()), None
            self._go(state, slider=name if self.lesson.controls[name].gradual else None)

    @in_turn
    def preset(self, settings: State) -> None:
        """Go to the defaults with these settings. The user's own are kept for `undo`."""
        with self._reporting():
            own = self.statements.own(self.state)
            self._personal |= {k: v for k, v in own.items() if self.lesson.controls[k].personal}
            state = self.lesson.settle(self._personal | dict(settings))
            if any(state[name] != value for name, value in own.items()):
                self.before_preset = self.state, copy(self.statements)
            self.statements.replace(state)
            self._go(state)

    @in_turn
    def take_step(self, query: str) -> None:
        """Take a step of the chapter, as a preset. A curve that it pins lasts until the next."""
        with self._reporting():
            settings, pin = read_step(self.lesson, query)
            if self.modes.get("pin") is self._steps_pin:
                self.modes.pop("pin", None)
                self.picture.ghosts = []
            self._steps_pin = pin
            self.preset(settings)
            if pin:
                self._pin_apart(pin)

    @in_turn
    def apply_remedy(self) -> None:
        """Make the changes that the frame offers, as the user's own. They can be undone."""
        if remedy := self.frame.remedy:  # and not a second click
            with self._reporting():
                before, statements = (self.state, self.statements), copy(self.statements)
                for name, value in remedy.changes.items():
                    state = statements.change(name, value)
                self.before_preset, self.statements = before, statements
                self._go(state)

    @in_turn
    def undo(self) -> None:
        """Go back to the settings that a preset or a remedy replaced."""
        if self.before_preset:
            (state, self.statements), self.before_preset = self.before_preset, None
            self._go(state)

    @in_turn
    def remark(self, remarks: Sequence[str]) -> None:
        """Tell the user what else the last move did."""
        self.remarks = [*remarks, *self.remarks]
        self.on_change()

    @in_turn
    def open_link(self, texts: Mapping[str, str]) -> None:
        """Go where a link says. A setting that it gets wrong is reported and left out."""
        if texts == self._link:  # the server has been there before the page
            return self.on_change()
        self._link = texts
        state, modes, problems = read_query(self.lesson, texts)
        if any(name in self.lesson.controls for name in texts):
            # A reload comes this way too, and must not make a preset's values the user's own.
            example = state in map(self.lesson.settle, self.lesson.presets.values())
            self.statements.replace(state, own=() if example else texts)
            self._go(state)
        for name in MODES:
            self._set_mode(name, modes[name])
        self.modes |= modes
        if "pin" in modes:
            self._pin_apart(modes["pin"])
        if problems:
            self.problem = " ".join(["Part of this link was left out.", *problems])
        self.on_change()

    @in_turn
    def play(self, name: str) -> None:
        """Step a slider through its `play` values, or stop if it is playing."""
        self.playing = None if self.playing == name else name
        self.on_change()
        if self.playing:
            self._runner.start(self._tour(name))

    @in_turn
    def set_mode(self, name: str, on: bool) -> None:
        """Turn one of the `MODES` on or off. To turn on "Guess first" is to ask afresh."""
        if name == "guess" and on != self.modes[name] and self.frame.guess:
            self.guessing.forget(self.view, self.frame.guess)
        self._set_mode(name, on)

    @in_turn
    def fit(self, screen: Mapping[str, float]) -> None:
        """Suit the picture to the `width` that it has, and to the screen's `density`."""
        self._screen = screen
        if self.picture.fit(self.modes["projector"], **screen):
            self._repaint()

    @in_turn
    def commit(self, text: str) -> None:
        """Take a guess and lift the veil, or raise an `InputError` and leave it down."""
        if self.veiled and self.frame.guess:  # and not a second press of Enter
            self.guessing.commit(self.view, self.frame.guess, text)
            if question := self.question:
                options = [*self.frame.guess.options]
                value = options.index(text) if options else float(self.guessed or 0)
                self.cast = Cast(question, value, self.cast.turn + 1 if self.cast else 1)
            self._repaint()

    @in_turn
    def reveal(self, guesses: Sequence[float]) -> None:
        """Lift the veil, and draw the room's guesses until the settings change."""
        if self.frame.guess:
            self.guessing.drop()
            self.picture.crowd = Crowd(self.frame.guess, [*map(float, guesses)])
            self._repaint()

    @in_turn
    def ask_again(self) -> None:
        """Forget the guess about this view, and veil it."""
        if self.frame.guess:
            self.guessing.forget(self.view, self.frame.guess)
        self._ask()
        self._repaint()

    @in_turn
    def recall(self, guesses: Mapping[str, str]) -> None:
        """Take up the guesses that the browser has kept, by `view`."""
        self.guessing.recall(guesses)
        if self.veiled and self.view in guesses:
            self._ask()
            self._repaint()

    @in_turn
    def toggle_pin(self) -> None:
        """Keep the present curves behind those to come, or let go of those that are kept."""
        if self.modes.pop("pin", None) is not None:
            self.picture.ghosts = []
            self._repaint()
        elif not self.stale:
            self.modes["pin"] = self.state
            self.when_final(partial(self._pin, self.state))

    @in_turn
    def when_final(self, action: Callable[[R], None], name: str = "") -> None:
        """Call `action` with the result of these settings once it is complete, whatever moves."""
        if not self.stale:
            self.errands.wait(Errand(name, self.state, action))
            if self.final:
                self.errands.deliver(self.result)

    def _set_mode(self, name: str, on: bool) -> None:
        if self.modes[name] != on:
            self.modes[name] = on
            if name == "guess":
                self._ask()
            self.picture.fit(self.modes["projector"], **self._screen)
            self._repaint()

    def _ask(self, *, anew: bool = True) -> None:
        self.picture.crowd = None
        if self.modes["guess"] and self.lesson.guess and (anew or self.veiled):
            self.guessing.ask(self.view)
        else:
            self.guessing.drop()

    def _pin_apart(self, state: State) -> None:
        self.modes["pin"] = state
        self.errands.apart(Errand("", state, partial(self._pin, state)))

    def _pin(self, state: State, result: R) -> None:
        if self.modes.get("pin") is state:
            self.picture.pin(result)
            self._repaint()

    def _go(self, state: State, slider: str | None = None) -> None:
        self.playing = None
        self._runner.start(self._work(state, slider))

    def _work(self, state: State, slider: str | None) -> Job:
        """Compute the state that any `slider` has led to: a frame at once, and more as it fills."""
        self.errands.go_on_alone()
        self.state, self.final, self.problem = state, False, ""
        self.frame = self.frame._replace(done=0, remedy=None)
        self.remarks = self.statements.set_aside(state)
        self._ask(anew=not slider)  # a slider explores the answer that has just been seen
        self._sharpener.stop()
        if not (first := self.ahead.take(state)):
            yield 0  # the page sends its next move only once this one is acknowledged
        with self._reporting():
            steps = shelf.steps(self.lesson, state)
            first = first or Glimpse.of(state, steps, self.picture, shared=not slider)
            self.result = first.result
            self._paint(first.done, first.painting)
            if first.done < 1:
                yield from self._fill_in(steps)
            self.final = True
            shown = first._replace(done=1, result=self.result, painting=self.picture.painting)
            self.ahead.look(shown, slider, self.statements)
        if self.final:
            self.errands.deliver(self.result)
        else:
            self.stale, self.frame = True, self.frame._replace(sentence="", notes=(), done=1)
            self.errands.fail()

    def _fill_in(self, steps: Steps[R]) -> Job:
        """Frames are paced by this kernel's own work, so a busy machine paints no more of them."""
        shown, due = time.perf_counter(), time.process_time() + NEXT_FRAME
        yield SENDING
        for done, self.result in steps:
            if done < 1 and (worked := time.process_time()) >= due:
                self._paint(done)
                cost = time.process_time() - worked
                shown, due = time.perf_counter(), worked + cost + max(NEXT_FRAME, cost / PAINTING)
            elif self.frame.done < done < 1 and time.perf_counter() - shown >= NEXT_FRAME:
                shown, self.frame = time.perf_counter(), self.frame._replace(done=done)
                self.on_change()
            yield 0
        self._paint()

    def _tour(self, name: str) -> Job:
        slider: Any = self.lesson.controls[name]
        for value in slider.play:
            if self.playing != name:
                return
            state = self.statements.change(name, slider.follow(value, self.state))
            yield from self._work(state, name)
            yield DWELL
        self.playing = None
        self.on_change()

    def _paint(self, done: float = 1, ready: Painting | None = None) -> None:
        """Make the frame for the result in hand."""
        lesson, result = self.lesson, self.result
        with naming.using(lesson.names):
            guess, sentence = (
                lesson.guess(result) if lesson.guess else None,
                lesson.sentence(result),
            )
            notes = lesson.notes(result) if lesson.notes else ()
            remedy = lesson.remedy(result) if lesson.remedy else None
        if guess:
            self.guessing.face(guess, final=done >= 1)
            if crowd := self.picture.crowd:  # whose answer may have been a rough one
                self.picture.crowd = crowd._replace(asked=guess)
        guessed = self.guessed
        self.picture.guess = (guess, guessed) if guess and isinstance(guessed, float) else None
        self.frame = Frame(self.picture.quick(result, ready), sentence, notes, guess, done, remedy)
        self.stale = False
        self.on_change()
        if done >= 1:
            self._sharpener.start(self._sharpen())

    def _sharpen(self) -> Job:
        yield REST
        with self._reporting():
            self.frame = self.frame._replace(image=self.picture.sharp())
            self.on_change()

    def _repaint(self) -> None:
        """Show a change that needs no new result. A running job will draw it by itself."""
        if self.final:
            with self._reporting():
                self._paint()
        else:
            self.on_change()

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        """Make any failure the `problem`, since Voila would show nothing of it."""
        try:
            yield
            return
        except InputError as error:
            self.problem = str(error)
        except MemoryError:
            self.problem = "These settings need more memory than one lesson may use."
        except Exception as error:
            logging.getLogger(__name__).exception("%s failed", self.lesson.name)
            self.problem = blame.told(error, self.lesson.written_at)
        self.on_change()
