"""`bparse split`."""

import os
from pathlib import Path

import pytest

from support import DEV, TRAIN, bparse, read

pytestmark = pytest.mark.usefixtures("own_folder")


def ids(path):
    return [sentence.comment("sent_id") for sentence in read(path)]


@pytest.mark.parametrize("flags", [[], ["--documents"]])
def test_folds_cover_the_file_in_order(flags):
    joined = []
    for fold in range(1, 8):
        bparse(
            "split",
            TRAIN,
            "--fold",
            f"{fold}/7",
            "--train-out",
            "rest",
            "--test-out",
            "fold",
            *flags,
        )
        assert ids("rest") == [each for each in ids(TRAIN) if each not in ids("fold")]
        assert len(ids("fold")) in ((20, 30) if flags else (28, 29))
        assert not flags or read("fold")[0].comment("newdoc id")
        joined.append(Path("fold").read_bytes())
    assert b"".join(joined) == TRAIN.read_bytes()
    assert bparse("split", "--fold=1/7", *flags, stdin=TRAIN.read_bytes()).stdout_bytes == joined[0]


def test_seeded_parts():
    def parts(*flags):
        bparse("split", TRAIN, "--train-out", "a", "--dev-out", "b", "--test-out", "c.gz", *flags)
        return [ids(name) for name in ("a", "b", "c.gz")]

    first = parts()
    assert list(map(len, first)) == [160, 20, 20] and all(part == sorted(part) for part in first)
    assert sorted(each for part in first for each in part) == ids(TRAIN)
    assert parts("--seed", 1) == first != parts("--seed", 2)
    by_document = parts("--documents", "--shares", "2:1:1")
    documents = [{(int(each[-3:]) - 1) // 10 for each in part} for part in by_document]
    assert list(map(len, by_document)) == [100, 50, 50] and list(map(len, documents)) == [10, 5, 5]


@pytest.mark.parametrize(
    ("flags", "status", "message"),
    [
        (["--fold", "6/5"], 2, "K/N"),
        (["--fold", "1/31"], 1, "need at least 31 sentences, but there are 30"),
        (["--fold", "1/4", "--documents"], 1, "need at least 4 documents"),
        (["--train-out", "a"], 2, "at least two"),
        (["--train-out", "a", "--dev-out", "a"], 2, "would destroy"),
        (["--train-out", "a", "--dev-out", "b", "--shares", "1:nan"], 2, "positive number"),
        (["--train-out", "a", "--dev-out", "no/b"], 1, "folder does not exist"),
    ],
)
def test_a_refused_split_writes_nothing(flags, status, message):
    assert message in bparse("split", DEV, *flags, status=status).stderr and not os.listdir()
