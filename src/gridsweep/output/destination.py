"""Choose the writer for ``merge -o``, and refuse a wrong choice before the work is done."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from gridsweep.errors import InputError
from gridsweep.maps import TileMap
from gridsweep.output.axes import Axes
from gridsweep.output.files import output_suffix, refuse_overwriting, same_file, write_safely
from gridsweep.output.godot import godot_scene
from gridsweep.output.picture import write_picture
from gridsweep.output.picture.animation import sweep_gif
from gridsweep.output.shapes import Shapes
from gridsweep.output.tables import as_csv, as_json
from gridsweep.output.tiled import check_tiled, write_tiled
from gridsweep.output.views import panel

KINDS = {
    ".json": "json",
    ".csv": "csv",
    ".tmx": "tiled",
    ".tmj": "tiled",
    ".tscn": "godot",
    ".svg": "picture",
    ".png": "picture",
    ".gif": "animation",
}
DEFAULT_LAYER = "gridsweep"


@dataclass(frozen=True)
class Destination:
    path: Path
    kind: str
    object_layer: str

    @classmethod
    def check(cls, path: Path, tile_map: TileMap, object_layer: str | None) -> Self:
        kind = KINDS[output_suffix(path, KINDS)]
        is_the_map = tile_map.format == "tmj" and same_file(path, tile_map.path)
        if kind == "json" and (object_layer is not None or is_the_map):
            kind = "tiled"
        if kind == "tiled":
            check_tiled(path, tile_map)
        elif object_layer is not None:
            raise InputError(f"--object-layer needs a Tiled map as the output, not {path}")
        else:
            refuse_overwriting(path, tile_map.path, *tile_map.links)
        if kind == "godot":
            tile_map.placement.in_pixels().check_world()
        return cls(path, kind, object_layer or DEFAULT_LAYER)

    @property
    def follows_axes(self) -> bool:
        """The other formats have coordinates of their own."""
        return self.kind in ("json", "csv")

    def write(self, shapes: Shapes, axes: Axes) -> None:
        tile_map = shapes.tile_map
        match self.kind:
            case "json":
                write_safely(self.path, as_json(shapes, axes))
            case "csv":
                write_safely(self.path, as_csv(shapes, axes))
            case "tiled":
                write_tiled(self.path, tile_map, self.object_layer, shapes.parts)
            case "godot":
                write_safely(self.path, godot_scene(shapes.parts, tile_map.placement.in_pixels()))
            case "picture":
                write_picture(self.path, [panel(shapes)])
            case "animation":
                write_safely(self.path, sweep_gif(tile_map.grid, shapes.rectangles))
