"""The sources and command lines of a build."""

from dataclasses import dataclass, field

from amaranth.back import rtlil  # pyright: ignore[reportAttributeAccessIssue]

from gridsweep.boards.board import Board
from gridsweep.hdl.common.synthesis import SCRIPT_AFTER_READ
from gridsweep.hdl.top.top import Shell
from gridsweep.toolchain.pins import lpf, pcf
from gridsweep.toolchain.rtlil import share_modules

YOSYS_LOG, NEXTPNR_LOG, NEXTPNR_REPORT = "yosys.log", "nextpnr.log", "nextpnr.json"
# ABC's usual script leaves a needless LUT after the sweep's longest carry chain. On the UltraPlus,
# whose wires are slow, that can cost the default design its clock.
SHALLOW_MAPPING = "scratchpad -copy abc9.script.flow2 abc9.script"
# On a nearly full iCE40, some seeds leave a cell with no legal place. By default the placer then
# goes on for many minutes. This makes it give up in seconds, so that the next seed can be tried.
IMPATIENT_PLACER = "--placer-heap-cell-placement-timeout", "200"


@dataclass(frozen=True)
class BuildPlan:
    """``sources`` are for Yosys, and ``constraints`` for nextpnr, which still needs a seed."""

    sources: dict[str, str]
    constraints: dict[str, str]
    yosys: list[str]
    nextpnr: list[str]
    packer: list[str]


@dataclass
class Platform:
    """What gateware may ask of the build as it is elaborated."""

    family: str
    device: str
    verilog: dict[str, str] = field(default_factory=dict)

    def add_file(self, filename: str, content: str) -> None:
        self.verilog[filename] = content


def synthesis(board: Board) -> list[str]:
    if not board.is_ice40:
        # Eight LUT4s and their muxes make each LUT7, which costs more room than it gains in speed.
        return ["synth_ecp5 -nowidelut -top top"]
    if not board.part.startswith("iCE40UP"):
        # Eight cells share a clock enable, so on a small chip an enable for a few is made of logic.
        return ["synth_ice40 -device hx -dffe_min_ce_use 6 -top top"]
    command = "synth_ice40 -device u -spram -dsp -top top"
    return [
        SHALLOW_MAPPING,
        f"{command} -run :map_ram",
        # Amaranth gives every memory initial contents, and the single-port RAM can have none.
        "setparam -set INIT 1'bx t:$mem_v2 a:ram_style=huge %i",
        f"{command} -run map_ram:",
    ]


def plan_build(top: Shell) -> BuildPlan:
    board = top.board
    platform = Platform(board.fpga.family, board.part)
    # With source lines in the netlist, a new comment would force a rebuild.
    netlist = share_modules(rtlil.convert(top, platform=platform, ports=(), emit_src=False))
    script = [
        *(f"read_verilog {name}" for name in platform.verilog),
        "read_rtlil top.il",
        SCRIPT_AFTER_READ,
        *synthesis(board),
        "write_json top.json",
    ]

    nextpnr = [f"nextpnr-{board.fpga.family.lower()}", "--quiet", "--log", NEXTPNR_LOG]
    nextpnr += ["--timing-allow-fail", "--report", NEXTPNR_REPORT, "--json", "top.json"]
    nextpnr += [board.fpga.nextpnr, "--package", board.bonding.nextpnr]
    if board.is_ice40:
        constraints = {"top.pcf": "\n".join([*pcf(top), ""])}
        nextpnr += ["--pcf", "top.pcf", "--asc", "top.asc", *IMPATIENT_PLACER]
        packer = ["icepack", "top.asc", "top.bin"]
    else:
        constraints = {"top.lpf": "\n".join([*lpf(top), ""])}
        nextpnr += ["--speed", str(board.speed), "--lpf", "top.lpf", "--textcfg", "top.config"]
        packer = ["ecppack", "--compress", "--input", "top.config", "--bit", "top.bit"]
        packer += ["--svf", "top.svf"]
        if board.configuration_mhz:
            packer += ["--freq", str(board.configuration_mhz)]
    return BuildPlan(
        sources={"top.il": netlist, "top.ys": "\n".join([*script, ""]), **platform.verilog},
        constraints=constraints,
        yosys=["yosys", "-q", "-l", YOSYS_LOG, "top.ys"],
        nextpnr=nextpnr,
        packer=packer,
    )
