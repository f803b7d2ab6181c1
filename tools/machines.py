"""The machines that an x86-64 Linux can be or emulate, each with its wheel installed."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from targets import WORK, Target, python_folder

TEST_PACKAGES = ["hypothesis", "networkx", "pytest"]
# pip reads markers as Linux, and so misses colorama. Wine 8 lacks a library of newer safetensors.
WINE_PACKAGES = ["colorama", "safetensors==0.4.3"]
ARM_PROCESSORS = {"neoverse-n1": "neon-dot", "cortex-a72": "portable"}


class Machine(NamedTuple):
    name: str
    python: list[str]
    environment: dict[str, str]
    kernels: list[str]  # bparse must choose one of these

    @property
    def is_emulated(self) -> bool:
        return self.python[0].endswith("qemu-aarch64")

    def run(self, *arguments: str, folder: Path, given: bytes = b"") -> bytes:
        command = [*self.python, *arguments]
        result = subprocess.run(
            command, cwd=folder, env=self.environment, input=given, capture_output=True
        )
        if result.returncode:
            said = (result.stdout + result.stderr).decode(errors="replace")
            sys.exit(f"{said}\nfailed on {self.name}: python {' '.join(arguments)}")
        return result.stdout


def machines_of(target: Target) -> list[Machine]:
    """There are none for macOS."""
    x86 = ["avx2", "avx512", "avx512-vnni", "amx"]
    if target.name == "linux-64":
        return [Machine("Linux", [f"{python_folder(target)}/bin/python"], _installed(target), x86)]
    if target.name == "win-64":
        python = python_folder(target)
        wine = {"WINEPREFIX": str(WORK / "wine"), "WINEPATH": f"{python}/Library/bin"}
        # Wine's own C library lacks functions that NumPy calls, and its debugger waits for a click.
        wine |= {"WINEDEBUG": "-all", "WINEDLLOVERRIDES": "ucrtbase=n,b;winedbg.exe=d"}
        environment = _installed(target, *WINE_PACKAGES) | wine
        return [Machine("Wine", [_program("wine"), f"{python}/python.exe"], environment, x86)]
    if target.name == "linux-aarch64":
        python = python_folder(target, "sysroot_linux-aarch64=2.28")
        qemu = [_program("qemu-aarch64"), "-L", f"{python}/aarch64-conda-linux-gnu/sysroot"]
        environment = _installed(target)
        return [
            Machine(cpu, [*qemu, "-cpu", cpu, f"{python}/bin/python"], environment, [kernels])
            for cpu, kernels in ARM_PROCESSORS.items()
        ]
    return []


def _program(name: str) -> str:
    return shutil.which(name) or sys.exit(f"{name} is missing; Debian has wine and qemu-user")


def _installed(target: Target, *packages: str) -> dict[str, str]:
    """Installs from wheels alone, and returns an environment that finds them."""
    wheel = max(Path("dist").glob(f"*-{target.tag}.whl"), key=os.path.getmtime)
    site = WORK / f"{target.name}-site"
    command = [sys.executable, "-m", "pip", "install", "--quiet", "--no-compile", "--upgrade"]
    command += ["--target", str(site), "--only-binary", ":all:", "--python-version", "3.11"]
    for newer in ("manylinux_2_17", "manylinux2014", "manylinux_2_28"):  # pip infers none
        command += ["--platform", target.tag.replace("manylinux_2_17", newer)]
    others = ["--no-deps"] if site.exists() else [*TEST_PACKAGES, *packages]
    subprocess.run([*command, wheel, *others], check=True)
    return os.environ | {"PYTHONPATH": str(site)}
