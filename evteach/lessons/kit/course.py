"""A course is a folder of notebooks."""

import hashlib
import json
import os
import re
import reprlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from evteach.errors import InputError

if TYPE_CHECKING:
    from evteach.lessons.kit.lesson import Lesson

START = "00-start"
"""The start page, which a course has even if its folder does not."""

_PAGE = re.compile(r"([0-9]{1,3})([a-z]?)(?:[-_. ]+(.*))?", re.IGNORECASE)


class NotebookCell(NamedTuple):
    """A notebook's cell, whose `kind` is "markdown", "code" or "raw"."""

    kind: str
    source: str
    tags: Sequence[str] = ()
    attachments: Mapping[str, Any] = {}

    @property
    def runs(self) -> bool:
        """Whether it is code that a served page runs."""
        return self.kind == "code" and "skip-execution" not in self.tags

    def shows(self, widget: str) -> bool:
        """Whether it runs a call of ``Panel``, or of another such name."""
        return self.runs and bool(re.search(rf"^[^#\n]*\b{widget}\(", self.source, re.MULTILINE))


@dataclass(frozen=True)
class Course:
    """The notebooks ``NN-some-name.ipynb`` of a folder, as it is now. Each is a page."""

    folder: Path

    def __post_init__(self) -> None:
        object.__setattr__(self, "folder", self.folder.absolute())  # since `inside` moves there

    @property
    def pages(self) -> list[str]:
        """The names of all pages, in order. The first is the start page."""
        found = [path.stem for path in self.folder.glob("*.ipynb") if _PAGE.fullmatch(path.stem)]
        if not found:
            raise InputError(f"{self.folder} has no notebook with a name such as 01-coins.ipynb.")
        found.sort(key=lambda page: (number_of(page), page.lstrip("0")))
        opens = START not in found and number_of(found[0]) == 0 and not self.is_lesson(found[0])
        start = found[0] if opens else START
        return [start, *(page for page in found if page != start)]

    @property
    def start(self) -> str:
        """The page that the course opens on."""
        return self.pages[0]

    @property
    def lessons(self) -> list[str]:
        """The pages that show a panel."""
        return [*filter(self.is_lesson, self.pages)]

    @property
    def left_out(self) -> list[str]:
        """The notebooks that are no pages, since their names start with no number."""
        paths = self.folder.glob("[!.]*.ipynb")
        return sorted(path.name for path in paths if not _PAGE.fullmatch(path.stem))

    @property
    def key(self) -> str:
        """What a browser keeps a student's work under. It outlasts a session and an upgrade."""
        folder, known = self.folder.resolve(), os.environ.get
        if request := known("BINDER_REQUEST"):  # whose last part is the branch or commit
            place = known("BINDER_REPO_URL", request.rpartition("/")[0]), folder.name
        else:
            own = "" if folder == BUNDLED.folder.resolve() else str(folder)
            place = known("JUPYTERHUB_USER", ""), own
        return hashlib.sha256(json.dumps(place).encode()).hexdigest()[:12]

    def find(self, name: str) -> str:
        """The full name of a page, given as ``10-bias``, ``10`` or ``bias``."""
        wanted = name.lower().removesuffix(".ipynb").zfill(2)
        for page in self.pages:
            if wanted in (page.lower().zfill(2), label_of(page).zfill(2), name_of(page).zfill(2)):
                return page
        raise InputError(f"lesson must be one of {', '.join(self.pages)}; got {name!r}.")

    def route(self, page: str, numbers: str = "") -> list[str]:
        """The pages that a link's `numbers` list, if `page` is one. Otherwise all but the start."""
        with suppress(InputError):
            pages = self.pages
            listed = [p for n in read_route(numbers) for p in pages if number_of(p) == n]
            if page in listed:
                return listed
        with suppress(InputError):
            return self.pages[1:]
        return []

    def notebook(self, page: str) -> Path:
        """The page's file."""
        return self.folder / f"{page}.ipynb"

    def thumbnail(self, page: str) -> Path:
        """Where the picture for the page's card belongs."""
        return self.folder / "thumbnails" / f"{page}.png"

    def file(self, name: str) -> Path | None:
        """The file of this name, if there is one inside the folder."""
        path = Path(os.path.realpath(self.folder / name))
        return path if path.is_file() and path.is_relative_to(self.folder.resolve()) else None

    def cells(self, page: str) -> list[NotebookCell]:
        """The page's cells as its file has them, or an `InputError` that says why it has none."""
        path = self.notebook(page)
        if page == START and not os.path.lexists(path):
            return [NotebookCell("markdown", f"# {self.folder.name}")]
        try:
            return [*map(_cell, json.loads(path.read_bytes())["cells"])]
        except json.JSONDecodeError as error:
            where, why = f", line {error.lineno}", f"its JSON is broken ({error.msg})"
        except OSError as error:
            where, why = "", error.strerror or "it cannot be opened"
        except (ValueError, LookupError, TypeError, AttributeError):
            where, why = "", "it does not hold a list of cells, as Jupyter writes them"
        raise InputError(f"{path.name}{where}: This cannot be read as a notebook: {why}.")

    def code(self, page: str) -> dict[str, str]:
        """The cells that a served page runs, by their places."""
        cells = enumerate(self.cells(page), 1)
        return {f"{page}.ipynb, cell {number}": cell.source for number, cell in cells if cell.runs}

    def prose(self, page: str) -> str:
        """The page's Markdown, without the links to its neighbors."""
        cells = (cell for cell in self.cells(page) if "links" not in cell.tags)
        return "\n\n".join(cell.source for cell in cells if cell.kind == "markdown")

    def is_lesson(self, page: str) -> bool:
        """Whether the page can be read, and shows a panel."""
        with suppress(InputError):
            return any(cell.shows("Panel") for cell in self.cells(page))
        return False

    def title(self, page: str) -> str:
        """The page's heading, with the number of its file, or else its name."""
        return renumbered(self._opening(page)[0], page) or page

    def question(self, page: str) -> str:
        """The paragraph under the page's heading."""
        return self._opening(page)[1]

    def lesson(self, page: str) -> "Lesson[Any]":
        """What the page hands to `Panel`. To compute with a teacher's own files, use `running`."""
        with self.running(page) as lesson:
            return lesson

    @contextmanager
    def running(self, page: str) -> Iterator["Lesson[Any]"]:
        """The page's lesson, to be used `inside` the folder."""
        from evteach.lessons.kit.running import lesson_in

        with self.inside(page):
            yield lesson_in(self.code(page))

    def inside(self, page: str) -> AbstractContextManager[None]:
        """Work as the page's kernel does. Any error becomes an `InputError` that has its place."""
        from evteach.lessons.kit.running import beside

        return beside(self.notebook(page))

    def _opening(self, page: str) -> tuple[str, str]:
        with suppress(InputError):
            for cell in self.cells(page):
                found = re.match(r"\s*#+ +(.*)\n*((?:[^#\n].*\n?)*)", cell.source)
                if found and cell.kind == "markdown":
                    return found[1].strip(), " ".join(found[2].split())
        return "", ""


def number_of(page: str) -> int:
    """The 5 of ``05b-coins``."""
    return int(_parts(page)[0])


def label_of(page: str) -> str:
    """The "5b" of ``05b-coins``."""
    return f"{number_of(page)}{_parts(page)[1]}"


def renumbered(heading: str, page: str) -> str:
    """A heading such as "10. Bias" or "# 10. Bias", with the number of the page that it is on."""
    label = label_of(page) if _PAGE.fullmatch(page) else r"\2"
    return re.sub(r"\A(\s*# |)([0-9]+[a-z]?)(?=\. )", rf"\g<1>{label}", heading)


def name_of(page: str) -> str:
    """The "coins" of ``05b-coins``, by which a page is known when it has been renumbered."""
    return _parts(page)[2]


def _parts(page: str) -> Sequence[str]:
    found = _PAGE.fullmatch(page.lower())
    return found.groups("") if found else ("0", "", page.lower())


def _cell(saved: dict[str, Any]) -> NotebookCell:
    tags = [*saved["metadata"].get("tags", ())]
    return NotebookCell(
        saved["cell_type"], "".join(saved["source"]), tags, saved.get("attachments", {})
    )


def read_route(text: str) -> list[int]:
    """The numbers of the lessons on a route, which a link gives as ``route=1-3-9``."""
    if not re.fullmatch(r"[0-9]{1,2}([-, ][0-9]{1,2}){0,99}", text):
        raise InputError(f"A route is lessons' numbers, such as 1-3-9; got {reprlib.repr(text)}.")
    return [*dict.fromkeys(map(int, re.findall("[0-9]+", text)))]


# A wheel holds the notebooks inside the package, and a checkout beside it.
_PLACES = (folder / "notebooks" for folder in Path(__file__).parents[2:4])
BUNDLED = Course(next(filter(Path.is_dir, _PLACES)))
