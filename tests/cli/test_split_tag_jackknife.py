"""`split`, `tag` and `jackknife`, alone and joined by the example script."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pycrfsuite
import pytest

from bilstm_parser.config import resolve
from bilstm_parser.tagging.features import OFFSETS, pair_features, word_features
from bilstm_parser.tagging.fitting import fit_tagger
from bilstm_parser.treebank.sentence import DEPREL, FORM, UPOS

from support import (
    DEV,
    ROOT,
    TRAIN,
    bparse,
    bparse_process,
    conllu_text,
    read,
    sentence_of,
    small_flags,
)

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


def test_our_tagging_equals_crfsuites_own():
    def features(forms):
        padded = ["", "", *forms, "", ""]
        return [
            [
                *pairs,
                *(f for p, o in enumerate(OFFSETS) for f in word_features(padded[i + 2 + o])[p]),
            ]
            for i, pairs in enumerate(pair_features(forms))
        ]

    config, trainer = resolve(), pycrfsuite.Trainer(verbose=False)
    trainer.set_params(
        {"c1": config.tagger_l1, "c2": config.tagger_l2, "feature.possible_transitions": True}
    )
    trainer.set("max_iterations", config.tagger_iterations)
    for sentence in read(TRAIN):
        trainer.append(features(sentence.column(FORM)), sentence.column(UPOS))
    trainer.train("crf")
    crf, texts = (
        pycrfsuite.Tagger(),
        [s.column(FORM)[::step] for s in read(DEV) for step in (1, -1)],
    )
    crf.open("crf")
    assert fit_tagger(read(TRAIN), config).tag(texts) == [
        crf.tag(features(forms)) for forms in texts
    ]


def test_tag_changes_only_upos():
    bparse("tag", "--train", TRAIN, "--model", "tagger")
    assert "--force" in bparse("tag", "--train", TRAIN, "--model", "tagger", status=1).stderr
    blank, gold = read(DEV), read(DEV)
    for sentence in blank:
        sentence.set_column(UPOS, ["KEPT", *"_" * (len(sentence) - 1)])
    bparse("tag", "tagger", "-o", "out", stdin=conllu_text(blank))
    assert (
        bparse("tag", "--train", TRAIN, stdin=DEV.read_bytes()).stdout_bytes
        == Path("out").read_bytes()
    )
    right = 0
    for ours, theirs in zip(read("out"), gold, strict=True):
        right += sum(map(str.__eq__, ours.column(UPOS), theirs.column(UPOS)))
        ours.set_column(UPOS, theirs.column(UPOS))
        assert ours.to_conllu() == theirs.to_conllu()
    assert right > 0.85 * sum(map(len, gold))
    assert bparse("tag", "tagger", "--keep", stdin=conllu_text(blank)).stdout.count("KEPT") == 30


@pytest.mark.parametrize("column", [UPOS, DEPREL])
def test_no_sentence_is_annotated_by_a_model_that_saw_it(column):
    """Each sentence has a tag and a label of its own. A model can output only what it saw."""
    sentences = [sentence_of([0, 1], ["root", f"own{n}"], ["go", f"word{n}"]) for n in range(12)]
    for n, sentence in enumerate(sentences):
        sentence.set_column(UPOS, ["VERB", f"own{n}"])
    Path("in").write_text(conllu_text(sentences))
    quick = [*small_flags(), "--epochs=30", "--set=learning_rate=0.05", "--set=batch_size=2"]
    flags = quick if column == DEPREL else []

    def own_answers():
        found = read("out")
        assert [s.column(FORM) for s in found] == [s.column(FORM) for s in sentences]
        return sum(f"own{n}" in sentence.column(column) for n, sentence in enumerate(found))

    bparse("jackknife", "in", "--folds=3", "-o", "out", *flags)
    assert own_answers() == 0
    bparse("train", "--train=in", "--dev=in", *quick)  # a model that saw them does give them away
    bparse("parse", "model", "in", "-o", "out", "--tags", "given" if flags else "predicted")
    assert own_answers() >= 10


@pytest.mark.parametrize("arch", [[], ["--arch", "tbmin", "--epochs", "1"]], ids=["tags", "trees"])
def test_the_script_equals_the_command_at_any_number_of_jobs(arch):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    script = ["sh", ROOT / "examples" / "jackknife.sh", DEV, "2", *arch]
    by_script = subprocess.run(
        script, env=os.environ | {"PATH": path}, capture_output=True, check=True
    )
    command = "jackknife", DEV, "--folds=2", *arch
    assert by_script.stdout == bparse(*command).stdout_bytes != DEV.read_bytes()
    assert by_script.stdout == bparse_process(*command, "--jobs=2").stdout


def test_a_workers_error_is_one_message():
    untagged = sentence_of([0] * 20).to_conllu() * 500  # more than the pipes to the workers hold
    result = bparse_process("jackknife", "--jobs=2", "--folds=10", input=untagged, text=True)
    assert result.returncode == 1 and result.stderr.startswith(
        "Error: <stdin>: no sentence has UPOS"
    )
    assert result.stderr.count("\n") == 1


def test_jackknife_copies_skipped_sentences_through_in_place():
    bad = b"# broken\n1\tonly two\n\n"
    result = bparse("jackknife", "--skip-invalid", stdin=bad + DEV.read_bytes() + bad)
    assert result.stdout_bytes.startswith(bad + b"# newdoc") and result.stdout_bytes.endswith(bad)
    assert "need --arch" in bparse("jackknife", DEV, "--set", "arch=tbmin", status=2).stderr


def test_a_signal_stops_the_taggers_training():
    def interrupt(_, frame):
        if frame.f_code.co_name == "message":  # inside CRFsuite's loop, not after it
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
            raise KeyboardInterrupt

    before = signal.signal(signal.SIGVTALRM, interrupt)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.001, 0.001)
    try:
        with pytest.raises(KeyboardInterrupt):
            fit_tagger(read(TRAIN), resolve())
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
