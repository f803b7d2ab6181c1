"""Builds the wheels of all platforms into dist/, with Zig as the C compiler.

Usage, from the top of the checkout: build_wheels.py [PLATFORM]...
"""

import base64
import hashlib
import runpy
import subprocess
import sys
import tempfile
import zipfile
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


def write_wheel(target: Target, common: Path, metadata: str, extension: Path) -> Path:
    tag = f"{SETUP['STABLE_TAG']}-abi3-{target.tag}"
    draft = extension.with_name(f"{metadata.removesuffix('.dist-info')}-{tag}.whl")
    record = []
    with zipfile.ZipFile(draft, "w") as wheel:

        def add(name: str, content: bytes) -> None:
            entry = zipfile.ZipInfo(name)  # with a fixed date, so that builds repeat
            entry.external_attr = 0o100644 << 16
            is_packed = name.endswith(".model")
            wheel.writestr(entry, content, zipfile.ZIP_STORED if is_packed else zipfile.ZIP_DEFLATED)
            digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=")
            record.append(f"{name},sha256={digest.decode()},{len(content)}\n")

        add(f"bilstm_parser/native/{extension.name}", extension.read_bytes())
        for path in sorted([*common.glob("bilstm_parser/**/*"), *common.glob(f"{metadata}/**/*")]):
            if path.is_file():
                add(path.relative_to(common).as_posix(), path.read_bytes())
        facts = f"Wheel-Version: 1.0\nGenerator: bparse\nRoot-Is-Purelib: false\nTag: {tag}\n"
        add(f"{metadata}/WHEEL", facts.encode())
        add(f"{metadata}/RECORD", "".join([*record, f"{metadata}/RECORD,,\n"]).encode())
    return draft.replace(Path("dist", draft.name))


def main() -> None:
    targets = chosen_targets(sys.argv[1:])
    Path("dist").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir="dist") as work:
        common = Path(work, "common")
        metadata = gather_common_files(common)
        for target in targets:
            print(write_wheel(target, common, metadata, compile_extension(target, Path(work))))


if __name__ == "__main__":
    main()
