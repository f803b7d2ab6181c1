import pytest

ADDRESSES = [
    "https://example.org/find?q=owl&page=2#top",
    "HTTP://user:secret@example.org:8080/a/",
    "http://[2001:db8::1]/a",
    "file:///home/a/b.txt",
    "https://de.example.org/wiki/Käse_(Milch)",
    "https://пример.example/путь",
    "https://ja.example.org/wiki/東京の歴史",
    "www.4-a.example",
    "example.org",
    "shop.example.com.au",
    "example.de/a-b",
    "first.o'last+tag@mail.example.org",
    "mailto:a@example.org",
    "josé@correo.example",
    "-LRB-",
    "#Harvest2040",
    "#été",
    "@lena_k7",
    "@lena@social.example",
    "notes-2.final.docx",
    "INDEX.HTML",
    "read_all_lines",
    "C++",
    "F#",
]


@pytest.mark.parametrize("address", ADDRESSES)
@pytest.mark.parametrize("frame", ["a {} b", "({}).", "“{}”,", "<{}>", "{}.", "见{}。"])
def test_an_address_is_one_token(eager, english, address, frame):
    text = frame.format(address)
    for tokenizer in (eager, english):
        assert address in tokenizer.tokenize(text).forms(text)


@pytest.mark.parametrize(
    "address", ["http://example.org", "a@example.org", "example.org", "example.org/a?b=1"]
)
def test_a_script_without_spaces_is_no_part_of_an_address(english, address):
    text = f"请看{address}了解"
    assert english.tokenize(text).forms(text) == ["请看", address, "了解"]


def test_a_japanese_particle_is_no_part_of_an_address(english):
    text = "https://example.org/docs/を見る"
    assert english.tokenize(text).forms(text)[0] == "https://example.org/docs/"


def test_a_markdown_link_has_two_addresses(english):
    text = "[http://a.example/b](http://a.example/c)"
    expected = ["[", "http://a.example/b", "]", "(", "http://a.example/c", ")"]
    assert english.tokenize(text).forms(text) == expected


def test_a_number_sign_before_a_number_is_no_hashtag(english):
    assert english.tokenize("#12").forms("#12") == ["#", "12"]
