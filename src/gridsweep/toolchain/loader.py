"""Put a bitstream on a board with openFPGALoader."""

import shutil
import subprocess
from pathlib import Path

from gridsweep.errors import GridsweepError
from gridsweep.hdl.boards.table import Board

PROGRAM = "openFPGALoader"


def find_loader() -> str:
    if path := shutil.which(PROGRAM):
        return path
    raise GridsweepError(
        f"flashing needs {PROGRAM}, which is not on the PATH: `apt install openfpgaloader`, "
        "`brew install openfpgaloader`, or see https://trabucayre.github.io/openFPGALoader"
    )


def load(board: Board, bitstream: Path, *, permanent: bool = False) -> bool:
    """Load the bitstream, and return whether it went to flash and so outlasts the power."""
    to_flash = permanent or not board.loads_sram
    command = [find_loader(), "--board", board.loader]
    if not board.dfu_id:  # A DFU bootloader decides for itself.
        command.append("--write-flash" if to_flash else "--write-sram")
    if status := subprocess.run([*command, str(bitstream)], check=False).returncode:
        advice = (
            "hold the board's button while you plug it in" if board.dfu_id else "check the cable"
        )
        raise GridsweepError(
            f"{PROGRAM} failed with status {status}; {advice}, and on Linux install its udev rules"
        )
    return to_flash
