import gzip
import textwrap
from collections import Counter

import pytest

from bilstm_parser import DataError
from bilstm_parser.training.plain_text import sample_paragraphs


def test_a_small_text_is_taken_whole_however_it_was_saved(tmp_path):
    (tmp_path / "a.txt").write_bytes("\ufeffOne.\r\n\r\n  Twö. \r\nThree.".encode())
    (tmp_path / "b.txt.gz").write_bytes(gzip.compress(b"Four.\n"))
    assert sorted(sample_paragraphs([tmp_path], "utf-8", 99)) == ["Four.", "One.", "Three.", "Twö."]


def test_the_lines_of_wrapped_text_are_joined(tmp_path):
    paragraphs = [
        f"Boat {n} came in, and " + "the crew went up the hill, and " * 9 + "so on."
        for n in range(9)
    ]
    (tmp_path / "t").write_text("\n\n".join(textwrap.fill(own, 60) for own in paragraphs))
    assert sorted(sample_paragraphs([tmp_path / "t"], "utf-8", 9999)) == paragraphs


def test_a_share_grows_with_the_square_root_of_the_size(tmp_path):
    for name, count in ("a", 1000), ("b", 9000):
        (tmp_path / name).write_text("".join(f"{name}{n:09}\n" for n in range(count)))
    drawn = sample_paragraphs([tmp_path], "utf-8", 20_000)
    assert len(set(drawn)) == 2000
    assert Counter(line[0] for line in drawn)["a"] == pytest.approx(500, abs=60)


@pytest.mark.parametrize(
    ("data", "cause"), [(b"Fine.\nCaf\xe9.", "t:2: byte 0xE9"), (b" \n", "no text")]
)
def test_what_is_no_text_is_refused(data, cause, tmp_path):
    (tmp_path / "t").write_bytes(data)
    with pytest.raises(DataError, match=cause):
        sample_paragraphs([tmp_path / "t"], "utf-8", 99)
