"""Raw text: valid output that gives the text back, however the text is saved and read."""

import dataclasses
import functools
import gzip
import io
import itertools
import json
import os
import re
import select
import subprocess
import textwrap
import unicodedata

import conllu
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from udtools.validator import Validator

from bilstm_parser import ConfigError, DataError, limits, load, train
from bilstm_parser.document.attributes import Origin
from bilstm_parser.document.sentence import FORM
from bilstm_parser.pipeline.step import Step
from bilstm_parser.pipeline.streaming import annotate_parts
from bilstm_parser.readers import RAW_FORMATS, InputOptions, passages, raw_text
from bilstm_parser.tokenizer.fitting import fit_tokenizer
from bilstm_parser.writers.conllu import ConlluWriter

from support import (
    BPARSE,
    DEV,
    ROOT,
    TRAIN,
    bparse,
    bparse_process,
    random_model,
    read,
    small_settings,
)

STORY = "The dog sleeps. She reads\na book.\n\nThe café opens.\n"
SPACES = [*filter(str.isspace, map(chr, range(0x3001))), "\r\n", "\r\r\n", "\n\n", "\ufeff"]
PHRASES = ["The dog sleeps.", "don't", "the", "dog", " ", " ", "#", "_", "|", "\\s", "=", "\u200b"]
ANY_CHARACTER = st.characters(exclude_categories=["Cs"], exclude_characters="\0")
TEXTS = st.lists(
    st.one_of(st.sampled_from(SPACES), st.sampled_from(PHRASES), ANY_CHARACTER), max_size=40
).map("".join)
KINDS = st.sampled_from(list(RAW_FORMATS))


@pytest.fixture(scope="module")
def tokenizers():
    """The second has learned words that hold a space."""
    joined = read(TRAIN)
    for word in (word for sentence in joined for word in sentence.words):
        word[FORM] = word[FORM].replace("the", "the dog")
    return fit_tokenizer(read(TRAIN)), fit_tokenizer(joined)


@pytest.fixture(scope="module")
def model(tokenizers, tmp_path_factory):
    path = tmp_path_factory.mktemp("raw") / "model"
    dataclasses.replace(random_model("biaffine"), tokenizer=tokenizers[0]).save(path)
    return path


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """Each word that it knows has a value in every column."""
    path = tmp_path_factory.mktemp("trained") / "model"
    data = conllu.parse(
        "1\tdogs\tdog\tNOUN\tNNS\tNumber=Plur\t0\troot\t_\t_\n"
        "2\tdog\tdog\tNOUN\tNN\tNumber=Sing\t1\tconj\t_\t_\n\n"
    )
    train(data * 3, data, model=path, epochs=1, **small_settings("biaffine"))
    return path


def tokenized(tokenizer, chunks, kind="text", warn=lambda _: None):
    """An empty chunk is a pause."""
    found = InputOptions(kind, ranges=True).open(tokenizer)
    documents = list(
        annotate_parts(found, found.text_parts(chunks, Origin("file", "file")), Step())
    )
    for document in documents:
        for warning in document.warnings.values():
            warn(warning)
    return b"".join(map(ConlluWriter().write, documents)).decode()


def unescaped(value):
    plain = {"s": " ", "t": "\t", "r": "\r", "n": "\n", "p": "|", "\\": "\\"}
    return re.sub(r"\\(u....|.)", lambda m: plain.get(m[1]) or chr(int(m[1][1:], 16)), value)


def surface_tokens(output):
    for sentence in conllu.parse(output):
        covered = 0
        for token in sentence:
            if isinstance(token["id"], tuple):
                covered = token["id"][2]
            elif token["id"] <= covered:
                continue
            yield token["form"], token["misc"] or {}


def rebuilt(output):
    """By the rules of docs/raw-text.md. Any range must be where its token was put."""
    text = ""
    for form, misc in surface_tokens(output):
        text += unescaped(misc.get("SpacesBefore", ""))
        start = len(text)
        text += unescaped(misc["SpacesInToken"]) if "SpacesInToken" in misc else form
        assert misc.get("TokenRange") in (None, f"{start}:{len(text)}")
        text += (
            "" if misc.get("SpaceAfter") == "No" else unescaped(misc.get("SpacesAfter", " ") or "")
        )
    return text


@functools.cache
def validator(level):
    report = io.StringIO()
    return Validator(lang="ud", level=level, output=report), report


def objections(output, folder, level=1):
    (folder / "output").write_bytes(output.encode())
    judge, report = validator(level)
    start = report.tell()
    judge.validate_files([str(folder / "output")])
    return set(re.findall(r"\[L\d \w+ ([\w-]+)\]", report.getvalue()[start:]))


def texts_of(output):
    return [(s.metadata["text"], "newpar" in s.metadata) for s in conllu.parse(output)]


def has_token(text):
    return bool(text.replace("\ufeff", " ").strip())


@given(text=TEXTS, kind=KINDS, which=st.integers(0, 1))
@example(text="see the\r\n  dog now, the\tdog", kind="text", which=1)
@example(text="cafe\u0301 \ufffd", kind="text", which=0)
def test_any_text_is_valid_and_comes_back(tokenizers, model, text, kind, which):
    output = tokenized(tokenizers[which], filter(None, [text]), kind)
    assert rebuilt(output) == (text if has_token(text) else "")
    assert all("TokenRange" in misc for _, misc in surface_tokens(output))
    # The validator also judges the user's own characters, which are never changed.
    excused = {"invalid-utf"} if "\ufffd" in text else set()
    if not unicodedata.is_normalized("NFC", text):
        excused.add("unicode-normalization")
    assert objections(output, model.parent) <= excused


def test_the_validator_can_object(tmp_path):
    assert objections("1\ta \t_\t_\t_\t_\t_\t_\t_\t_\n\n", tmp_path) == {"trailing-whitespace"}


class CutsAtSpaces:
    """Lets passages be a few characters long, which the real tokeniser does not expect."""

    def __init__(self, tokenizer):
        self.tokenize = tokenizer.tokenize

    def likeliest_cut(self, text):
        return max((m.end() for m in re.finditer(r"\s(?=\S)", text)), default=len(text))


@settings(max_examples=200)
@given(
    text=TEXTS,
    kind=KINDS,
    cuts=st.lists(st.integers(0, 80), max_size=12),
    passage_size=st.sampled_from([3, 12, 1000]),
    piece_size=st.sampled_from([1, 20, 1000]),
)
def test_reads_pauses_and_pieces_change_nothing(
    tokenizers, text, kind, cuts, passage_size, piece_size
):
    tokenizer, text = CutsAtSpaces(tokenizers[0]), f"a{text}"
    ends = itertools.pairwise([0, *sorted(cuts), len(text)])
    chunks = list(filter(None, (text[start:end] for start, end in ends)))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(passages, "_PASSAGE_CHARACTERS", passage_size)
        whole, warnings = tokenized(tokenizer, [text], kind), []
        patch.setattr(raw_text, "_PIECE_CHARACTERS", piece_size)
        assert tokenized(tokenizer, chunks, kind) == whole and rebuilt(whole) == text
        assert tokenized(tokenizer, list(text), kind) == whole
        paused = tokenized(tokenizer, [x for c in chunks for x in (c, "")], kind, warnings.append)
    if any("after a pause" in warning for warning in warnings):
        assert not has_token(text.removeprefix(rebuilt(paused)))
    else:
        assert paused == whole


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n", "\v", "\x85", "\u2028"])
def test_what_lines_mean(tokenizers, end):
    text = f"the dog{end}and cat{end} \t{end}The dog sleeps. The dog sleeps.{end}"
    first, second = ("The dog sleeps.", True), ("The dog sleeps.", False)
    assert {kind: texts_of(tokenized(tokenizers[0], [text], kind)) for kind in RAW_FORMATS} == {
        "text": [("the dog and cat", True), first, second],
        "paragraphs": [("the dog", True), ("and cat", True), first, second],
        "sentences": [("the dog", True), ("and cat", False), (f"{first[0]} {first[0]}", True)],
    }


@pytest.mark.parametrize("kind", ["text", "sentences"])
@pytest.mark.parametrize("unit", ["the dog ", "The dog sleeps. ", "x"])
def test_an_endless_line_passes_in_bounded_pieces(tokenizers, kind, unit):
    chunks = itertools.repeat(unit * 999)
    found = InputOptions(kind).open(tokenizers[0])
    piece = next(found.text_parts(chunks, Origin("file", "file")))
    assert 0 < len(piece.text) < 200_000
    assert found.read([piece]).lengths.max() <= limits.RAW_SENTENCE_WORDS


def test_only_the_line_past_the_limit_is_cut(tokenizers):
    short = "The dog sleeps. The dog sleeps."
    text = f"{short}\n{'the dog ' * limits.SENTENCE_WORDS}\n{short}\n"
    output = tokenized(tokenizers[0], [text], "sentences")
    found = [text for text, _ in texts_of(output)]
    assert found[0] == found[-1] == short and len(found) > 3 and rebuilt(output) == text


def test_endless_white_space_is_refused(tokenizers):
    with pytest.raises(DataError, match="file:3: the white space"):
        tokenized(tokenizers[0], itertools.chain(["a\n\n"], itertools.repeat(" \n" * 9999)))


@pytest.mark.parametrize("flags", [[], ["--confidence"]])
def test_parsed_text_is_valid_at_level_2(model, tmp_path, flags):
    output = bparse("parse", model, "--input=text", "--ranges", *flags, stdin=STORY).stdout
    assert not objections(output, tmp_path, level=2) and rebuilt(output) == STORY
    assert output.startswith("# newdoc id = stdin\n# newpar\n# sent_id = stdin-1\n# text = The dog")
    found = load(model).process(STORY, ranges=True, confidence=bool(flags))
    assert found == conllu.parse(output.replace("stdin", "text")) and len(found) == 3


@pytest.mark.parametrize(
    ("kind", "flags", "filled"),
    [
        ("text", [], {"lemma", "xpos", "feats"}),
        ("tokens", [], {"lemma", "xpos", "feats"}),
        ("conllu", [], set()),
        ("conllu", ["--predict", "lemma,feats"], {"lemma", "feats"}),
        ("conllu", ["--predict", "all"], {"lemma", "xpos", "feats"}),
    ],
)
def test_which_columns_are_set(trained, kind, flags, filled):
    given = "1\tdogs\t_\t_\t_\t_\t_\t_\t_\t_\n\n" if kind == "conllu" else "dogs\n"
    ((word,),) = conllu.parse(bparse("parse", trained, "--input", kind, *flags, stdin=given).stdout)
    assert {name for name in ("lemma", "xpos", "feats") if word[name] not in (None, "_")} == filled


def test_given_columns_stay_unless_they_are_named(trained, tmp_path):
    parser, own = load(trained), {"form": "dogs", "lemma": "mine"}
    from_string, from_token = parser.parse([["dogs"], [own]])
    assert (from_string[0]["lemma"], from_token[0]["lemma"]) == ("dog", "mine")
    assert from_string[0]["feats"] == parser.process("dogs")[0][0]["feats"]
    assert from_string[0]["feats"].keys() == {"Number"}
    assert parser.parse([own], predict=["lemma"])[0]["lemma"] == "dog"
    path = tmp_path / "own"
    path.write_text("1\tdogs\tmine\t_\t_\t_\t_\t_\t_\t_\n\n")
    result = bparse("parse", trained, path, "-o", path, "--predict=lemma", status=1)
    assert "its LEMMA" in result.stderr and "mine" in path.read_text()


def test_a_column_that_cannot_be_predicted_is_named(model_file):
    assert "not learned lemma" in bparse("parse", model_file, DEV, "--predict=lemma").stderr
    assert "lemma, xpos" in bparse("parse", model_file, DEV, "--predict=lemmas", status=2).stderr


def test_a_parser_with_a_separate_tagger_reads_raw_text(model_file):
    found = load(model_file).process(STORY)
    assert [word["upos"] for word in found[0]] == ["DET", "NOUN", "VERB", "PUNCT"]


def test_tokenize_and_then_parse_is_parse(model):
    tokens = bparse("tokenize", model, stdin=STORY).stdout
    assert all(token["head"] is None for sentence in conllu.parse(tokens) for token in sentence)
    expected = bparse("parse", model, "--input=text", stdin=STORY).stdout
    assert bparse("parse", model, "--predict=all", stdin=tokens).stdout == expected


def test_jobs_change_nothing(model, tmp_path):
    text = STORY * 2500 + STORY.replace("\n", " ") * 2500
    (tmp_path / "text").write_text(text, "utf-8")
    command = "parse", model, tmp_path / "text", "--input=text", "--jobs"
    output = bparse(*command, 1).stdout_bytes
    assert bparse_process(*command, 2).stdout == output
    numbers = re.findall(rb"# sent_id = text-(\d+)\n", output)
    assert list(map(int, numbers)) == list(range(1, output.count(b"\n\n") + 1))


@pytest.mark.parametrize(
    ("encoding", "saved", "flags"),
    [
        ("utf-8", "\ufeff" + STORY.replace("\n", "\r\n"), []),
        ("utf-16-le", "\ufeff" + STORY.replace("\n", "\r\n"), []),
        ("utf-16-be", "\ufeff" + STORY, []),
        ("cp1252", STORY, ["--encoding=cp1252"]),
        ("mac-roman", STORY.replace("\n", "\r"), ["--encoding=mac-roman"]),
        ("utf-8", "\n\n  " + STORY.replace("\n", " \t\n") + "\n\n\n", []),
        ("utf-8", STORY.strip().replace(" ", "\xa0").replace("\na", "\n\fa"), []),
        ("utf-8", "\ufeff" + STORY.replace("\nThe", "\n\ufeffThe"), []),
    ],
)
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_files_as_people_save_them(model, encoding, saved, flags, pack):
    clean = bparse("tokenize", model, stdin=STORY).stdout
    output = bparse(
        "tokenize", model, "--ranges", *flags, stdin=pack(saved.encode(encoding))
    ).stdout
    assert texts_of(output) == texts_of(clean) and rebuilt(output) == saved


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (STORY.encode("cp1252"), "<stdin>:4: byte 0xE9 .* --encoding cp1252"),
        (STORY.encode("utf-16-le"), "<stdin>:1: .* UTF-16"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "<stdin>:1: .* binary"),
    ],
)
def test_what_is_not_text_is_refused(model, data, message):
    assert re.search(message, bparse("tokenize", model, stdin=data, status=1).stderr)
    result = bparse("tokenize", model, "--skip-invalid", stdin=data)
    assert rebuilt(result.stdout).encode("utf-8", "surrogateescape") == data
    assert "taken for white space" in result.stderr


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        (DEV.read_text("utf-8"), "looks like CoNLL-U"),
        ("{\\rtf1\\ansi The dog sleeps.}", "holds markup"),
        (" \r\n\t\n", "only white space"),
    ],
    ids=["conllu", "rtf", "blank"],
)
def test_other_kinds_of_file_are_pointed_out(model, text, warning):
    assert warning in bparse("tokenize", model, stdin=text).stderr


def test_each_file_is_a_document_with_ids_of_its_own(model, tmp_path):
    names = ["a/my story.txt", "a/sub/my story.txt", "a/wiki.01", "b/my story.txt"]
    for name in names:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(STORY, "utf-8")
    output = bparse("parse", model, "--input=text", tmp_path / "a", tmp_path / "b").stdout
    documents = ["my%20story.txt", "sub%2Fmy%20story.txt", "wiki.01", "my%20story.txt~2"]
    assert re.findall("# newdoc id = (.*)", output) == documents
    assert not objections(output, tmp_path, level=2)  # which wants unique ids

    bparse("parse", model, "--input=text", tmp_path / "a", "--output-dir", tmp_path / "out")
    outputs = ["my story.conllu", "sub/my story.conllu", "wiki.01.conllu"]
    assert output.startswith("".join((tmp_path / "out" / n).read_text("utf-8") for n in outputs))


def test_a_file_without_a_final_line_end_may_precede_another(model, tmp_path):
    texts = ["The dog sleeps.", "He can't", "The dog sleeps."]
    paths = [tmp_path / name for name in "abc"]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text)
    output = bparse("parse", model, "--input=text", *paths).stdout
    assert not objections(output, tmp_path, level=2)
    assert rebuilt(output) == "".join(texts)


def test_a_text_is_never_replaced_by_its_output(model, tmp_path):
    path = tmp_path / "story"
    path.write_text(STORY, "utf-8")
    for command in ("parse", "tokenize"):
        result = bparse(command, model, tmp_path, "--input=text", "-o", path, status=2)
        assert "would destroy" in result.stderr and path.read_text("utf-8") == STORY


def test_wrong_kinds_of_input_name_their_remedy(model, tmp_path):
    assert "--input text" in bparse("parse", model, stdin=STORY, status=1).stderr
    assert "--input text" in bparse("parse", model, "--ranges", DEV, status=2).stderr
    random_model("gbmin").save(tmp_path / "old")
    for output in ([], ["--output-dir", tmp_path / "out"]):
        result = bparse("parse", tmp_path / "old", TRAIN, "--input=text", *output, status=1)
        assert result.stderr.startswith("Error: this model cannot read raw text")
    with pytest.raises(ConfigError, match="paragraphs"):
        load(model).process(STORY, input="conllu")
    with pytest.raises(DataError):
        load(model).process([STORY])


@pytest.mark.parametrize(("kind", "end"), [("text", b"\r\n\r\n"), ("sentences", b"\n")])
def test_a_slow_pipe_is_answered_at_once(model, kind, end):
    command = [*BPARSE, "parse", model, "--input", kind, "-q"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        for number in (1, 2):
            os.write(process.stdin.fileno(), b"The dog sleeps." + end)
            assert select.select([process.stdout], [], [], 60)[0], "no answer came"
            assert b"stdin-%d\n" % number in os.read(process.stdout.fileno(), 1 << 16)
        assert process.communicate()[0] == b"" and process.returncode == 0


def test_output_to_a_file_keeps_the_blank_lines_that_follow_a_pause(model, tmp_path, monkeypatch):
    def read_characters(path, encoding, pauses):
        return ["The dog sleeps.\n\n", *([""] if pauses else []), "\n"]

    monkeypatch.setattr(raw_text, "read_characters", read_characters)
    assert "after a pause" in bparse("tokenize", model).stderr
    assert not bparse("tokenize", model, "-o", tmp_path / "out").stderr
    assert rebuilt((tmp_path / "out").read_text()) == "The dog sleeps.\n\n\n"


def test_info_says_what_a_model_does_with_raw_text(trained):
    old = ROOT / "tests/released/format-2/biaffine.model"
    for path, expected in (trained, [True, ["lemma", "xpos", "feats"]]), (old, [False, []]):
        facts = json.loads(bparse("info", path, "--json").stdout)
        assert [facts["reads_raw_text"], facts["further_columns"]] == expected


def test_wrapped_text_as_paragraphs_is_pointed_out(model):
    text = "The dog sleeps in the house and the cat reads a book while it rains. " * 6
    for kind, typed, times in [
        ("paragraphs", textwrap.fill(text, 50), 1),
        ("paragraphs", f"{text}\n" * 9, 0),
        ("text", textwrap.fill(text, 50), 0),
    ]:
        assert (
            bparse("tokenize", model, "--input", kind, stdin=typed).stderr.count("wrapped") == times
        )
