"""The panel: widgets that show a `Visit`, and pass on to it what the user does."""

from base64 import b64encode
from functools import partial
from typing import Any

import ipywidgets as w
from IPython import get_ipython
from IPython.display import display

from evteach.lessons.kit import Lesson, shelf
from evteach.lessons.kit.jobs import Job, Runner
from evteach.lessons.kit.links import MODES
from evteach.lessons.kit.visit import Visit
from evteach.panel.browser import Browser
from evteach.panel.controls import Controls
from evteach.panel.exports import Exports
from evteach.panel.room import Room
from evteach.panel.veil import Veil
from evteach.panel.widgets import Message, Root, Text, box, button, make, mark, tick, within
from evteach.plots.layout import embedded

PAUSE = 0.1  # seconds without a move, before the address follows


class Panel(Root):
    """A lesson's controls, picture and sentence. Keyword arguments change its opening settings."""

    def __init__(self, lesson: Lesson[Any], /, **settings: Any) -> None:
        lesson = Lesson.as_shown(lesson, **settings)
        self.visit = visit = Visit(lesson)
        self.summary, self.problem = Text("summary"), Message("problem")
        self._browser, self._teller = Browser("glue"), Runner()
        self._browser.observe(lambda event: visit.open_link(event.new["settings"]), "opened")
        self._browser.observe(lambda event: visit.fit(event.new), "screen")
        self._browser.on_msg(lambda _, message, __: visit.take_step(message["step"]))
        self._controls, self._veil = Controls(visit), Veil(visit)
        self._exports, self._room = Exports(visit, self._browser), Room(visit)
        self._image, self._notes = make(w.Image, "image", format="url"), Message("notes")
        self._progress = make(w.FloatProgress, "progress", max=1)
        self._pin = button("", visit.toggle_pin, "spoiler")
        self._modes = {name: tick(mode.label) for name, mode in MODES.items()}
        for name, each in self._modes.items():
            each.observe(lambda event, name=name: visit.set_mode(name, event.new), "value")
        mark(self._modes["guess"], "hidden", not lesson.guess)

        presets = [button(name, partial(visit.preset, s)) for name, s in lesson.presets.items()]
        reset = button("Reset", partial(visit.preset, {}))
        self._undo, self._remarks = button("Undo", visit.undo), Message("remarks")
        self._remedy = button("", visit.apply_remedy, "main", "remedy")
        said = self.problem, self._remarks, box("sentence", self.summary, self._remedy)
        reading = box("reading", *said, self._notes)
        shown = box("figure", self._image), self._progress, self._veil, self._room, reading
        super().__init__(
            "panel",
            self._browser,
            box("presets", Text("heading", "Try"), *presets, box("resets", self._undo, reset)),
            box("body", self._controls.column, box("stage", *self._controls.tabs, *shown)),
            box("tools", *self._modes.values(), self._pin, *self._exports.buttons),
            self._exports.drawer,
        )
        settable = w.IntSlider | w.Dropdown | w.ToggleButtons | w.Checkbox
        self._browser.inputs = [x.model_id for x in within(self) if isinstance(x, settable)]
        if shell := get_ipython():  # a cell may change what the lesson computes
            shell.events.register("pre_run_cell", lambda _: visit.ahead.forget())
        visit.on_change = self._show
        self._show()

    def __repr__(self) -> str:
        return self.visit.frame.sentence

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        saved = b64encode(self.visit.picture.saved()).decode()
        return {**super()._repr_mimebundle_(**options), "image/png": saved}

    def _ipython_display_(self) -> None:
        """The picture follows as an output of its own, which the panel hides while it is alive.

        Were it only another form of the widget, a reopened notebook would show an error instead.
        """
        display(super()._repr_mimebundle_(), raw=True)
        if not shelf.shelf:  # a served page has its still
            saved = self._repr_mimebundle_()["image/png"]
            self._look.value += f'<style>img[src*="{saved[-60:-20]}"] {{ display: none }}</style>'
            display({"image/png": saved}, raw=True)

    def _show(self) -> None:
        """Bring every widget in line with the visit, the picture first. Only changes are sent."""
        visit, frame = self.visit, self.visit.frame
        # A browser shows this at once, where it would first fetch a blob of the bytes.
        address = embedded(frame.image.data, frame.image.format)
        if visit.veiled:  # so that the page holds no answer
            address, frame = "", frame._replace(sentence="", notes=(), remedy=None)
        self._image.value = address.encode()
        self.summary.say(frame.sentence)
        self._remedy.description = frame.remedy.label if frame.remedy else ""
        mark(self._remedy, "hidden", not frame.remedy)
        self._notes.say("\n".join(frame.notes))
        if visit.problem not in ("", self.problem.text):
            self._browser.reveal(".evteach-problem")
        self.problem.say(visit.problem)
        self._remarks.say(" ".join(visit.remarks))
        mark(self._undo, "hidden", not visit.before_preset)
        self._progress.value = frame.done
        mark(self._progress, "idle", frame.done >= 1)
        mark(self, "stale", visit.stale)
        mark(self, "veiled", visit.veiled)
        mark(self, "projector", visit.modes["projector"])
        self._pin.description = "Unpin" if "pin" in visit.modes else "Pin this curve"
        for name, each in self._modes.items():
            each.value = visit.modes[name]
        for part in self._veil, self._room, self._controls, self._exports:
            part.show()
        self._teller.start(self._tell_browser())

    def _tell_browser(self) -> Job:
        """Set the address, and what a screen reader hears."""
        yield PAUSE  # a drag is quicker for waiting, and browsers limit changes of address
        with self._browser.hold_sync():
            if self._browser.opened:
                self._browser.query = self.visit.query
            self._browser.attributes = {
                ".evteach-figure img": {"alt": self.summary.text},
                ".evteach-summary": {"role": "status"},
                ".evteach-message": {"aria-live": "polite"},
                **self._controls.attributes(),
            }
