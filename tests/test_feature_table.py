"""The tables that give the packaged models the first and second person."""

import conllu
import pytest

from bilstm_parser.errors import ModelError
from bilstm_parser.io.storage import write_archive
from bilstm_parser.stored.catalogue import archive_named
from bilstm_parser.stored.model import Model
from bilstm_parser.tagging.feature_table import Row
from bilstm_parser.ud.morphology import features_in

from support import bparse


def persons(model, text):
    (sentence,) = conllu.parse(bparse("parse", model, "--input=sentences", stdin=text).stdout)
    feats = {word["form"]: word["feats"] or {} for word in sentence}
    return {
        form: own["Person"] + own["Number"][0] for form, own in feats.items() if "Person" in own
    }


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        ("cs", "Já vím, že máš psa.", {"Já": "1S", "vím": "1S", "máš": "2S"}),
        ("de", "Du liest ein Buch.", {"Du": "2S", "liest": "2S"}),
        ("de", "Der Mann liest ein Buch.", {"liest": "3S"}),
        ("de", "Ihr kommt zu spät.", {"Ihr": "2P", "kommt": "2P"}),
        ("de", "Wir haben das Buch gelesen.", {"Wir": "1P", "haben": "1P"}),
        ("de", "Du und Anna lesen ein Buch.", {"Du": "2S", "lesen": "3P"}),
        ("es", "Tú tienes un perro.", {"Tú": "2S", "tienes": "2S"}),
        ("fi", "Te olette täällä.", {"Te": "2P", "olette": "2P"}),
        ("fr", "Tu vois le chien.", {"Tu": "2S", "vois": "2S"}),
        ("it", "Tu hai un cane.", {"Tu": "2S", "hai": "2S"}),
        ("pt", "Tu tens um cão.", {"Tu": "2S", "tens": "2S"}),
        ("ro", "Voi sunteți prieteni.", {"Voi": "2P", "sunteți": "2P"}),
        ("ru", "Ты знаешь меня.", {"Ты": "2S", "знаешь": "2S", "меня": "1S"}),
        ("tr", "Siz geliyorsunuz.", {"Siz": "2P", "geliyorsunuz": "2P"}),
        ("uk", "Ти знаєш мене.", {"Ти": "2S", "знаєш": "2S", "мене": "1S"}),
    ],
)
def test_dialogue_has_its_persons(code, text, expected):
    assert persons(code, text) == expected


@pytest.mark.parametrize(
    ("features", "expected"),
    [
        ("Person=2", "Person=2|Typo=Yes"),
        ("Person=2|*", "Case=Gen|Person=2|Typo=Yes"),
        ("Case|Reflex", "Case=Gen|Typo=Yes"),
        ("Case=Acc/Gen", "Case=Gen|Typo=Yes"),
        ("Case=Dat/Loc", "Case=Dat|Typo=Yes"),
    ],
)
def test_a_row_says_which_predicted_features_stay(features, expected):
    row = Row(frozenset(), frozenset(), features_in(features))
    assert row.applied_to("Case=Gen|Person=3|Typo=Yes") == expected


def test_given_features_stay():
    given = "1\tDu\t_\tPRON\t_\tPerson=3\t_\t_\t_\t_\n2\tbist\t_\t_\t_\t_\t_\t_\t_\t_\n\n"
    (words,) = conllu.parse(bparse("parse", "de", "--fill", "--predict=feats", stdin=given).stdout)
    assert [word["feats"]["Person"] for word in words] == ["3", "2"]


def test_a_saved_model_keeps_its_table(tmp_path):
    Model.load("de").save(tmp_path / "saved")
    assert persons(tmp_path / "saved", "Du bist nett.") == {"Du": "2S", "bist": "2S"}


@pytest.mark.parametrize("row", ["du\tPRON", "du\tPRON\tPerson=2\n# text = x", 3])
def test_a_malformed_row_is_refused(tmp_path, row):
    archive = archive_named("de")
    archive.description["feature_table"] = [row]
    write_archive(tmp_path / "broken", archive)
    with pytest.raises(ModelError, match="feature table"):
        Model.load(tmp_path / "broken")
