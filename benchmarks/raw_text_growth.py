"""Whether time and memory grow with a raw text: parse it, and then ten times as much.

    python benchmarks/raw_text_growth.py TEXT [--model en] [--megabytes 10] [--jobs 1]

It tries the text as it is, as one line, and as one line without punctuation. The exit status is 1
if ten times the text takes over eleven times as long, or over a tenth more memory. Unix only.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
import unicodedata
from pathlib import Path

MOST_TIME, MOST_MEMORY = 11, 1.1
KILOBYTE = 1024 if sys.platform == "darwin" else 1  # in the unit of ru_maxrss


def shapes(text: str) -> dict[str, str]:
    line = " ".join(text.split()) + " "
    bare = "".join(c for c in line.lower() if not unicodedata.category(c).startswith("P"))
    return {"paragraphs": text + "\n", "one line": line, "no punctuation": bare}


def measure(command: list[str]) -> tuple[float, float]:
    """Seconds, and the peak megabytes of the largest process."""
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{' '.join(command)} failed")
    return time.perf_counter() - started, usage.ru_maxrss / KILOBYTE / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("text", type=Path)
    parser.add_argument("--model", default="en")
    parser.add_argument("--megabytes", type=float, default=10, help="of the smaller input")
    parser.add_argument("--jobs", default="1")
    arguments = parser.parse_args()
    size, passed = int(arguments.megabytes * 1e6), True
    with arguments.text.open(encoding="utf-8") as file:
        sample = file.read(min(size, 1_000_000))
    print("| Shape | Seconds | Ten times | Ratio | MB | Ten times |\n|---|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "text")
        command = [sys.executable, "-m", "bilstm_parser", "parse", arguments.model, str(path)]
        command += ["--input", "text", "--jobs", arguments.jobs, "--quiet"]
        for name, text in shapes(sample).items():
            data, figures = text.encode(), []
            copies = max(1, round(size / len(data)))
            for times in (1, 10):
                with path.open("wb") as output:
                    output.writelines([data] * copies * times)
                figures.append(measure(command))
            (seconds, memory), (more_seconds, more_memory) = figures
            ratio = more_seconds / seconds
            print(
                f"| {name} | {seconds:.1f} | {more_seconds:.1f} | {ratio:.1f} "
                f"| {memory:.0f} | {more_memory:.0f} |"
            )
            passed &= ratio <= MOST_TIME and more_memory <= MOST_MEMORY * memory
    sys.exit(0 if passed else 1)


if __name__ == "__main__":
    main()
