"""Enhanced graphs, against the guidelines' constructions, treebanks and the validator."""

import json
import random
import re

import conllu
import numpy as np
import pytest
from udtools.incident import Error

import bilstm_parser
from bilstm_parser.document.document import Document
from bilstm_parser.document.sentence import DEPREL, DEPS, FEATS, HEAD, LEMMA, UPOS
from bilstm_parser.ud.enhanced import enhance

from support import DEV, ROOT, blanked, bparse, conllu_text, random_tree, read, sentence_of, shared
from validator import ud_validator

# A word is form/UPOS/head/label, and perhaps FEATS. Then come the DEPS that are not just its arc.
CONSTRUCTIONS = [
    (
        "cats/NOUN/6/nsubj ,/PUNCT/3/punct owls/NOUN/1/conj or/CCONJ/5/cc bats/NOUN/1/conj "
        "hunt/VERB/0/root",
        {"owls": "1:conj:or|6:nsubj", "bats": "1:conj:or|6:nsubj"},
    ),
    (
        "we/PRON/2/nsubj wash/VERB/0/root and/CCONJ/4/cc dry/VERB/2/conj cups/NOUN/2/obj",
        {"we": "2:nsubj|4:nsubj", "dry": "2:conj:and", "cups": "2:obj|4:obj"},
    ),
    (
        "we/PRON/2/nsubj wash/VERB/0/root cups/NOUN/2/obj and/CCONJ/5/cc sing/VERB/2/conj",
        {"we": "2:nsubj|5:nsubj", "sing": "2:conj:and"},
    ),
    (
        "we/PRON/2/nsubj eat/VERB/0/root and/CCONJ/4/cc you/PRON/2/conj rice/NOUN/4/orphan",
        {"you": "2:conj:and"},
    ),
    (
        "it/PRON/3/nsubj:pass got/AUX/3/aux:pass hit/VERB/0/root and/CCONJ/5/cc sank/VERB/3/conj",
        {"it": "3:nsubj:pass|5:nsubj", "sank": "3:conj:and"},
    ),
    (
        "we/PRON/2/nsubj hope/VERB/0/root to/PART/5/mark be/AUX/5/aux:pass paid/VERB/2/xcomp",
        {"we": "2:nsubj|5:nsubj:pass:xsubj"},
    ),
    (
        "we/PRON/2/nsubj let/VERB/0/root him/PRON/2/obj try/VERB/2/xcomp rowing/VERB/4/xcomp",
        {"him": "2:obj|4:nsubj:xsubj|5:nsubj:xsubj"},
    ),
    (
        "vi/PRON/2/nsubj lova/VERB/0/root dem/PRON/2/iobj komma/VERB/2/xcomp",
        {"vi": "2:nsubj|4:nsubj:xsubj"},
    ),
    (
        "men/NOUN/0/root who/PRON/3/nsubj/PronType=Rel like/VERB/1/acl:relcl rowing/VERB/3/xcomp",
        {"men": "0:root|3:nsubj|4:nsubj:xsubj", "who": "1:ref"},
    ),
    ("men/NOUN/0/root who/PRON/3/nsubj row/VERB/1/acl:relcl", {}),
    (
        "town/NOUN/0/root where/ADV/4/advmod/PronType=Rel cows/NOUN/4/nsubj live/VERB/1/acl:relcl",
        {"town": "0:root|4:obl", "where": "1:ref"},
    ),
    (
        "hay/NOUN/0/root cows/NOUN/3/nsubj like/VERB/1/acl:relcl eating/VERB/3/xcomp",
        {"hay": "0:root|4:obj", "cows": "3:nsubj|4:nsubj:xsubj"},
    ),
    (
        "barn/NOUN/0/root cows/NOUN/3/nsubj live/VERB/1/acl:relcl in/ADP/3/obl",
        {"barn": "0:root|3:obl:in"},
    ),
    (
        "fool/NOUN/0/root which/PRON/1/acl:relcl/PronType=Rel he/PRON/2/nsubj is/AUX/2/cop",
        {"which": "1:acl:relcl|1:ref", "he": "1:nsubj"},
    ),
    (
        "Because/ADP/3/case of/ADP/1/fixed him/PRON/6/obl/Case=Acc @/ADP/5/case noon/NOUN/6/obl "
        "left/VERB/0/root",
        {"him": "6:obl:because_of"},
    ),
    (
        "spí/VERB/0/root při/ADP/3/case hudbě/NOUN/1/obl/Case=Loc a/CCONJ/6/cc za/ADP/6/case "
        "dne/NOUN/3/conj/Case=Gen",
        {"hudbě": "1:obl:při:loc", "dne": "1:obl:za:gen|3:conj:a"},
    ),
    ("roste/VERB/0/root vlivem/NOUN/3/case tepla/NOUN/1/obl", {"tepla": "1:obl:vlivem"}),
    (
        "gib/VERB/0/root ihr/PRON/1/iobj/Case=Dat für/ADP/4/case ihn/PRON/1/obl/Case=Acc",
        {"ihn": "1:obl:für:acc"},
    ),
    (
        "Haus/NOUN/0/root in/ADP/3/case dem/PRON/5/obl/PronType=Dem,Rel wir/PRON/5/nsubj "
        "wohnen/VERB/1/acl/VerbForm=Inf",
        {"Haus": "0:root|5:obl:in", "dem": "1:ref"},
    ),
    (
        "Idee/NOUN/0/root das/PRON/3/obj/PronType=Dem,Rel kaufen/VERB/1/acl/VerbForm=Inf",
        {},
    ),
    (
        "Angst/NOUN/0/root dass/SCONJ/4/mark das/PRON/4/nsubj/PronType=Dem,Rel fällt/VERB/1/acl",
        {"fällt": "1:acl:dass"},
    ),
    (
        "uomo/NOUN/0/root/Number=Sing che/PRON/3/nsubj rema/VERB/1/acl:relcl",
        {"uomo": "0:root|3:nsubj", "che": "1:ref"},
    ),
    (
        "by/NOUN/0/root hvor/ADV/4/advmod vi/PRON/4/nsubj/Person=1 bor/VERB/1/acl:relcl",
        {"by": "0:root|4:obl", "hvor": "1:ref"},
    ),
    (
        "bog/NOUN/0/root vi/PRON/3/nsubj/Person=1 skrev/VERB/1/acl:relcl",
        {"bog": "0:root|3:obj"},
    ),
    (
        "Buch/NOUN/2/obj gelesen/VERB/0/root und/CCONJ/4/cc verkauft/VERB/2/conj",
        {"Buch": "2:obj|4:obj", "verkauft": "2:conj:und"},
    ),
    (
        "Buch/NOUN/2/obj gelesen/VERB/0/root und/CCONJ/5/cc ist/AUX/5/aux gegangen/VERB/2/conj",
        {"gegangen": "2:conj:und"},
    ),
    (
        "elle/PRON/2/nsubj permet/VERB/0/root à/ADP/4/case Paul/PROPN/2/obl:arg venir/VERB/2/xcomp",
        {"Paul": "2:obl:arg:à|5:nsubj:xsubj"},
    ),
]


def enhanced(sentences):
    document = Document.of(sentences)
    enhance(document, document.read(LEMMA), document.read(FEATS))
    return document.sentences()


def graph_errors(sentence):
    """The validator's, up to level 3, that concern DEPS."""
    lines = sentence.to_conllu().split("\n")[:-1]
    found = (
        own
        for own in ud_validator().validate_sentence(lines).error_tracker
        if isinstance(own, Error)
    )
    return [own.testid for own in found if re.search("deps|edep|egraph|ehead|enhanced", own.testid)]


@pytest.mark.parametrize(("words", "expected"), CONSTRUCTIONS)
def test_constructions(words, expected):
    forms, tags, heads, labels, feats = zip(
        *([*w.split("/"), "_"][:5] for w in words.split()), strict=True
    )
    sentence = sentence_of(list(map(int, heads)), labels, forms)
    lemmas = [{"vlivem": "vliv"}.get(form, form) for form in forms]
    for column, cells in (LEMMA, lemmas), (UPOS, tags), (FEATS, feats):
        sentence.set_column(column, cells)
    found = zip(forms, enhanced([sentence])[0].column(DEPS), heads, labels, strict=True)
    assert {
        form: deps for form, deps, head, label in found if deps != f"{head}:{label}"
    } == expected


def test_random_trees_get_valid_graphs_that_ignore_their_neighbours():
    draw, sentences = random.Random(0), []
    labels = ["conj", "conj", "cc", "xcomp", "nsubj", "obj", "acl:relcl", "acl:relcl", "acl", "obl"]
    labels += ["case", "fixed", "mark", "aux:pass", "advmod"]
    features = ["_", "_", "PronType=Rel", "PronType=Int,Rel", "Case=Dat", "Case=Acc"]
    for seed in range(300):
        heads = random_tree(np.random.default_rng(seed), draw.randint(1, 9))
        forms = draw.choices(["a", "É", "&", "b c", "1", "-"], k=len(heads))
        sentence = sentence_of(heads, [draw.choice(labels) if h else "root" for h in heads], forms)
        sentence.set_column(UPOS, draw.choices(["VERB", "PRON", "ADP"], k=len(heads)))
        sentence.set_column(FEATS, draw.choices(features, k=len(heads)))
        sentences.append(sentence)
    for sentence, found in zip(sentences, enhanced(sentences), strict=True):
        assert found.words == enhanced([sentence])[0].words
        assert not graph_errors(found), found.to_conllu()
    found.words[0][DEPS] = "1:Obj"
    assert graph_errors(found)


def test_elas_from_gold_trees(tmp_path):
    gold = shared("treebanks", "en-2.16", "dev.conllu")
    (tmp_path / "ours").write_text(conllu_text(enhanced(blanked(read(gold), DEPS))), "utf-8")
    assert json.loads(bparse("eval", gold, tmp_path / "ours", "--json").stdout)["f1"]["elas"] > 99


def test_the_model_supplies_the_features_that_the_input_lacks():
    forms = ["I", "met", "the", "man", "who", "left", "."]
    given = sentence_of([2, 0, 4, 2, 6, 4, 2], forms=forms).blanked(HEAD).blanked(DEPREL)
    (parsed,) = conllu.parse(bparse("parse", "en", "--enhanced", stdin=given.to_conllu()).stdout)
    assert parsed[3]["deps"] == [("obj", 2), ("nsubj", 6)] and parsed[4]["deps"] == [("ref", 4)]
    assert all(word["feats"] is None and word["lemma"] == "_" for word in parsed)
    parser, graph = bilstm_parser.load("en"), [word["deps"] for word in parsed]
    for found in (
        parser.parse(forms, enhanced=True),
        parser.parse(parser.parse(forms), enhanced=True, keep_arcs=True),
        parser.process("I met the man who left.", enhanced=True)[0],
    ):
        assert [word["deps"] for word in found] == graph


def test_old_graphs_go_with_their_empty_nodes_but_not_in_place(tmp_path):
    path = tmp_path / "gold"
    path.write_text("1\ta\t_\tX\t_\t_\t0\troot\t1.1:dep\t_\n1.1\tb" + "\t_" * 6 + "\t0:root\t_\n\n")
    command = "parse", "en", path, "--keep-arcs", "--enhanced"
    assert bparse(*command).stdout == "1\ta\t_\tX\t_\t_\t0\troot\t0:root\t_\n\n"
    assert "would replace its DEPS" in bparse(*command, "-o", path, status=1).stderr
    assert "either" in bparse(*command, "--keep-deps", status=2).stderr


def test_eval_scores_graphs_only_where_both_sides_have_them(model_file, tmp_path):
    (tmp_path / "gold").write_text(conllu_text(enhanced(read(DEV))), "utf-8")
    assert "EULAS" in bparse("eval", "--model", model_file, tmp_path / "gold").stdout
    bare = conllu_text(blanked(read(DEV), DEPS))
    assert "ELAS" not in bparse("eval", tmp_path / "gold", "-", stdin=bare).stdout


# Model-labelled trees for the sentences of who-does-what.txt, and each verb, agent and patient.
WHO_DOES_WHAT = [
    ("2:det 4:nsubj:pass 4:aux:pass 0:root 7:case 7:det 4:obl:agent", "veto governor bill"),
    ("2:det 7:nsubj 4:nsubj 2:acl:relcl 6:det 4:obj 0:root", "attack senator bill"),
    ("2:det 7:nsubj 6:obj 5:det 6:nsubj 2:acl:relcl 0:root", "attack senator bill"),
    ("2:det 6:nsubj 4:det 5:nsubj 2:acl:relcl 0:root", "attack senator bill"),
    (
        "2:det 3:nsubj 0:root 5:det 3:iobj 7:mark 3:xcomp 7:obj",
        "promise mayor voter, cut mayor tax",
    ),
    (
        "2:det 3:nsubj 0:root 5:det 3:iobj 7:mark 3:xcomp 7:obj",
        "persuade mayor council, cut council tax",
    ),
    ("2:nsubj 0:root 4:cc 2:conj 6:nummod 2:obj", "arrest police man, charge police man"),
    (
        "4:nsubj 3:cc 1:conj 0:root 4:obj 7:cc 5:conj",
        "buy ann apple, buy ann pear, buy tom apple, buy tom pear",
    ),
    ("2:det 3:nsubj 0:root 5:mark 3:xcomp 7:det 5:obj 9:cc 3:conj", "block union deal"),
    ("2:det 4:nsubj:pass 4:aux:pass 0:root 6:mark 4:xcomp 8:det 6:obj", "sell man farm"),
    (
        "2:det 7:nsubj 2:acl 6:case 6:det 3:obl:agent 0:root 7:obj",
        "pass senate law, ban law smoking",
    ),
    (
        "2:mark 8:advcl 4:det 2:obj 2:punct 7:det 8:nsubj 0:root 10:det 8:obj",
        "read judge report, dismiss judge case",
    ),
    ("2:nsubj 0:root 4:det 2:obj 6:cc 2:conj 8:det 6:orphan", "buy mary car"),  # and gapping
    ("3:nsubj:pass 3:aux:pass 0:root 5:det 3:obj 8:case 8:det 3:obl:agent", "give jury prize"),
]


def roles_by_the_guide(sentences):
    page = (ROOT / "docs" / "guides" / "verb-object-pairs.md").read_text()
    found = [set() for _ in sentences]
    for query in re.findall(r"search '(.*?)'", page, re.DOTALL)[:3]:
        table = bilstm_parser.search(query, sentences, enhanced=True)
        for number, *lemmas in zip(
            *map(table.get, ["sentence", "V.lemma", "A.lemma", "P.lemma"]), strict=True
        ):
            found[number - 1].add(" ".join(lemmas).lower())
    return found


def test_the_guide_finds_who_does_what_from_gold_trees():
    parser = bilstm_parser.load("en")
    sentences = parser.process(shared("cases", "who-does-what.txt").read_text(), input="sentences")
    for sentence, (tree, _) in zip(sentences, WHO_DOES_WHAT, strict=True):
        arcs = [arc.split(":", 1) for arc in tree.split()]
        arcs.append([arcs.index(["0", "root"]) + 1, "punct"])
        for word, (head, label) in zip(sentence, arcs, strict=True):
            word.update(head=int(head), deprel=label, upos=None)
    gold = parser.parse(sentences, keep_arcs=True, enhanced=True, predict="all")
    assert roles_by_the_guide(gold) == [set(roles.split(", ")) for _, roles in WHO_DOES_WHAT]


@pytest.mark.parametrize(
    ("language", "text"),
    [("de", "Ich kenne den Mann, der dort wohnt."), ("fr", "Je connais l'homme qui habite ici.")],
)
def test_relative_clauses_from_raw_text(language, text):
    sentences = bilstm_parser.load(language).process(text, enhanced=True)
    query = "pattern { N -[ref]-> P; V -[nsubj]-> N }"
    assert bilstm_parser.search(query, sentences, enhanced=True)["N.id"] == [4]
