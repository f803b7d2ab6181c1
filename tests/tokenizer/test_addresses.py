import pytest

ADDRESSES = [
    "https://example.org/find?q=owl&page=2#top",
    "HTTP://user:secret@example.org:8080/a/",
    "http://[2001:db8::1]/a",
    "file:///home/a/b.txt",
    "https://de.example.org/wiki/Käse_(Milch)",
    "https://пример.example/путь",
    "www.4-a.example",
    "example.org",
    "shop.example.com.au",
    "example.de/a-b",
    "first.o'last+tag@mail.example.org",
    "mailto:a@example.org",
    "josé@correo.example",
    "-LRB-",
]


@pytest.mark.parametrize("address", ADDRESSES)
@pytest.mark.parametrize("frame", ["a {} b", "({}).", "“{}”,", "<{}>", "{}.", "见{}。"])
def test_an_address_is_one_token(eager, english, address, frame):
    text = frame.format(address)
    for tokenizer in (eager, english):
        assert address in tokenizer.tokenize(text).forms(text)


@pytest.mark.parametrize("address", ["http://example.org", "a@example.org", "example.org"])
def test_a_script_without_spaces_is_no_part_of_an_address(english, address):
    text = f"请看{address}了解"
    assert english.tokenize(text).forms(text) == ["请看", address, "了解"]
