"""Files as editors save them, each of which is easy to misread, with the right rectangles."""

import pytest

from tests.maps.builders import INPUTS, merged_quietly

RIGHT = {
    "tiled-csv-flips/a.csv --tile 0-": [(0, 1, 4, 1)],
    "tiled-csv-flips/a.csv --tile 3": [(0, 1, 4, 1)],
    "tiled-csv-flips/a.csv --threshold 0": [(0, 1, 4, 1)],
    "ros-threshold-ends/a.yaml": [(1, 1, 2, 1)],
    "ldtk-intgrid-tags/a.ldtk --property Solid": [(1, 0, 1, 1), (0, 1, 3, 1)],
    "tiled-class-defaults/map.tmx --property collides": [(0, 0, 4, 1)],
    "ldtk-big-tiles/a.ldtk --units world": [(0, 0, 64, 32)],
    "tiled-list-property/a.tmx --materials tags": [
        (0, 0, 2, 1, '["stone"]'),
        (2, 0, 2, 1, '["ice"]'),
    ],
    "tiled-list-property/a.tmx --property tags=ice": [(2, 0, 2, 1)],
    "list-property.tmj --property blocks": [(0, 0, 1, 1)],
    "tiled-layer-xy/a.tmx --units world": [(32, 16, 32, 16)],
    "tiled-layer-xy/a.tmx": [(2, 1, 2, 1)],
    "two-levels.ldtk --level Dry --tile water": [],
    "render-size-grid.tmx": [(0, 0, 1, 1)],
    "far-chunks.tmx": [(0, 0, 16, 16), (8176, 8176, 16, 16)],
}
SAID = {
    "ldtk-offgrid-tiles/a.ldtk": (2, "another size or position than their cell"),
    "width-as-text.tmj": (2, '`width` must be a number, not "2"'),
    "two-levels.ldtk --level Dry --tile lava": (2, "no tile matches lava"),
}


@pytest.fixture(autouse=True)
def among_the_inputs(monkeypatch):
    monkeypatch.chdir(INPUTS)


@pytest.mark.parametrize("arguments", RIGHT)
def test_the_right_rectangles_without_a_word(cli, arguments):
    assert merged_quietly(cli, arguments) == RIGHT[arguments]


@pytest.mark.parametrize("arguments", SAID)
def test_one_line_that_names_the_cause(cli, arguments):
    outcome, (status, message) = cli("merge", *arguments.split()), SAID[arguments]
    assert (outcome.status, outcome.err.count("\n")) == (status, 1)
    assert message in outcome.err
