"""Types the commands of docs/guides into a fresh clone, and checks what they leave."""

import csv
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TESTS = Path(__file__).resolve().parent
TRANSFORMER = "FacebookAI/xlm-roberta-base"


def follow(guide):
    started, page = time.perf_counter(), Path("docs/guides", guide).read_text()
    commands = "".join(re.findall(r"```sh\n(.*?)```", page, re.DOTALL))
    result = subprocess.run(["bash", "-exo", "pipefail", "-c", commands], capture_output=True)
    if result.returncode:
        sys.exit(f"{guide} failed:\n{result.stdout.decode()}{result.stderr.decode()}")
    print(f"ran {guide} in {time.perf_counter() - started:.0f} s", flush=True)
    return page, result.stdout.decode(), result.stderr.decode()


def check_roles():
    page, output, _ = follow("verb-object-pairs.md")
    with open("roles.tsv", encoding="utf-8") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    lines = [line.strip("| ").split(" | ") for line in page.splitlines() if line.startswith("| ")]
    names, *promised = lines
    found = [[row[name] for name in names] for row in rows]
    assert promised and all(row in found for row in promised), found
    assert "logDice" in output and "mend\tnet\t1" in output, output


def check_data_frame():
    page, _, log = follow("csv-to-data-frame.md")
    assert "has no text" in log, log
    (python,) = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    plain_r, with_udpipe = re.findall(r"```r\n(.*?)```", page, re.DOTALL)
    promised = r"007 +2 +noisy +street"
    assert re.search(
        promised, subprocess.check_output([".venv/bin/python", "-c", python], text=True)
    )
    for code, package, expected in (
        (plain_r, "base", promised),
        (with_udpipe, "udpipe", r"\n1 +quiet room"),
    ):
        probe = ["Rscript", "-e", f"library({package})"]
        if not shutil.which("Rscript") or subprocess.run(probe, capture_output=True).returncode:
            print(f"skipped a part of the guide that needs R's package {package}")
            continue
        output = subprocess.check_output(["Rscript", "-"], input=code, text=True)
        assert re.search(expected, output), output


def check_treebank():
    _, output, log = follow("building-a-treebank.md")
    done = Path("done-1.conllu").read_text() + Path("done-2.conllu").read_text()
    assert len(set(re.findall(r"# text = .*", done))) == 10 and "onfidence" not in done, done
    assert Path("borrowed.model").exists()
    assert output.count("LAS (official)") == 2 and "PASSED" in output + log, output + log


def check_new_language():
    # A folder of the transformer's name takes its place. Of the PyTorch that the extra allows,
    # this is the oldest.
    subprocess.run(
        [".venv/bin/pip", "install", "--quiet", "--no-compile", "torch==2.13.0", "transformers"],
        check=True,
    )
    subprocess.run([".venv/bin/python", TESTS / "tiny_encoder.py", TRANSFORMER], check=True)
    _, output, log = follow("new-language.md")
    assert "silver data:" in log and "silver_words" in output, output + log
    assert "\troot\t" in Path("mine.conllu").read_text()


def main():
    with tempfile.TemporaryDirectory() as clone:
        subprocess.run(["git", "clone", "--quiet", TESTS.parent, clone], check=True)
        os.chdir(clone)
        check_roles()
        check_data_frame()
        check_treebank()
        check_new_language()


if __name__ == "__main__":
    main()
