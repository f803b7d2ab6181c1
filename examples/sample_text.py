"""Draw paragraphs from a folder of texts: sample_text.py TEXTS OUT WORDS

Each line of a text is a paragraph. A file's share grows with the square root of its size, so
that small genres are not drowned. The draw is written in shuffled parts of equal size, so the
first few parts are a smaller sample of the same kind.
"""

import random
import sys
from pathlib import Path

from xopen import xopen

PART_WORDS = 50_000


def paragraphs(path: Path) -> list[str]:
    with xopen(path, encoding="utf-8") as lines:
        return [line.strip() for line in lines if line.strip()]


def first_words(texts: list[str], words: float) -> list[str]:
    """The shortest start of the list that has so many words."""
    for count, text in enumerate(texts, 1):
        words -= len(text.split())
        if words <= 0:
            return texts[:count]
    return texts


def main(texts: Path, out: Path, words: int) -> None:
    files = [path for path in sorted(texts.rglob("*.txt*")) if path.stem != "SOURCE"]
    weights = [path.stat().st_size ** 0.5 for path in files]
    generator, drawn = random.Random(1), []
    for path, weight in zip(files, weights, strict=True):
        own = paragraphs(path)
        generator.shuffle(own)
        drawn += first_words(own, words * weight / sum(weights))
    generator.shuffle(drawn)
    out.mkdir(parents=True, exist_ok=True)
    number = 0
    while part := first_words(drawn, PART_WORDS):
        number, drawn = number + 1, drawn[len(part) :]
        (out / f"{number:04}.txt").write_text("\n".join(part) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]))
