"""What the server asks of a page's kernel, before the page's scripts have come."""

import asyncio
import os
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets as w
from ipykernel.compiler import get_file_name

from evteach.errors import InputError
from evteach.lessons.kit import Lesson, State, Tabs, blame, shelf
from evteach.lessons.kit.data_controls import DataSource
from evteach.lessons.kit.statements import Statements
from evteach.panel.panel import Panel
from evteach.panel.still import still
from evteach.panel.widgets import within
from evteach.steps import finish

PATIENCE = 1
"""Seconds for which a page waits for its link's result. After that it shows the result so far."""

_shown: dict[str, w.Widget] = {}


def begin(folder: str, cells: Mapping[str, str], shared: str, edition: str, humble: bool) -> None:
    """Get ready to run one `edition` of a notebook in `folder`. `cells` has its code by place."""
    os.chdir(folder)
    sys.path.insert(0, folder)
    blame.CELLS |= {get_file_name(code): place for place, code in cells.items()}
    shelf.shelf = shelf.Shelf(Path(shared), edition, humble)


def failure() -> str:
    """What to say of the error that has just stopped a cell."""
    return blame.told(sys.last_value or RuntimeError())


def arrive(models: list[str], link: Mapping[str, str]) -> None:
    """Note the widgets that the notebook has shown, and take its panels where the link says."""
    _shown.clear()
    for model in models:
        _shown[model] = w.widget_serialization["from_json"](f"IPY_MODEL_{model}", None)
    for panel in _panels():
        panel.visit.open_link(link)


async def settle() -> None:
    """Let the panels work for a moment."""
    deadline = time.monotonic() + PATIENCE
    while not _finished() and time.monotonic() < deadline:
        await asyncio.sleep(0.01)


def stills() -> tuple[dict[str, str], bool]:
    """The HTML of each widget that was shown, and whether the work behind it is finished."""
    return {model: still(widget) for model, widget in _shown.items()}, _finished()


def prepare_clicks() -> None:
    """Put on the shelf the result of each first click, and its frame for a laptop or projector."""
    for panel in _panels():
        lesson, picture = panel.visit.lesson, panel.visit.picture
        for click in _clicks(lesson):
            with suppress(InputError):
                result = finish(shelf.steps(lesson, state := click()))
                for projector in False, True:
                    picture.fit(projector)
                    picture.bare(result, state)


def _clicks(lesson: Lesson[Any]) -> Iterator[Callable[[], State]]:
    """Reset and each preset, and from the opening view each tab and each bundled data set."""
    for settings in {}, *lesson.presets.values():
        yield partial(lesson.settle, settings)
    opening = lesson.settle({})
    for name, control in lesson.controls.items():
        for value in control.values(opening) if isinstance(control, Tabs | DataSource) else ():
            yield partial(Statements(lesson, opening).change, name, value)


def _finished() -> bool:
    visits = [panel.visit for panel in _panels()]
    return all((visit.final or visit.stale) and not visit.errands for visit in visits)


def _panels() -> Iterator[Panel]:
    return (widget for widget in within(*_shown.values()) if isinstance(widget, Panel))
