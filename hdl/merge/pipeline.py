"""What the stages of the row pipeline share.

The row pipeline takes a word a clock and stalls only as a whole. Between its components a
``slot`` says what a word is, and comes ``LEAD`` clocks before that word: time to read a memory.
"""

from typing import Any, ClassVar

from amaranth.hdl import Cat, Module, Mux, Signal, Value
from amaranth.lib import data, memory, wiring
from amaranth.lib.wiring import In, Out

LEAD = 2


def row_bus(word_width: int, max_width: int, names: tuple[str, ...]) -> wiring.Signature:
    """A slot and the named words. Each row ends with a clear cell, so it may take a word more."""
    slot = {
        "valid": 1,
        "index": max(1, (max_width // word_width).bit_length()),
        "first_row": 1,
        "row_end": 1,
        "job_end": 1,  # Comes in a slot of its own, without valid.
        "refused": 1,
    }
    words = dict.fromkeys(names, Out(word_width))
    return wiring.Signature({"slot": Out(data.StructLayout(slot)), **words})


class RowStage(wiring.Component):
    """A component of the row pipeline, with the words ``takes`` on ``i`` and ``gives`` on ``o``."""

    takes: ClassVar[tuple[str, ...]]
    gives: ClassVar[tuple[str, ...]]
    lag: ClassVar[int]
    """The rows by which its output trails its input."""

    i: Any
    o: Any

    def __init__(self, *, word_width: int, max_width: int) -> None:
        self.word_width, self.words = word_width, max_width // word_width + 1
        i, o = (row_bus(word_width, max_width, names) for names in (self.takes, self.gives))
        super().__init__({"i": In(i), "o": Out(o)})


def register(m: Module, value: Value, name: str, clocks: int = 1) -> Signal:
    """``value`` as it was ``clocks`` ago. A slot says when it counts, so it needs no reset."""
    for _ in range(clocks):
        later = Signal(len(value), name=name, reset_less=True)
        m.d.sync += later.eq(value)
        value = later
    assert isinstance(value, Signal)
    return value


def wire(m: Module, value: Value, name: str) -> Signal:
    """A name for ``value``, so that it is built once however often it is used."""
    signal = Signal(len(value), name=name)
    m.d.comb += signal.eq(value)
    return signal


def apart(m: Module, name: str | None = None) -> Module:
    """A submodule that is synthesised by itself.

    Yosys saves cells by making every path as slow as the slowest that it sees, on any clock.
    """
    inner = Module()
    inner.d.comb += Signal(name="apart", attrs={"keep_hierarchy": 1}).eq(1)
    if name is None:
        m.submodules += inner
    else:
        m.submodules[name] = inner
    return inner


def slot_stages(m: Module, slot: data.View, last: int) -> dict[int, data.View]:
    """The slot of the word in each stage. A component's input words are in stage 0."""
    stages = {-LEAD: slot}
    for stage in range(1 - LEAD, last + 1):
        stages[stage] = data.View(
            slot.shape(), Signal(slot.shape().size, name=f"slot{stage + LEAD}")
        )
        m.d.sync += stages[stage].eq(stages[stage - 1])
    return stages


def west(m: Module, cells: Value, slot: data.View) -> Signal:
    """Each cell's left neighbour, which for bit 0 is in the word before."""
    before = Signal()
    with m.If(slot.valid):
        m.d.sync += before.eq(cells[-1])
    return wire(m, Cat(before, cells[:-1]), "west")


class RowMemory:
    """A word for each place in a row: what one row writes there, the next one reads."""

    def __init__(self, m: Module, name: str, width: int, slot: data.View) -> None:
        """``word`` belongs to ``slot``, ``LEAD`` clocks later. It is clear in a map's first row."""
        self._m = m
        # The pacer keeps reads clear of writes. Told so, synthesis adds no logic for a collision.
        m.submodules[name] = self._memory = memory.Memory(
            shape=width,
            depth=2 ** len(slot.index),
            init=[],
            attrs={"no_rw_check": "1"},
        )
        port = self._memory.read_port(domain="comb")
        m.d.comb += port.addr.eq(slot.index)
        stored = register(m, port.data, f"{name}_stored")
        self.word = register(m, Mux(register(m, slot.first_row, "first_row"), 0, stored), name)

    def write(self, word: Value, slot: data.View) -> None:
        port = self._memory.write_port()
        self._m.d.comb += [port.addr.eq(slot.index), port.data.eq(word), port.en.eq(slot.valid)]


def earlier_rows(
    m: Module, name: str, word: Value, slots: dict[int, data.View], stage: int, rows: int
) -> list[Signal]:
    """For a word in ``stage``, the words at the same place one row up, two rows up and so on."""
    words = []
    for distance in range(1, rows + 1):
        row = RowMemory(m, f"{name}_up{distance}", len(word), slots[stage - LEAD])
        row.write(word, slots[stage])
        words.append(word := row.word)
    return words
