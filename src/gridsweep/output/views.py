"""Shapes for people: as a picture's panel, and as text in a terminal."""

import string
from itertools import cycle

import numpy as np
from rich.console import Console
from rich.text import Text

from gridsweep.output.picture import Boxes, Lines, Panel
from gridsweep.output.picture.marks import ACCENT, INK, PALETTE
from gridsweep.output.shapes import Shapes

MAX_VIEW_ROWS = 64
BASIC_COLOURS = [f"color({number})" for number in (4, 3, 2, 1, 5, 6, 12, 11, 10, 9, 13, 14)]
LETTERS = string.ascii_uppercase + string.ascii_lowercase


def panel(shapes: Shapes) -> Panel:
    """Coloured by rectangle, or by material if there are materials."""
    colours = _material_colours(shapes)
    layers: list[Boxes | Lines] = []
    for part in shapes.parts:
        fill = PALETTE if part.material is None else colours[part.material]
        if part.outlines is None:
            layers.append(Boxes(part.rectangles, fill))
        else:
            layers.append(Boxes(part.rectangles, PALETTE[0] if fill is PALETTE else fill, None))
    loops = [loop for outline in shapes.outlines or () for loop in outline.loops]
    layers.append(Lines([np.vstack([loop, loop[:1]]) for loop in loops], INK, 1.5))
    platforms = [box for part in shapes.parts if part.one_way for box in part.rectangles.tolist()]
    layers.append(Lines([[(x, y), (x + w, y)] for x, y, w, _ in platforms], ACCENT, 4))

    legend = {name or "(none)": colours[name] for name in list(colours)[: len(PALETTE)]}
    legend |= {"one-way edge": ACCENT} if platforms else {}
    name = shapes.tile_map.path.name if shapes.tile_map.path else "standard input"
    return Panel(shapes.tile_map.grid, layers, f"{name}: {shapes.summary}", legend=legend)


def show(shapes: Shapes, console: Console) -> None:
    """Print a map that fits, two characters a cell. Without colour, letters mark the rectangles."""
    height, width = shapes.tile_map.grid.shape
    if height > MAX_VIEW_ROWS or 2 * width > console.width:
        return
    coloured = console.color_system is not None and not console.no_color
    palette = PALETTE if console.color_system in ("256", "truecolor") else BASIC_COLOURS
    marks = np.full((height, width), -1)
    for number, (x, y, w, h) in enumerate(shapes.rectangles.tolist()):
        around = marks[max(y - 1, 0) : y + h + 1, max(x - 1, 0) : x + w + 1]
        choices = np.roll(np.arange(len(palette if coloured else LETTERS)), -number)
        marks[y : y + h, x : x + w] = choices[np.isin(choices, around).argmin()]  # No neighbour's.
    for row in marks.tolist():
        line = Text()
        for mark in row:
            if mark < 0:
                line.append(". ", "dim")
            elif coloured:
                line.append("  ", f"on {palette[mark]}")
            else:
                line.append(f"{LETTERS[mark]} ")
        if not coloured:
            line.rstrip()
        console.print(line)


def _material_colours(shapes: Shapes) -> dict[str, str]:
    materials = dict.fromkeys(part.material for part in shapes.parts if part.material is not None)
    return dict(zip(materials, cycle(PALETTE), strict=False))
