"""Place panels on a sheet, in pixels, the same way for every file format."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from gridsweep.output.names import printable
from gridsweep.output.picture.marks import Panel

MARGIN = 16
FONT_SIZE = 14
TITLE_HEIGHT = 24
CHARACTER_WIDTH = 0.56 * FONT_SIZE  # A generous mean for a sans-serif font.
MAX_CELL_PIXELS = 40
MAX_SHEET_PIXELS = 4096  # Past this a cell gets less than a pixel.
MIN_EDGED_CELL = 3  # In smaller cells a pixel-wide edge would hide the fill.


@dataclass(frozen=True)
class Frame:
    """A panel, the sheet position of its grid's top left, and its pixels for each cell."""

    panel: Panel
    title: str
    left: int
    top: int
    scale: float


@dataclass(frozen=True)
class Sheet:
    width: int
    height: int
    frames: Sequence[Frame]

    @classmethod
    def lay_out(
        cls, panels: Sequence[Panel], columns: int | None = None, panel_pixels: int | None = None
    ) -> Self:
        count = len(panels)
        columns = min(count, columns or (count if count <= 4 else math.ceil(math.sqrt(count))))
        wanted = panel_pixels or max(320, 1024 // columns)
        scales = [_scale(panel, wanted, MAX_SHEET_PIXELS // columns) for panel in panels]
        titles = [printable(panel.title) for panel in panels]
        slot = MARGIN + max(
            math.ceil(max(panel.grid.shape[1] * scale, len(title) * CHARACTER_WIDTH))
            for panel, scale, title in zip(panels, scales, titles, strict=True)
        )
        frames, top = [], MARGIN
        for first in range(0, count, columns):
            row = range(first, min(first + columns, count))
            top += TITLE_HEIGHT * any(titles[n] for n in row)
            frames += [
                Frame(panels[n], titles[n], MARGIN + (n - first) * slot, top, scales[n])
                for n in row
            ]
            top += MARGIN + max(math.ceil(len(panels[n].grid) * scales[n]) for n in row)
        return cls(MARGIN + columns * slot, top, frames)


def _scale(panel: Panel, wanted: int, most: int) -> float:
    """Whole pixels for each cell where they fit, so that all cells are the same size."""
    side = max(*panel.grid.shape, 1)
    return most / side if side > most else min(max(round(wanted / side), 1), MAX_CELL_PIXELS)
