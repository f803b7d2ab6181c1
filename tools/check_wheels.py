"""Runs the C tests and the guides' `parse` commands from the wheels in dist/, and compares trees.

Usage, from the top of the checkout: check_wheels.py [PLATFORM]...
It needs x86-64 Linux with AVX2, Wine and qemu-user. The trees of Linux are the reference.
"""

import re
import shlex
import shutil
import sys
import tempfile
from pathlib import Path

from machines import Machine, machines_of
from targets import TARGETS, chosen_targets

TESTS = ["tests/native", "tests/io/test_pipes.py"]
NEEDS_A_COMPILER = "test_the_vnni_kernel_gives_exact_sums_on_any_processor"
NEEDS_REAL_SPEED = "tests/native/test_signals.py"
IN_WORKERS = "en --input text examples/texts --output-dir parsed --jobs 2"


def parse_commands() -> list[str]:
    """Their arguments, with `en` for the models that the guides train, and without pipes."""
    guides = "".join(page.read_text() for page in sorted(Path("docs/guides").glob("*.md")))
    found = re.findall(r"(?m)^\S*bparse parse \S+ ([^|\n]*)", guides)
    commands = [re.sub(r"^\d\.conllu", "examples/sample/test.conllu", rest) for rest in found]
    return list(dict.fromkeys(f"en {command.strip()}" for command in commands))


def run_tests(machine: Machine, folder: Path) -> str:
    probe = "from bilstm_parser import native; print(native.kernels())"
    kernels = machine.run("-c", probe, folder=folder).decode().strip()
    if kernels not in machine.kernels:
        sys.exit(f"{machine.name} chose the kernels {kernels}")
    options = ["-q", "-k", f"not {NEEDS_A_COMPILER}"]
    if machine.is_emulated:
        options.append(f"--ignore={NEEDS_REAL_SPEED}")
    report = machine.run("-m", "pytest", *options, *TESTS, folder=folder).decode(errors="replace")
    return f"{kernels} kernels, {report.splitlines()[-1]}"


def parsed(machine: Machine, command: str, folder: Path) -> bytes:
    """All that the command writes, less the confidences, whose last digit may differ."""
    before = set(folder.rglob("*"))
    arguments = shlex.split(command)
    if machine.kernels == ["portable"]:  # its default is float32, where close decisions differ
        arguments.append("--precision=int8")
    output = machine.run("-m", "bilstm_parser", "parse", *arguments, folder=folder)
    for path in sorted(set(folder.rglob("*")) - before):
        if path.suffix in (".conllu", ".tsv"):
            output += path.read_bytes()
    if b"\troot\t" not in output:
        sys.exit(f"{machine.name} wrote no tree: bparse parse {command}")
    return re.sub(rb"(Confidence=|Prob=)[\d.]+", rb"\1", output)


def check(machine: Machine, expected: dict[str, bytes]) -> None:
    # In a copy without the sources, so that only the wheel can be imported.
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for part in ("examples", "tests"):
            shutil.copytree(part, folder / part)
        shutil.copy("pyproject.toml", folder)
        commands = parse_commands()
        if not machine.is_emulated:  # qemu cannot start a foreign worker
            commands.append(IN_WORKERS)
        for command in commands:
            output = parsed(machine, command, folder)
            if expected.setdefault(command, output) != output:
                sys.exit(f"{machine.name} differs from Linux: bparse parse {command}")
        print(f"{machine.name}: {len(commands)} commands gave the trees of Linux", flush=True)
        print(f"{machine.name}: {run_tests(machine, folder)}", flush=True)


def main() -> None:
    expected: dict[str, bytes] = {}
    for target in dict.fromkeys([TARGETS[0], *chosen_targets(sys.argv[1:])]):
        for machine in machines_of(target):
            check(machine, expected)


if __name__ == "__main__":
    main()
