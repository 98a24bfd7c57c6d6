"""Install Icarus Verilog from conda-forge into a folder, with no root."""

import asyncio
import sys
from pathlib import Path

import rattler


async def install_icarus(folder: Path) -> None:
    machine = rattler.VirtualPackage.detect()
    packages = await rattler.solve(["conda-forge"], ["iverilog=13"], virtual_packages=machine)
    await rattler.install(packages, folder, show_progress=False)


if __name__ == "__main__":
    asyncio.run(install_icarus(Path(sys.argv[1]).resolve()))
