def write_infinite_map(folder):
    """A Tiled map from -4,-4 to 0,0, with a wall in two corners and in the cell -3,-2."""
    file = folder / "infinite.tmx"
    file.write_text(
        """<map orientation="orthogonal" width="4" height="4" tilewidth="16" tileheight="16"
             infinite="1" nextlayerid="2" nextobjectid="1">
          <tileset firstgid="1" name="rock" tilewidth="16" tileheight="16" tilecount="1"/>
          <layer id="1" name="walls" width="4" height="4"><data encoding="csv">
            <chunk x="-4" y="-4" width="4" height="4">1,0,0,0, 0,0,0,0, 0,1,0,0, 0,0,0,1</chunk>
          </data></layer>
        </map>"""
    )
    return file
