"""The widgets for a user's own table: its source, and pickers for its columns and terms."""

import re
from functools import partial
from typing import Any

import ipywidgets as w

from evteach import naming
from evteach.data import DATASETS, Table
from evteach.data.reading import bundled_table
from evteach.lessons.kit import State
from evteach.lessons.kit.data_controls import DataSource, Items, ListPicker, Picker, Term
from evteach.lessons.kit.model_controls import Part
from evteach.lessons.kit.stated_controls import StatedNumber, StatedRange
from evteach.lessons.kit.uploads import Uploads
from evteach.panel.fields import ChoiceField, Field, NumberField, SliderField, field_for, offer
from evteach.panel.typed import Typed
from evteach.panel.upload import Upload
from evteach.panel.widgets import Attributes, Text, box, button, make, mark

_MARKS = {None: "Decimal mark: not given", ".": "Decimal point: 1.5", ",": "Decimal comma: 1,5"}
ENCODINGS: dict[Any, str] = {
    None: "Encoding: not given",
    "utf-8": "Unicode (UTF-8)",
    "utf-16le": "Unicode (UTF-16)",
    "windows-1256": "Arabic (1256)",
    "windows-1257": "Baltic (1257)",
    "windows-1250": "Central European (1250)",
    "iso-8859-2": "Central European (ISO)",
    "gb18030": "Chinese, simplified (GBK)",
    "cp950": "Chinese, traditional (Big5)",
    "windows-1251": "Cyrillic (1251)",
    "koi8-r": "Cyrillic (KOI8-R)",
    "windows-1253": "Greek (1253)",
    "windows-1255": "Hebrew (1255)",
    "cp932": "Japanese (Shift JIS)",
    "cp949": "Korean (949)",
    "cp874": "Thai (874)",
    "windows-1254": "Turkish (1254)",
    "windows-1258": "Vietnamese (1258)",
    "windows-1252": "Western (1252)",
    "mac-roman": "Western (Mac)",
    "cp850": "Western (DOS)",
}


field_for.register(Picker, ChoiceField)


@field_for.register(Part)
class PartField(ChoiceField):
    """A drop-down list on one line with its label, since a model has many parts."""

    def build(self) -> list[w.Widget]:
        parts = super().build()
        mark(self.picker, "brief", True)
        return parts


@field_for.register(DataSource)
class SourceField(Field):
    """The bundled sets and the last uploads, which are kept in memory only."""

    def build(self) -> list[w.Widget]:
        for name in self.control.bundled:
            bundled_table(name)  # now, while nobody waits for it
        self.uploads = uploads = Uploads(self.visit, self.control)
        self.picker = self.listen(make(w.Dropdown, "picker", "sets"))
        self.options = {
            name: self.watch(make(w.Dropdown, "picker", name), partial(uploads.read_again, name))
            for name in ("sheet", "decimal", "encoding")
        }
        self.missing = Typed(naming.label("missing"), self._set_missing)
        self.missing.placeholder = "Missing values: -999; n.d."
        self.options["missing"] = box("missing", self.missing)  # an anywidget cannot be marked
        self._unfolded = False
        self._unfold = button("How the file is read", self._toggle, "unfold")
        parts = self._unfold, *self.options.values()
        return [self.picker, Upload(uploads.take), *parts]

    def put(self, value: str | Table, state: State) -> None:
        uploads, own = self.uploads, self.uploads.current
        sets: dict[Any, str] = {name: DATASETS[name].title for name in self.control.bundled}
        for table in uploads.tables:
            later = sum(name.endswith(repr(table)) for name in sets.values())
            sets[table] = "Earlier " * later + repr(table)
        offer(self.picker, sets, value)

        options, sheets = (own.options, own.sheets) if own else ({}, ())
        encoding = None if uploads.undecoded else options.get("encoding")
        offer(self.options["sheet"], {s: f"Sheet: {s}" for s in sheets or [""]}, (*sheets, "")[0])
        offer(self.options["decimal"], _MARKS, options.get("decimal"))
        named = {encoding: ENCODINGS.get(encoding, str(encoding))}
        offer(self.options["encoding"], ENCODINGS | named, encoding)
        self.missing.text = "; ".join(options.get("missing", ()))

        readable = bool(own and own.reread)
        shown = {
            name: readable and (self._unfolded or uploads.needs(name))
            for name in ("decimal", "encoding", "missing")
        }
        shown["sheet"] = readable and len(sheets) > 1
        shown["encoding"] = bool(uploads.undecoded) or (shown["encoding"] and not sheets)
        for name, widget in self.options.items():
            mark(widget, "hidden", not shown[name])
        mark(self._unfold, "hidden", not readable)
        mark(self.widget, "unfolded", self._unfolded)

    def attributes(self, state: State) -> Attributes:
        labels = {"sets": self.control.label} | {name: naming.label(name) for name in self.options}
        return {f".evteach-{name} select": {"aria-label": text} for name, text in labels.items()}

    def _set_missing(self, text: str) -> None:
        """Take marks for a missing value, parted by semicolons or by a comma and a space."""
        marks = [part.strip() for part in re.split(r";|,\s", text) if part.strip()]
        self.uploads.read_again("missing", marks)

    def _toggle(self) -> None:
        self._unfolded = not self._unfolded
        self.show(self.visit.state)


@field_for.register(ListPicker)
class ListField(Field):
    """A button for each item, which takes it out, and a list of those that can be added."""

    def build(self) -> list[w.Widget]:
        self._chips: dict[Term, w.Button] = {}  # one each, so that a double click takes out one
        self.terms = box("terms")
        self.picker = self.listen(
            make(w.Dropdown, "picker", "adder"),
            lambda item: (
                (*self.visit.state[self.name], item) if item else self.visit.state[self.name]
            ),
        )
        return [Text("label", self.control.label), self.picker, self.terms]

    def put(self, value: Items, state: State) -> None:
        spelled = self.control.spelled
        for item in {*value} - {*self._chips}:
            self._chips[item] = button(spelled(item), partial(self._remove, item), "term")
        self.terms.children = [self._chips[item] for item in value]
        offers = {item: spelled(item) for item in self.control.offers(value, state)}
        offer(self.picker, {(): self.control.adding, **offers}, ())

    def attributes(self, state: State) -> Attributes:
        label = f"{self.control.label}: {self.control.adding.lower()}"
        return {f"{self.selector} select": {"aria-label": label}}

    def _remove(self, item: Term) -> None:
        items = self.visit.state[self.name]
        self.visit.change(self.name, lambda: [other for other in items if other != item])


@field_for.register(StatedRange)
class RangeField(NumberField):
    """A box for "low to high", which shows the stand-in faintly while it is empty."""

    def put(self, value: Any, state: State) -> None:
        super().put(value, state)
        mark(self.typed, "range", True)
        self.typed.placeholder = self.control.text(self.control.stand_in(state))


@field_for.register(StatedNumber)
class StatedField(SliderField):
    """A slider that rests at the stand-in, or else in the middle, while its box is empty."""

    def put(self, value: float, state: State) -> None:
        super().put(value, state)
        self.typed.placeholder = self.control.text(self.control.stand_in(state)) or "none"

    def position(self, state: State) -> float:
        stops = self.control.values(state)
        values = state[self.name], self.control.stand_in(state), stops[len(stops) // 2]
        return next(value for value in values if value is not None)
