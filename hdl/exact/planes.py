"""What is kept for each grid point, and how a word of points moves through the core.

Point (x, y) is the top left corner of cell (x, y). It lies on one horizontal and one vertical
*line*: a longest stretch of edges that have a set cell on both sides, which may be just that
point. A line with a reflex corner at each end is a chord. Every point of a line holds a copy of
the line's state, so nothing needs a pointer or a name.
"""

from dataclasses import dataclass
from typing import Any

from amaranth.hdl import Module, Signal
from amaranth.lib import data, wiring
from amaranth.lib.wiring import Out
from amaranth.utils import ceil_log2

SHAPE = ("cells", "across")
"""Fixed for a map: the cell is set; the point is joined to the next on its right."""

VERTICAL = ("free", "reached")
"""The vertical line is a chord with no mate; it is in the forest."""

HORIZONTAL = ("live", "tagged")
"""The horizontal line is in the forest if ``live``, and a root if ``tagged`` too. If only
``tagged``, it is *taken*: out of use until the forest is cleared."""

CROSSING = ("mate", "parent")
"""The two lines here are matched; the forest reached the vertical one from here."""

MARKS = VERTICAL + HORIZONTAL + CROSSING

READ_CLOCKS = 2
"""From an address to its word: a clock in the memory, and one to cross the chip."""

ROW_CLOCKS = 4
"""The least from a word to the same word of the next row, which needs its result."""

NO_COLLISIONS: dict[str, Any] = {"no_rw_check": 1}
"""Tells synthesis that no word of a memory is wanted on the clock that writes it."""


@dataclass(frozen=True)
class Geometry:
    """The largest map, and how many points of a row (``lanes``) share a word of the store."""

    max_width: int
    max_height: int
    lanes: int

    @property
    def word_bits(self) -> int:
        return ceil_log2(-(-self.max_width // self.lanes))

    @property
    def place(self) -> data.StructLayout:
        """A word's address. At least a bit of each field keeps every port in the Verilog."""
        bits = {"word": self.word_bits, "y": ceil_log2(self.max_height)}
        return data.StructLayout({name: max(1, width) for name, width in bits.items()})

    @property
    def corner(self) -> data.StructLayout:
        """A map's size, as the position of its last cell."""
        x_bits = ceil_log2(self.lanes) + self.place["word"].width
        return data.StructLayout({"x": x_bits, "y": self.place["y"].width})

    @property
    def slot(self) -> data.StructLayout:
        """A word's turn in a pass.

        ``row_end`` marks the row's last turn. ``follows`` is set if the row before in this pass
        was the neighbouring one, and ``listed`` if the pass was bound to visit this row.
        """
        flags = dict.fromkeys(("valid", "row_end", "follows", "listed"), 1)
        return data.StructLayout({"place": self.place, **flags})

    def planes(self, *names: str, **more: wiring.Member) -> wiring.Signature:
        """A bit for each lane under each name."""
        return wiring.Signature({name: Out(self.lanes) for name in names} | more)

    def word(self) -> wiring.Signature:
        """A stored word. ``west`` is the cell to the left of its first."""
        return self.planes(*SHAPE, *MARKS, west=Out(1))

    def loading(self) -> wiring.Signature:
        return self.planes(*SHAPE, "free", "live", west=Out(1), place=Out(self.place), valid=Out(1))

    def update(self) -> wiring.Signature:
        return self.planes(*MARKS, place=Out(self.place), valid=Out(1))


def delayed(m: Module, slot: data.View, clocks: int) -> list[data.View]:
    """``slot`` now, a clock ago and so on."""
    slots: list[Any] = [slot]
    for clock in range(1, clocks + 1):
        slots.append(Signal(slot.shape(), name=f"slot{clock}"))
        m.d.sync += slots[-1].eq(slots[-2])
    return slots
