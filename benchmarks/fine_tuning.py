"""What fine-tuning on a few sentences with a new label costs, as LAS on the treebank's dev set.

    python benchmarks/fine_tuning.py MODEL TREEBANK_FOLDER [--cases NAME...] [--epochs N...]

`dobj`: 40 training sentences call `obj` `dobj`, and the score counts the two names as one.
`typo`: 100 training sentences have one `nsbuj` for `nsubj`. `clean`: the same without the typo.
Each seed draws its own sentences. Scores are from word forms alone.
"""

import argparse
import logging
import random
from pathlib import Path

import conllu

import bilstm_parser


def words(sentences: list[conllu.TokenList]) -> list[conllu.Token]:
    return [word for sentence in sentences for word in sentence if isinstance(word["id"], int)]


def sample(blocks: list[str], case: str, seed: int) -> list[conllu.TokenList]:
    draw = random.Random(seed)
    sentences = conllu.parse("\n\n".join(draw.sample(blocks, 40 if case == "dobj" else 100)))
    if case == "dobj":
        for word in words(sentences):
            word["deprel"] = "dobj" if word["deprel"] == "obj" else word["deprel"]
    elif case == "typo":
        subjects = [word for word in words(sentences) if word["deprel"] == "nsubj"]
        draw.choice(subjects)["deprel"] = "nsbuj"
    return list(sentences)


def score(parser: bilstm_parser.Parser, dev: list[conllu.TokenList]) -> tuple[float, float]:
    """LAS, and the share of objects that are called `dobj`."""
    parsed = words(parser.parse([[word["form"] for word in words([own])] for own in dev]))
    right = sum(
        gold["head"] == word["head"]
        and gold["deprel"].split(":")[0] == word["deprel"].replace("dobj", "obj").split(":")[0]
        for gold, word in zip(words(dev), parsed, strict=True)
    )
    renamed = [word["deprel"] == "dobj" for word in parsed if word["deprel"] in ("obj", "dobj")]
    return 100 * right / len(parsed), sum(renamed) / max(len(renamed), 1)


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("model")
    options.add_argument("treebank", type=Path)
    options.add_argument("--cases", nargs="+", default=["dobj", "typo"])
    options.add_argument("--epochs", type=int, nargs="+", default=[0], help="0: the default.")
    options.add_argument("--patience", type=int)
    options.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    given = options.parse_args()
    logging.getLogger("bilstm_parser").setLevel(logging.ERROR)
    blocks = (given.treebank / "train.conllu").read_text("utf-8").strip().split("\n\n")
    dev = list(conllu.parse((given.treebank / "dev.conllu").read_text("utf-8")))
    start = bilstm_parser.load(given.model)
    before, _ = score(start, dev)
    print(f"starting model: LAS {before:.2f}")
    for case in given.cases:
        for epochs in given.epochs:
            for seed in given.seeds:
                settings = {"epochs": epochs} if epochs else {}
                if given.patience is not None:
                    settings["patience"] = given.patience
                data = sample(blocks, case, seed)
                las, renamed = score(
                    bilstm_parser.train(data, init=start, seed=seed, **settings), dev
                )
                print(
                    f"{case}, epochs {epochs or 'default'}, seed {seed}: {las - before:+.2f}, "
                    f"{renamed:.0%} of objects are dobj",
                    flush=True,
                )


if __name__ == "__main__":
    main()
