import pytest

from bilstm_parser.distillation.recipe import Recipe
from bilstm_parser.document.sentence import DEPREL, FEATS, HEAD, UPOS
from bilstm_parser.errors import BparseError, ConfigError
from bilstm_parser.readers.conllu import Reader

from support import ROOT

TREE = """\
1\t{0}\t{0}\tPRON\t_\t_\t3\tnsubj\t_\t_
2\twas\tbe\tAUX\t_\tMood=Ind|Person=3|Tense=Past\t3\tcop\t_\t_
3\tlate\tlate\tADJ\t_\t_\t0\troot\t_\t_

"""


def test_the_english_recipe_mends_only_the_verb_of_i_was(tmp_path):
    (tmp_path / "train").write_text(TREE.format("she") + TREE.format("I"))
    sentences = list(Reader().read(tmp_path / "train"))
    for mend in Recipe.read(ROOT / "recipes" / "en.yaml", ".").mend:
        sentences = mend.applied_to(sentences)
    assert [sentence.column(FEATS) for sentence in sentences] == [
        ["_", "Mood=Ind|Person=3|Tense=Past", "_"],
        ["_", "Mood=Ind|Person=1|Tense=Past", "_"],
    ]


def test_each_mend_sees_the_tags_and_labels_that_the_earlier_ones_set(tmp_path):
    (tmp_path / "train").write_text(TREE.format("she") + TREE.format("I"))
    (tmp_path / "recipe.yaml").write_text(
        "mend: {'pattern { S [form=I] }': S.upos=NOUN,"
        " 'pattern { S [upos=NOUN] }': 'S.deprel=nsubj:outer'}"
    )
    sentences = list(Reader().read(tmp_path / "train"))
    for mend in Recipe.read(tmp_path / "recipe.yaml", ".").mend:
        sentences = mend.applied_to(sentences)
    subjects = [(own.words[0][UPOS], own.words[0][DEPREL]) for own in sentences]
    assert subjects == [("PRON", "nsubj"), ("NOUN", "nsubj:outer")]


def test_the_chinese_recipe_hangs_a_classifier_from_its_numeral(tmp_path):
    (tmp_path / "train").write_text(
        "1\t三\t三\tNUM\t_\t_\t2\tnummod\t_\t_\n"
        "2\t本\t本\tNOUN\t_\t_\t3\tclf\t_\t_\n"
        "3\t书\t书\tNOUN\t_\t_\t0\troot\t_\t_\n\n" * 2,
        "utf-8",
    )
    sentences = list(Reader().read(tmp_path / "train"))
    for mend in Recipe.read(ROOT / "recipes" / "zh.yaml", ".").mend:
        sentences = mend.applied_to(sentences)
    assert [sentence.column(HEAD) for sentence in sentences] == [["3", "1", "0"]] * 2


def test_a_mend_that_makes_a_cycle_is_refused_with_the_line(tmp_path):
    (tmp_path / "train").write_text(TREE.format("she"))
    (tmp_path / "recipe.yaml").write_text("mend: {'pattern { A -[cop]-> V }': A.head=V}")
    (mend,) = Recipe.read(tmp_path / "recipe.yaml", ".").mend
    with pytest.raises(BparseError, match=r"train:3.*A\.head=V.*own ancestor"):
        mend.applied_to(list(Reader().read(tmp_path / "train")))


@pytest.mark.parametrize(
    ("mend", "message"),
    [
        ("V.Person=1", "each query with its change"),
        ("{'pattern { V [] }': W.Person=1}", "a node of its query"),
        ("{'pattern { V [] }': V.head=W}", "a node of its query"),
        ("{'pattern { V [] }': V.lemma=be}", "must give a feature"),
        ("{'pattern { V [': V.Person=1}", "query"),
    ],
)
def test_a_slip_in_a_mend_is_named(tmp_path, mend, message):
    (tmp_path / "recipe.yaml").write_text(f"mend: {mend}")
    with pytest.raises(ConfigError, match=f"(?s)recipe.yaml.*{message}"):
        Recipe.read(tmp_path / "recipe.yaml", ".")
