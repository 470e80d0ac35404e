"""A page as it is shown: its number, its links and the start page's cards follow the folder.

So a teacher drops, renumbers and adds notebooks, and has no other file to mend.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from difflib import SequenceMatcher
from urllib.parse import quote, unquote, urlsplit

from evteach.errors import InputError
from evteach.lessons.kit.course import (
    START,
    Course,
    NotebookCell,
    label_of,
    name_of,
    number_of,
    renumbered,
)

_LINK = re.compile(r"\[((?:[^\[\]]|\[[^\]]*\])*)\]\((?:\./)?([^():\s]+)\.ipynb([?#][^()\s]*)?\)")
_TARGET = re.compile(r"""\]\(<?((?<=<)[^>]+|[^()\s]+)[^()]*\)|<img [^>]*src=["']([^"']+)""")
_VERBATIM = re.compile(r"(`+|\$\$)(?s:.*?)\1|\$[^$\n]*\$")  # code and formulas hold no links
_CARD = re.compile(r"^\|[^|\n]*\| *\*\*\[.*?\]\(([^()\s]+)\.ipynb\)\*\* *\|.*\n", re.MULTILINE)
_HEAD = "| Picture | Lesson | Question |\n|---|---|---|\n"


def cells(course: Course, page: str) -> list[NotebookCell]:
    """The page's cells, in their places, with their Markdown brought in line with the course."""
    saved, pages = course.cells(page), []
    with suppress(InputError):
        pages = course.pages
    if page not in pages:
        return saved
    texts = {at: f"{cell.source}\n" for at, cell in enumerate(saved) if cell.kind == "markdown"}
    carded = [unquote(name) for text in texts.values() for name in _CARD.findall(text)]
    if page == pages[0]:
        texts = _with_cards(course, texts, carded)
    for at, text in texts.items():
        text = renumbered(text, page) if at == min(texts) and text.startswith("#") else text
        text = _LINK.sub(lambda found: _link(pages, carded, *found.groups("")), text)
        source = neighbors(course, page) if "links" in saved[at].tags else text
        saved[at] = saved[at]._replace(source=source)
    return saved


def neighbors(course: Course, page: str) -> str:
    """The links back, home and on, for where a notebook is read without our server."""
    start, *others = pages = course.pages
    at = pages.index(page)
    links = [
        *(f"Previous: {_titled(course, each)}" for each in pages[1:at][-1:]),
        f"[All lessons]({quote(start)}.ipynb)",
        *(f"Next: {_titled(course, each)}" for each in others[at:][:1]),
    ]
    return "---\n\n" + " · ".join(links)


def lost_pages(course: Course, page: str) -> list[str]:
    """The notebooks that the page's own words link to and the course lacks."""
    named = {unquote(found[2]) for found in _LINK.finditer(course.prose(page))}
    pages = course.pages
    return sorted(f"{name}.ipynb" for name in named if not _now_called(pages, name))


def files(shown: list[NotebookCell]) -> Iterator[str]:
    """The pictures and other files, besides notebooks, that these cells link to."""
    for cell in shown:
        prose = _VERBATIM.sub("", cell.source) if cell.kind == "markdown" else ""
        for link, picture in _TARGET.findall(prose):
            if name := file_named(link or picture):
                yield name


def file_named(url: str) -> str | None:
    """The file beside the notebook that a link names, unless it names a page or a site."""
    elsewhere = re.match(r"[\w+.-]+:|/", url) or urlsplit(url).path.endswith(".ipynb")
    return None if elsewhere else unquote(urlsplit(url).path) or None


def _now_called(pages: list[str], name: str) -> str | None:
    """The page that had this name, under whatever number."""
    if name == START and name not in pages:
        return pages[0]
    return name if name in pages else next((p for p in pages if name_of(p) == name_of(name)), None)


def _link(pages: list[str], carded: list[str], text: str, name: str, rest: str) -> str:
    """A link to the page as it is called now, or its bare text if the page is gone."""
    name = unquote(name)
    page = _now_called(pages, name)
    if (route := re.search(r"(?<=route=)[0-9]+(-[0-9]+)*", rest)) and carded:
        by_number = {number_of(each): _now_called(pages, each) for each in (*pages, *carded)}
        stops = [stop for n in route[0].split("-") if (stop := by_number.get(int(n)))]
        rest = rest.replace(route[0], "-".join(str(number_of(stop)) for stop in stops), 1)
        page = page or (None if text.isdecimal() else next(iter(stops), None))
    elif [name] == carded[:1] and rest == "?guess=1":  # the way in, for a student alone
        page = next(iter(pages[1:]), None)
    if not page:
        return f"<s>{text}</s>" if text.isdecimal() else text  # another may have that number
    if page != name:
        text = re.sub(rf"(?i)(^|lesson\s){label_of(name)}\b", rf"\g<1>{label_of(page)}", text)
    return f"[{text}]({quote(page)}.ipynb{rest})"


def _with_cards(course: Course, texts: dict[int, str], carded: list[str]) -> dict[int, str]:
    """A card for each page, in order. One that is new or moved joins the page before it."""
    _, *pages = course.pages
    if not carded:  # the teacher lists the lessons in some other way, or not at all
        linked = {unquote(found[2]) for text in texts.values() for found in _LINK.finditer(text)}
        known = {_now_called(course.pages, name) for name in linked}
        pages = [page for page in pages if page not in known]
    now = [_now_called(pages, name) if pages else None for name in carded]
    blocks = SequenceMatcher(None, now, [*pages], autojunk=False).get_matching_blocks()
    stayed = {pages[b + k]: a + k for a, b, size in blocks for k in range(size)}
    slots: list[list[str]] = [[] for _ in range(len(carded) + 1)]  # the last is under a new heading
    at = min(stayed.values(), default=-1)
    for number, page in enumerate(pages):
        at = stayed.get(page, at if stayed.keys() & pages[number:] else -1)
        slots[at].append(_card(course, page))
    filled = map("".join, slots)

    def section(text: str) -> str:
        mended = _CARD.sub(lambda _: next(filled), text)
        if _CARD.search(text) and not _CARD.search(mended):
            return "" if text.startswith("## ") else mended.replace(_HEAD, "")
        return mended

    last = max((k for k in texts if _CARD.search(texts[k])), default=min(texts, default=None))
    texts = {k: "".join(map(section, re.split(r"(?m)^(?=## )", t))) for k, t in texts.items()}
    if slots[-1] and last is not None:
        texts[last] += f"\n## {'More lessons' if stayed else 'Lessons'}\n\n{_HEAD}{next(filled)}"
    return texts


def _card(course: Course, page: str) -> str:
    drawn = [path.stem for path in course.folder.glob("thumbnails/*.png")]
    picture = ""
    if name := _now_called(drawn, page):
        size = f"alt='Lesson {label_of(page)}' width='320'"
        picture = f"[<img src='thumbnails/{quote(name)}.png' {size}>]({quote(page)}.ipynb)"
    parts = picture, f"**{_titled(course, page)}**", course.question(page)
    return "| " + " | ".join(part.replace("|", "&#124;") for part in parts) + " |\n"


def _titled(course: Course, page: str) -> str:
    return f"[{course.title(page)}]({quote(page)}.ipynb)"
