"""How many planted mistakes `bparse analyze suspects` finds.

    python benchmarks/planted_mistakes.py dev.conllu --model en
    python benchmarks/planted_mistakes.py dev.conllu --draws 1 --epochs 30

Options that it does not know go to that command.
"""

import argparse
import json
import random
import tempfile
from pathlib import Path

from commands import bparse

from bilstm_parser.document.sentence import (
    DEPREL,
    FEATS,
    FORM,
    HEAD,
    LEMMA,
    UPOS,
    Sentence,
    to_bytes,
)
from bilstm_parser.document.trees import read_heads, word_in_cycle
from bilstm_parser.readers.conllu import Reader

SENTENCES, MISTAKES, TOP = 300, 30, 60
# The column of each kind of mistake, and the table that should list it.
KINDS = {
    "labels": (DEPREL, "suspects"),
    "heads": (HEAD, "suspects"),
    "tags": (UPOS, "tags"),
    "features": (FEATS, "features"),
    "lemmas": (LEMMA, "lemmas"),
}


def wrong_values(kind: int, sentences: list[Sentence], sentence: Sentence, node: int) -> list[str]:
    """Labels and tags as often as the sentences use them, and the heads that leave a tree.

    Features are those of a word with the same UPOS. A lemma is left as the form, or loses or
    doubles its last letter.
    """
    word = sentence.words[node - 1]
    if kind == LEMMA:
        lemma = word[LEMMA]
        values = [word[FORM], lemma[:-1], lemma + lemma[-1]] if lemma[1:].isalpha() else []
    elif kind == FEATS:
        values = [own[FEATS] for each in sentences for own in each.words if own[UPOS] == word[UPOS]]
    elif kind == HEAD:
        heads, values = read_heads(sentence), []
        for head in range(1, len(heads)):
            if word_in_cycle([*heads[:node], head, *heads[node + 1 :]]) is None:
                values.append(str(head))
    else:
        values = [word[kind] for own in sentences for word in own.words if word[HEAD] != "0"]
    return [value for value in values if value != word[kind]]


def planted_copy(
    gold: list[Sentence], kind: int, draw: int
) -> tuple[list[Sentence], set[tuple[int, int]]]:
    """Any words but roots are changed. Also returns their sentences and their IDs, from 1."""
    chance = random.Random(draw)
    sentences = [gold[index].copy() for index in sorted(chance.sample(range(len(gold)), SENTENCES))]
    places = [
        (number, node)
        for number, sentence in enumerate(sentences, 1)
        for node, head in enumerate(read_heads(sentence))
        if head > 0
    ]
    chance.shuffle(places)
    planted: set[tuple[int, int]] = set()
    while len(planted) < MISTAKES:
        number, node = places.pop()
        sentence = sentences[number - 1]
        if values := wrong_values(kind, sentences, sentence, node):
            sentence.words[node - 1][kind] = chance.choice(values)
            planted.add((number, node))
    return sentences, planted


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("gold")
    parser.add_argument("--draws", type=int, default=3, help="Of the sentences and mistakes.")
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=list(KINDS))
    arguments, options = parser.parse_known_args()
    gold = list(filter(len, Reader().read(arguments.gold)))
    for name in arguments.kinds:
        (kind, table), counts = KINDS[name], []
        for draw in range(1, arguments.draws + 1):
            sentences, planted = planted_copy(gold, kind, draw)
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, "planted.conllu")
                path.write_bytes(to_bytes(sentences))
                listed = bparse("analyze", "suspects", path, "--top", TOP, "--json", "-q", *options)
            rows = json.loads(listed)[table]
            counts.append(len(planted & {(row["sentence"], row["word"]) for row in rows}))
        print(f"wrong {name} in the top {TOP}, of {MISTAKES}: {counts}", flush=True)


if __name__ == "__main__":
    main()
