"""What a server keeps for its pages: the seats, and the HTML that is the same for everyone."""

import asyncio
import math
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

import jinja2

from evteach.app.web.kernel import Outputs, view
from evteach.app.web.notebook import Notebook
from evteach.app.web.seats import Lost, Seat, Seats

VIEWS = 128
"""How many links' HTML to keep, at about 0.15 MB each."""
UNFINISHED = 5
"""Seconds for which to keep a view that shows an error, or a calculation under way."""

_TEMPLATES = jinja2.Environment(loader=jinja2.PackageLoader(__package__, "."), autoescape=True)
_TEMPLATES.globals["view"] = view
PAGE: Any = _TEMPLATES.get_template("page.html").module
"""The parts of a page: `head`, `cells`, `foot`, `scripts` and `tail`."""


@dataclass
class _View:
    html: str = ""
    expires: float = 0
    making: asyncio.Lock = field(default_factory=asyncio.Lock)


class Site:
    """Serves the notebooks under `root`. A view comes from a kernel that nobody has touched."""

    def __init__(self, root: Path, seats: Seats) -> None:
        self.root, self.seats = root, seats
        self._view = lru_cache(VIEWS)(lambda edition, link: _View())

    async def cells(
        self,
        notebook: Notebook,
        link: Mapping[str, str],
        seat: Seat,
        opening: "asyncio.Task[Outputs]",
    ) -> str:
        """The notebook as this link opens it. Only the first to ask waits for a kernel."""
        kept = self._view(notebook.edition, frozenset(link.items()))
        async with kept.making:
            if time.monotonic() > kept.expires:
                kept.html, kept.expires = await _make(notebook, seat, opening)
            return kept.html

    async def prepare(self, paths: Iterable[Path]) -> None:
        """Behind any visitors, make each notebook's opening view, and then its first clicks."""
        seat = self.seats.new(humble=True)
        sound = (each for each in map(Notebook.at, paths) if not each.fault and each.code)
        notebooks = await asyncio.to_thread(list, sound)  # or sliders would wait for the Markdown
        with suppress(Lost):
            for notebook in notebooks:
                kept = self._view(notebook.edition, frozenset())
                if not kept.html:  # nobody must wait for this kernel, so it takes no lock
                    kept.html, kept.expires = await _make(notebook, seat, seat.open(notebook, {}))
            for notebook in notebooks:
                await seat.outcome(seat.open(notebook, {}))
                await seat.outcome(seat.kernel.prepare_clicks())
        await seat.end()


async def _make(
    notebook: Notebook, seat: Seat, opening: "asyncio.Task[Outputs]"
) -> tuple[str, float]:
    """A view's HTML, and when it expires."""
    outputs = await seat.outcome(opening)
    stills, finished = await seat.outcome(seat.kernel.stills())
    lasting = finished and not any("failure" in each for cell in outputs.values() for each in cell)
    expires = math.inf if lasting else time.monotonic() + UNFINISHED
    return PAGE.cells(notebook, outputs, stills), expires
