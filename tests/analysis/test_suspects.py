import csv
import html
import io
import itertools
from pathlib import Path

import pytest

from bilstm_parser.analysis.familiarity import has_learned_from
from bilstm_parser.document.sentence import DEPREL, FEATS, FORM, HEAD, LEMMA, UPOS
from bilstm_parser.readers.conllu import Reader
from bilstm_parser.stored.model import Model

from support import DEV, TRAIN, bparse, read, sentence_of, shared, small_flags

QUICK = "--folds=2", "--epochs=3", "--set=learning_rate=0.02", "--set=batch_size=8"
QUICK += tuple(small_flags("biaffine")[2:])


def determiners(sentences):
    """Sentence and word, from 0. Even a tiny model is sure of these."""
    return [
        (index, sentence.column(FORM).index("the"))
        for index, sentence in enumerate(sentences)
        if "the" in sentence.column(FORM)
    ]


def places(rows):
    return [(int(row["sentence"]) - 1, int(row["word"]) - 1) for row in rows]


def test_a_planted_label_and_a_planted_head_come_first(write, analyze, biaffine_file):
    sentences = read(DEV)
    planted = (first, word), (second, other) = determiners(sentences)[:2]
    head = int(sentences[first].words[word][HEAD])
    sentences[first].words[word][DEPREL] = "dett"
    sentences[second].words[other][HEAD] = str(other + 1)  # a cycle is a mistake like any other
    rows = analyze("suspects", write("gold", *sentences), "--model", biaffine_file)["suspects"]
    assert set(places(rows[:2])) == set(planted)
    (row,) = [row for row in rows if row["label"] == "dett"]
    assert row["sent_id"] == sentences[first].comment("sent_id") and "[the]" in row["words"]
    assert row["proposal"] == f"det of {sentences[first].words[head - 1][FORM]} ({head})"
    assert row["probability"] == 0 and row["proposal_probability"] > 0.5


def test_the_suspects_and_the_habits_are_exactly_the_disagreements(analyze, biaffine_file):
    score = analyze("errors", DEV, biaffine_file)["scores"][0]
    stdout = bparse("analyze", "suspects", DEV, "--model", biaffine_file, "--tsv").stdout
    rows, sentences = list(csv.DictReader(io.StringIO(stdout), delimiter="\t")), read(DEV)
    habits = analyze("suspects", DEV, "--model", biaffine_file)["habits"]
    listed = sum(1 + len(row["other_words"].split()) for row in rows)
    listed += sum(row["times"] for row in habits if row["column"] in ("head", "deprel"))
    assert listed == round(score["words"] * (1 - score["las_full"] / 100)) > 3
    for row, (sentence, word) in zip(rows, places(rows), strict=True):
        assert sentences[sentence].words[word][HEAD : DEPREL + 1] == [row["head"], row["label"]]
    top = analyze("suspects", DEV, "--model", biaffine_file, "--top=3")["suspects"]
    assert places(top) == places(rows[:3])


def english(analyze, write, sentences):
    return analyze("suspects", write("gold", *sentences), "--model=en")


def test_a_convention_is_one_habit_and_a_slip_is_a_suspect(analyze, write):
    sentences = read(DEV)
    (first, word), *others = determiners(sentences)
    for own in (word for sentence in sentences for word in sentence.words):
        if own[FORM].lower() == "the":
            own[LEMMA], own[DEPREL] = "THE", "amod"
    sentences[first].words[word][DEPREL] = "nsubj"
    found = english(analyze, write, sentences)
    assert places(row for row in found["suspects"] if row["form"] == "the") == [(first, word)]
    assert places(found["suspects"])[0] == (first, word)
    habits = {(row["annotation"], row["proposal"]): row["times"] for row in found["habits"]}
    assert habits["THE", "the"] > len(others) <= habits["amod", "det"]
    assert "THE" not in [row["annotation"] for row in found["lemmas"]]


def test_a_wrong_root_is_one_row(analyze, write):
    forms = ["Yesterday", "she", "has", "eaten", "the", "cake", "."]
    labels = ["obl:unmarked", "nsubj", "root", "xcomp", "det", "obj", "punct"]
    sentence = sentence_of([3, 3, 0, 3, 6, 4, 3], labels, forms)
    (row,) = english(analyze, write, [sentence])["suspects"]
    assert sorted([row["word"], *map(int, row["other_words"].split())]) == [1, 2, 3, 4, 7]


@pytest.mark.parametrize(
    ("column", "value", "table", "difference"),
    [
        (UPOS, "ADP", "tags", ("ADP", "NOUN")),
        (FEATS, "Number=Sing", "features", ("Number=Sing", "Number=Plur")),
        (LEMMA, "apples", "lemmas", ("apples", "apple")),
    ],
)
def test_other_columns_are_checked(analyze, write, column, value, table, difference):
    bparse("parse", "en", DEV, "--predict=all", "-o", "full")
    sentences = read("full")
    index, word = 1, sentences[1].column(FORM).index("apples")
    sentences[index].words[word][column] = value
    found = english(analyze, write, sentences)
    assert (found[table][0]["annotation"], found[table][0]["proposal"]) == difference
    tables = "suspects", "tags", "features", "lemmas"
    assert [name for name in tables if (index, word) in places(found[name])] == [table]


def test_the_same_words_annotated_in_two_ways(analyze, write):
    def sentence(label):
        return sentence_of([2, 0, 2], ["nsubj", "root", label], ["She", "went", "home"])

    found = english(analyze, write, map(sentence, ["advmod", "obj", "advmod"]))
    (row,) = found["variants"]
    assert places([row]) == [(1, 2)] and (row["times"], row["usual_times"]) == (1, 2)
    assert (row["annotation"], row["usual"]) == ("obj of went", "advmod of went")


def test_sentences_come_out_with_their_suspects_highlighted(write):
    forms = ["Dogs", "eat", "meat"]
    right, wrong = (sentence_of([2, 0, 2], [own, "root", "obj"], forms) for own in ("nsubj", "det"))
    wrong.words[2][UPOS] = "ADP"
    command = "analyze", "suspects", write("gold", right, right, wrong), "--model=en"
    marked = "# highlight tokens = 3\n# highlight deprels = 1\n" + wrong.to_conllu()
    assert bparse(*command, "--conllu").stdout == marked
    assert bparse(*command, "--highlight").stdout == 2 * right.to_conllu() + marked


def test_what_the_model_cannot_judge_is_no_suspect(write, biaffine_file):
    sentences = read(DEV)
    (first, word), *others = determiners(sentences)
    sentences[first].words[word][HEAD] = "_"
    sentences[first].words[word][DEPREL] = "typo"
    for sentence, word in others:
        sentences[sentence].words[word][DEPREL] = "det:own"
    path = write("gold", *sentences)
    result = bparse("analyze", "suspects", path, "--model", biaffine_file, "--report=page.html")
    assert "does not know 'det:own'" in result.stderr and "typo" not in result.stdout
    assert result.stdout.count("det:own") < len(others) / 2


def test_jackknifing_finds_a_mistake_that_the_file_repeats(write, analyze):
    sentences = read(TRAIN)
    index, word = determiners(sentences)[0]
    sentences[index].words[word][DEPREL] = "dett"
    sentences[-1].words[0][HEAD] = "1"
    rows = analyze("suspects", write("gold", *sentences, sentences[index]), *QUICK)["suspects"]
    impossible = places(row for row in rows if row["probability"] == 0)
    assert {(index, word), (len(sentences), word), (len(sentences) - 1, 0)} <= set(impossible)
    assert len(impossible) < len(rows) / 10


def test_both_pages_hold_the_list_with_its_trees(own_folder, analyze, biaffine_file):
    flags = "--model", biaffine_file, "--top=4", "--report=alone.html"
    rows = analyze("suspects", DEV, *flags)["suspects"]
    report = bparse("analyze", "report", DEV, biaffine_file, "--suspects=4", "--impact-sentences=0")
    for page in (Path("alone.html").read_text(encoding="utf-8"), report.stdout):
        section = html.unescape(page.rpartition("Suspect annotations")[2].partition("<h2")[0])
        assert section.count("<picture>") == 4
        assert all(row["words"] in section and row["proposal"] in section for row in rows)


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("gold --model gbmin.model", 2, "use a biaffine model"),
        ("gold --model gbmin.model --folds=3", 2, "trains nothing"),
        ("gold --conllu --tsv", 2, "no table"),
        ("gold --report gold", 2, "would destroy"),
        ("gold --report list.txt", 2, ".html"),
        ("gold --folds=2", 1, "too few different valid sentences"),
        ("blank", 1, "every HEAD is _"),
        ("gbmin.model", 2, "is a model"),
        ("absent", 1, "cannot read absent"),
    ],
)
def test_mistakes(write, save, arguments, status, message):
    sentence = read(DEV)[0]
    save("gbmin")
    write("gold", sentence, sentence)
    sentence.set_column(HEAD, ["_"] * len(sentence))
    write("blank", sentence)
    result = bparse("analyze", "suspects", *arguments.split(), status=status)
    assert message in result.stderr and not result.stdout


def test_a_model_that_learned_from_the_file_gets_a_warning(biaffine_file):
    for path in (TRAIN, DEV):
        log = bparse("analyze", "suspects", path, "--model", biaffine_file).stderr
        assert ("seems to have learned from" in log) == (path == TRAIN)


def test_english_is_known_to_have_learned_from_its_training_set():
    for part in ("train", "dev"):
        sentences = itertools.islice(
            Reader().read(shared("treebanks", "en-2.16", f"{part}.conllu")), 100
        )
        forms = [word[1] for sentence in sentences for word in sentence.words]
        assert has_learned_from(Model.load("en"), forms) == (part == "train")
