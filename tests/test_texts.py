"""Many texts from Python, the user's lexicon, and the agreement of all ways to parse."""

import dataclasses
import io
import itertools
import json
import random
from pathlib import Path

import conllu
import pandas
import pytest
import spacy

from bilstm_parser import DataError, Parser, load, load_spacy
from bilstm_parser.readers import raw_text
from bilstm_parser.stored.card import Card
from bilstm_parser.stored.model import Model

from support import DEV, bparse, read

pytestmark = pytest.mark.usefixtures("own_folder")

SENTENCES = [sentence.comment("text") for sentence in read(DEV)]
ODD = ["I can't", "\u0301a", "Dr.", "www.example.org/a", "😀", '"', "=1+1", "a\\b", "猫", "NA"]
SPACES = [" ", " ", " ", "", "  ", "\n", "\n\n", "\r\n", "\t"]
COLUMNS = "id form lemma upos xpos feats head deprel deps misc".split()  # noqa: SIM905
GERMAN = "Der kleine Hund schläft heute nicht, weil seine Katze draußen laut miaut. " * 12


@pytest.fixture(scope="module")
def parser():
    return load("en")


def random_texts(seed):
    chance = random.Random(seed)
    phrases = [chance.choices(SENTENCES + ODD * 3, k=chance.randrange(5)) for _ in range(25)]
    return ["".join(chance.choice(SPACES) + phrase for phrase in own) for own in phrases]


def words_of(sentences):
    return [word for own in sentences for word in own if isinstance(word["id"], int)]


def cells(sentences):
    return [
        conllu.TokenList([word]).serialize().rstrip("\n").split("\t")
        for word in words_of(sentences)
    ]


@pytest.mark.parametrize(("seed", "piece_size"), [(0, 100_000), (1, 300), (2, 1)])
def test_all_ways_agree_however_the_texts_are_grouped(parser, seed, piece_size, monkeypatch):
    texts = random_texts(seed)
    alone = [parser.process(text) for text in texts]
    sentences = list(itertools.chain(*alone))
    expected = cells(sentences)
    monkeypatch.setattr(raw_text, "_PIECE_CHARACTERS", piece_size)
    assert [list(map(list, own)) for own in parser.pipe(texts)] == [
        list(map(list, own)) for own in alone
    ]

    table = pandas.DataFrame(parser.table(texts))
    assert table[COLUMNS].astype(str).to_numpy().tolist() == expected
    assert table.doc.tolist() == [n for n, own in enumerate(alone, 1) for _ in words_of(own)]
    typed = [texts[word.doc - 1][word.start : word.end] for word in table.itertuples()]
    assert [" ".join(own.split()) for own in typed] == table.form.tolist()

    Path("rows").write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    Path("files").mkdir()
    for number, text in enumerate(texts):
        Path(f"files/{number:02}").write_text(text, newline="")
    for kind, path in ("jsonl", "rows"), ("text", "files"):
        command = "parse", "en", "--input", kind, path
        # UD forbids SpaceAfter=No at the end of a document that another follows.
        output = bparse(*command).stdout.replace("SpacesAfter=\n", "SpaceAfter=No\n")
        assert cells(conllu.parse(output.replace("SpacesAfter=|", "SpaceAfter=No|"))) == expected
        tsv = io.StringIO(bparse(*command, "--tsv").stdout)
        found = pandas.read_csv(tsv, sep="\t", escapechar="\\", dtype=str, keep_default_na=False)
        shared = table.columns.drop([] if kind == "jsonl" else ["sentence", "sent_id", "doc"])[1:]
        assert found[shared].equals(table[shared].fillna("").astype(str))

    keep = "id", "form", "misc"
    bare = [
        conllu.TokenList([{key: word[key] for key in keep} for word in own]) for own in sentences
    ]
    assert cells(parser.parse(bare, predict="all")) == expected

    tokens = [token for doc in load_spacy("en").pipe(texts) for token in doc if not token.is_space]
    for token, word in zip(tokens, table.itertuples(), strict=True):
        assert (token.idx, token.lemma_, token.pos_, token.tag_) == (
            word.start,
            word.lemma,
            word.upos,
            word.xpos,
        )
        assert token.morph.to_dict() == (conllu.parser.parse_dict_value(word.feats) or {})
        assert (token.dep_, token.head.text) == (
            ("ROOT", word.form) if word.head == 0 else (word.deprel, word.head_form)
        )


def test_a_column_with_missing_values_gives_a_result_for_each(parser):
    for texts in (
        pandas.Series([None, "A dog.", float("nan"), " ", "Go.\n\nRun.", pandas.NA], dtype=object),
        iter([None, "A dog.", "", "\n", "Go.\n\nRun.", None]),
    ):
        assert list(map(len, parser.pipe(texts))) == [0, 1, 0, 0, 2, 0]
    assert list(parser.pipe([])) == [] and not any(parser.table([None]).values())


def test_polars_gives_texts_and_takes_the_table(parser):
    polars = pytest.importorskip("polars")
    table = polars.DataFrame(parser.table(polars.Series([None, "Dogs don't bark."])))
    assert table["start"].to_list() == [0, 5, 7, 11, 15] and table["doc"].dtype == polars.Int64


def test_pipe_is_lazy_and_gives_all_texts_before_a_fault(parser, monkeypatch):
    monkeypatch.setattr(raw_text, "_PIECE_CHARACTERS", 100)
    assert len(next(parser.pipe(itertools.repeat("Dogs bark.")))) == 1
    results = parser.pipe(["Dogs bark.", None, 7])
    assert [len(next(results)), len(next(results))] == [1, 0]
    with pytest.raises(DataError, match="text 3 is 7"):
        next(results)


def test_wrong_arguments_name_the_right_call(parser):
    for call, given, remedy in [
        (parser.process, ["Dogs bark."], "Parser.pipe or Parser.table"),
        (parser.pipe, "Dogs bark.", "Parser.process"),
        (parser.table, pandas.DataFrame({"text": ["Dogs bark."]}), "one column"),
    ]:
        with pytest.raises(DataError, match=remedy):
            call(given)


def test_no_two_words_share_their_features(parser):
    first, second = (own[0] for own in parser.process("Dogs bark. Dogs bark."))
    assert first["feats"] == second["feats"] and first["feats"] is not second["feats"]


def test_the_users_lexicon_wins_everywhere(parser):
    text, expected = "They sell Yahoo! Mail to mice.", [("Yahoo! Mail", "ymail"), ("mice", "mus")]
    Path("own.csv").write_text("form,lemma\n" + "".join(f"{a},{b}\n" for a, b in expected))
    Path("in.txt").write_text(text)
    command = "parse", "en", "in.txt", "--input=text", "--lexicon=own.csv"
    for sentences in conllu.parse(bparse(*command).stdout), parser.process(text, lexicon="own.csv"):
        assert [(word["form"], word["lemma"]) for word in sentences[0][2:5:2]] == expected
    assert parser.parse(["mice"], lexicon="own.csv")[0]["lemma"] == "mus"
    assert parser.parse(["mice"])[0]["lemma"] == "mouse"
    bparse(*command, "-o", "own.csv", status=2)

    nlp = load_spacy("en", lexicon=Path("own.csv"))
    nlp.to_disk("saved")
    bparse(*command, "--output-dir=out")
    Path("own.csv").write_text("form,lemma\nmice,rodent\n")
    assert "own.csv" not in Path("saved/config.cfg").read_text()
    for doc in nlp(text), spacy.load("saved")(text):
        assert [(token.text, token.lemma_) for token in (doc[2], doc[4])] == expected
    bparse(*command, "--output-dir=out")
    assert "\trodent\t" in Path("out/in.conllu").read_text()
    assert parser.parse(["mice"], lexicon="own.csv")[0]["lemma"] == "rodent"


def test_spacy_takes_the_options_of_process(parser):
    text, options = "Dogs bark\nCats purr. Birds sing.", {"input": "sentences", "confidence": True}
    doc, sentences = load_spacy("en", ranges=True, **options)(text), parser.process(text, **options)
    assert len(list(doc.sents)) == len(sentences) == 2
    expected = [float(word["misc"]["Confidence"]) for word in words_of(sentences)]
    assert [token._.confidence for token in doc if not token.is_space] == expected


def test_another_language_gets_one_warning(caplog):
    model = Model.load("en")
    vocabulary = dataclasses.replace(model.vocabulary, known_share=0.95)
    network = type(model.network)(model.config, vocabulary)
    model = dataclasses.replace(model, network=network, card=Card("en", "English"))
    model.save("model")
    Path("texts").mkdir()
    for number in range(20):
        Path(f"texts/{number}").write_text(GERMAN if number in (3, 7) else " ".join(SENTENCES))
    for output in [], ["--output-dir=out"]:
        log = bparse("parse", "model", "--input=text", "texts", *output).stderr
        assert log.count("`bparse models`") == 1 and "texts/3 does not" in log and "English" in log
    assert "Warning" not in bparse("parse", "model", "--input=text", "texts/0").stderr
    caplog.clear()
    Parser(model).table(GERMAN.split(". "))
    assert caplog.text.count("the model's language") == 1
