"""What fine-tuning learns from a few sentences, and what that costs.

    python benchmarks/fine_tuning.py MODEL TREEBANK_FOLDER [--cases NAME...] [--new train|dev]

Each seed draws its own sentences from the part `--new`, and scores on the next part: dev or test.

dobj         40 sentences call `obj` `dobj`, and LAS counts the two names as one.
typo         100 sentences have one `nsbuj` for `nsubj`.
corrections  100 sentences change a lemma, a UPOS, an XPOS and a token boundary throughout.
merging      100 sentences call every PROPN a NOUN.
language     MODEL is of another language. It is tuned on 150 sentences, and compared with a model
             that learns from them alone. Give that model's settings with --config.
"""

import argparse
import logging
import random
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import conllu
from conllu import Token, TokenList

import bilstm_parser
from bilstm_parser import Parser

SIZES = {"dobj": 40, "typo": 100, "corrections": 100, "merging": 100, "language": 150}
COLUMNS = "words", "sentences", "upos", "xpos", "ufeats", "lemmas", "uas", "las"


def words(sentences: Iterable[TokenList]) -> list[Token]:
    return [word for sentence in sentences for word in sentence if isinstance(word["id"], int)]


def parse(parser: Parser, gold: list[TokenList]) -> list[Token]:
    forms = [TokenList([Token(id=w["id"], form=w["form"]) for w in words([own])]) for own in gold]
    return words(parser.parse(forms))


def las(parser: Parser, gold: list[TokenList]) -> tuple[float, float]:
    """From gold tokens. Also the share of objects that are called `dobj`."""
    parsed = parse(parser, gold)
    right = sum(
        ours["head"] == word["head"]
        and ours["deprel"].split(":")[0] == word["deprel"].replace("dobj", "obj").split(":")[0]
        for ours, word in zip(words(gold), parsed, strict=True)
    )
    renamed = [word["deprel"] == "dobj" for word in parsed if word["deprel"] in ("obj", "dobj")]
    return 100 * right / len(parsed), sum(renamed) / max(len(renamed), 1)


def plant_label(case: str, data: list[TokenList], draw: random.Random) -> None:
    if case == "typo":
        draw.choice([word for word in words(data) if word["deprel"] == "nsubj"])["deprel"] = "nsbuj"
    else:
        for word in words(data):
            word["deprel"] = "dobj" if word["deprel"] == "obj" else word["deprel"]


class Corrections:
    """Three of the twenty commonest words get a new lemma, UPOS and XPOS. Another is split."""

    def __init__(self, data: list[TokenList], draw: random.Random, scored: Counter[str]) -> None:
        counts = Counter(word["form"] for word in words(data) if word["form"].islower())
        forms = [form for form, _ in counts.most_common()]
        spaced = [form for form in forms if form.count(" ") == 1 and counts[form] > 1]
        spaced.sort(key=lambda form: -scored[form])  # or there would be hardly a case to score
        self.whole = spaced[0] if spaced else next(form for form in forms if len(form) > 3)
        self.halves = self.whole.split() if spaced else [self.whole[:2], self.whole[2:]]
        chosen = draw.sample([form for form in forms[:20] if form != self.whole], 3)
        self.values = {"lemma": (chosen[0], f"{chosen[0]}q")}
        for column, form in ("upos", chosen[1]), ("xpos", chosen[2]):
            others = {word[column] for word in words(data) if word["form"].islower()}
            others -= {word[column] for word in words(data) if word["form"] == form}
            self.values[column] = form, draw.choice(sorted(filter(None, others)))

    def apply(self, sentence: TokenList) -> None:
        for word in words([sentence]):
            for column, (form, value) in self.values.items():
                word[column] = value if word["form"].lower() == form else word[column]
        ranges = [token["id"] for token in sentence if isinstance(token["id"], tuple)]
        joined = {number for first, _, last in ranges for number in range(first, last + 1)}
        for word in reversed(words([sentence])):
            if word["form"] == self.whole and word["id"] not in joined:
                self._split(sentence, word)

    def _split(self, sentence: TokenList, word: Token) -> None:
        """At its space, or else as a multiword token."""
        at, place = word["id"], sentence.index(word)
        for token in sentence:
            if isinstance(token["id"], int):
                token["id"] += token["id"] > at
                token["head"] += token["head"] > at
            elif token["id"][0] > at:
                token["id"] = token["id"][0] + 1, "-", token["id"][2] + 1
        first, second = ({"form": half, "lemma": half, "misc": None} for half in self.halves)
        new = [word | first, word | second | {"id": at + 1, "head": at, "deprel": "flat"}]
        if " " in self.whole:
            new[1]["misc"] = word["misc"]
        else:
            surface = {"id": (at, "-", at + 1), "form": self.whole, "misc": word["misc"]}
            new.insert(0, dict.fromkeys(word) | surface)
        sentence[place : place + 1] = map(Token, new)

    def found_in(self, parsed: list[Token]) -> str:
        counts = {}
        for column, (form, value) in self.values.items():
            cases = [word[column] == value for word in parsed if word["form"].lower() == form]
            counts[column] = sum(cases), len(cases)
        forms = [word["form"] for word in parsed]
        split = sum(forms[n : n + 2] == self.halves for n in range(len(forms)))
        counts["boundary"] = split, split + forms.count(self.whole)
        return ", ".join(f"{name} {new}/{cases}" for name, (new, cases) in counts.items())


def compare_languages(start: Parser, data: list[TokenList], gold: Path, **settings: Any) -> str:
    alone, tuned = (
        bilstm_parser.evaluate(
            gold, bilstm_parser.train(data, init=init, tokenizer=True, **settings), input="text"
        ).f1
        for init in (None, start)
    )
    pairs = ((name, alone[name] or 0, tuned[name] or 0) for name in COLUMNS)
    return ", ".join(f"{name} {old:.1f} {new - old:+.1f}" for name, old, new in pairs)


def main() -> None:
    options = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    options.add_argument("model")
    options.add_argument("treebank", type=Path)
    options.add_argument("--cases", nargs="+", choices=SIZES, default=["dobj", "typo"])
    options.add_argument("--new", choices=["train", "dev"], default="train")
    options.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    options.add_argument("--config")
    options.add_argument("--verbose", action="store_true", help="Show the log of training.")
    given = options.parse_args()
    logging.basicConfig(level="INFO" if given.verbose else "ERROR", format="%(message)s")
    blocks = (given.treebank / f"{given.new}.conllu").read_text("utf-8").strip().split("\n\n")
    scored = given.treebank / ("dev.conllu" if given.new == "train" else "test.conllu")
    gold = list(conllu.parse(scored.read_text("utf-8")))
    start = bilstm_parser.load(given.model)
    before, _ = las(start, gold)
    print(f"starting model: LAS {before:.2f}")
    for case in given.cases:
        for seed in given.seeds:
            draw, settings = random.Random(seed), {"seed": seed, "config": given.config}
            data = list(conllu.parse("\n\n".join(draw.sample(blocks, SIZES[case]))))
            if case == "language":
                result = compare_languages(start, data, scored, **settings)
            elif case == "corrections":
                corrections = Corrections(data, draw, Counter(w["form"] for w in words(gold)))
                for sentence in data:
                    corrections.apply(sentence)
                tuned = bilstm_parser.train(data, init=start, **settings)
                text = " ".join(own.metadata["text"] for own in gold)
                parsed = words(tuned.process(text))
                result = f"{corrections.found_in(parsed)}, LAS {las(tuned, gold)[0] - before:+.2f}"
            elif case == "merging":
                for word in words(data):
                    word["upos"] = word["upos"].replace("PROPN", "NOUN")
                tuned = bilstm_parser.train(data, init=start, **settings)
                old, new = (Counter(w["upos"] for w in parse(own, gold)) for own in (start, tuned))
                result = f"{new['PROPN']} of {old['PROPN']} PROPN are left"
            else:
                plant_label(case, data, draw)
                after, renamed = las(bilstm_parser.train(data, init=start, **settings), gold)
                result = f"LAS {after - before:+.2f}, {renamed:.0%} of objects are dobj"
            print(f"{case}, seed {seed}: {result}", flush=True)


if __name__ == "__main__":
    main()
