"""`--input tokens`, and folders as input."""

import conllu
import pytest

from support import DEV, bparse


def parsed_forms(model, text):
    result = bparse("parse", model, "--input=tokens", stdin=text)
    blocks = result.stdout.split("\n\n")[:-1]
    rows = [[line.split("\t") for line in block.split("\n")[2:]] for block in blocks]
    return [[row[1] for row in block] for block in rows], result.stderr


def test_wide_and_thin_spaces_separate_words(model_file):
    forms, log = parsed_forms(model_file, "猫\u3000が\u3000寝る\na\u2009b 10\xa0000\n")
    assert forms == [["猫", "が", "寝る"], ["a", "b", "10\xa0000"]] and "Warning" not in log


def test_a_line_with_only_no_break_spaces_is_pointed_out(model_file):
    forms, log = parsed_forms(model_file, "We\xa0left\xa0.\nWe left .\n")
    assert forms == [["We\xa0left\xa0."], ["We", "left", "."]] and "no-break" in log


@pytest.mark.parametrize(
    ("line", "warnings"),
    [
        ("The dog sleeps.", 1),
        ("Well, it sleeps", 1),
        ('He said "it sleeps."', 1),
        ("猫が寝ている。", 1),
        ("Dr. Lee paid 1,000 in the U.S.", 0),
        ("Well , it sleeps at http://example.org/a?b ...", 0),
    ],
)
def test_untokenised_lines_get_one_warning(model_file, line, warnings):
    assert parsed_forms(model_file, f"{line}\n" * 3)[1].count("--input sentences") == warnings


def test_a_folder_means_its_files(model_file, tmp_path):
    (tmp_path / "b").write_bytes(DEV.read_bytes())
    (tmp_path / "a").write_text("1\tGo\t_\t_\t_\t_\t_\t_\t_\t_\n\n")
    found = conllu.parse(bparse("parse", model_file, tmp_path).stdout)
    assert found[0][0]["form"] == "Go" and len(found) == 31
