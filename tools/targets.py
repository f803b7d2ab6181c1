"""The platforms that get a wheel, and conda-forge's Python for each."""

import os
import subprocess
from pathlib import Path
from typing import NamedTuple

WORK = Path("build/platforms").absolute()


class Target(NamedTuple):
    name: str  # as conda-forge has it
    triple: str  # as Zig has it, with the oldest glibc or macOS
    tag: str


TARGETS = [
    Target("linux-64", "x86_64-linux-gnu.2.17", "manylinux_2_17_x86_64"),
    Target("linux-aarch64", "aarch64-linux-gnu.2.17", "manylinux_2_17_aarch64"),
    Target("win-64", "x86_64-windows-gnu", "win_amd64"),
    Target("osx-64", "x86_64-macos.11.0", "macosx_11_0_x86_64"),
    Target("osx-arm64", "aarch64-macos.11.0", "macosx_11_0_arm64"),
]


def chosen_targets(names: list[str]) -> list[Target]:
    """All, if none is named."""
    by_name = {target.name: target for target in TARGETS}
    if unknown := set(names) - set(by_name):
        raise SystemExit(f"there is no platform {min(unknown)}; choose from {', '.join(by_name)}")
    return [by_name[name] for name in names or by_name]


def python_folder(target: Target, *packages: str) -> Path:
    """Python 3.11, the oldest of the stable ABI that we use. It is fetched once."""
    folder = WORK / "-".join([target.name, "python", *packages])
    if not (done := folder / "complete").exists():
        command = ["micromamba", "create", "--quiet", "--yes", "--prefix", str(folder)]
        command += ["--channel", "conda-forge", "--platform", target.name, "python=3.11"]
        systems = {"GLIBC": "2.28", "OSX": "11.0", "WIN": "10"}  # it cannot ask a foreign one
        told = {f"CONDA_OVERRIDE_{name}": version for name, version in systems.items()}
        subprocess.run([*command, *packages], env=os.environ | told, check=True)
        done.touch()
    return folder
