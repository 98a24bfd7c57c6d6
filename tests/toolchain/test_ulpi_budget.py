"""The paths at the ULPI pins, with a mock of the tools, and with the real ones."""

import json
import re

import pytest
from amaranth.hdl import Module

from gridsweep.errors import GridsweepError
from gridsweep.hdl.usb.device import HighSpeedDevice
from gridsweep.toolchain import bitstream, yowasp
from gridsweep.toolchain.trial import Dummy
from tests.mutations.mutation import PROJECT

LINK, CORES, PINS = "posedge $glbnet$ulpi_clk$TRELLIS_IO_IN", "posedge CLOCK_cores", "<async>"
ENDS = {"link to pins": (LINK, PINS), "pins to link": (PINS, LINK), "pins to pins": (PINS, PINS)}
BOUNDS = {"link to pins": 4.77, "pins to link": 9.97, "pins to pins": 6.87}
FMAX = {
    net: {"constraint": mhz, "achieved": 200}
    for net, mhz in (("CLOCK_cores", 150), ("ulpi_clk", 60), ("osc", 100))
}


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(HighSpeedDevice, "elaborate", Dummy.elaborate)


@pytest.fixture
def build(monkeypatch):
    """Builds with one path, which takes the next of ``delays`` at each placement."""

    def build(ends, delays):
        def run(command, folder, log=None):
            for product in ("top.json", "top.config", "top.bit"):
                (folder / product).touch()
            if "--seed" in command:
                step = {"type": "routing", "net": "a_net", "delay": delays.pop(0)}
                paths = [{"from": ends[0], "to": ends[1], "path": [step]}]
                report = {"fmax": FMAX, "critical_paths": paths}
                (folder / "nextpnr.json").write_text(json.dumps(report))

        monkeypatch.setattr(yowasp, "run", run)
        return bitstream.flow_for("ecpix5-85f", link="usb").build()

    return build


@pytest.mark.parametrize("name", ENDS)
def test_a_path_far_over_its_budget_fails_the_build(build, name, tmp_path):
    with pytest.raises(GridsweepError, match=f"from {name} takes 12 ns, .* another --seed; see"):
        build(ENDS[name], [12])
    assert not list(tmp_path.rglob("gridsweep.bit"))


@pytest.mark.parametrize("name", ENDS)
def test_a_path_just_over_its_budget_gets_the_next_seed(build, name):
    bound = BOUNDS[name]
    report = build(ENDS[name], [bound + 1.6, bound + 0.01, bound])
    assert (report.missed_seeds, report.seed) == ([1, 2], 3)
    assert report.crossings[name].ns == report.crossings[name].bound_ns == bound


@pytest.mark.parametrize("name", ENDS)
def test_the_docs_derive_each_bound(name):
    text = (PROJECT / "docs/boards.md").read_text()
    table = re.search(r"\| Nanoseconds.*?\n\n", text, re.DOTALL)[0]
    rows = [[cell.strip(" *`") for cell in line.split("|")] for line in table.strip().split("\n")]
    cycle, *rest, bound = (float(row[rows[0].index(name)] or 0) for row in rows[2:])
    assert cycle - sum(rest) == pytest.approx(bound)
    assert bound == BOUNDS[name]


def test_a_path_to_a_light_has_no_deadline(build):
    assert build((CORES, PINS), [30]).crossings == {}


def test_nextpnr_reports_all_three_paths_and_makes_the_outputs_fast(monkeypatch):
    def elaborate(device, platform):
        m = Module()
        m.submodules.dummy = dummy = Dummy(device.signature)
        for name in ("data_i", "dir", "nxt"):
            m.d.comb += getattr(dummy, name).eq(getattr(device, name))
        for name in ("data_o", "stp", "passed", "failed"):
            m.d.comb += getattr(device, name).eq(getattr(dummy, name))
        m.d.comb += device.data_oe.eq(~device.dir)
        return m

    monkeypatch.setattr(HighSpeedDevice, "elaborate", elaborate)
    flow = bitstream.flow_for("ecpix5-85f", link="usb", seed=1)
    crossings = flow.route().crossings
    assert {name for name in crossings if "pins" in name and crossings[name].ns > 0} == set(ENDS)
    assert len(re.findall(r"PIO\w\.SLEWRATE FAST", flow.routed.read_text())) == 9
