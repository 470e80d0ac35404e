"""The column of controls: grouped as data, model and view, with the rest folded away."""

from typing import Any

from evteach.lessons.kit import Lesson, State, Tabs
from evteach.panel.fields import Host, SliderField, field_for
from evteach.panel.widgets import Attributes, Text, box, button, mark


class Controls:
    """All of a lesson's fields. The `tabs` go above the picture and the `column` beside it."""

    def __init__(self, lesson: Lesson[Any], host: Host) -> None:
        self._fields = [field_for(c, name, host) for name, c in lesson.controls.items()]
        self.tabs = [field.widget for field in self._fields if isinstance(field.control, Tabs)]
        self._groups = {
            group: members
            for group in ("data", "model", "view", "more")
            if (members := [f for f in self._beside if f.control.group == group])
        }
        self._unfold = button("More", self._toggle, "unfold")
        self._boxes = {
            group: box(
                f"group group-{group}",
                self._unfold if group == "more" else Text("heading", group.title()),
                *(field.widget for field in members),
            )
            for group, members in self._groups.items()
        }
        self.column = box("controls", *self._boxes.values())

    def show(self, state: State, playing: str | None) -> None:
        """Display `state`, and which slider is playing."""
        for field in self._fields:
            field.show(state)
            if isinstance(field, SliderField) and field.player:
                field.player.description = "Stop" if field.name == playing else "Play"
        for group, members in self._groups.items():
            mark(self._boxes[group], "hidden", not any(f.control.applies(state) for f in members))

    def attributes(self, state: State) -> Attributes:
        """Names and values for a screen reader."""
        return {
            ".evteach-unfolded > .evteach-unfold": {"aria-expanded": "true"},
            ":not(.evteach-unfolded) > .evteach-unfold": {"aria-expanded": "false"},
            **{k: v for field in self._fields for k, v in field.attributes(state).items()},
        }

    @property
    def _beside(self) -> list[Any]:
        return [field for field in self._fields if field.widget not in self.tabs]

    def _toggle(self) -> None:
        opening = self._unfold.description == "More"
        self._unfold.description = "Less" if opening else "More"
        mark(self._boxes["more"], "unfolded", opening)
