"""The entry point: find the command, and turn each failure into one line and a status."""

import importlib
import logging
import os
import sys
import warnings
from collections.abc import Sequence

import click

from gridsweep.errors import GridsweepError

COMMANDS = [
    *("count", "merge", "compare", "check", "info", "path", "mesh"),
    *("build", "flash", "selftest", "serve", "export"),
]
INTERRUPTED = 130  # What a shell reports for Ctrl-C.


class LazyCommands(click.Group):
    """Import a command only when it runs, so that none waits for another's libraries."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        return importlib.import_module(f"gridsweep.cli.{cmd_name}").command


@click.group(cls=LazyCommands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="gridsweep", message="%(prog)s %(version)s")
def gridsweep() -> None:
    """Count lattice paths and merge tile maps, on a CPU or an FPGA.

    \b
    Examples:
      gridsweep count 20 --on sim
      gridsweep merge level.tmx --layer walls -o walls.svg
      gridsweep path level.txt 0.5,2.5 9.5,12.5 --radius 0.4
    """


def say(message: object) -> None:
    click.echo("gridsweep: " + " ".join(str(message).splitlines()), err=True)


class Notes(logging.Handler):
    """Tell the user of a wait that the package has logged."""

    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    logger = logging.getLogger("gridsweep")
    logger.handlers = [Notes()]
    logger.setLevel(logging.INFO)
    try:
        with warnings.catch_warnings():
            # Amaranth warns of any core that was made and then refused, at some later time.
            warnings.filterwarnings("ignore", ".* created but never used")
            warnings.showwarning = lambda message, *_, **__: say(f"warning: {message}")
            return gridsweep.main(arguments, "gridsweep", standalone_mode=False) or 0
    except click.exceptions.NoArgsIsHelpError as usage:
        usage.show()
        return usage.exit_code
    except click.ClickException as error:
        say(error.format_message())
        return error.exit_code
    except GridsweepError as error:
        say(error)
        return error.exit_status
    except (click.Abort, KeyboardInterrupt):
        say("stopped")
        return INTERRUPTED
    except MemoryError:
        say("this job needs more memory than the machine has")
        return 1
    except OSError as error:
        say(f"{os.fsdecode(error.filename)}: {error.strerror}" if error.filename else error)
        return 1


if __name__ == "__main__":
    sys.exit(main())
