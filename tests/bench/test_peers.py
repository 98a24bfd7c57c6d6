from math import comb

import numpy as np
import pytest

from bench import peers
from gridsweep.merging.algorithms import ALGORITHMS
from tests.maps import public_maps, random_maps

MERGERS = {"sweep": peers.Sweep, "fast-sweeper": peers.FastSweeper}


@pytest.fixture(params=["native", "portable"])
def compiled_for(request, monkeypatch):
    if request.param == "portable":
        monkeypatch.setattr(peers, "FLAGS", ("-O1",))
        library = peers.library.__wrapped__()
        monkeypatch.setattr(peers, "library", lambda: library)
        assert peers.vector_name() == "portable vectors"


def test_counters_agree_with_python_across_every_carry(compiled_for):
    for bit in (8, 16, 24, 32, 40, 56):
        for fold, length in ((0, 1), (0, 33), (5, 64), (22, 17_001)):
            low = max(0, 2**bit - length // 2)
            down = 5 + fold // 2
            missing = (down - value.bit_count() for value in range(low, low + length))
            expected = sum(comb(fold, ones) for ones in missing if ones >= 0)
            for kind in ("plain", "vector"):
                assert peers.counter(kind, down, fold, low + length - 1, low)() == expected


@pytest.mark.parametrize(("down", "right"), [(0, 0), (0, 5), (5, 0), (7, 3), (10, 10)])
def test_tree_and_memo_give_the_binomial(down, right):
    paths = comb(down + right, down)
    assert peers.tree(down, right)() == peers.memo(down, right, 0)() == paths
    for modulus in (1, 2, 7, 1000):
        assert peers.memo(down, right, modulus)() == paths % modulus


@pytest.mark.parametrize("name", MERGERS)
def test_mergers_give_the_models_rectangles(name):
    rng = np.random.default_rng(0)
    word_edges = [rng.random((9, w)) < p for w in (63, 64, 65, 128, 300) for p in (0.8, 0.99, 1)]
    grids = [*random_maps(150, seed=4, max_width=200), *word_edges]
    for grid in [*grids, *(grid.T for grid in grids)]:
        assert np.array_equal(MERGERS[name](grid).rectangles(), ALGORITHMS[name](grid))


def test_the_sweep_takes_rows_up_to_its_limit():
    assert peers.Sweep(np.ones((2, 4096), bool)).rectangles().tolist() == [[0, 0, 4096, 2]]
    with pytest.raises(ValueError, match="at most 4096"):
        peers.Sweep(np.ones((1, 4097), bool))


@pytest.mark.shared
def test_fast_sweeper_gives_the_known_counts():
    counts = {str(public): peers.FastSweeper(public.grid).run() for public in public_maps()}
    assert counts == {str(public): public.fast_sweeper for public in public_maps()}
