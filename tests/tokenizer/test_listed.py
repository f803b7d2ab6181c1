import pytest


@pytest.mark.parametrize(
    ("forms", "text", "expected"),
    [
        (["New York"], "We like New\n York.", "We like New~York ."),
        (["New York"], "We like new york.", "We like new york ."),
        (["ad hoc"], "Ad hoc, AD HOC", "Ad~hoc , AD~HOC"),
        (["a b", "a b c"], "a b c d", "a~b~c d"),
        (["5-HT(2A)", " "], "The 5-HT(2A), too", "The 5-HT(2A) , too"),
        (["doesn't"], "It doesn’t", "It doesn’t"),
        (["does", "the do"], "the dog doesn't", "the dog doesn't=does+n't"),
        ([], "a b", "a b"),
    ],
)
def test_listed_forms_are_one_token(english, cut, forms, text, expected):
    assert cut(english.keeping_whole(forms), text) == expected


def test_a_listed_form_needs_no_spaces_around_it_in_chinese(chinese, cut):
    assert cut(chinese.keeping_whole(["中文电影"]), "我喜欢中文电影") == "我 喜欢 中文电影"


def test_a_listed_form_does_not_join_paragraphs(english):
    tokens = english.keeping_whole(["a b"]).tokenize("a\n\nb", [3])
    assert tokens.sentence_ends.tolist() == [1, 2]
