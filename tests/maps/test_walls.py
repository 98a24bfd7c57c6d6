"""What is solid in a Tiled map, which is the same for every command; or why the map is refused."""

import numpy as np
import pytest
from PIL import Image, ImageDraw

import gridsweep
from gridsweep import read_map
from tests.maps.builders import (
    INPUTS,
    chunked_layer,
    layer,
    merged_quietly,
    picture,
    refusal,
    saved,
    tileset,
    tmj,
    tmx,
)

FLOOR = (0, 16, 48, 16)
RIGHT = {
    "decor.tmx --whole-cells": [(0, 0, 1, 1), (2, 0, 1, 1)],
    "decor.tmx --tile 1,3": [(0, 0, 1, 1), (2, 0, 1, 1)],
    "decor.tmx --tile-shapes --cells free": [(1, 0, 2, 1)],
    "big-tile.tmx --whole-cells": [(0, 2, 1, 1)],
    "big-tile.tmx --tile-shapes --tile 1": [(0, 16, 32, 32)],
    "tile-objects.tmx --tile-shapes": [(22, 20, 12, 12), (0, 32, 64, 16)],
    "tile-objects.tmx --whole-cells": [(0, 2, 4, 1)],
    "tile-objects.tmx --layer ground": [(0, 2, 4, 1)],
    "object-wall.tmx --layer g --layer collision": [
        (0, 0, 80, 16),
        (32, 16, 16, 16),
        (0, 32, 80, 16),
    ],
    "object-wall.tmx --layer collision --whole-cells --materials layer": [
        (2, 1, 1, 1, "collision")
    ],
    "shape-roles.tmx --tile-shapes": [(0, 0, 48, 16), (0, 16, 16, 16)],
    "background-shapes.tmx --tile-shapes": [(0, 0, 16, 16), FLOOR],
    "hidden-shapes.tmx --tile-shapes": [(0, 0, 48, 32)],
    "oneway-on-shape.tmx --tile-shapes --one-way one_way": [(*FLOOR, False), (0, 0, 48, 4, True)],
    "oneway-on-layer.tmx --tile-shapes --one-way one_way": [(*FLOOR, False), (0, 0, 48, 16, True)],
    "oneway-shapeless.tmx --tile-shapes --one-way one_way": [(*FLOOR, False), (0, 0, 48, 16, True)],
    "collides-on-layer.tmx --property collides": [(0, 0, 3, 1), (0, 1, 1, 1)],
    "shape-material.tmx --tile-shapes --materials surface": [
        (0, 0, 32, 16, "stone"),
        (32, 0, 32, 16, "ice"),
    ],
    "shape-material.tmx --materials surface": [(0, 0, 2, 1, "stone"), (2, 0, 2, 1, "ice")],
    "shape-group-properties.tmx --property collidable": [(0, 0, 3, 1)],
    "missing-tileset.tmx --whole-cells --tile 1": [(0, 0, 3, 1)],
    "template.tmx --tile-shapes": [(0, 0, 32, 8), (0, 8, 16, 8)],
    "image-size.tmx --tile-shapes": [(16, 56, 16, 8)],
    "shapes-layer-offsets.tmx --tile-shapes": [(28, 8, 8, 8), FLOOR],
}
BOTH = "add --tile-shapes for the shapes, or --whole-cells"
REFUSED = {
    "slope.tmx": f"(tile 2); {BOTH}",
    "decor.tmx": f"(tile 3 (flower)); {BOTH}",
    "tile-objects.tmx": f"(layer props); {BOTH}",
    "tile-objects.tmx --layer props": f"(tile 2); {BOTH}",
    "big-tile.tmx": "(tile 1); add --whole-cells",
    "big-tile.tmx --tile-shapes": "no tile here has a collision shape",
    "missing-tileset.tmx --tile-shapes": "'nowhere.tsx' is missing",
    "missing-one-tileset.tmx --property collides": "'nowhere.tsx' is missing",
    "missing-one-tileset.tmx --tile t:0": "'nowhere.tsx' is missing",
    "missing-one-tileset.tmx --whole-cells --one-way collides": "'nowhere.tsx' is missing",
    "missing-one-tileset.tmx --whole-cells --materials collides": "'nowhere.tsx' is missing",
    "oneway-prop.tmx --tile-shapes --one-way oneway": "no tile matches oneway",
    "local-ids.tmx --tile 0,1": "no tile matches 0 ",
    "iso-grid.tmx --tile-shapes": "tile 1: its collision shapes were drawn on an isometric grid",
}
CORNER = '<tile id="0"><objectgroup><object width="8" height="4"/></objectgroup></tile>'
BLANK = layer("ground", np.zeros((6, 6), int))


@pytest.fixture(autouse=True)
def among_the_inputs(monkeypatch):
    monkeypatch.chdir(INPUTS / "walls")


def with_objects(folder, *objects, tiles="", group="", **fields):
    things = f'<objectgroup name="things" {group}>{"".join(objects)}</objectgroup>'
    text = tmx(tiles or tileset(CORNER), BLANK, things, width=6, height=6, **fields)
    return saved(folder / "a.tmx", text)


def boxes(path, **choices):
    tile_map = read_map(path, **choices)
    return tile_map.placement.world_rectangles(gridsweep.merge_map(tile_map).rectangles).tolist()


@pytest.mark.parametrize("arguments", RIGHT)
def test_the_right_rectangles_without_a_word(cli, arguments):
    assert merged_quietly(cli, arguments) == RIGHT[arguments]


@pytest.mark.parametrize("arguments", REFUSED)
def test_one_line_names_the_file_and_the_cause(cli, arguments):
    outcome = cli("merge", *arguments.split())
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert f" {arguments.split()[0]}: " in outcome.err and REFUSED[arguments] in outcome.err


def test_the_notes_say_what_was_left_out_and_what_was_hidden():
    assert read_map("background-shapes.tmx", tile_shapes=True).notes == [
        "layers not read: far hills",
        "hidden layers that count: old draft",
    ]
    assert read_map("object-wall.tmx").notes == ["layers not read: collision"]
    assert read_map("tile-objects.tmx", tile_shapes=True).notes == []
    assert read_map("decor.tmx", tile_shapes=True).notes == [
        "tiles left out for having no collision shape: 1"
    ]


def test_paths_meet_the_same_walls(cli):
    assert picture("big-tile-shape.tmx", tile_shapes=True) == "..../##../##.."
    outcome = cli("path", "big-tile-shape.tmx", "1.5,0.5", "1.5,2.5", "--tile-shapes")
    assert outcome.status == 1 and "in a wall" in outcome.err
    layers = "--layer", "g", "--layer", "collision"
    outcome = cli("path", "object-wall.tmx", ".5,1.5", "4.5,1.5", *layers)
    assert outcome.status == 1 and "cut off" in outcome.err
    assert cli("path", "infinite.tmx", "2.5,1.5", "2.5,3.5", "--layer", "walls").status == 0


def test_an_infinite_map_is_walked_within_its_tile_layers(tmp_path):
    floor = chunked_layer("floor", {(-3, -2): [[1, 1, 1], [1, 1, 1]]}) + chunked_layer("empty", {})
    wall = '<objectgroup name="wall"><object x="-32" y="-24" width="4" height="99"/></objectgroup>'
    path = saved(tmp_path / "a.tmx", tmx(floor, wall, infinite=1))
    walked = read_map(path, layer="wall").for_navigation()
    assert walked.placement.origin == (-3, -2)
    assert walked.solid.tolist() == [[False, True, False]] * 2


@pytest.mark.parametrize(
    ("fields", "placed", "expected"),
    [
        ({}, 'gid="1" width="32" height="48"', [40, -8, 16, 12]),
        ({}, 'gid="1"', [40, 24, 8, 4]),
        ({}, f'gid="{2**31 + 1}"', [48, 24, 8, 4]),
        ({}, 'gid="1" rotation="90"', [52, 40, 4, 8]),
        ({"objectalignment": "topleft"}, 'gid="1"', [40, 40, 8, 4]),
        ({"objectalignment": "center"}, 'gid="1" rotation="180"', [40, 44, 8, 4]),
        ({"objectalignment": "bottomright"}, 'gid="1"', [24, 24, 8, 4]),
    ],
)
def test_a_tile_placed_as_an_object(tmp_path, fields, placed, expected):
    one, tiles = f'<object x="37" y="40" {placed}/>', tileset(CORNER, **fields)
    path = with_objects(tmp_path, one, tiles=tiles, group='offsetx="3"')
    assert boxes(path, tile_shapes=True) == [expected]


def test_a_template_s_tile_is_found_in_the_map_s_tilesets(tmp_path):
    saved(tmp_path / "set.tsx", tileset(CORNER))
    base = {"gid": 1, "width": 32, "height": 16}
    own = {"firstgid": 1, "source": "../set.tsx"}
    saved(tmp_path / "templates/a.tj", {"object": base, "tileset": own})
    objects = [{"template": "templates/a.tj", "x": 0, "y": 32, "height": 32}]
    document = tmj(
        {"type": "objectgroup", "objects": objects}, tilesets=[{"firstgid": 7, "source": "set.tsx"}]
    )
    path = saved(tmp_path / "a.tmj", document)
    assert boxes(path, tile_shapes=True) == [[0, 0, 16, 8]]
    (tmp_path / "templates/a.tj").unlink()
    assert "the template 'templates/a.tj' is missing" in refusal(path, tile_shapes=True)


@pytest.mark.parametrize("placed", ['template="gone.tx"', 'gid="1"'])
def test_an_object_that_cannot_be_read_may_be_a_wall(tmp_path, placed):
    path = with_objects(tmp_path, f"<object {placed}/>", tiles=tileset(source="gone.tsx"))
    with pytest.warns(UserWarning, match="is missing"):
        assert read_map(path).notes == ["layers not read: things"]
    assert "is missing" in refusal(path, tile_shapes=True)
    assert read_map(path, whole_cells=True).notes == ["layers not read: things"]


def marked(name, value="true"):
    return f'<properties><property name="{name}" value="{value}"/></properties>'


def test_a_plain_object_counts_if_its_layer_is_named_or_it_is_picked(tmp_path):
    path = with_objects(
        tmp_path,
        '<object width="4" height="4"/><object><point/></object>',
        f'<object x="8" width="4" height="4">{marked("collides")}</object>',
        f'<object x="16" width="4" height="4">{marked("occlusion_layer", 0)}</object>',
    )
    assert boxes(path, layer="things") == [[0, 0, 4, 4], [8, 0, 4, 4]]
    assert "or name an object layer" in refusal(path, tile_shapes=True)
    assert BOTH in refusal(path, property="collides")
    assert boxes(path, property="collides", tile_shapes=True) == [[8, 0, 4, 4]]
    notes = read_map(path, property="collides", tile_shapes=True).notes
    assert notes == ["layers not read: things (in part)"]


def test_an_object_layer_with_a_tile_layer_s_name_has_another(tmp_path):
    path = with_objects(tmp_path, '<object width="4" height="4"/>')
    saved(path, path.read_text().replace("things", "ground"))
    assert boxes(path, layer="ground") == []
    assert boxes(path, layer="ground#objects") == [[0, 0, 4, 4]]


def test_our_own_layer_is_not_read_back(cli, tmp_path):
    path = saved(tmp_path / "a.tmx", (INPUTS / "walls/oneway-prop.tmx").read_text())
    before = boxes(path, tile_shapes=True, one_way="one_way")
    assert cli("merge", path, "--tile-shapes", "--one-way", "one_way", "-o", path).status == 0
    saved(path, path.read_text().replace("2,2,2", "0,0,0"))
    assert boxes(path, tile_shapes=True, one_way="one_way") == before[:1]
    assert read_map(path, tile_shapes=True).notes == []


def test_each_shape_of_a_tile_is_one_way_or_not(tmp_path):
    top = f'<object width="16" height="8">{marked("one_way")}</object>'
    tile = (
        f'<tile id="0"><objectgroup>{top}<object y="8" width="16" height="8"/></objectgroup></tile>'
    )
    path = saved(tmp_path / "a.tmx", tmx(tileset(tile), layer("a", [[1]]), width=1, height=1))
    platform, wall = gridsweep.merge_map(read_map(path, tile_shapes=True, one_way="one_way")).parts
    assert (wall.one_way, wall.rectangles.tolist()) == (False, [[0, 0.5, 1, 0.5]])
    assert (platform.one_way, platform.rectangles.tolist()) == (True, [[0, 0, 1, 0.5]])
    assert BOTH in refusal(path, one_way="one_way")
    assert picture(saved(path, path.read_text().replace(marked("one_way"), ""))) == "#"


def test_a_polygon_makes_a_wall_of_each_cell_that_it_overlaps(tmp_path):
    rng, fine = np.random.default_rng(0), 8
    for _ in range(30):
        angles = (np.arange(7) + rng.random(7)) * 2 * np.pi / 7
        star = np.column_stack([np.cos(angles), np.sin(angles)]) * rng.uniform(8, 70, (7, 1)) + 48
        points = " ".join(f"{x},{y}" for x, y in star)
        path = with_objects(tmp_path, f'<object><polygon points="{points}"/></object>')
        image = Image.new("1", (96 * fine, 96 * fine))
        ImageDraw.Draw(image).polygon((star * fine).ravel().tolist(), 1)
        cells = np.asarray(image).reshape(6, 16 * fine, 6, 16 * fine)
        solid = read_map(path, layer="things").solid
        assert solid[cells[:, 2:-2, :, 2:-2].any(axis=(1, 3))].all()
        assert (solid & ~cells.any(axis=(1, 3))).sum() <= 1  # A tip may be finer than the image.


@pytest.mark.parametrize(
    ("shape", "expected"),
    [
        ('<polygon points="0,32 32,0 32,32"/>', ".#./##./..."),
        ('<polygon points="-48,-48 96,96 96,-48 -48,96"/>', "#.#/###/#.#"),
        ('<polyline points="16,0 16,48"/>', "#../#../#.."),
        ('<polyline points="0,0 48,0"/>', "###/.../..."),
        ('<polyline points="40,8 8,8 8,40 40,40"/>', "###/#../###"),
        ('<polygon points="-1e9,-1e9 1e9,-1e9 1e9,16 0,16"/>', "###/.../..."),
    ],
)
def test_shapes_along_the_borders_of_cells(tmp_path, shape, expected):
    text = tmx(f'<objectgroup name="a"><object>{shape}</object></objectgroup>', width=3, height=3)
    assert picture(saved(tmp_path / "a.tmx", text), layer="a") == expected


def test_an_edit_to_the_grid_is_seen_or_refused():
    tile_map = read_map("decor.tmx", whole_cells=True)
    tile_map.grid[0] = False, True, True
    parts = gridsweep.merge_map(tile_map, materials="tile").parts
    found = {part.material: part.rectangles.tolist() for part in parts}
    assert found == {"": [[1, 0, 1, 1]], "flower": [[2, 0, 1, 1]]}
    tile_map = read_map("decor.tmx", tile_shapes=True)
    tile_map.grid[:] = False
    with pytest.raises(gridsweep.InputError, match=r"decor\.tmx: the grid was edited"):
        gridsweep.merge_map(tile_map)
