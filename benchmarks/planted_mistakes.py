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

from bilstm_parser.document.sentence import DEPREL, HEAD, Sentence, to_bytes
from bilstm_parser.document.trees import read_heads, word_in_cycle
from bilstm_parser.readers.conllu import Reader

SENTENCES, MISTAKES, TOP = 300, 30, 60


def wrong_values(kind: int, sentences: list[Sentence], sentence: Sentence, node: int) -> list[str]:
    """Labels as often as the sentences use them, or else the heads that leave a tree."""
    if kind == DEPREL:
        values = [word[DEPREL] for own in sentences for word in own.words if word[HEAD] != "0"]
    else:
        heads, values = read_heads(sentence), []
        for head in range(1, len(heads)):
            if word_in_cycle([*heads[:node], head, *heads[node + 1 :]]) is None:
                values.append(str(head))
    return [value for value in values if value != sentence.words[node - 1][kind]]


def plant(kind: int, sentences: list[Sentence], chance: random.Random) -> set[tuple[int, int]]:
    """Changes any words but roots. Returns their sentences and their IDs, from 1."""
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
    return planted


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("gold")
    parser.add_argument("--draws", type=int, default=3, help="Of the sentences and mistakes.")
    arguments, options = parser.parse_known_args()
    gold = list(filter(len, Reader().read(arguments.gold)))
    for draw in range(1, arguments.draws + 1):
        for name, kind in (("labels", DEPREL), ("heads", HEAD)):
            chance = random.Random(draw)
            chosen = sorted(chance.sample(range(len(gold)), SENTENCES))
            sentences = [gold[index].copy() for index in chosen]
            planted = plant(kind, sentences, chance)
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, "planted.conllu")
                path.write_bytes(to_bytes(sentences))
                listed = bparse("analyze", "suspects", path, "--top", TOP, "--json", "-q", *options)
            found = planted & {(r["sentence"], r["word"]) for r in json.loads(listed)["suspects"]}
            print(f"draw {draw}: {len(found)} of {MISTAKES} wrong {name} in the top {TOP}")


if __name__ == "__main__":
    main()
