"""Take one top level to a bitstream, and skip each step whose inputs are unchanged."""

import dataclasses
import json
import logging
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

from gridsweep.errors import GridsweepError
from gridsweep.hdl.top.top import Shell
from gridsweep.toolchain import dfu, yowasp
from gridsweep.toolchain.checksums import digest, is_intact, seal
from gridsweep.toolchain.failure import ToolError
from gridsweep.toolchain.pins import refuse_blocked_pll
from gridsweep.toolchain.plan import NEXTPNR_LOG, NEXTPNR_REPORT, YOSYS_LOG, plan_build
from gridsweep.toolchain.report import (
    PlacementError,
    Report,
    as_sold,
    read_cells,
    read_clocks,
    read_crossings,
    refuse_full_chip,
)

OUTPUT = Path("build")  # Under the working folder.
NARROW_MISS = 0.1  # Another seed seldom gains more than this share of a cycle.

Announce = Callable[[str], object]


def silent(step: str) -> None:
    pass


class Flow:
    """The steps of one build, and its files, which are all in ``folder``.

    If ``seed`` finds no placement or narrowly misses timing, the next ``spare_seeds`` are tried.
    """

    def __init__(
        self,
        top: Shell,
        *,
        seed: int,
        folder: Path,
        spare_seeds: int = 0,
        announce: Announce = silent,
    ) -> None:
        self.top = top
        self.board = board = top.board
        self.seeds = list(range(seed, seed + spare_seeds + 1))
        self.folder = folder
        self.announce = announce

        self.plan = plan = plan_build(top)
        self.tools = {tool: yowasp.version(tool) for tool in (plan.yosys[0], plan.nextpnr[0])}
        self.digests = {seed: digest(plan, seed, self.tools, board.dfu_id) for seed in self.seeds}
        synthesis = digest(plan.sources, plan.yosys, self.tools)

        self.stamp = folder / f"{synthesis}.synthesised"
        self.netlist = folder / "top.json"
        self.routed = folder / ("top.asc" if board.is_ice40 else "top.config")
        self.packed = folder / ("top.bin" if board.is_ice40 else "top.bit")
        self.bitstream = folder / ("gridsweep" + (".dfu" if board.dfu_id else self.packed.suffix))
        self.report_file = folder / "report.json"
        self.log = folder / NEXTPNR_LOG

    def build(self) -> Report:
        """Leave a bitstream that met timing, or raise and leave none."""
        with self.lock():
            report = self.route()
            if fault := report.timing_fault():
                if report.missed_seeds:
                    fault += f", after seeds {self.seeds[0]} to {report.seed}"
                if report.shortfall() > 0:
                    fault += "; try another --seed" + " or a lower --mhz" * ("cores" in fault)
                raise GridsweepError(f"{fault}; see {self.log}")
            if not is_intact(self.bitstream):
                self.pack()
        for excess in report.excess():
            logging.getLogger(__name__).warning(
                f"warning: the design uses {excess}; Lattice does not guarantee the rest of the die"
            )
        return report

    def saved_report(self) -> Report | None:
        """The report of an earlier run, if nothing that went into it has changed."""
        with suppress(FileNotFoundError, ValueError, KeyError, TypeError):
            report = Report.from_json(self.report_file.read_text("utf-8"))
            if report.digest == self.digests[report.seed] and is_intact(self.routed):
                if len(self.seeds) == 1:
                    return dataclasses.replace(report, missed_seeds=[])
                if report.missed_seeds == self.seeds[: self.seeds.index(report.seed)]:
                    return report
        return None

    def lock(self) -> FileLock:
        self.folder.mkdir(parents=True, exist_ok=True)
        return FileLock(self.folder / "lock", is_singleton=True)

    def synthesise(self) -> None:
        with self.lock():
            if self.stamp.exists() and is_intact(self.netlist):
                return
            for stamp in self.folder.glob("*.synthesised"):
                stamp.unlink()
            self.run("Synthesising", self.plan.yosys, YOSYS_LOG)
            seal(self.netlist)
            self.stamp.touch()

    def route(self) -> Report:
        """Place and route. A timing miss is in the report, and is no error here."""
        with self.lock():
            report = self.saved_report() or self.route_from(self.seeds[0])
            if report.missed_seeds or report.shortfall() <= NARROW_MISS:
                while report.shortfall() > 0 and report.seed != self.seeds[-1]:
                    logging.getLogger(__name__).info(
                        f"seed {report.seed} missed timing by {report.shortfall():.1%}; "
                        f"trying seed {report.seed + 1}"
                    )
                    report = self.route_from(report.seed + 1)
            return report

    def route_from(self, first_seed: int) -> Report:
        """With the first seed from that one on that finds a placement."""
        for seed in range(first_seed, self.seeds[-1]):
            with suppress(PlacementError):
                return self.route_with(seed)
            logging.getLogger(__name__).info(
                f"seed {seed} found no placement; trying seed {seed + 1}"
            )
        return self.route_with(self.seeds[-1])

    def route_with(self, seed: int) -> Report:
        self.synthesise()
        try:
            self.run("Placing and routing", [*self.plan.nextpnr, "--seed", str(seed)], NEXTPNR_LOG)
        except ToolError:
            refuse_blocked_pll(self.top, self.log.read_text("utf-8"))
            refuse_full_chip(self.board.part, self.log)
            raise
        seal(self.routed)
        timing = json.loads((self.folder / NEXTPNR_REPORT).read_text("utf-8"))
        report = Report(
            board=self.board.name,
            part=self.board.part,
            seed=seed,
            cells=as_sold(read_cells(self.log.read_text("utf-8")), self.board.part),
            clocks=read_clocks(timing, self.top),
            tools=self.tools,
            digest=self.digests[seed],
            crossings=read_crossings(timing, self.top),
            missed_seeds=self.seeds[: self.seeds.index(seed)],
        )
        self.report_file.write_text(report.to_json() + "\n", "utf-8")
        return report

    def run(self, step: str, command: list[str], log: str) -> None:
        """Run a step that makes the last bitstream and report stale."""
        for stale in (self.bitstream, self.report_file, self.folder / "top.svf"):
            stale.unlink(missing_ok=True)
        self.log.write_text("")
        for name, text in (self.plan.sources | self.plan.constraints).items():
            (self.folder / name).write_text(text, "utf-8")
        self.announce(f"{step} (log: {self.folder / log})")
        yowasp.run(command, self.folder, log)

    def pack(self) -> None:
        self.announce("Packing")
        yowasp.run(self.plan.packer, self.folder)
        if self.board.dfu_id:
            self.packed.write_bytes(dfu.with_suffix(self.packed.read_bytes(), *self.board.dfu_id))
        self.packed.replace(self.bitstream)  # So a file of that name is always whole.
        seal(self.bitstream)
