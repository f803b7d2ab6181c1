import sys
from glob import glob

from setuptools import Extension, find_packages, setup

# No -march: simd.h compiles the hot loops for each instruction set and chooses at run time.
FLAGS = ["-O3", "-std=c11", "-Wall", "-Wextra", "-fopenmp-simd", "-fno-trapping-math"]
FLAGS += ["-ffp-contract=fast", "-fvisibility=hidden"]

setup(
    packages=[*find_packages(include=["bilstm_parser*"]), "bilstm_parser.configs"],
    package_dir={"bilstm_parser": "bilstm_parser", "bilstm_parser.configs": "configs"},
    ext_modules=[
        Extension(
            "bilstm_parser.native._native",
            sources=sorted(glob("bilstm_parser/native/*.c")),
            depends=sorted(glob("bilstm_parser/native/*.h")),
            extra_compile_args=["/std:c11"] if sys.platform == "win32" else FLAGS,
        )
    ],
)
