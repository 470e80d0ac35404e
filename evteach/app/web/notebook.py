"""A notebook as the server reads it."""

import hashlib
import json
import math
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from urllib.parse import urlencode

from markupsafe import Markup
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

from evteach.app.mathml import displayed, inline
from evteach.errors import InputError
from evteach.lessons.kit import blame, following
from evteach.lessons.kit.course import Course, NotebookCell

FILE = "linked-file"
"""The part of a page's address that asks for a file. No control can have such a name."""

_SOURCES = (".py", ".csv", ".tsv", ".txt", ".json", ".xlsx", ".xls", ".ods", ".parquet", ".npy")


@dataclass(frozen=True)
class Notebook:
    """One `edition` of the file at `path`. All that is kept of it is filed under that word."""

    path: Path
    edition: str

    @staticmethod
    def at(path: Path) -> "Notebook":
        """The notebook as it is now. Editing it, or code or tables near it, makes an edition.

        So does any change of the course's pages and, for the start page, of what its cards show.
        """
        near = [each for each in path.parent.glob("*") if not each.name.startswith(".")]
        files = [str(path), *sorted(each.name for each in near if each.suffix == ".ipynb")]
        near += [each for folder in near for each in folder.glob("*")]
        kinds = (*_SOURCES, ".ipynb", ".png") if path.name.startswith(("00", "0-")) else _SOURCES
        for each in path, *sorted(each for each in near if each.suffix in kinds):
            with suppress(OSError):
                files.append(f"{each} {each.stat().st_mtime_ns}")
        return _remembered(path, hashlib.sha256(ascii(files).encode()).hexdigest())

    @property
    def course(self) -> Course:
        """The course of its folder."""
        return Course(self.path.parent)

    @property
    def fault(self) -> str:
        """Why the file cannot be shown, if it cannot."""
        try:
            self.prose  # noqa: B018
        except InputError as error:
            return str(error)
        return ""

    @property
    def is_ours(self) -> bool:
        """Whether it names our Voila template, or names none and is a page among our lessons."""
        with suppress(OSError, ValueError, LookupError, TypeError):
            return json.loads(self.path.read_bytes())["metadata"]["voila"]["template"] == "evteach"
        with suppress(InputError):
            cells = (cell for page in self.course.lessons for cell in self.course.cells(page))
            return self.path.stem in self.course.pages and any("evteach" in c.source for c in cells)
        return False

    @cached_property
    def title(self) -> str:
        """Its heading."""
        return self.course.title(self.path.stem)

    @cached_property
    def code(self) -> dict[int, str]:
        """The cells to run, by their numbers from 1. IPython would not count blank first lines."""
        return {
            number: re.sub(r"\A\s*\n", lambda blank: "#\n" * blank[0].count("\n"), cell.source)
            for number, cell in enumerate(self._cells, 1)
            if cell.runs
        }

    @property
    def first_code(self) -> float:
        """The number of the first cell to run. What comes before it need wait for no kernel."""
        return min(self.code, default=math.inf)

    @cached_property
    def prose(self) -> dict[int, Markup]:
        """The Markdown cells as HTML, by their numbers from 1. The page has links of its own."""
        return {
            number: self._html(number, cell)
            for number, cell in enumerate(self._cells, 1)
            if cell.kind == "markdown" and "links" not in cell.tags
        }

    def linked_file(self, name: str) -> Path | None:
        """The file of that name, if the page links to it. No other is given out."""
        return self.course.file(name) if name in following.files(self._cells) else None

    @cached_property
    def _cells(self) -> list[NotebookCell]:
        return following.cells(self.course, self.path.stem)

    def _html(self, number: int, cell: NotebookCell) -> Markup:
        renderer = _Renderer(escape=False, attachments=dict(cell.attachments))
        try:
            return Markup(MarkdownWithMath(renderer=renderer).render(cell.source))
        except Exception as error:  # as for a picture whose attachment is missing
            raise InputError(f"{self.path.name}, cell {number}: {blame.described(error)}") from None


_remembered = lru_cache(maxsize=100)(Notebook)


class _Renderer(IPythonRenderer):
    """A formula shows as MathML until MathJax, which sets it better, has come."""

    def link(self, text: str, url: str, title: str | None = None) -> str:
        """A file comes through the page that links to it, since Voila would refuse it."""
        if not (name := following.file_named(url)):
            return super().link(text, url, title)
        link = super().link(text, f"?{urlencode({FILE: name})}", title)
        return link.replace("<a ", "<a download ", 1)  # or the page would take it for leaving

    def inline_math(self, body: str) -> str:
        return _both(body, inline, super().inline_math(body))

    def block_math(self, body: str) -> str:
        return _both(body, displayed, super().block_math(body))


def _both(formula: str, convert: Callable[[str], str], for_mathjax: str) -> str:
    try:
        early = convert(formula)
    except Exception:  # the converter's errors have no common base, and MathJax knows more
        return for_mathjax
    return f'<span class="evteach-formula"><span>{for_mathjax}</span>{early}</span>'
