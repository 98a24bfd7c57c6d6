"""Frames on the wire: flags, escapes and the checksum."""

import re
import zlib

from gridsweep.protocol import CRC_BYTES, ESCAPE, ESCAPE_MASK, FLAG

BOUNDARY = bytes([FLAG])
SPECIAL = re.compile(b"[%s]" % re.escape(bytes([FLAG, ESCAPE])))
ESCAPED = re.compile(re.escape(bytes([ESCAPE])) + b"(.)", re.DOTALL)
LONGEST = 4096  # Far more than any frame; bounds what a foreign device can make us keep.


def checksum(body: bytes) -> bytes:
    return zlib.crc32(body).to_bytes(CRC_BYTES, "little")


def encode(body: bytes) -> bytes:
    plain = body + checksum(body)
    escaped = SPECIAL.sub(lambda byte: bytes([ESCAPE, byte[0][0] ^ ESCAPE_MASK]), plain)
    return BOUNDARY + escaped + BOUNDARY


class Decoder:
    """Finds the intact frames in bytes that come in any pieces."""

    def __init__(self) -> None:
        self._unfinished = b""

    def feed(self, data: bytes) -> list[bytes]:
        *finished, unfinished = (self._unfinished + data).split(BOUNDARY)
        self._unfinished = unfinished[-LONGEST:]
        frames = (ESCAPED.sub(lambda pair: bytes([pair[1][0] ^ ESCAPE_MASK]), f) for f in finished)
        split = ((frame[:-CRC_BYTES], frame[-CRC_BYTES:]) for frame in frames)
        return [body for body, crc in split if body and crc == checksum(body)]
