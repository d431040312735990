"""Install conda-forge packages into a folder, with no conda on the machine."""

import argparse
import asyncio
import os
import sys
from pathlib import Path

from rattler import VirtualPackage, install, solve

PYTHON = f"python={sys.version_info.major}.{sys.version_info.minor}"


def fetch(folder: Path, specs: list[str], *, alone: bool = False) -> None:
    """With `alone`, leave out the dependencies but Python, whose layout places a package's files."""

    async def run() -> None:
        wanted = [*specs, PYTHON] if alone else specs
        records = await solve(["conda-forge"], wanted, virtual_packages=VirtualPackage.detect())
        if alone:
            names = {spec.partition("=")[0].lower() for spec in wanted}
            records = [record for record in records if record.name.normalized in names]
        await install(records, folder.absolute(), show_progress=False)

    asyncio.run(run())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("specs", nargs="+")
    parser.add_argument("--alone", action="store_true", help="leave out the dependencies")
    arguments = parser.parse_args()
    fetch(arguments.folder, arguments.specs, alone=arguments.alone)
    os._exit(0)  # rattler's threads can crash an interpreter that shuts down just after their work
