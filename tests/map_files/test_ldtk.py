from gridsweep.maps import read_map
from tests.map_files.builders import ldtk, ldtk_layer, ldtk_level, picture, refusal, saved
from tests.maps import EXAMPLES

WALLS = ldtk_layer("Walls", "IntGrid", intGridCsv=[1, 0, 2, 1])


def test_levels_in_separate_files_read_as_embedded_ones(tmp_path):
    level_file = saved(tmp_path / "a" / "One.ldtkl", ldtk_level("One", WALLS))
    stub = ldtk_level("One", layerInstances=None, externalRelPath="a/One.ldtkl")
    separate = saved(tmp_path / "a.ldtk", ldtk(stub))
    embedded = saved(tmp_path / "b.json", ldtk(ldtk_level("One", WALLS)))
    assert picture(separate) == picture(embedded) == picture(level_file) == "#./##"
    level_file.unlink()
    assert "a/One.ldtkl: No such file" in refusal(separate)


def test_choosing_a_level():
    tower = EXAMPLES / "tower.ldtk"
    assert "--level: Cellar, Roof (layers: Collisions)" in refusal(tower)
    assert "no level 'Attic'; choose from: Cellar, Roof" in refusal(tower, level="Attic")
    assert picture(tower, level="Roof") == picture(tower, layer="Roof/Collisions")
    assert picture(tower, level="Roof") != picture(tower, level="Cellar")


def test_int_grid_values_by_number_name_and_group():
    def floor(tile):
        return picture(EXAMPLES / "tower.ldtk", level="Roof", tile=tile).split("/")[-1]

    assert floor(None) == "################"
    assert floor(2) == floor("ice") == "...###.........."
    assert floor("1,2") == floor("walls") == "#######.########"


def test_several_worlds(tmp_path):
    worlds = [{"identifier": name, "levels": [ldtk_level("One", WALLS)]} for name in "AB"]
    path = saved(tmp_path / "a.ldtk", ldtk(worlds=worlds))
    assert "A/One, B/One" in refusal(path, level="One")
    assert picture(path, level="B/One") == "#./##"


def test_tile_layers_with_stacks_tags_and_custom_data(tmp_path):
    tiles = [{"px": [0, 0], "t": 0}, {"px": [8, 0], "t": 0}, {"px": [8, 0], "t": 5}]
    tiles += [{"px": [8, 8], "t": 6}]
    tileset = {"uid": 2, "enumTags": [{"enumValueId": "Solid", "tileIds": [0]}]}
    tileset["customData"] = [
        {"tileId": 6, "data": '{"spiky": true}'},
        {"tileId": 5, "data": "moss"},
    ]
    level = ldtk_level("One", ldtk_layer("Art", "Tiles", gridTiles=tiles))
    path = saved(tmp_path / "a.ldtk", ldtk(level, tilesets=[tileset]))
    assert picture(path) == "##/.#"
    assert picture(path, tile=0) == picture(path, property="Solid") == "##/.."
    assert picture(path, property="spiky") == "../.#"
    assert picture(path, property="data=moss") == ".#/.."


def test_auto_layers_are_taken_only_by_name(tmp_path):
    shadows = ldtk_layer("Shadows", "AutoLayer", autoLayerTiles=[{"px": [7, -1], "t": 1}])
    level = ldtk_level("One", ldtk_layer("Actors", "Entities"), shadows, WALLS)
    path = saved(tmp_path / "a.ldtk", ldtk(level))
    assert picture(path) == "#./##"
    assert picture(path, layer="Shadows") == ".#/.."


def test_world_position_and_layer_offset(tmp_path):
    moved = WALLS | {"__pxTotalOffsetX": 3}
    levels = ldtk_level("Placed", moved, worldX=64, worldY=-32), ldtk_level("Linear", moved)
    path = saved(tmp_path / "a.ldtk", ldtk(*levels))
    for level, corner in {"Placed": [75, -24], "Linear": [11, 8]}.items():
        assert read_map(path, level=level).placement.world_points((1, 1)).tolist() == [corner]
