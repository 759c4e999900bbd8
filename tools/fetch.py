"""Install one package from conda-forge: python fetch.py SPEC PREFIX CACHE

This is a process of its own, and ends without finalizing the interpreter: rattler's threads may still call
into Python after their result has arrived, which aborts an interpreter that is shutting down.
"""

import asyncio
import os
import sys
from pathlib import Path

import rattler


async def install(spec: str, prefix: Path, cache: Path) -> None:
    records = await rattler.solve(
        ["conda-forge"],
        [spec],
        gateway=rattler.Gateway(cache_dir=cache / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=cache / "packages", show_progress=False)


if __name__ == "__main__":
    try:
        asyncio.run(install(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])))
    except Exception as error:  # rattler's errors share no base class
        print(error, file=sys.stderr, flush=True)
        os._exit(1)
    os._exit(0)
