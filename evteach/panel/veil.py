"""Guess first: a question stands where the picture will be, until the student commits."""

from collections.abc import Callable

import ipywidgets as w

from evteach import checks, words
from evteach.errors import InputError
from evteach.lessons.kit import Guess
from evteach.lessons.kit.controls import parse_number
from evteach.panel.widgets import Attributes, Message, Text, box, button, make, mark

ATTRIBUTES: Attributes = {
    ".evteach-guessed input": {"aria-label": "Your guess"},
    ".evteach-veil .widget-radio-box": {"role": "radiogroup", "aria-label": "Your guess"},
}


class Veil:
    """Asks for a guess while it is `down`, and then sets the guess beside the answer."""

    def __init__(self, on_commit: Callable[[], None]) -> None:
        self.down = False
        self.guessed: float | str | None = None
        self.outcome = Message("outcome")
        self._on_commit = on_commit
        self._prompt = Text("prompt")
        self._typed = make(w.Text, "guessed")
        self._typed.on_msg(lambda *_: self.commit())  # the Enter key
        self._options = make(w.RadioButtons, "options")
        self._problem = Message("problem")
        commit = button("Commit to my guess", self.commit, "main")
        parts = (self._prompt, self._typed, self._options, commit, self._problem)
        self.widget = box("veil", Text("heading", "Guess first"), *parts)

    def show(self, guess: Guess) -> tuple[Guess, float] | None:
        """Put the question or tell the outcome. Return the guess if there is one to draw."""
        if self.down:
            self._ask(guess)
        self.outcome.say("" if self.guessed is None else _outcome(guess, self.guessed))
        return (guess, self.guessed) if isinstance(self.guessed, float) else None

    def _ask(self, guess: Guess) -> None:
        self._guess = guess
        self._prompt.say(guess.prompt)
        self._typed.placeholder = "A percentage" if guess.percent else "A number"
        if self._options.options != tuple(guess.options):
            self._options.options, self._options.value = tuple(guess.options), None
        mark(self._typed, "hidden", guess.options)
        mark(self._options, "hidden", not guess.options)

    def commit(self) -> None:
        """Reveal the picture, or say what is wrong with the guess."""
        try:
            value = self._read()
        except InputError as error:
            self._problem.say(str(error))
        else:
            self._problem.say("")
            self._typed.value, self._options.value = "", None
            self.down, self.guessed = False, value
            self._on_commit()

    def _read(self) -> float | str:
        if self._guess.options:
            if self._options.value is None:
                raise InputError("Pick one of the options first.")
            return str(self._options.value)
        value = parse_number("Your guess", self._typed.value.strip().removesuffix("%"))
        if self._guess.percent:
            return checks.number("Your guess", value, at_least=0, at_most=100) / 100
        return checks.number("Your guess", value)


def _outcome(guess: Guess, value: float | str) -> str:
    """The guess beside the answer."""
    spell = words.percent if guess.percent else words.number
    mine, answer = (f"“{x}”" if isinstance(x, str) else spell(x) for x in (value, guess.answer))
    return f"You guessed {mine}" + (": right." if mine == answer else f"; the answer is {answer}.")
