"""Make the core that a design asks for."""

from dataclasses import asdict

from gridsweep.designs import Spec
from gridsweep.hdl.count.counter import Counter
from gridsweep.hdl.count.memo import Memo
from gridsweep.hdl.count.tree import Tree
from gridsweep.hdl.exact.exact import Exact
from gridsweep.hdl.merge.sweep import Sweep
from gridsweep.hdl.ports import CountingCore, MergingCore
from gridsweep.protocol import Command

CORES = {
    Command.COUNTER: Counter,
    Command.TREE: Tree,
    Command.MEMO: Memo,
    Command.SWEEP: Sweep,
    Command.EXACT: Exact,
}


def build_core(spec: Spec) -> CountingCore | MergingCore:
    return CORES[spec.command](**asdict(spec))
