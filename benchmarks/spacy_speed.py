"""Words per second of CPU time through spaCy, beside `bparse parse`, and how many trees agree.

    python benchmarks/spacy_speed.py MODEL TEXT

TEXT needs a blank line after each paragraph.
Each way runs in a new process. The clock starts once the imports are done and the model is read.
"""

import argparse
import itertools
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

WAYS = {
    "parse": "bparse parse --input text",
    "whole": "load_spacy: nlp.pipe(documents)",
    "paragraphs": "load_spacy: nlp.pipe(paragraphs)",
    "component": "the component, on spaCy's tokens: nlp.pipe(documents)",
    "component-alone": "the same, without the time of spaCy's tokeniser",
}
PARAGRAPHS_IN_DOCUMENT = 100
Arcs = list[tuple[str, int, str]]  # each word's form, the distance to its head, and its label


def run_parse(model: str, path: str) -> tuple[float, Arcs]:
    from bilstm_parser.pipeline.options import Options
    from bilstm_parser.pipeline.parsing import parse_files
    from bilstm_parser.pipeline.pipeline import Pipeline
    from bilstm_parser.readers import InputOptions
    from bilstm_parser.stored.model import Model

    loaded = Model.load(model)
    pipeline = Pipeline(loaded, Options(predict=loaded.columns))
    with tempfile.TemporaryDirectory() as folder:
        output, started = os.path.join(folder, "out"), time.process_time()
        parse_files(pipeline, model, InputOptions("text"), [path], output, False, 1)
        seconds = time.process_time() - started
        rows = [line.split("\t") for line in Path(output).read_text("utf-8").split("\n")]
    words = [row for row in rows if row[0].isdigit()]
    return seconds, [(w[1], int(w[6]) and int(w[6]) - int(w[0]), w[7]) for w in words]


def run_spacy(way: str, model: str, path: str) -> tuple[float, Arcs]:
    import spacy

    from bilstm_parser import load_spacy

    if way.startswith("component"):
        nlp = spacy.blank("en")
        nlp.add_pipe("bparse", config={"model": model})
        nlp("")
    else:
        nlp = load_spacy(model, "en")
    texts: Any = Path(path).read_text("utf-8").split("\n\n")
    if way != "paragraphs":
        starts = range(0, len(texts), PARAGRAPHS_IN_DOCUMENT)
        texts = ["\n\n".join(texts[start : start + PARAGRAPHS_IN_DOCUMENT]) for start in starts]
    if way == "component-alone":
        texts = list(map(nlp.make_doc, texts))
    started = time.process_time()
    docs = list(nlp.pipe(texts))
    return time.process_time() - started, [arc for doc in docs for arc in arcs_of(doc)]


def arcs_of(doc: Iterable[Any]) -> Arcs:
    words = [token for token in doc if not token.is_space]
    places = {word.i: place for place, word in enumerate(words)}
    return [(w.text, places[w.head.i] - places[w.i], w.dep_.lower()) for w in words]


def sentences(arcs: Arcs) -> set[tuple[tuple[str, int, str], ...]]:
    """Cut where no arc crosses, so that one different token does not shift all that follows."""
    reach = [place + max(distance, 0) for place, (_, distance, _) in enumerate(arcs)]
    for place, (_, distance, _) in enumerate(arcs):
        reach[place + distance] = max(reach[place + distance], place)
    ends = [n + 1 for n, most in enumerate(itertools.accumulate(reach, max)) if most == n]
    return {tuple(arcs[start:end]) for start, end in itertools.pairwise([0, *ends])}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("text", help="a long file, with blank lines between its paragraphs")
    parser.add_argument("--ways", nargs="+", choices=WAYS, default=list(WAYS)[1:])
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--child", help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.child:
        run: Callable[..., tuple[float, Arcs]] = run_parse if given.child == "parse" else run_spacy
        way = [] if given.child == "parse" else [given.child]
        json.dump(run(*way, given.model, given.text), sys.stdout)
        return
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    seconds: dict[str, list[float]] = {way: [] for way in ["parse", *given.ways]}
    arcs = {}
    for _, name in itertools.product(range(given.repeats), seconds):
        command = sys.executable, __file__, given.model, given.text, "--child", name
        took, found = json.loads(subprocess.check_output(command))
        seconds[name].append(took)
        arcs[name] = list(map(tuple, found))
    words, trees = len(arcs["parse"]), sentences(arcs["parse"])
    print(f"{words:,} words\n\n| Way | Words/s | Of `parse` | Same trees |\n|---|--:|--:|--:|")
    for name, own in seconds.items():
        share = min(seconds["parse"]) / min(own)
        same = len(trees & sentences(arcs[name])) / len(trees)
        print(f"| {WAYS[name]} | {words / min(own):,.0f} | {share:.0%} | {same:.2%} |")


if __name__ == "__main__":
    main()
