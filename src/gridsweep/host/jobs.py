"""What to ask of a core: the request's bytes, what it needs, and how long it may take."""

import math
from dataclasses import dataclass

from gridsweep import protocol
from gridsweep.errors import InputError
from gridsweep.grid import Grid
from gridsweep.host.limits import Limits
from gridsweep.protocol import BOUND_BITS, JOB_HEADER, Command, Tag

MAX_SIDE = 2 ** (8 * JOB_HEADER["rows"]) - 1


@dataclass(frozen=True)
class Job:
    """A job that is not yet known to fit a core, so its bytes are made only on request."""

    command: Command
    rows: int
    columns: int
    grid: Grid | None = None
    modulus: int = 0
    bounds: tuple[int, int] | None = None
    """The first and last high-bit values of a counter's slice."""

    def needs(self) -> Limits:
        match self.command:
            case Command.COUNTER:
                return {Tag.COUNTER_STEPS: self.rows + self.columns}
            case Command.TREE:
                return {Tag.TREE_STEPS: self.rows + self.columns}
            case Command.MEMO:
                if self.rows > MAX_SIDE:
                    raise InputError(
                        f"the memo core takes at most {MAX_SIDE} steps down, not {self.rows}; "
                        "use --on cpu"
                    )
                return {
                    Tag.MEMO_WIDTH: self.columns + 1,
                    Tag.MEMO_MODULUS_BITS: self.modulus.bit_length(),
                }
            case Command.SWEEP:
                return {Tag.SWEEP_WIDTH: self.columns}
            case Command.EXACT:
                return {Tag.EXACT_WIDTH: self.columns, Tag.EXACT_HEIGHT: self.rows}
            case Command.IDENTIFY:
                return {}

    def request(self) -> bytes:
        mapped = self.command == Command.MEMO and self.grid is not None
        high, low = self.bounds or (0, 0)
        header = protocol.pack(
            JOB_HEADER,
            command=self.command,
            flags=mapped or self.bounds is not None,
            rows=self.rows,
            columns=self.columns,
            options=self.modulus | high | low << BOUND_BITS,
        )
        return header if self.grid is None else header + protocol.map_bytes(self.grid)

    def work(self, limits: Limits) -> int:
        """The size of the job, in the unit of its core's progress reports."""
        match self.command:
            case Command.COUNTER if self.bounds:
                return self.bounds[0] - self.bounds[1] + 1
            case Command.COUNTER:
                halved = self.rows == self.columns
                return 2 ** max(self.rows + self.columns - halved - limits[Tag.COUNTER_FOLD], 0)
            case Command.TREE:
                return math.comb(self.rows + self.columns, self.rows)
            case _:
                return self.rows + 1

    def most_clocks(self, limits: Limits) -> int:
        """A generous bound, past which the core is faulty and would never finish."""
        cells = (self.rows + 1) * (self.columns + 1)
        match self.command:
            case Command.COUNTER | Command.TREE:
                return 4 * self.work(limits)
            case Command.EXACT:
                return 64 * cells**2
            case _:
                return 64 * cells


def merge_job(command: Command, grid: Grid) -> Job:
    return Job(command, *grid.shape, grid=grid)
