"""Install a program from conda-forge, with no root: ``install FOLDER PACKAGE=VERSION``."""

import asyncio
import sys
from pathlib import Path

import rattler


async def install(folder: Path, package: str) -> None:
    machine = rattler.VirtualPackage.detect()
    packages = await rattler.solve(["conda-forge"], [package], virtual_packages=machine)
    await rattler.install(packages, folder, show_progress=False)


if __name__ == "__main__":
    asyncio.run(install(Path(sys.argv[1]).resolve(), sys.argv[2]))
