"""Run `bparse ARGUMENTS...`, and print the processor seconds of each stage as JSON.

A timer samples the stack, and the innermost function of a known file decides the stage. The
arguments must send the command's own output to a file.
"""

import json
import signal
import time
from collections import defaultdict
from types import FrameType

INTERVAL = 0.002
START = "Start-up and loading"
STAGES = {  # by the start of a path in the package
    "stored/model.py": START,
    "tokenizer/": "Tokeniser",
    "runtime/inputs/": "Looking up words and n-grams",
    "runtime/layers/bilstm.py": "Embeddings and BiLSTM",
    "runtime/arc_scores.py": "Decoding",
    "ud/repair.py": "UD's rules",
    "ud/morphology.py": "UD's rules",
    "runtime/parsers/": "Scoring arcs, labels and tags",
    "tagging/": "Lemmas",
    "readers/": "Reading and writing",
    "writers/": "Reading and writing",
    "document/": "Reading and writing",
    "io/output.py": "Reading and writing",
    "pipeline/streaming.py": "Batching and the rest",
}


def stage_of(frame: FrameType | None) -> str:
    while frame:
        path = frame.f_code.co_filename.rpartition("bilstm_parser/")[2]
        if frame.f_code.co_name == "<module>":
            return START
        for start, stage in STAGES.items():
            if path.startswith(start):
                return stage
        frame = frame.f_back
    return START


def main() -> None:
    seconds: dict[str, float] = defaultdict(float)
    counted = 0.0

    def sample(_: int, frame: FrameType | None) -> None:
        """Weighted by time, since a signal waits for a call into C to return."""
        nonlocal counted
        before, counted = counted, time.thread_time()
        seconds[stage_of(frame)] += counted - before

    signal.signal(signal.SIGPROF, sample)
    signal.setitimer(signal.ITIMER_PROF, INTERVAL, INTERVAL)
    from bilstm_parser import cli  # late, so that the import is sampled

    try:
        cli.main()  # it exits, with the command's status
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        print(json.dumps(seconds))


if __name__ == "__main__":
    main()
