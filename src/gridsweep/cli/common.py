"""Options and displays that several commands share."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import click
import rich.progress
from rich.console import Console

from gridsweep.grid import Progress

QUIET_SECONDS = 0.5  # A job shorter than this shows no bar.

on_option = click.option(
    "--on",
    default="cpu",
    show_default=True,
    metavar="cpu|sim|PORT",
    help="Where to run: this CPU, the simulated gateware, or a board's serial port.",
)
verify_option = click.option(
    "--verify/--no-verify",
    default=True,
    show_default=True,
    help="Check a hardware result against the reference.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """Draw a bar on standard error, if that is a terminal and the job takes a while."""
    console = Console(stderr=True)
    bar = rich.progress.Progress(
        console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
    )
    task = bar.add_task(label)
    show_at = time.monotonic() + QUIET_SECONDS

    def report(done: int, total: int) -> None:
        bar.update(task, completed=done / max(total, 1), total=1)
        if time.monotonic() > show_at:
            bar.start()

    try:
        yield report
    finally:
        if bar.live.is_started:
            bar.stop()
