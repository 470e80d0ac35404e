"""The course as static HTML: each chapter with every preset's picture, and instructor's notes."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import jinja2
import mistune
import nbformat
from latex2mathml.converter import convert
from markupsafe import Markup

from evteach import lessons
from evteach.lessons.kit import Lesson, State
from evteach.lessons.kit.links import write_query
from evteach.plots.layout import embedded, image

FILES = [f"{folder}{page}.html" for folder in ("", "notes/") for page in ("index", *lessons.COURSE)]

_TEMPLATES = jinja2.Environment(loader=jinja2.PackageLoader(__name__, "."), autoescape=True)


class View(NamedTuple):
    """A preset as the panel would show it."""

    name: str
    query: str
    sentence: str
    picture: str


def pages() -> Iterator[tuple[str, str]]:
    """The name and the HTML of each of `FILES`."""
    course = []
    for page in lessons.COURSE:
        lesson, cells = lessons.load(page), _cells(page)
        presets = {"As it opens": {}, **lesson.presets}
        facts: dict[str, Any] = {
            "page": page,
            "title": cells[0].source.splitlines()[0].removeprefix("# "),
            "lesson": lesson,
            "minutes": sum(minutes for minutes, _ in lesson.plan),
            "views": [_view(lesson, name, settings) for name, settings in presets.items()],
            "questions": lesson.questions(),
        }
        yield f"{page}.html", _render("chapter", cells=cells, **facts)
        yield f"notes/{page}.html", _render("notes", guess=lesson.guess(lesson.run()), **facts)
        course.append({name: facts[name] for name in ("page", "title", "minutes")})
    yield "index.html", _render("chapter", title="evteach", cells=_cells(lessons.START))
    yield "notes/index.html", _render("contents", title="Instructor's notes", course=course)


def _cells(page: str) -> list[Any]:
    return nbformat.read(lessons.NOTEBOOKS / f"{page}.ipynb", as_version=4).cells


def _view(lesson: Lesson[Any], name: str, settings: State) -> View:
    result = lesson.run(**settings)
    query = write_query(lesson, lesson.settle(settings), {})
    return View(name, query, lesson.explain(result), embedded(image(lesson.figure(result), "png")))


def _render(template: str, **facts: Any) -> str:
    return _TEMPLATES.get_template(f"{template}.html").render(markdown=_markdown, **facts)


def _markdown(source: str) -> Markup:
    return Markup(mistune.create_markdown(renderer=_Offline(), plugins=["table", "math"])(source))


class _Offline(mistune.HTMLRenderer):
    """Needs no server and no script: links go to these pages, and mathematics is MathML."""

    def link(self, text: str, url: str, title: str | None = None) -> str:
        static = re.sub(r"\.ipynb.*", ".html", url).replace(lessons.START, "index")
        return super().link(text, static, title)

    def inline_html(self, html: str) -> str:
        def embed(found: re.Match[str]) -> str:
            return embedded((lessons.NOTEBOOKS / found[0]).read_bytes())

        return re.sub(r"thumbnails/[\w-]+\.png", embed, html)

    def inline_math(self, text: str) -> str:
        return convert(text)

    def block_math(self, text: str) -> str:
        return convert(text, display="block")
