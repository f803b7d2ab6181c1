"""spaCy for speed.py: a whole pipeline, but for its entity recogniser.

annotate MODEL TEXT       writes CoNLL-U for a file of paragraphs
repeat MODEL SENTENCE N   prints the seconds of one call on the sentence, as the mean of N
"""

import sys
import timeit
from typing import Any

import spacy

BATCH_PARAGRAPHS = 64


def _line(word: Any, start: int) -> str:
    is_root = word.head.i == word.i
    head, label = (0, "root") if is_root else (word.head.i - start + 1, word.dep_)
    tags = f"{word.pos_}\t{word.tag_}\t{str(word.morph) or '_'}"
    misc = "_" if word.whitespace_ else "SpaceAfter=No"
    return f"{word.i - start + 1}\t{word.text}\t{word.lemma_}\t{tags}\t{head}\t{label}\t_\t{misc}\n"


def annotate(nlp: Any, source: str) -> None:
    with open(source, encoding="utf-8") as file:
        for document in nlp.pipe(filter(None, map(str.strip, file)), batch_size=BATCH_PARAGRAPHS):
            for sentence in document.sents:
                lines = "".join([_line(word, sentence.start) for word in sentence])
                sys.stdout.buffer.write(f"# text = {sentence.text}\n{lines}\n".encode())


def repeat(nlp: Any, sentence: str, calls: str) -> None:
    nlp(sentence)
    print(
        timeit.timeit(lambda: nlp(sentence), "import gc; gc.enable()", number=int(calls))
        / int(calls)
    )


if __name__ == "__main__":
    COMMANDS: dict[str, Any] = {"annotate": annotate, "repeat": repeat}
    COMMANDS[sys.argv[1]](spacy.load(sys.argv[2], exclude=["ner", "senter"]), *sys.argv[3:])
