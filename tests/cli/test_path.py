import json
import math

import pytest
from PIL import Image, ImageColor

from gridsweep.output.picture.marks import ACCENT
from tests.maps import SHARED
from tests.navigation.infinite import write_infinite_map

NO_PATH = {"length": None, "points": []}


@pytest.fixture
def level(tmp_path):
    """A wall to walk round, and a sealed cell at the right."""
    file = tmp_path / "level.txt"
    file.write_text(".....##\n.###.#.\n.....##\n")
    return file


@pytest.mark.parametrize(
    "options",
    [
        "",
        "--cells free",
        "--cells solid",
        "--search funnel",
        "--search vertices",
        "--algorithm greedy",
    ],
)
def test_json(cli, level, options):
    result = cli("path", level, "1.5,0.5", "1.5,2.5", "--json", *options.split())
    assert (result.status, result.err) == (0, "")
    assert json.loads(result.out) == {
        "length": pytest.approx(1 + math.sqrt(2)),
        "points": [[1.5, 0.5], [1, 1], [1, 2], [1.5, 2.5]],
    }


def test_text(cli, level):
    result = cli("path", level, "1.5,0.5", "1.5,2.5", "--radius", 0.5)
    assert result.out == "length: 4.000000\npoints: 1.5,0.5 0.5,0.5 0.5,2.5 1.5,2.5\n"


def test_floor(cli, level):
    result = cli("path", level, "1.5,1.5", "3.5,1.5", "--floor", "--json")
    assert json.loads(result.out)["length"] == 2


def test_negative_points_on_an_infinite_map(cli, tmp_path):
    infinite_map = write_infinite_map(tmp_path)
    merged = json.loads(cli("merge", infinite_map, "--json").out)
    assert {"x": -3, "y": -2, "w": 1, "h": 1} in merged["rectangles"]
    picture = tmp_path / "path.png"
    result = cli("path", infinite_map, "-3.5,-1.75", "--json", "-1.5,-1.75", "-o", picture)
    assert json.loads(result.out)["points"] == [[-3.5, -1.75], [-3, -2], [-2, -2], [-1.5, -1.75]]
    assert has_accent(picture)


@pytest.mark.parametrize(
    ("start", "goal", "reason"),
    [
        ("2,1.5", "0.5,0.5", "the start 2,1.5 is in a wall"),
        ("0.5,0.5", "2,1.5", "the goal 2,1.5 is in a wall"),
        ("0.5,0.5", "6.5,1.5", "the goal 6.5,1.5 is cut off from the start 0.5,0.5"),
    ],
)
def test_no_path(cli, level, start, goal, reason):
    result = cli("path", level, start, goal, "--json")
    assert (result.status, result.err) == (1, f"gridsweep: {reason}\n")
    assert json.loads(result.out) == NO_PATH
    assert cli("path", level, start, goal).out == ""


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("-1,0.5 0.5,0.5", "the start -1,0.5 is off the map, which spans 0,0 to 7,3"),
        ("0.5,0.5 0.5,3.5", "the goal 0.5,3.5 is off the map"),
        ("0.5 0.5,0.5", "the start must be X,Y"),
        ("0.5,0.5 1,2,3", "the goal must be X,Y"),
        ("0.5,0.5 nan,1", "the goal must be X,Y"),
        ("0.5,0.5 0.5,0.5 --radius -1", "radius"),
        ("0.5,0.5 0.5,0.5 --radus 1", "--radus"),
        ("--radus 1 0.5,0.5 0.5,0.5", "--radus"),
        ("0.5,0.5 0.5,0.5 -o path.txt", ".svg .png"),
    ],
)
def test_bad_input(cli, level, arguments, message):
    result = cli("path", level, *arguments.split(), "--json")
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert message in result.err


def has_accent(picture):
    with Image.open(picture) as image:
        return ImageColor.getrgb(ACCENT) in {rgb for _, rgb in image.getcolors(2**16)}


def test_the_picture_shows_the_path(cli, level, tmp_path):
    assert cli("path", level, "1.5,0.5", "1.5,2.5", "-o", tmp_path / "path.svg").status == 0
    assert '<polyline points="1.5 0.5 1 1 1 2 1.5 2.5"/>' in (tmp_path / "path.svg").read_text()


def test_with_no_path_the_picture_shows_the_two_points(cli, level, tmp_path):
    assert cli("path", level, "0.5,0.5", "6.5,1.5", "-o", tmp_path / "path.svg").status == 1
    picture = (tmp_path / "path.svg").read_text()
    assert (picture.count("<circle"), picture.count("<polyline")) == (2, 0)


def test_the_picture_never_replaces_the_map(cli, tmp_path):
    file = tmp_path / "level.png"
    Image.new("L", (4, 4), "white").save(file)
    before = file.read_bytes()
    assert cli("path", file, "0.5,0.5", "1.5,1.5", "-o", file).status == 2
    assert file.read_bytes() == before


@pytest.mark.shared
def test_a_movingai_map_needs_no_option(cli):
    result = cli("path", SHARED / "movingai/arena.map", "1.5,12.5", "1.5,10.5", "--json")
    assert json.loads(result.out)["length"] == 2
