"""What leaves the panel: a link, the code, a paragraph, and files."""

from collections.abc import Callable
from functools import partial
from typing import Any

import ipywidgets as w

from evteach.lessons.kit import State
from evteach.lessons.kit.script import script
from evteach.lessons.kit.visit import Visit
from evteach.panel.address import shareable
from evteach.panel.browser import Browser
from evteach.panel.widgets import Message, button, mark


class Exports:
    """The buttons, and the `drawer` under them that shows the link, the code or the paragraph."""

    def __init__(self, visit: Visit[Any], browser: Browser) -> None:
        self._visit, self._browser = visit, browser
        self._content: Callable[[], str] | None = None
        self.drawer = Message("code")
        self._coder = button("", self._toggle_code, "spoiler")
        self.buttons = [button("Copy link", self._copy_link), self._coder]
        if visit.lesson.paragraph:
            self.buttons.insert(0, button("Copy paragraph", self._copy_paragraph, "spoiler"))
        self._files: dict[str, w.Button] = {}
        self._offer("PNG", "png", lambda _, result: visit.picture.export(result, "png"))
        self._offer("SVG", "svg", lambda _, result: visit.picture.export(result, "svg"))
        if visit.lesson.table:
            self._offer("CSV", "csv", visit.lesson.csv)
        if report := visit.lesson.report:
            self._offer("Report", "html", lambda _, result: report(result))

    def show(self) -> None:
        """Keep an open drawer true to the view, and show which files are on their way."""
        awaited = {errand.name for errand in self._visit.errands}
        for label, each in self._files.items():
            each.description = f"Preparing {label}…" if label in awaited else label
            each.disabled = self._visit.stale
            mark(each, "working", label in awaited)
        self._coder.description = (
            "Hide the code" if self._content == self._code else "Show the code"
        )
        self.drawer.say(self._content() if self._content else "")

    def _link(self) -> str:
        return shareable(self._browser.opened.get("address", ""), self._visit.query)

    def _code(self) -> str:
        return "" if self._visit.veiled else script(self._visit.lesson, self._visit.state)

    def _copy_link(self) -> None:
        """It shows for as long as it is the link to this view."""
        self._browser.copy(link := self._link())
        self._open(lambda: link if link == self._link() else "")

    def _paragraph(self) -> str:
        visit, write = self._visit, self._visit.lesson.paragraph
        return write(visit.result) if write and not (visit.stale or visit.veiled) else ""

    def _copy_paragraph(self) -> None:
        if write := self._visit.lesson.paragraph:
            self._visit.when_final(lambda result: self._browser.copy(write(result)))
            self._open(self._paragraph)

    def _toggle_code(self) -> None:
        self._open(None if self._content == self._code else self._code)

    def _open(self, content: Callable[[], str] | None) -> None:
        self._content = content
        self.show()
        if content:
            self._browser.reveal(".evteach-code")

    def _offer(self, label: str, suffix: str, write: Callable[[State, Any], str | bytes]) -> None:
        def save(state: State, result: Any) -> None:
            self._browser.save(f"{self._visit.lesson.name}.{suffix}", write(state, result))

        def ask() -> None:
            self._visit.when_final(partial(save, self._visit.state), label)

        self._files[label] = button(label, ask, "spoiler", "file")
        self.buttons.append(self._files[label])
