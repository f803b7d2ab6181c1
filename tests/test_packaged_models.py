"""The models that come with bparse."""

import json
from pathlib import Path

import conllu
import pytest

import bilstm_parser
from bilstm_parser.distillation.recipe import Recipe
from bilstm_parser.stored.catalogue import packaged_cards, packaged_files
from bilstm_parser.treebank.part_files import treebank_part

from support import ROOT, SHARED, TRAIN, bparse, shared

# A model-labelled sentence, with its subject, its verb and the verb's lemma.
SENTENCES = {
    "cs": ("Pes běžel do zahrady.", "Pes", "běžel", "běžet"),
    "da": ("Hunden sover i haven.", "Hunden", "sover", "sove"),
    "de": ("Der Hund schläft im Garten.", "Hund", "schläft", "schlafen"),
    "en": ("The dog slept in the garden.", "dog", "slept", "sleep"),
    "es": ("El perro duerme en el jardín.", "perro", "duerme", "dormir"),
    "fi": ("Koira nukkuu puutarhassa.", "Koira", "nukkuu", "nukkua"),
    "fr": ("Le chien dort dans le jardin.", "chien", "dort", "dormir"),
    "id": ("Anjing itu tidur di kebun.", "Anjing", "tidur", "tidur"),
    "it": ("L'amica dorme nel giardino.", "amica", "dorme", "dormire"),
    "ja": ("犬が庭で走った。", "犬", "走っ", "走る"),
    "ko": ("학생이 책을 읽었다.", "학생이", "읽었다", "읽+었+다"),
    "nl": ("De hond slaapt in de tuin.", "hond", "slaapt", "slapen"),
    "pt": ("O cão dorme no jardim.", "cão", "dorme", "dormir"),
    "ro": ("Câinele doarme în grădină.", "Câinele", "doarme", "dormi"),
    "ru": ("Собака спит в саду.", "Собака", "спит", "спать"),
    "sv": ("Hunden sover i trädgården.", "Hunden", "sover", "sova"),
    "tr": ("Köpek bahçede koştu.", "Köpek", "koştu", "koş"),
    "uk": ("Собака лежала в саду.", "Собака", "лежала", "лежати"),
    "vi": ("Con chó đang ngủ trong vườn.", "chó", "ngủ", "ngủ"),
    "zh": ("我喜欢猫。", "我", "喜欢", "喜欢"),
}
CARDS = packaged_cards()


@pytest.mark.parametrize("code", packaged_files())
def test_each_parses_a_sentence_under_its_name(code):
    text, subject, verb, lemma = SENTENCES[code]
    result = bparse("parse", CARDS[code]["name"].upper(), "--input=text", "--quiet", stdin=text)
    rows = [line.split("\t") for line in result.stdout.splitlines()]
    words = {row[7]: row[1:3] for row in rows if len(row) == 10}
    assert (words["nsubj"][0], words["root"]) == (subject, [verb, lemma])
    assert f"# text = {text}\n" in result.stdout and not result.stderr


@pytest.mark.parametrize("code", packaged_files())
def test_each_has_the_card_of_its_recipe_and_the_score_on_it(code):
    recipe = Recipe.read(ROOT / "recipes" / f"{code}.yaml", str(SHARED))
    assert tuple(CARDS[code]["data"]) == recipe.credited_card().data
    (folder,) = map(Path, recipe.train)
    test = treebank_part(shared(*folder.relative_to(SHARED).parts), "test")
    scores = bilstm_parser.evaluate(test, bilstm_parser.load(code), input="text")
    assert scores.las == pytest.approx(CARDS[code]["scores"]["las"], abs=0.1)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\n\u3000"])
def test_a_line_end_inside_a_japanese_word_is_no_space(end):
    whole = "私は昨日の朝に友達と一緒に新しい図書館へ歩いて行きました。"
    text = whole.replace("図書", f"図{end}書")
    parsed = bparse("parse", "ja", "--input=text", stdin=text.encode()).stdout
    (sentence,) = conllu.parse(parsed)
    assert "".join(word["form"] for word in sentence) == sentence.metadata["text"] == whole
    (broken,) = (word for word in sentence if "SpacesInToken" in word["misc"])
    assert broken["form"].startswith("図書")


@pytest.mark.parametrize(
    ("code", "text", "count"),
    [
        ("ja", "雨が降ったので、\n家にいました。", 1),
        ("ja", "私は昨日東京\nに行きました。", 1),
        ("ja", "旅行記\n私は昨日東京に行きました。", 2),
        ("zh", "因为下雨，\n我们在家。", 1),
        ("zh", "生日快乐！祝你身体健康。", 2),
    ],
)
def test_chinese_and_japanese_sentences_end_where_a_reader_ends_them(code, text, count):
    assert bparse("parse", code, "--input=text", stdin=text).stdout.count("# text") == count


def test_no_ending_is_added_to_an_abbreviation():
    words = bilstm_parser.load("ru").parse(
        ["Магазин", "продал", "3,5", "тыс.", "книг", "за", "2", "тыс.", "рублей", "."]
    )
    assert {word["lemma"] for word in words if word["form"] == "тыс."} <= {"тыс.", "тысяча"}


def test_no_ending_is_added_to_a_sign():
    words = bilstm_parser.load("uk").parse(["Це", "на", "15", "%", "більше", "за", "2", "%", "."])
    assert {word["lemma"] for word in words if word["form"] == "%"} == {"%"}


def test_they_are_listed_and_small():
    listed = json.loads(bparse("models", "--json").stdout)["models"]
    assert [model["code"] for model in listed] == list(packaged_files())
    assert max(model["bytes"] for model in listed) <= 4_000_000
    assert sum(model["bytes"] for model in listed) <= 75_000_000
    assert "UD English-EWT 2.16" in bparse("models").stdout


@pytest.mark.parametrize(
    ("name", "nearest"), [("Englsh", "english"), ("deutsch", "german"), ("pt-BR", "portuguese")]
)
def test_an_unknown_name_gets_the_nearest_ones(own_folder, name, nearest):
    assert f"did you mean {nearest}" in bparse("parse", name, status=1).stderr


@pytest.mark.parametrize("code", packaged_files())
def test_all_but_one_warn_of_english(code):
    assert ("does not seem" in bparse("parse", code, TRAIN).stderr) == (code != "en")


def test_text_in_the_language_gets_no_warning_for_lacking_its_commonest_words():
    repeated = "Köpek bahçede koştu.\n\n" * 100
    assert "does not seem" not in bparse("parse", "tr", "--input=text", stdin=repeated).stderr
    related = shared("languages", "tr", "related", "penn.conllu.gz")
    assert "does not seem" not in bparse("parse", "tr", related).stderr
