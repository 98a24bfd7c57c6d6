from dataclasses import dataclass

import pytest

from gridsweep.cli.main import main
from tests.maps import SHARED


def pytest_collection_modifyitems(config, items):
    """Leave out the tests of public maps where there are none; CI checks that it has them."""
    if not SHARED.is_dir():
        absent = [item for item in items if item.get_closest_marker("shared")]
        config.hook.pytest_deselected(items=absent)
        items[:] = [item for item in items if not item.get_closest_marker("shared")]


@dataclass
class Outcome:
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys):
    """Run the command line in this process."""

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return Outcome(status, *capsys.readouterr())

    return run
