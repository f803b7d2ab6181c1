"""Types the commands of the README and the guides into a fresh clone, and checks the results."""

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
# Git clones the sample in place of UD's treebank. `make test` only shows its commands, since the
# tests run after this check. The README activates the environment in a sentence, not in a block.
README_SETUP = """
mkdir -p build/ud/UD_Wolof-WTB
for part in train dev test; do
    cp examples/sample/$part.conllu build/ud/UD_Wolof-WTB/wo_wtb-ud-$part.conllu
done
(
    cd build/ud/UD_Wolof-WTB
    git init --quiet
    git add .
    git -c user.name=test -c user.email= commit --quiet --message=sample
)
export GIT_ALLOW_PROTOCOL=file GIT_CONFIG_COUNT=1
export GIT_CONFIG_KEY_0="url.file://$PWD/build/ud/.insteadOf"
export GIT_CONFIG_VALUE_0=https://github.com/UniversalDependencies/
make() {
    if [ "$1" = test ]; then command make --dry-run test; else command make "$@"; fi
    . .venv/bin/activate
}
"""


def type_in(commands):
    result = subprocess.run(["bash", "-exo", "pipefail", "-c", commands], capture_output=True)
    output, log = result.stdout.decode(), result.stderr.decode()
    if result.returncode:
        sys.exit(f"a command failed:\n{output}{log}")
    return output, log


def follow(path, setup=""):
    started, page = time.perf_counter(), Path(path).read_text()
    output, log = type_in(setup + "".join(re.findall(r"```sh\n(.*?)```", page, re.DOTALL)))
    print(f"ran {path} in {time.perf_counter() - started:.0f} s", flush=True)
    return page, output, log


def check_readme():
    page, output, _ = follow("README.md", README_SETUP)
    assert output.count("LAS (official)") == 3 and "Sentence F1" in output, output
    assert "pytest" in output, output
    (session,) = re.findall(r"```console\n(.*?)```", page, re.DOTALL)
    commands = "".join(re.findall(r"(?m)^\$ (.*\n)", session))
    output, _ = type_in(f". .venv/bin/activate\n{commands}")
    assert output == re.sub(r"(?m)^\$ .*\n", "", session), output


def check_roles():
    page, output, _ = follow("docs/guides/verb-object-pairs.md")
    with open("roles.tsv", encoding="utf-8") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    lines = [line.strip("| ").split(" | ") for line in page.splitlines() if line.startswith("| ")]
    names, *promised = lines
    found = [[row[name] for name in names] for row in rows]
    assert promised and all(row in found for row in promised), found
    assert "logDice" in output and "mend\tnet\t1" in output, output


def check_data_frame():
    page, _, log = follow("docs/guides/csv-to-data-frame.md")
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
    _, output, log = follow("docs/guides/building-a-treebank.md")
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
    _, output, log = follow("docs/guides/new-language.md")
    assert "silver data:" in log and "silver_words" in output, output + log
    assert "\troot\t" in Path("mine.conllu").read_text()


def main():
    with tempfile.TemporaryDirectory() as clone:
        subprocess.run(["git", "clone", "--quiet", TESTS.parent, clone], check=True)
        os.chdir(clone)
        check_readme()
        check_roles()
        check_data_frame()
        check_treebank()
        check_new_language()


if __name__ == "__main__":
    main()
