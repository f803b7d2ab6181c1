"""The speed and memory of `bparse search`, beside udapi merely reading the same file.

    python benchmarks/search.py TREEBANK.conllu [--words 2000000] [--queries 0,1] [-- --tsv]

The treebank is repeated up to that size. Times are CPU time, for bparse of the whole process.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml
from measure import cache_bytecode

QUERIES = list(yaml.safe_load(Path(__file__).with_name("search_queries.yaml").read_text()))
UDAPI = """
import os, sys, time
from udapi.core.document import Document
started = time.process_time()
document = Document(sys.argv[1])
print(time.process_time() - started, flush=True)
os._exit(0)
"""


def measured(*arguments: str) -> tuple[float, float]:
    """Seconds, and megabytes at the peak (on Linux)."""
    process = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {arguments}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebank", type=Path)
    parser.add_argument("options", nargs="*", help="for bparse search")
    parser.add_argument("--words", type=int, default=2_000_000)
    parser.add_argument("--queries", default=",".join(map(str, range(len(QUERIES)))))
    given = parser.parse_intermixed_args()
    with given.treebank.open("rb") as lines:
        size = sum(line.partition(b"\t")[0].isdigit() for line in lines)
    copies = max(1, round(given.words / size))
    # udapi holds all that it reads, so it gets one copy. Its start and its exit are not timed.
    runs = [
        subprocess.check_output([sys.executable, "-c", UDAPI, given.treebank]) for _ in range(3)
    ]
    peer = size / statistics.median(map(float, runs))
    print(f"udapi reads {peer:,.0f} words/s of {size:,}; searching {size * copies:,} words")
    with tempfile.NamedTemporaryFile() as corpus, tempfile.TemporaryDirectory() as bytecode:
        cache_bytecode(Path(bytecode))
        # This compiles the libraries too.
        measured("-m", "bilstm_parser", "search", "-q", QUERIES[0], str(given.treebank))
        for _ in range(copies):
            corpus.write(given.treebank.read_bytes())
        corpus.flush()
        for query in (QUERIES[int(number)] for number in given.queries.split(",")):
            command = "-m", "bilstm_parser", "search", "-q", query, corpus.name, *given.options
            seconds, megabytes = measured(*command)
            speed = size * copies / seconds
            print(f"{speed:9,.0f} words/s {speed / peer:4.1f}x {megabytes:4.0f} MB  {query}")


if __name__ == "__main__":
    main()
