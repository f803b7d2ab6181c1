import pytest

from bilstm_parser.vocabulary.punctuation import plain_form, plain_word


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("喜 欢", "喜欢"),
        ("ｶﾞｲﾄﾞ", "ガイド"),
        ("ＣＰＵ", "CPU"),
        ("học sinh", "học sinh"),
        ("？", "?"),
    ],
)
def test_east_asian_typography_is_looked_up_plainly(written, plain):
    assert plain_form(plain_word(written)) == plain
