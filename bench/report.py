"""Time code, and write a benchmark's table into the docs."""

import re
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def best_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The least CPU time of several runs, which a busy machine disturbs least."""
    timings = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        timings.append(time.process_time() - start)
    return min(timings)


def duration(seconds: float) -> str:
    for unit, size in (("h", 3600), ("min", 60), ("s", 1), ("ms", 1e-3), ("µs", 1e-6)):
        if seconds >= size:
            return f"{float(f'{seconds / size:.3g}'):g} {unit}"
    return f"{seconds * 1e9:.0f} ns"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


def publish(name: str, text: str) -> None:
    """Print ``text`` and put it between ``<!-- bench:name -->`` and ``<!-- /bench -->``."""
    print(text, end="\n\n", flush=True)
    region = re.compile(rf"(<!-- bench:{re.escape(name)} -->\n).*?(<!-- /bench -->)", re.DOTALL)
    pages = [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]
    marked = [page for page in pages if region.search(page.read_text("utf-8"))]
    if not marked:
        raise LookupError(f"no page has a place for the table {name!r}")
    for page in marked:
        updated = region.sub(lambda marks: f"{marks[1]}{text}\n{marks[2]}", page.read_text("utf-8"))
        page.write_text(updated, "utf-8")
