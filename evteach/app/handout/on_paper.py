"""A chapter's words, for a reader who has the presets' pictures and no controls."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import count
from typing import Any

from evteach.errors import InputError
from evteach.lessons.kit import Lesson
from evteach.lessons.kit.chapter import STEP, Step, read_step, steps

OPENING = "As it opens"

_SEE = {"C": "See", "c": "see"}
_SENTENCE = re.compile(r"(?:[^.\n]|\.(?!\s)|\n(?!\n))+")
_HANDLING = re.compile(
    r"\b(?:[Cc]lick|[Pp]ress|[Tt]ick|[Uu]ntick|[Uu]nder) +\*\*|\b[Yy]ou can upload"
    r"|\b(?:and|then) (?:drag|step through|type)\b"
    r"|^(?:Click|Drag|Move|Open|Press the|Raise|Step the|Switch|Turn|Type|Choose the response)\b"
)


def anchor(preset: str) -> str:
    """The id of a preset's picture."""
    return "view-" + re.sub(r"\W+", "-", preset.lower())


def pictured(lesson: Lesson[Any], markdown: str) -> tuple[dict[str, Step], dict[str, str]]:
    """The views of the presets and the chapter's steps by name, and the name of each step's."""
    views = {name: Step(each, None) for name, each in {OPENING: {}, **lesson.presets}.items()}
    names = {}
    for text, query in steps(markdown):
        with suppress(InputError):
            step = read_step(lesson, query)
            state = lesson.settle(step.settings)
            same = (name for name, view in views.items() if lesson.settle(view.settings) == state)
            free = (text[0].upper() + text[1:] + (f" ({k})" if k > 1 else "") for k in count(1))
            name = names[query] = next(same, None) or next(x for x in free if x not in views)
            views[name] = views[name] if name in views and not step.pin else step
    return views, names


def on_paper(markdown: str, presets: Iterable[str], names: Mapping[str, str]) -> str:
    """Each step or preset as a link to its picture, and other handling as the live lesson's.

    >>> on_paper("Click **Big**. It is 5. Drag n.", ["Big"], {})
    'See [**Big**](#view-big). It is 5. *In the live lesson:* Drag n.'
    """
    views = {"Reset": OPENING} | {name: name for name in presets}
    any_view = "|".join(r"\s+".join(map(re.escape, name.split())) for name in views)
    button = rf"\*\*({any_view})\*\*"
    clicks = rf"(?:Click|Press)\s+(?P<all>{button}(?:,\s+then\s+{button})*)(?!,\s+then\s+\*\*)"
    live = False

    def link(found: re.Match[str]) -> str:
        name = views[" ".join(found[1].split())]
        return f"[**{name}**](#{anchor(name)})"

    def step(found: re.Match[str]) -> str:
        name = names.get(found["query"] or "")
        text = OPENING if found["text"] == "Reset" else found["text"]
        return f"[**{text}**](#{anchor(name)})" if name else f"**{text}**"

    def labelled(found: re.Match[str]) -> str:
        nonlocal live
        sentence = found[0].lstrip("-\n ")
        was_live, live = live, bool(_HANDLING.search(" ".join(sentence.split())))
        label = "*In the live lesson:* " if live and not was_live else ""
        return found[0].removesuffix(sentence) + label + sentence

    linked = re.sub(clicks, lambda found: f"See {re.sub(button, link, found['all'])}", markdown)
    linked = re.sub(rf"\b([Cc])lick(?=\s+{STEP.pattern})", lambda found: _SEE[found[1]], linked)
    return _SENTENCE.sub(labelled, STEP.sub(step, linked))
