"""Frames as bytes: small and quick while a control moves, and without loss at rest."""

import io
from typing import Any, NamedTuple

import numpy as np
from matplotlib.colors import to_rgba_array
from PIL import Image

from evteach.plots import style

FRAME_BYTES = 28_000
"""A moving frame should be about this small, so that a drag keeps up on a slow line."""


class Encoded(NamedTuple):
    """An image file and its format."""

    format: str
    data: bytes


def quick(frame: Image.Image) -> Encoded:
    """The frame in the style's own tints, which is quickest, or with loss if that is too large."""
    tinted = frame.quantize(palette=_TINTS, dither=Image.Dither.NONE)
    encoded = _encode(tinted, "png", compress_level=1)
    if len(encoded.data) <= FRAME_BYTES:
        return encoded
    return _encode(frame, "webp", method=0, quality=30)


def exact(frame: Image.Image) -> Encoded:
    """The frame without loss."""
    return _encode(frame, "webp", method=0, quality=20, lossless=True)


def portable(frame: Image.Image, width: int) -> Encoded:
    """The frame within this width, in the one format that every viewer of notebooks shows."""
    (small := frame.copy()).thumbnail((width, frame.height), Image.Resampling.LANCZOS)
    few = small.quantize(method=Image.Quantize.FASTOCTREE)
    few.putpalette([255 if level > 253 else level for level in few.getpalette() or ()])  # for white
    return _encode(few, "png", compress_level=3)


def _encode(frame: Image.Image, kind: str, **options: Any) -> Encoded:
    frame.save(file := io.BytesIO(), kind, **options)
    return Encoded(kind, file.getvalue())


def _tints() -> Image.Image:
    """A palette of each color in a dozen strengths, on white and on the faint grey of bands."""
    names = [style.BLUE, style.ORANGE, style.GREEN, style.RED, style.SKY, style.PURPLE]
    inks = to_rgba_array([*names, style.INK, style.GREY])[:, None, :3]
    grounds = to_rgba_array(["white", style.FAINT])[:, None, None, :3]
    mixed = grounds + np.r_[0:1:11j, 0.15, 0.25][:, None] * (inks - grounds)
    palette = Image.new("P", (1, 1))
    palette.putpalette(
        np.unique((255 * mixed).round().reshape(-1, 3), axis=0).astype("u1").tobytes()
    )
    return palette


_TINTS = _tints()
