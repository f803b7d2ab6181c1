import sysconfig
from glob import glob
from pathlib import Path

from setuptools import Extension, find_packages, setup
from setuptools.command.build_ext import build_ext

SOURCES = sorted(glob("bilstm_parser/native/*.c"))
# No -march: simd.h compiles the hot loops for each instruction set and chooses at run time.
FLAGS = ["-O3", "-std=c11", "-Wall", "-Wextra", "-fopenmp-simd", "-fno-trapping-math"]
FLAGS += ["-ffp-contract=fast", "-fvisibility=hidden", "-Werror=implicit-function-declaration"]

# One build serves Python 3.11 and all later ones, except the free-threaded.
STABLE_ABI = not sysconfig.get_config_var("Py_GIL_DISABLED")
STABLE_TAG, STABLE_MACRO = "cp311", ("Py_LIMITED_API", "0x030B0000")


class BuildNative(build_ext):
    def build_extension(self, extension):
        is_msvc = self.compiler.compiler_type == "msvc"
        extension.extra_compile_args = ["/std:c11"] if is_msvc else FLAGS
        super().build_extension(extension)

    def run(self):
        super().run()
        if STABLE_ABI:  # Python would prefer an old build that was made for its version alone
            folder = Path(self.get_ext_fullpath(self.extensions[0].name)).parent
            (folder / f"_native{sysconfig.get_config_var('EXT_SUFFIX')}").unlink(missing_ok=True)


if __name__ == "__main__":  # tools/build_wheels.py reads the settings above
    setup(
        packages=[*find_packages(include=["bilstm_parser*"]), "bilstm_parser.configs"],
        package_dir={"bilstm_parser": "bilstm_parser", "bilstm_parser.configs": "configs"},
        ext_modules=[
            Extension(
                "bilstm_parser.native._native",
                sources=SOURCES,
                depends=sorted(glob("bilstm_parser/native/*.h")),
                define_macros=[STABLE_MACRO] if STABLE_ABI else [],
                py_limited_api=STABLE_ABI,
            )
        ],
        cmdclass={"build_ext": BuildNative},
        options={"bdist_wheel": {"py_limited_api": STABLE_TAG}} if STABLE_ABI else {},
    )
