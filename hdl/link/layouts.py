"""The protocol's job header and records, as the gateware sees them."""

from amaranth.hdl import Cat, Const, Value, ValueLike
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from gridsweep import protocol
from gridsweep.protocol import Tag

JOB_HEADER = data.StructLayout({name: 8 * size for name, size in protocol.JOB_HEADER.items()})
RECORD = data.StructLayout({name: 8 * size for name, size in protocol.RECORD.items()})

WORKER = wiring.Signature(
    {
        "start": In(1),
        "header": In(JOB_HEADER),
        "request": In(stream.Signature(8)),
        "records": Out(stream.Signature(RECORD)),
    }
)
"""Whatever answers one command. ``start`` rises once the header is whole, and stays high."""


def record(tag: Tag, value: ValueLike) -> Value:
    return Cat(Const(tag, RECORD["tag"].width), Value.cast(value)[: protocol.VALUE_BITS])
