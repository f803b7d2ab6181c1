import weakref
from pathlib import Path

import numpy as np
import pytest

from bilstm_parser.analysis.selection import least_confident
from bilstm_parser.document.sentence import FORM, MISC, Sentence

from support import DEV, bparse, read, sentence_of


def sentence(text, *confidences):
    forms = text.split()
    made = sentence_of([0] + [1] * (len(forms) - 1), forms=forms)
    made.set_column(MISC, [f"Confidence={value}" for value in np.resize(confidences, len(forms))])
    return made


def chosen(sentences, count):
    return [" ".join(found.column(FORM)) for found in least_confident(sentences, count)]


def test_the_lowest_mean_comes_first_and_the_earlier_of_two_equals():
    sentences = [sentence("a b", 1, 0.25), sentence("c d", 0.5), sentence("e f", 0.75, 0.25)]
    assert chosen(sentences, 3) == ["c d", "e f", "a b"]


def test_one_doubtful_sentence_is_found_whatever_its_length():
    sure = [sentence(f"{number} b c d e", 0.99) for number in range(50)]
    assert chosen([*sure, sentence("odd", 0.2)], 1) == ["odd"]


def test_repeats_count_once_and_leave_their_places_to_others():
    repeats = [sentence(text, 0.1) for text in ("café", "CAFE\u0301")] * 20
    others = [sentence(f"{number} b", number / 10) for number in (5, 3, 4, 9)]
    assert chosen([*repeats, *others], 4) == ["café", "3 b", "4 b", "5 b"]


@pytest.mark.parametrize("count", [20, 200])
def test_the_choice_has_the_lengths_of_the_input(count):
    """All words are equally doubtful here, so the lowest means alone would be of one word."""
    random = np.random.default_rng(0)
    lengths = random.choice([1, 2, 5, 10, 20, 40], 2000)
    sentences = [
        sentence(f"{number} " * length, *random.random(length))
        for number, length in enumerate(lengths)
    ]
    found = [len(picked) for picked in least_confident(sentences, count)]
    assert len(found) == count and max(map(found.count, found)) <= count / 4


def test_only_a_few_sentences_are_held_at_a_time():
    class Watched(Sentence):
        pass

    held, doubts = weakref.WeakValueDictionary(), np.random.default_rng(1).random(500)

    def stream():
        for number, value in enumerate(doubts):
            assert len(held) <= 12
            held[number] = made = Watched.from_forms([str(number)], "test", 1)
            made.set_column(MISC, [f"Confidence={value}"])
            yield made

    assert chosen(stream(), 5) == list(map(str, doubts.argsort()[:5]))


def test_sentences_come_out_whole(biaffine_file):
    parsed = bparse("parse", biaffine_file, DEV, "--confidence").stdout
    blocks = bparse("select", "--least-confident", 5, stdin=parsed).stdout.split("\n\n")
    assert len(set(blocks[:-1]) & set(parsed.split("\n\n"))) == 5


def test_a_short_input_is_written_with_a_warning(write):
    path = write("parsed", sentence("a", 0.5))
    result = bparse("select", path, path, "--least-confident", 10**400)
    assert result.stdout == Path(path).read_text() and "only 1 different" in result.stderr


def test_mistakes(write):
    path = write("parsed", sentence("a", 0.5))
    result = bparse("select", path, DEV, "--least-confident=1", "-o", "out", status=1)
    assert "dev.conllu:4: MISC has no Confidence; parse with --confidence" in result.stderr
    assert not Path("out").exists()
    assert "destroy" in bparse("select", path, "--least-confident=1", "-o", path, status=2).stderr


def test_a_folder_means_its_files(biaffine_file, own_folder):
    bparse("parse", biaffine_file, DEV, "--confidence", "--output-dir=parsed")
    whole, single = (
        bparse("select", path, "--least-confident=3") for path in ("parsed", f"parsed/{DEV.name}")
    )
    assert whole.stdout == single.stdout and whole.stdout.count("# confidence") == 3


def test_what_was_corrected_does_not_come_again(write):
    texts = [
        "We cannot go",
        "It rained all day long . Then the sun came out .",
        "The first half of a long sentence ,",
        "and the second half of that sentence",
        "The first",
        "We cannot go there",
    ]
    corrected = ["we can not go", "It rained all day long .", "Then the sun came out ."]
    corrected.append(f"{texts[2]} {texts[3]}")
    parsed = write("parsed", *(sentence(text, 0.5) for text in texts))
    done = write("done", *(sentence(text, 1) for text in corrected))
    result = bparse("select", parsed, "--exclude", done, "--least-confident=6", "-o", "next")
    assert [" ".join(own.column(FORM)) for own in read("next")] == texts[4:]
    assert "only 2 different sentences beside those of --exclude" in result.stderr
    flags = "--exclude", done, "--least-confident=1"
    assert not bparse("select", done, *flags).stdout
    assert "destroy" in bparse("select", parsed, *flags, "-o", done, "--force", status=2).stderr


def test_doubtful_arcs_are_highlighted_once(write):
    path = write("parsed", sentence("a b c", 0.3, 0.99, 0.6), sentence("d", 0.99))
    once = bparse("select", path, "--least-confident=2", "--highlight").stdout
    assert once.startswith("# highlight deprels = 1 3\n1\ta") and once.count("#") == 1
    assert bparse("select", "--least-confident=2", "--highlight", stdin=once).stdout == once
