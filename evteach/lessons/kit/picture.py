"""A lesson's picture: small quick frames while a control moves, and a sharp one at rest."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, cached_property, partial
from operator import call
from typing import Any, Generic, NamedTuple, TypeVar

from matplotlib.axes import Axes
from PIL import Image

from evteach.lessons.kit import shelf
from evteach.lessons.kit.controls import State
from evteach.lessons.kit.crowd import Crowd
from evteach.lessons.kit.lesson import Lesson
from evteach.lessons.kit.teaching import Guess
from evteach.plots.frames import encoding
from evteach.plots.frames.canvas import Canvas
from evteach.plots.frames.overlays import Ghost, draw_guess
from evteach.plots.layout import LARGE_TYPE, NARROW, WIDE, Layout, image

R = TypeVar("R")

Drawing = tuple[Callable[..., None], Layout, tuple[float, ...]]
"""The arguments of `Canvas.paint`."""

_GUESSES = 330  # pixels across a plot of the room's guesses


class Scene(NamedTuple):
    """All that a picture shows besides a result."""

    layout: Layout
    ghosts: list[Ghost]
    guess: tuple[Guess, float] | None = None
    crowd: Crowd | None = None

    def drawing(self, lesson: Lesson[Any], result: Any) -> Drawing:
        """The result in this scene, with room added for any plot of the room's guesses."""
        layout, widths = self.layout, lesson.columns(result)
        if self.crowd and self.crowd.apart:
            widths = *widths, sum(widths) * _GUESSES / layout.width
            layout = layout if layout.stacked else replace(layout, width=layout.width + _GUESSES)
        return partial(self._draw, lesson, result), layout, widths

    def _draw(self, lesson: Lesson[Any], result: Any, *axes: Axes) -> None:
        lesson.draw(result, *axes[: len(lesson.columns(result))])
        for ghost, ax in zip(self.ghosts, axes, strict=False):
            ghost.draw(ax)
        if self.guess:
            asked, value = self.guess
            if asked.plot is not None:
                draw_guess(axes[asked.plot], asked.along, value, asked.complement)
        if self.crowd:
            self.crowd.draw(*axes)


class Painting:
    """A quick frame of a `drawing`, as an `image` file. `obtain` makes that, or has it already."""

    def __init__(
        self,
        scene: Scene,
        drawing: Drawing,
        canvas: Canvas,
        obtain: Callable[[Callable[[], encoding.Encoded]], encoding.Encoded],
    ) -> None:
        self.scene, self.drawing, self._canvas = scene, drawing, canvas
        self.image = obtain(lambda: encoding.quick(self.pixels))

    @cached_property
    def pixels(self) -> Image.Image:
        """The frame without loss."""
        return self._canvas.paint(*self.drawing)


class Picture(Generic[R]):
    """Draws a lesson's results, over any pinned `ghosts` and under any `guess` or `crowd`."""

    painting: Painting
    """The last quick frame."""

    def __init__(self, lesson: Lesson[R]) -> None:
        self.layout, self._dense = WIDE, False
        self.ghosts: list[Ghost] = []
        self.guess: tuple[Guess, float] | None = None
        self.crowd: Crowd | None = None
        self._lesson, self._canvas = lesson, cache(Canvas)

    def fit(
        self, projector: bool, width: float = WIDE.width, density: float = 1, docked: float = False
    ) -> bool:
        """Suit a place of this `width` and pixel `density`. Return whether that is a change.

        A picture that is `docked` by the chapter has no height for a stack of plots.
        """
        before = self.layout, self._dense
        large = projector or width < LARGE_TYPE.width  # a picture that is shrunk needs it too
        self.layout = NARROW if width < 480 and not docked else LARGE_TYPE if large else WIDE
        self._dense = width * density > 1.05 * self.layout.width
        return (self.layout, self._dense) != before

    def quick(self, result: R, ready: Painting | None = None) -> encoding.Encoded:
        """A frame for a picture that is moving. One that is `ready` serves if it is up to date."""
        scene = self._scene(self.layout)
        self.painting = ready if ready and ready.scene == scene else self._paint(result, scene)
        return self.painting.image

    def bare(self, result: R, final_for: State | None = None) -> Painting:
        """The frame as a move would leave it, with no guesses. This picture stays as it is.

        A class shares the frame of a result that is `final_for` some settings.
        """
        scene = Scene(self.layout, self.ghosts)
        if final_for is None or self.ghosts:
            return self._paint(result, scene)
        return self._paint(
            result, scene, partial(shelf.frame, self._lesson, final_for, self.layout)
        )

    def sharp(self) -> encoding.Encoded:
        """The last quick frame without loss, at the screen's resolution."""
        pixels = self.painting.pixels  # if they are painted only now, the next move finds the axes
        if self._dense:
            pixels = self._canvas(2).paint(*self.painting.drawing)
        return encoding.exact(pixels)

    def saved(self, width: int = WIDE.width) -> bytes:
        """The last quick frame as a small PNG of at most this width."""
        return encoding.portable(self.painting.pixels, width).data

    def for_print(self, result: R) -> bytes:
        """The picture as a PNG with twice the pixels each way."""
        painted = self._canvas(2).paint(*self._scene(WIDE).drawing(self._lesson, result))
        return encoding.portable(painted, painted.width).data

    def pin(self, result: R) -> None:
        """Keep `result` as a ghost behind the pictures to come."""
        self.ghosts = [Ghost.of(ax) for ax in self._lesson.figure(result).axes]

    def export(self, result: R, suffix: str) -> bytes:
        """The picture, with any ghost and guess, as a ``png`` or ``svg`` file."""
        draw, layout, widths = self._scene(WIDE).drawing(self._lesson, result)
        return image(layout.figure(draw, widths), suffix)

    def _scene(self, layout: Layout) -> Scene:
        return Scene(layout, self.ghosts, self.guess, self.crowd)

    def _paint(self, result: R, scene: Scene, obtain: Callable[..., Any] = call) -> Painting:
        return Painting(scene, scene.drawing(self._lesson, result), self._canvas(1), obtain)


def thumbnail(lesson: Lesson[R]) -> bytes:
    """The opening view as a small PNG, for the start page."""
    picture = Picture(lesson)
    picture.quick(lesson.run())
    return picture.saved(640)
