"""The course. The notebook ``NN-some-name.ipynb`` shows the `LESSON` of module ``some_name``."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from evteach.errors import InputError

if TYPE_CHECKING:
    from evteach.lessons.kit import Lesson

_PACKAGE = Path(__file__).parents[1]
# A wheel holds the notebooks inside the package, and a checkout beside it.
NOTEBOOKS = next(p for p in (_PACKAGE / "notebooks", _PACKAGE.parent / "notebooks") if p.is_dir())
START = "00-start"
PAGES = sorted(path.stem for path in NOTEBOOKS.glob("[0-9][0-9]-*.ipynb"))
COURSE = [page for page in PAGES if page != START]


def find(name: str) -> str:
    """The full name of a page, given as ``10-bias``, ``10`` or ``bias``."""
    wanted = name.lower().removesuffix(".ipynb").zfill(2)
    for page in PAGES:
        if wanted in (page, *page.split("-", 1)):
            return page
    raise InputError(f"lesson must be one of {', '.join(PAGES)}; got {name!r}.")


def load(name: str) -> "Lesson[Any]":
    """The lesson that a notebook shows."""
    page = find(name)
    if page == START:
        raise InputError(f"{START} is the start page: it has no panel and takes no settings.")
    return import_module(f"evteach.lessons.{page[3:].replace('-', '_')}").LESSON
