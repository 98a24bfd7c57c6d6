"""Check a result, and put a figure into words."""

from gridsweep.errors import MismatchError
from tools.benchmarks.report import duration

TIE = 1.5
"""Another CPU or compiler moves a ratio by this much, so a smaller one shows nothing."""


def check(what: str, found: object, expected: object) -> None:
    if found != expected:
        raise MismatchError(f"{what} gave {found}, not {expected}")


def rounded(number: float) -> str:
    return f"{float(f'{number:.3g}'):g}"


def rate(each_second: float) -> str:
    prefix, size = ("G", 1e9) if each_second >= 1e9 else ("M", 1e6)
    return f"{rounded(each_second / size)} {prefix}/s"


def ratio(number: float) -> str:
    return f"{float(f'{number:.2g}'):,g}"


def versus(ours: float, theirs: float) -> str:
    """How one time stands to another, so that a loss is as plain as a win."""
    times, word = (theirs / ours, "faster") if ours <= theirs else (ours / theirs, "slower")
    if ratio(times) == "1":
        return "a tie"
    return f"{ratio(times)}× {word}" + " (a tie)" * (times < TIE)


def time_versus(ours: float, theirs: float) -> str:
    return f"{duration(ours)}, {versus(ours, theirs)}"
