"""The file suffix of USB Device Firmware Upgrade 1.1, appendix B."""

import struct
import zlib

ANY_DEVICE_RELEASE = 0xFFFF
DFU_VERSION = 0x0100
SUFFIX_BYTES = 16


def with_suffix(firmware: bytes, vendor: int, product: int) -> bytes:
    fields = (ANY_DEVICE_RELEASE, product, vendor, DFU_VERSION, b"UFD", SUFFIX_BYTES)
    body = firmware + struct.pack("<HHHH3sB", *fields)
    return body + struct.pack("<I", zlib.crc32(body) ^ 0xFFFF_FFFF)  # No final inversion.
