from gridsweep.toolchain.dfu import with_suffix


def test_the_suffix_is_the_one_that_dfu_suffix_writes():
    from_dfu_suffix = bytes.fromhex("fffff05a091200015546441070d70d36")
    assert with_suffix(b"gridsweep", 0x1209, 0x5AF0) == b"gridsweep" + from_dfu_suffix
