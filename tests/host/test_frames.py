import random

from gridsweep.host import frames


def test_a_frame_has_flags_escapes_and_the_standard_crc():
    assert frames.encode(b"123456789") == b"~123456789\x26\x39\xf4\xcb~"
    assert frames.encode(b"\x7e\x7d").startswith(b"\x7e\x7d\x5e\x7d\x5d")


def test_frames_survive_any_split_and_noise_between_them():
    rng = random.Random(0)
    bodies = [bytes(rng.choices(b"\x7e\x7d\x5e\x5d\n\0", k=rng.randint(1, 30))) for _ in range(99)]
    wire = b"".join(frames.encode(body) + rng.randbytes(3) for body in bodies)
    decoder = frames.Decoder()
    assert [body for byte in wire for body in decoder.feed(bytes([byte]))] == bodies


def test_no_flipped_bit_gets_through():
    wire = frames.encode(b"\x01rectangles\x7e")
    for bit in range(8 * len(wire)):
        flipped = (int.from_bytes(wire) ^ 1 << bit).to_bytes(len(wire))
        assert frames.Decoder().feed(flipped) == []


def test_a_line_held_low_is_no_frame():
    assert frames.Decoder().feed(b"~\0\0\0\0~") == []
