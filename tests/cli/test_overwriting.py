import shutil

import pytest
from PIL import Image

from tests.maps import EXAMPLES


@pytest.mark.parametrize(
    "job", [["merge"], ["mesh"], ["compare", "--on", "cpu"], ["path", "8,6", "64,42"]], ids=str
)
def test_no_command_draws_over_the_image_of_its_own_map(cli, job, tmp_path):
    image = tmp_path / "office.png"
    Image.open(EXAMPLES / "office.pgm").save(image)
    ros_map = shutil.copy(EXAMPLES / "office.yaml", tmp_path / "office.yaml")
    ros_map.write_text(ros_map.read_text().replace("office.pgm", image.name))
    before = image.read_bytes()

    outcome = cli(job[0], ros_map, *job[1:], "-o", image)
    assert (outcome.status, image.read_bytes()) == (2, before)
    assert "office.png" in outcome.err
