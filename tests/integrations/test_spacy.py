"""bparse in spaCy, against the command line's output."""

import pickle
import re
import shutil
import subprocess
import sys
from dataclasses import replace

import conllu
import numpy as np
import pytest
import safetensors
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin

from bilstm_parser import DataError, ModelError, limits, load, load_spacy
from bilstm_parser.document.sentence import DEPREL
from bilstm_parser.document.surface import raw_text
from bilstm_parser.integrations.spacy import component, texts
from bilstm_parser.integrations.spacy.doc_maker import MULTIWORD_KEY
from bilstm_parser.io.storage import read_archive
from bilstm_parser.stored.card import Card
from bilstm_parser.stored.model import Model

from support import DEV, ROOT, TEST, TRAIN, bparse, is_tree, read

TEXT = raw_text(read(DEV)) + "\n  The  dog\ndoesn't sleep\r\n\r\n" + raw_text(read(TEST))


@pytest.fixture(scope="module")
def whole(biaffine_file):
    return load_spacy(biaffine_file)


@pytest.fixture(scope="module")
def added(biaffine_file):
    return with_component(biaffine_file)


@pytest.fixture(scope="module")
def english():
    return load_spacy("en", "en")


def with_component(model, *before):
    nlp = spacy.blank("en")
    for name in before:
        nlp.add_pipe(name)
    nlp.add_pipe("bparse", config={"model": str(model)})
    return nlp


def annotation(doc):
    sentences = []
    for sentence in doc.sents:
        words = [token for token in sentence if not token.is_space]
        heads = [0 if word.dep_ == "ROOT" else words.index(word.head) + 1 for word in words]
        assert is_tree(heads) or not words
        sentences.append(
            [
                (w.text, head, w.dep_.lower(), w.pos_, w.tag_, w.lemma_, w.morph.to_dict())
                for w, head in zip(words, heads, strict=True)
            ]
        )
    return sentences


def lemma(word):
    return "" if word["lemma"] in (None, "_") else word["lemma"]


def expected(sentences):
    return [
        [
            (
                w["form"],
                w["head"],
                w["deprel"],
                w["upos"],
                w["xpos"] or w["upos"],
                lemma(w),
                w["feats"] or {},
            )
            for w in sentence
            if isinstance(w["id"], int)
        ]
        for sentence in sentences
    ]


def test_the_whole_pipeline_gives_the_trees_of_parse(whole, biaffine_file):
    output = conllu.parse(bparse("parse", biaffine_file, "--input", "text", stdin=TEXT).stdout)
    doc = whole(TEXT)
    assert doc.text == TEXT and len(output) > 50
    assert annotation(doc) == expected(output)


def test_the_words_of_a_multiword_token_get_the_lemmas_of_process(english):
    text = "I think thats right. Its going well, and hes here. I dont like the letter s."
    output = load("en").process(text)
    assert annotation(english(text)) == expected(output)
    assert [word["lemma"] for word in output[0] if word["form"] == "s"] == ["be"]
    nlp = with_component("en")
    assert nlp(Doc(nlp.vocab, text.split()))[2].lemma_ == "that be"


def test_norms_are_those_of_spacys_own_tokeniser(english):
    text = "I can't, and we won't. They're gonna leave in Jan. 2020, or in ca 1900."
    ours, theirs = ([(t.text, t.norm_) for t in nlp(text)] for nlp in (english, spacy.blank("en")))
    assert ours == theirs and ("n't", "not") in ours and ("ca", "ca") in ours


@pytest.mark.parametrize(
    ("code", "lang"),
    [
        ("de", "de"),
        ("pt-BR", "pt"),
        ("zh", "zh"),
        ("", "xx"),
        ("orv", "xx"),
        ("ja", "xx"),
        ("ko", "xx"),
        ("vi", "xx"),
    ],
)
def test_the_language_is_that_of_the_card(code, lang, biaffine_file, tmp_path):
    replace(Model.load(biaffine_file), card=Card(language=code)).save(tmp_path / "model")
    assert load_spacy(tmp_path / "model").lang == lang


def test_pipe_refuses_a_text_past_max_length(whole, monkeypatch):
    monkeypatch.setattr(whole, "max_length", 8)
    assert len(list(whole.pipe(["The dog."]))) == 1
    with pytest.raises(ValueError, match="E088"):
        list(whole.pipe(["The dog.", "The dogs."]))
    with pytest.raises(ValueError, match="E088"):
        list(whole.pipe([("The dogs.", 1)], as_tuples=True))


def test_the_component_lists_its_labels(whole, biaffine_file):
    gold = {label for sentence in read(TRAIN) for label in sentence.column(DEPREL)}
    for nlp in whole, with_component(biaffine_file):
        assert set(nlp.pipe_labels["bparse"]) == (gold - {"root"}) | {"ROOT", "dep"}


def test_every_column_that_the_model_learned_is_set(tmp_path):
    rows = "Dogs dog NOUN NNS Number=Plur 2 nsubj", "bark bark VERB VBP _ 0 root"
    lines = (f"{n} {row} _ _\n".replace(" ", "\t") for n, row in enumerate(rows, 1))
    (tmp_path / "train").write_text(("".join(lines) + "\n") * 20)
    data = "--train", tmp_path / "train", "--dev", tmp_path / "train"
    small = "--set", "lstm_dim=8", "--batch-size", 1, "--lr", 0.02, "--epochs", 2
    bparse("train", *data, *small, "--model", tmp_path / "model")
    doc = load_spacy(tmp_path / "model")("Dogs bark")
    assert [(t.lemma_, t.pos_, t.tag_, str(t.morph), t.dep_) for t in doc] == [
        ("dog", "NOUN", "NNS", "Number=Plur", "nsubj"),
        ("bark", "VERB", "VBP", "", "ROOT"),
    ]


@pytest.mark.parametrize("model", ["biaffine_file", "model_file"])
def test_the_component_parses_spacys_tokens_in_the_given_sentences(model, request):
    path = request.getfixturevalue(model)
    nlp = with_component(path)
    words = [["The", "dog", "sleeps", ".", "She", "reads"], ["a", "New York", "book", "."]]
    starts = [place == 0 for sentence in words for place in range(len(sentence))]
    doc = nlp(Doc(nlp.vocab, [*words[0], *words[1]], sent_starts=starts))
    given = [[{"form": form} for form in sentence] for sentence in words]
    parsed = load(path).parse(given, predict=Model.load(path).columns)
    assert annotation(doc) == expected(parsed)


def test_the_component_finds_sentences_as_the_model_does(added, whole):
    assert [token.text for token in added(TEXT)] == [token.text for token in added.make_doc(TEXT)]
    assert [s.text for s in added(TEXT).sents] == [s.text for s in whole(TEXT).sents]


def test_a_model_without_a_tokeniser_ends_sentences_at_punctuation(biaffine_file, tmp_path):
    replace(Model.load(biaffine_file), tokenizer=None).save(tmp_path / "old")
    doc = with_component(tmp_path / "old")("The dog sleeps. She reads.")
    assert [sentence.text for sentence in doc.sents] == ["The dog sleeps.", "She reads."]
    with pytest.raises(ModelError, match="no tokeniser"):
        load_spacy(tmp_path / "old")


PIECES = [
    "dog",
    "Don't",
    "can't",
    ".",
    " ",
    "  ",
    "\n",
    "\n\n",
    "\r\n",
    "\t",
    "\xa0",
    "😀",
    "é",
    "_",
]


@settings(max_examples=40)
@given(st.lists(st.lists(st.sampled_from([*PIECES, "\ufeff", "\0"])).map("".join), max_size=4))
def test_any_texts_come_back_whole_and_alike_in_a_batch_and_alone(whole, added, batch):
    for nlp in (whole, added):
        docs = list(nlp.pipe(batch))
        assert [doc.text for doc in docs] == batch
        assert [doc.to_json() for doc in docs] == [nlp(text).to_json() for text in batch]
        assert all(doc.has_annotation("DEP", require_complete=True) for doc in docs)
        assert all(
            token.head in sentence for d in docs for sentence in d.sents for token in sentence
        )


def test_small_windows_change_nothing(whole, monkeypatch):
    usual = annotation(whole(TEXT))
    monkeypatch.setattr(texts, "CHARACTERS_AT_ONCE", 100)
    monkeypatch.setattr(component, "_WORDS_AT_ONCE", 30)
    assert annotation(whole(TEXT)) == usual


def test_pipe_tokenises_and_parses_many_texts_in_one_call(whole, monkeypatch):
    pairs = [(f"The dog has {number} bones.", number) for number in range(50)]
    pairs[0] = whole.make_doc(pairs[0][0]), 0
    calls = []
    for owner, name in (component, "_annotate"), (texts, "_tokenize_passages"):
        real = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *given, real=real: calls.append(1) or real(*given))
    found = [(doc.text, number) for doc, number in whole.pipe(iter(pairs), as_tuples=True)]
    assert found == [(str(text), number) for text, number in pairs] and len(calls) == 2


def test_a_token_that_its_words_do_not_spell_stands_for_the_highest(whole, biaffine_file):
    doc = Doc(whole.vocab, ["She", "reads", "xy", "."], sent_starts=[True, False, False, False])
    doc.user_data[MULTIWORD_KEY] = [(10, 12, ("the", "book"))]
    (words,) = expected([load(biaffine_file).parse(["She", "reads", "the", "book", "."])])
    assert [word[1] for word in words] == [2, 0, 4, 2, 2]
    (found,) = annotation(whole(doc))
    assert found[2][:4] == ("xy", *words[3][1:4]) and found[3][1] == 2


def test_merging_words_makes_no_cycle():
    # The token's first word hangs under another token, which hangs under its second word.
    tokens, heads = np.array([0, 0, 1]), np.array([2, 1, 1])
    assert component._highest_words(tokens, heads).tolist() == [1, 2]


def test_a_sentence_past_the_limit_is_cut(added, monkeypatch):
    monkeypatch.setattr(limits, "SENTENCE_WORDS", 4)
    doc = added(Doc(added.vocab, ["dog"] * 9, sent_starts=[True] + [False] * 8))
    assert list(map(len, doc.sents)) == [4, 4, 1]


def test_a_saved_pipeline_loads_with_no_import_and_no_original_model(biaffine_file, tmp_path):
    model = shutil.copy(biaffine_file, tmp_path / "original")
    nlp = load_spacy(model)
    nlp.to_disk(tmp_path / "saved")
    data, pickled = nlp.to_bytes(), pickle.dumps(nlp)
    model.unlink()
    script = "import spacy; print(spacy.load('saved')('The dog sleeps. So do I.').to_json())"
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert printed == f"{nlp('The dog sleeps. So do I.').to_json()}\n"
    from_bytes = type(nlp).from_config(nlp.config).from_bytes(data)
    for copy in (from_bytes, pickle.loads(pickled)):
        assert annotation(copy(TEXT)) == annotation(nlp(TEXT))


@pytest.mark.parametrize("make", [load_spacy, with_component])
def test_a_saved_pipeline_names_no_local_path(make, biaffine_file, tmp_path):
    nlp = make(shutil.copy(biaffine_file, tmp_path / "private-name"))
    settings = nlp.config.to_str()
    nlp.to_disk(tmp_path / "saved")
    files = [path.read_bytes() for path in (tmp_path / "saved").rglob("*") if path.is_file()]
    assert not any(b"private-name" in data for data in [*files, nlp.to_bytes()])
    assert nlp.config.to_str() == settings
    assert annotation(spacy.load(tmp_path / "saved")(TEXT)) == annotation(nlp(TEXT))


def test_the_model_is_loaded_and_saved_once(biaffine_file, tmp_path, monkeypatch):
    opened, real = [], safetensors.safe_open
    monkeypatch.setattr(safetensors, "safe_open", lambda *given: opened.append(1) or real(*given))
    load_spacy(biaffine_file).to_disk(tmp_path)
    assert len(opened) == 1
    saved = [
        path.parent.name for path in tmp_path.rglob("model") if read_archive(path).group("parser")
    ]
    assert saved == ["bparse"]


def test_a_pipeline_that_was_saved_with_paths_and_two_models_loads(whole, biaffine_file, tmp_path):
    whole.to_disk(tmp_path)
    shutil.copy(biaffine_file, tmp_path / "tokenizer" / "model")
    config = tmp_path / "config.cfg"
    assert config.read_text().count('model = ""') == 2
    config.write_text(config.read_text().replace('model = ""', 'model = "/gone/model"'))
    assert annotation(spacy.load(tmp_path)(TEXT)) == annotation(whole(TEXT))


def test_a_pickle_in_the_place_of_the_model_is_refused(whole, tmp_path):
    whole.to_disk(tmp_path)
    (tmp_path / "bparse" / "model").write_bytes(pickle.dumps(list(range(100))))
    with pytest.raises(ModelError, match="not a bparse model"):
        spacy.load(tmp_path)


def test_documents_can_be_stored_and_parsed_in_workers(whole):
    docs = list(whole.pipe([TEXT, "", "The dog sleeps."], n_process=2, batch_size=1))
    stored = DocBin().from_bytes(DocBin(docs=docs, store_user_data=True).to_bytes())
    assert annotation(next(stored.get_docs(whole.vocab))) == annotation(whole(TEXT))
    assert [chunk.text for chunk in docs[2].noun_chunks] == ["The dog"]


@pytest.mark.usefixtures("own_folder")
def test_the_examples_of_the_manual_run(capsys):
    names = {}
    for code in re.findall(r"```python\n(.*?)```", (ROOT / "docs/spacy.md").read_text(), re.S):
        exec(code, names)
    assert "eat meat" in capsys.readouterr().out and ">obj<" in names["svg"]


def test_half_of_a_surrogate_pair_is_our_error():
    with pytest.raises(DataError, match="character 2 "):
        load_spacy("en")("a\ud83d b")
