"""Write half of a treebank's annotation, drawn with seed 1: `halve.py arcs|sentences IN OUT`."""

import sys

import numpy as np

from bilstm_parser.document.sentence import BLANK, DEPREL, HEAD, to_bytes
from bilstm_parser.io.output import write_file
from bilstm_parser.readers.conllu import Reader


def main(unit: str, source: str, target: str) -> None:
    sentences, random = list(Reader().read(source)), np.random.default_rng(1)
    if unit == "sentences":
        kept = np.sort(random.permutation(len(sentences))[: len(sentences) // 2])
        sentences = [sentences[index] for index in kept]
    else:
        words = [word for sentence in sentences for word in sentence.words]
        for index in random.permutation(len(words))[: len(words) // 2]:
            words[index][HEAD] = words[index][DEPREL] = BLANK
    write_file(target, to_bytes(sentences))


if __name__ == "__main__":
    if len(sys.argv) != 4 or sys.argv[1] not in ("arcs", "sentences"):
        sys.exit(__doc__)
    main(*sys.argv[1:])
