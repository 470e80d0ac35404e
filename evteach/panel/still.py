"""Widgets as plain HTML, which stands in a page until they come alive in its place.

It has their classes and their look, and none of it can be used. A widget of our own making gives
its inner HTML through a method ``still()``.
"""

import io
from base64 import b64encode
from copy import copy
from html import escape
from importlib.resources import files
from typing import Any

import ipywidgets as w
from PIL import Image

from evteach.lessons.kit.visit import Visit
from evteach.panel.panel import Panel
from evteach.plots.frames.encoding import Encoded

_SCREENS = {513: 400, 1131: 600, None: 968}
"""Up to each width of screen, a width of the picture's place that gets the same layout."""


def still(widget: w.Widget) -> str:
    """The HTML of a widget, and of all inside it."""
    css = files(__package__).joinpath("still.css").read_text("utf-8")
    return f"<style>{css}</style>{_html(widget, None)}"


def _html(widget: Any, visit: Visit[Any] | None) -> str:
    own = escape(" ".join(getattr(widget, "_dom_classes", ())))

    def div(kind: str, inside: str) -> str:
        return f'<div class="jupyter-widgets {kind} {own}">{inside}</div>'

    match widget:
        case w.Box():
            visit = widget.visit if isinstance(widget, Panel) else visit
            return div("widget-box", "".join(_html(child, visit) for child in widget.children))
        case w.HTML():
            content = f'<div class="widget-html-content">{widget.value}</div>'
            return div("widget-inline-hbox widget-html", content)
        case w.Button():
            return _button(f"jupyter-widgets {own}", widget.description)
        case w.ToggleButtons():
            tabs = enumerate(_labels(widget))
            row = "".join(
                _button("mod-active" if k == widget.index else "", text) for k, text in tabs
            )
            return div("widget-toggle-buttons", f"<div>{row}</div>")
        case w.Dropdown():
            chosen = f"<select disabled><option>{escape(widget.label or '')}</select>"
            return div("widget-inline-hbox widget-dropdown", chosen)
        case w.Text():
            box = f'<input type="text" value="{escape(widget.value)}" disabled>'
            return div("widget-inline-hbox", box)
        case w.Checkbox():
            tick = f'<input type="checkbox" disabled{" checked" * widget.value}>'
            label = f'<label class="widget-label-basic">{tick}{escape(widget.description)}</label>'
            return div("widget-inline-hbox", label)
        case w.IntSlider():
            share = (widget.value - widget.min) / max(widget.max - widget.min, 1)
            handle = f'<div class="noUi-handle" style="left: calc({share:.1%} - 10px)"></div>'
            track = f'<div class="slider-container"><div class="noUi-target">{handle}</div></div>'
            return div("widget-inline-hbox widget-hslider", track)
        case w.FloatProgress():
            bar = f'<div class="progress-bar" style="width: {widget.value:.0%}"></div>'
            return div("widget-inline-hbox widget-hprogress", f'<div class="progress">{bar}</div>')
        case w.Image() if visit and not visit.veiled:
            return _picture(visit, own)
        case _ if hasattr(widget, "still"):
            css = getattr(widget, "_css", "")
            return f'<div class="{own}">{widget.still()}</div>' + (css and f"<style>{css}</style>")
    return ""


def _labels(widget: Any) -> list[str]:
    return [each[0] if isinstance(each, tuple) else str(each) for each in widget.options]


def _button(classes: str, text: str) -> str:
    return f'<button class="jupyter-button {classes}" disabled>{escape(text)}</button>'


def _picture(visit: Visit[Any], classes: str) -> str:
    """The picture in each of its layouts, for the browser to choose from."""
    if visit.stale:  # the result in hand may be one that cannot be drawn
        return f'<img class="{classes}" alt="" src={_source(visit.frame.image)[0]}>'
    picture, tags = copy(visit.picture), []
    for screen, width in _SCREENS.items():
        picture.fit(visit.modes["projector"], width)
        picture.quick(visit.result)
        source, size = _source(picture.sharp())
        if screen:
            tags.append(f'<source media="(max-width: {screen}px)" {size} srcset={source}>')
        else:
            alt = escape(visit.frame.sentence)
            tags.append(f'<img class="{classes}" alt="{alt}" {size} src={source}>')
    return f"<picture>{''.join(tags)}</picture>"


def _source(image: Encoded) -> tuple[str, str]:
    """A small copy of the image as a quoted address, and the attributes that give its size."""
    pixels, file = Image.open(io.BytesIO(image.data)), io.BytesIO()
    pixels.save(file, "webp", quality=60, method=2)
    address = f'"data:image/webp;base64,{b64encode(file.getvalue()).decode()}"'
    return address, f'width="{pixels.width}" height="{pixels.height}"'
