"""The course as static HTML: each chapter with every preset's picture, and instructor's notes."""

import mimetypes
import re
from base64 import b64encode
from collections.abc import Iterator, Mapping
from functools import partial
from html import escape, unescape
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

import jinja2
import mistune

from evteach.app.handout.on_paper import anchor, on_paper, pictured
from evteach.app.mathml import displayed, inline
from evteach.errors import InputError
from evteach.lessons.kit import Course, Lesson, State, following
from evteach.lessons.kit.course import label_of, name_of, number_of
from evteach.lessons.kit.homework import tasks
from evteach.lessons.kit.links import write_query
from evteach.lessons.kit.picture import Picture
from evteach.plots.layout import embedded
from evteach.workers import spread

_TEMPLATES = jinja2.Environment(loader=jinja2.PackageLoader(__name__, "."), autoescape=True)
_TEMPLATES.filters.update(anchor=anchor, on_paper=on_paper)


def files(course: Course) -> list[str]:
    """The names of the handout's files."""
    notes = [f"notes/{page}.html" for page in (*course.lessons, "index")]
    return [*(_file(course, page) for page in course.pages), *notes]


def pages(course: Course, errors: list[str]) -> Iterator[tuple[str, str]]:
    """The name and the HTML of each of the `files`. A page that fails adds to `errors`."""
    # Once glibc has freed a block this large, it keeps a picture's memory for the next picture.
    bytes(31 * 2**20)
    contents, names = [], course.pages
    for page, made in zip(names, spread(partial(_make, course), names, -1), strict=True):
        if made.error:
            errors.append(made.error)
        if course.is_lesson(page):
            parts = {"name": name_of(page), "number": number_of(page), "label": label_of(page)}
            contents.append(_about(course, page) | parts | {"minutes": made.minutes})
            yield f"notes/{page}.html", made.notes
        yield _file(course, page), made.chapter
    yield "notes/index.html", _render("contents", title="Instructor's notes", course=contents)


class _Made(NamedTuple):
    chapter: str
    notes: str
    minutes: int
    error: str


def _make(course: Course, page: str) -> _Made:
    facts, notes, error = _about(course, page), "", ""
    facts |= {"minutes": 0, "cells": [], "markdown": partial(_html, course)}
    try:
        facts["cells"] = following.cells(course, page)
        if course.is_lesson(page):
            with course.running(page) as lesson:
                facts |= _facts(lesson, course.prose(page))
                notes = _render("notes", **facts)
    except InputError as refusal:
        facts["error"] = error = str(refusal)
        notes = _render("chapter", **facts | {"cells": []})
    return _Made(_render("chapter", **facts), notes, facts["minutes"], error)


def _about(course: Course, page: str) -> dict[str, Any]:
    return {"page": page, "title": course.title(page), "file": _file(course, page)}


def _facts(lesson: Lesson[Any], prose: str) -> dict[str, Any]:
    """What the chapter and the notes show of a lesson."""
    (views, step_names), picture = pictured(lesson, prose), Picture(lesson)
    results: dict[str, Any] = {}

    def result(settings: State) -> Any:
        if (key := repr(lesson.settle(settings))) not in results:
            results[key] = lesson.run(**settings)
        return results[key]

    def view(settings: State, pin: State | None) -> dict[str, str]:
        """A preset or a step as the panel would show it."""
        picture.ghosts = []
        if pin:
            picture.pin(result(pin))
        return {
            "query": write_query(lesson, lesson.settle(settings), {}),
            "sentence": lesson.explain(result(settings)),
            "picture": embedded(picture.for_print(result(settings))),
        }

    return {
        "lesson": lesson,
        "minutes": sum(step[0] for step in lesson.plan),
        "views": {name: view(*step) for name, step in views.items()},
        "step_names": step_names,
        "guess": lesson.guess(result({})) if lesson.guess else None,
        "questions": lesson.questions(),
        "examples": [(task, result(task.state)) for task in tasks(lesson, "example")],
    }


def _file(course: Course, page: str) -> str:
    return "index.html" if page == course.start else f"{page}.html"


def _render(template: str, **facts: Any) -> str:
    return _TEMPLATES.get_template(f"{template}.html").render(facts)


def _html(course: Course, markdown: str, attachments: Mapping[str, Any]) -> str:
    """Markdown as HTML that holds its pictures and files, and whose links go to these pages."""

    def held(found: re.Match[str]) -> str:
        attribute, url = found[1], unescape(found[3])
        if attached := attachments.get(unquote(url).removeprefix("attachment:")):
            kind, encoded = next(iter(attached.items()))
            return f'{attribute}="data:{kind};base64,{"".join(encoded)}"'
        if file := course.file(following.file_named(url) or ""):
            kind = mimetypes.guess_type(file)[0] or "application/octet-stream"
            saved = f' download="{escape(file.name)}"' if attribute == "href" else ""
            encoded = b64encode(file.read_bytes()).decode()
            return f'{attribute}="data:{kind};base64,{encoded}"{saved}'
        if page := re.fullmatch(r"([^:/]+)\.ipynb[^#]*(#.*)?", url):
            static = quote(_file(course, unquote(page[1])))
            return f'{attribute}="{static}{escape(page[2] or "")}"'
        return found[0]

    render = mistune.create_markdown(renderer=_Offline(escape=False), plugins=["table", "math"])
    return re.sub(r"""\b(src|href)=(["'])(.*?)\2""", held, str(render(markdown)))


class _Offline(mistune.HTMLRenderer):
    """Needs no script: mathematics is MathML."""

    def inline_math(self, text: str) -> str:
        return inline(text)

    def block_math(self, text: str) -> str:
        return displayed(text)
