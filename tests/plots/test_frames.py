import io

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

from evteach.plots import style
from evteach.plots.frames import encoding
from evteach.plots.frames.canvas import Canvas
from evteach.plots.layout import WIDE, image
from evteach.plots.lettering import Lettering, Line


def draw(ax):
    ax.axvspan(0.1, 0.3, color=style.GREEN, alpha=0.15, label="Band")
    ax.text(0.5, 0.5, "WWW Åg µ₀", color=style.RED, size=30, weight="bold", ha="center")
    ax.set(xlim=(0, 1), ylim=(0, 1), xlabel="Across", ylabel="Up", title="A title")


def blurred(pixels, block=8):
    height, width = (side // block for side in pixels.shape[:2])
    return pixels[..., :3].reshape(height, block, width, block, 3).mean(axis=(1, 3))


@pytest.mark.parametrize("scale", [1, 2])
def test_a_frame_is_matplotlibs_own_picture_to_within_a_pixel(scale):
    figure = WIDE.figure(draw, [1])
    figure.set_dpi(100 * scale)
    (canvas := FigureCanvasAgg(figure)).draw()
    theirs, ours = (
        np.asarray(canvas.buffer_rgba()),
        np.asarray(Canvas(scale).paint(draw, WIDE, [1])),
    )
    assert np.abs(blurred(ours) - blurred(theirs)).max() < 255 / 8


@pytest.mark.parametrize("look", [{"color": "red"}, {"alpha": 0.2}, {"linewidth": 9}])
@pytest.mark.parametrize("kind", ["plot", "bar", "scatter", "fill_between"])
def test_a_legend_follows_the_look_of_what_it_names(kind, look):
    def drawing(**look):
        return lambda ax: getattr(ax, kind)([0, 1], [1, 2], label="Same", **look)

    (used := Canvas()).paint(drawing(), WIDE, [1])
    assert used.paint(drawing(**look), WIDE, [1]) == Canvas().paint(drawing(**look), WIDE, [1])


def test_a_quick_frame_keeps_the_colors_of_the_style():
    frame = Canvas().paint(draw, WIDE, [1])
    encoded = encoding.quick(frame)
    decoded = Image.open(io.BytesIO(encoded.data)).convert("RGB")
    assert len(encoded.data) < encoding.FRAME_BYTES
    assert decoded.getpixel((0, 0)) == (255, 255, 255)
    assert np.abs(np.subtract(decoded.getpixel((250, 100)), frame.getpixel((250, 100)))).max() <= 2


def test_lettering_is_placed_as_text_is_and_reaches_every_kind_of_file():
    def lettered(ax):
        ax.add_artist(Lettering([Line(0.5, 0.5, "Åg, $1 or $2", 30, "bold", align=0.5)], room=400))

    def texted(ax):
        ax.text(0.5, 0.5, "Åg, $1 or $2", size=30, weight="bold", ha="center")

    ours, theirs = (np.asarray(Canvas().paint(each, WIDE, [1])) for each in (lettered, texted))
    assert np.abs(blurred(ours) - blurred(theirs)).max() < 255 / 2
    assert b"$1 or $2" in image(WIDE.figure(lettered, [1]), "svg")
    assert image(WIDE.figure(lettered, [1]), "pdf").startswith(b"%PDF")
