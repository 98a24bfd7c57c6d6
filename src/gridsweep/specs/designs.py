"""The one table of designs: which cores a bitstream holds, how large, and at what clock."""

from dataclasses import dataclass, replace

from gridsweep.boards.board import Board
from gridsweep.boards.parts import SPEEDS
from gridsweep.errors import InputError
from gridsweep.protocol import Command, Tag
from gridsweep.specs import CORES
from gridsweep.specs.counting import CounterSpec, MemoSpec, TreeSpec
from gridsweep.specs.merging import ExactSpec, SweepSpec
from gridsweep.specs.spec import Spec


@dataclass(frozen=True)
class Design:
    """A set of cores behind the link.

    ``clock_mhz`` is the least that the cores run at. ``faster`` takes its place on a device of each
    higher speed that the chip is sold in. ``window`` is the bytes that the link buffers in each
    direction.
    """

    chip: str
    name: str
    clock_mhz: float
    cores: tuple[Spec, ...]
    faster: tuple[float, ...] = ()
    window: int = 4096

    def limits(self) -> dict[Tag, int]:
        return {tag: limit for core in self.cores for tag, limit in core.limits().items()}

    def with_counter(self, *, lanes: int | None = None, fold: int | None = None) -> "Design":
        """This design, with other lanes or another fold where they are given.

        In a design that has a tree and no counter, the lanes are the tree's.
        """
        limits = self.limits()
        if lanes is not None and fold is None and Tag.COUNTER_LANES not in limits:
            if Tag.TREE_STEPS not in limits:
                raise InputError(
                    f"lanes belong to a counter or a tree, and design {self.name} has neither"
                )
            cores = (replace(c, lanes=lanes) if isinstance(c, TreeSpec) else c for c in self.cores)
            return replace(self, cores=tuple(cores))
        if (lanes, fold) != (None, None) and Tag.COUNTER_LANES not in limits:
            raise InputError(f"lanes and fold choose a counter, and design {self.name} has none")
        cores = (c.changed(lanes, fold) if isinstance(c, CounterSpec) else c for c in self.cores)
        return replace(self, cores=tuple(cores))

    def only(self, command: Command) -> "Design":
        return replace(self, cores=tuple(core for core in self.cores if core.command == command))


FOLDED = CounterSpec(lanes=1, fold=22)
UP5K_SWEEP = SweepSpec(max_width=1024, word_width=16)
ECP5_SWEEP = SweepSpec(max_width=4096, word_width=32, banks=4, queue_depth=64)
WIDE_SWEEP = SweepSpec(max_width=4096, word_width=64, banks=8, queue_depth=256, filter_width=256)
UP5K_MEMO = MemoSpec(max_width=512, count_width=64)
ECP5_MEMO = MemoSpec(max_width=4096, count_width=128)
ECP5_EXACT = ExactSpec(
    512, 512, word_width=64, max_side=1024, banks=8, queue_depth=256, filter_width=256
)
SMALL_ECP5_EXACT = ExactSpec(256, 256, lanes=64, max_side=512)
UP5K_EXACT = ExactSpec(256, 256, word_width=8, lanes=8, single_port=True)

TABLE = (
    Design("hx1k", "default", 60, (CounterSpec(lanes=1, fold=30),), (126, 168), window=512),
    Design("up5k", "default", 48, (FOLDED, UP5K_SWEEP), window=2048),
    Design("up5k", "counter", 76.5, (CounterSpec(lanes=27, fold=0),), window=512),
    Design("up5k", "tree", 66, (TreeSpec(lanes=64),), window=512),
    Design("up5k", "paths", 30, (TreeSpec(), UP5K_MEMO)),
    Design("up5k", "exact", 42, (UP5K_EXACT,)),
    Design("8k", "default", 68, (FOLDED, UP5K_SWEEP), (102,), window=2048),
    Design("8k", "paths", 51, (TreeSpec(), UP5K_MEMO), (72,)),
    *(
        design
        for chip in ("25f", "45f", "85f")
        for design in (
            Design(chip, "default", 100, (FOLDED, ECP5_SWEEP), (110, 130, 175)),
            Design(chip, "paths", 80, (TreeSpec(), ECP5_MEMO), (95, 115, 160)),
        )
    ),
    Design("25f", "exact", 100, (SMALL_ECP5_EXACT,), (110, 125, 170)),
    Design("45f", "exact", 100, (SMALL_ECP5_EXACT,), (110, 125, 170)),
    Design("85f", "counter", 183, (CounterSpec(lanes=384, fold=0),), (190, 200, 215)),
    Design("85f", "tree", 175, (TreeSpec(lanes=384),), (185, 200, 215)),
    Design("85f", "sweep", 106.25, (WIDE_SWEEP,), (115, 140, 175)),
    Design("85f", "exact", 87.5, (ECP5_EXACT,), (95, 110, 125)),
)

FULL_CHIP_BOARD = "ecpix5-85f", "LFE5UM5G-85F"
FULL_CHIP = {
    "counter": Design("85f", "counter", 235, (CounterSpec(lanes=512, fold=0),)),
    "tree": Design("85f", "tree", 210, (TreeSpec(lanes=1408),)),
}
"""That board's own designs. They may draw more than another board's regulator can give."""

USB_MHZ = {"6": 110, "7": 120, "8": 130, "8-5G": 150}
"""With USB, the longest path from the cores to the link must fit in one of their cycles."""

DESIGNS = {
    chip: {design.name: design for design in TABLE if design.chip == chip}
    for chip in dict.fromkeys(design.chip for design in TABLE)
}

SIMULATED = Design(
    "sim", "all", 100, tuple(ECP5_EXACT if isinstance(core, ExactSpec) else core for core in CORES)
)
"""What ``--on sim`` and ``serve`` run: every core, with the limits of the largest chip."""


def design_for(chip: str, name: str = "default") -> Design:
    if name not in DESIGNS[chip]:
        raise InputError(f"there is no design {name!r}; this board has {', '.join(DESIGNS[chip])}")
    return DESIGNS[chip][name]


def design_on(board: Board, name: str = "default", link: str = "uart") -> Design:
    """The design, at the size and the frequency that suit this board and link."""
    design = design_for(board.chip, name)
    speeds = dict(zip(SPEEDS[board.chip], (design.clock_mhz, *design.faster), strict=True))
    mhz = speeds[board.speed_class]
    if (board.name, board.part) == FULL_CHIP_BOARD and name in FULL_CHIP:
        design = FULL_CHIP[name]
        mhz = design.clock_mhz
    if link == "usb":
        board.require_usb()
        mhz = min(mhz, USB_MHZ[board.speed_class])
    return replace(design, clock_mhz=mhz, faster=())
