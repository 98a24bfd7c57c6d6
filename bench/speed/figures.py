"""Check a result, and put a figure into words."""

from gridsweep.errors import MismatchError


def check(what: str, found: object, expected: object) -> None:
    if found != expected:
        raise MismatchError(f"{what} gave {found}, not {expected}")


def rounded(number: float) -> str:
    return f"{float(f'{number:.3g}'):g}"


def rate(each_second: float) -> str:
    prefix, size = ("G", 1e9) if each_second >= 1e9 else ("M", 1e6)
    return f"{rounded(each_second / size)} {prefix}/s"


def versus(ours: float, theirs: float) -> str:
    """How one time stands to another, so that a loss is as plain as a win."""
    ratio, word = (theirs / ours, "faster") if ours <= theirs else (ours / theirs, "slower")
    return f"{float(f'{ratio:.2g}'):g}× {word}"
