"""Whose error it is, and where: in a teacher's file or cell, or else in evteach."""

import sysconfig
import traceback
from collections.abc import Iterable
from pathlib import Path

from evteach.errors import InputError

CELLS: dict[str, str] = {}
"""Where each cell that has run is, as "01-coins.ipynb, cell 2", by the name that Python gave it."""

_LIBRARIES = [
    Path(__file__).parents[2],
    *(Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib", "platlib")),
]

SourceLine = tuple[str | None, int | None]


def told(error: BaseException, otherwise: Iterable[SourceLine] = ()) -> str:
    """What a page says of an error."""
    if own := own_error(error, otherwise):
        return f"This course's own code has an error, at {own}"
    return f"This is a fault in evteach. {described(error)}"


def own_error(error: BaseException, otherwise: Iterable[SourceLine] = ()) -> str | None:
    """The error, after the last of a teacher's lines that it passed through, if there is one.

    A picture can fail after `draw` has returned. It is then laid to one of the lines `otherwise`.
    """
    calls = traceback.extract_tb(error.__traceback__)
    lines: list[SourceLine] = [*otherwise, *((call.filename, call.lineno) for call in calls)]
    if isinstance(error, SyntaxError):
        lines.append((error.filename, error.lineno))
    own = [f"{_named(file)}, line {line}" for file, line in lines if file and _is_own(file)]
    return f"{own[-1]}: {described(error)}" if own else None


def described(error: BaseException) -> str:
    """What went wrong, without the place."""
    if isinstance(error, InputError):
        return str(error)
    return f"{type(error).__name__}: {error.msg if isinstance(error, SyntaxError) else error}"


def _is_own(file: str) -> bool:
    """Compiled libraries and generated code name files that do not exist."""
    path = Path(file)
    return file in CELLS or (path.is_file() and not any(map(path.is_relative_to, _LIBRARIES)))


def _named(file: str) -> str:
    """Students see this, so it holds nothing of the folders above the course's."""
    path, here = Path(file).resolve(), Path.cwd().resolve()
    short = path.relative_to(here).as_posix() if path.is_relative_to(here) else path.name
    return CELLS.get(file, short)
