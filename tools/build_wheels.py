"""Builds the wheels of all platforms into dist/, with Zig as the C compiler.

Usage, from the top of the checkout: build_wheels.py [PLATFORM]...
"""

import runpy
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from setuptools.build_meta import prepare_metadata_for_build_wheel
from targets import Target, chosen_targets, python_folder

SETUP = runpy.run_path("setup.py")


def compile_extension(target: Target, folder: Path) -> Path:
    python = python_folder(target)
    if target.name.startswith("win"):
        library = folder / "_native.pyd"
        # Python's headers define this for MSVC alone.
        own = ["-DMS_WIN64", f"-I{python}/include", f"{python}/libs/python3.lib"]
    else:
        library = folder / "_native.abi3.so"
        own = ["-fPIC", f"-I{python}/include/python3.11"]
        own += ["-undefined", "dynamic_lookup"] if target.name.startswith("osx") else []
    command = [sys.executable, "-m", "ziglang", "cc", "-target", target.triple, "-shared", "-s"]
    command += [*SETUP["FLAGS"], "-DNDEBUG", "-D{}={}".format(*SETUP["STABLE_MACRO"])]
    subprocess.run([*command, *SETUP["SOURCES"], *own, "-o", library], check=True)
    return library


def gather_common_files(folder: Path) -> str:
    """All but the extension, as setuptools would pack it. Returns the folder of the metadata."""
    subprocess.run([sys.executable, "setup.py", "-q", "build_py", "-d", folder], check=True)
    return prepare_metadata_for_build_wheel(str(folder))


def pack_wheel(target: Target, common: Path, metadata: str, extension: Path) -> None:
    tag = f"{SETUP['STABLE_TAG']}-abi3-{target.tag}"
    content = extension.with_name(target.name)
    shutil.copytree(common, content, ignore=shutil.ignore_patterns("*.egg-info"))
    shutil.move(extension, content / "bilstm_parser" / "native")
    facts = f"Wheel-Version: 1.0\nGenerator: bparse\nRoot-Is-Purelib: false\nTag: {tag}\n"
    (content / metadata / "WHEEL").write_text(facts)
    subprocess.run([sys.executable, "-m", "wheel", "pack", content, "-d", "dist"], check=True)


def main() -> None:
    targets = chosen_targets(sys.argv[1:])
    Path("dist").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as work:
        common = Path(work, "common")
        metadata = gather_common_files(common)
        for target in targets:
            pack_wheel(target, common, metadata, compile_extension(target, Path(work)))


if __name__ == "__main__":
    main()
