"""`parse --tsv`, read by the calls that docs/tables.md gives, and by a spreadsheet."""

import io
import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import conllu
import pandas
import pytest

from support import DEV, ROOT, bparse, conllu_text, sentence_of

pytestmark = pytest.mark.usefixtures("own_folder")

# R reads the first five lines apart from the rest, so the awkward ones come twice.
WORDS = ['"', "\\", '\\"', "=1+1", "NA", "#", '="a"', "-", "--", "+1", "@x", "-5", "＝1", "'s"] * 2
WORDS += ["'=1", "a\\n", "\\=1", '"a', 'a"', "null", "nan", "N/A", "TRUE", "007", "한국", "10 000"]
TEXT = "\ufeffThe dog doesn't sleep.\r\n\r\n  She 😀 reads a\nbook. He can't swim.\n"


def documented(language):
    return re.search(f"```{language}\n(.*?)```", (ROOT / "docs/tables.md").read_text(), re.S)[1]


def table(*arguments, **options):
    bparse("parse", *arguments, "--tsv", "-o", "words.tsv", **options)
    names = {"pandas": pandas}
    exec(documented("python"), names)
    return names["words"]


@pytest.fixture
def awkward(own_folder, biaffine_file):
    sentence = sentence_of([0] * len(WORDS), forms=WORDS)
    Path('=a\t"b".conllu').write_text(f"# sent_id = @1\n{conllu_text([sentence])}")
    return table(biaffine_file, '=a\t"b".conllu')


def test_pandas_reads_every_word_as_it_is(awkward):
    assert awkward.form.tolist() == WORDS
    assert awkward.head_form.dropna().tolist() == [WORDS[n - 1] for n in awkward["head"] if n]
    assert {*awkward.file, *awkward.sent_id} == {'=a\t"b".conllu', "@1"}


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R")
def test_r_reads_every_word_as_it_is(awkward):
    script = documented("r") + "writeLines(c(words$form, words$file[1]), useBytes = TRUE)"
    Path("load.R").write_text(script + "\nstopifnot(!anyNA(words$form), is.numeric(words$head))")
    result = subprocess.run(["Rscript", "load.R"], capture_output=True, check=True)
    assert result.stdout.decode().splitlines() == [*WORDS, awkward.file[0]]
    assert not result.stderr


@pytest.fixture(params=[["007", "1.50", "1e5"], ["TRUE", "FALSE"]], ids=["numbers", "truths"])
def no_letters(request, own_folder, biaffine_file):
    """A reader guesses a column's type only if no cell is an ordinary word."""
    sentence = sentence_of([0] * len(request.param), forms=request.param)
    Path("01").write_text(f"# sent_id = 02\n{sentence.to_conllu()}")
    return request.param, table(biaffine_file, "01")


def test_pandas_keeps_text_that_looks_like_a_value(no_letters):
    forms, words = no_letters
    assert words.form.tolist() == forms and set(words.head_form.dropna()) <= set(forms)
    assert (words.file[0], words.sent_id[0], words.id.sum()) == ("01", "02", sum(words.index + 1))


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R")
def test_r_keeps_text_that_looks_like_a_value(no_letters):
    script = "writeLines(c(words$form, words$file[1], words$sent_id[1], class(words$start)))"
    Path("load.R").write_text(documented("r") + script)
    result = subprocess.run(["Rscript", "load.R"], capture_output=True, check=True, text=True)
    assert result.stdout.split() == [*no_letters[0], "01", "02", "integer"] and not result.stderr


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_a_spreadsheet_runs_no_word(awkward, tmp_path):
    Path("bare.tsv").write_text("=1+1\t2\n")
    profile = f"-env:UserInstallation={tmp_path.as_uri()}/profile"
    tabs_and_formulas = "--infilter=CSV:9,34,76,1,,0,false,false,false,false,false,,true"
    command = "soffice", profile, "--headless", tabs_and_formulas, "--convert-to", "fods"
    subprocess.run([*command, "words.tsv", "bare.tsv"], check=True, capture_output=True)
    assert "table:formula" in Path("bare.fods").read_text()
    assert "table:formula" not in Path("words.fods").read_text()
    shown = {
        "".join(cell.itertext()) for cell in ElementTree.parse("words.fods").iterfind(".//{*}p")
    }
    assert {"\\=1+1", '"', "NA", "#", "-", "'s", "한국"} <= shown


def test_no_cell_begins_like_a_formula(awkward):
    plain = pandas.read_csv("words.tsv", sep="\t", dtype=str, keep_default_na=False)
    assert not [cell for cell in plain.to_numpy().flat if re.match("[-+=@].", cell)]


@pytest.mark.parametrize("kind", ["conllu", "tokens", "text", "paragraphs", "sentences"])
def test_rows_are_the_words_of_the_conllu(biaffine_file, kind):
    Path("in").write_text(DEV.read_text() if kind == "conllu" else TEXT.lstrip("\ufeff"))
    arguments = biaffine_file, "in", "--input", kind, "--confidence"
    expected = []
    for number, sentence in enumerate(conllu.parse(bparse("parse", *arguments).stdout), 1):
        words = sentence.filter(id=lambda found: isinstance(found, int))
        for word in words:
            head = words[word["head"] - 1] if word["head"] else {}
            expected.append(
                [number, sentence.metadata["sent_id"], word["misc"]["Confidence"]]
                + [word[name] for name in ("id", "form", "lemma", "upos", "head", "deprel")]
                + [head.get(name, "") for name in ("form", "lemma", "upos")]
            )
    found = table(*arguments).astype({"sent_id": str}).fillna({"head_form": ""})
    found = found.fillna({"head_lemma": "", "head_upos": ""})
    found["misc"] = found.misc.str.extract(r"Confidence=([\d.]+)")
    names = "sentence sent_id misc id form lemma upos head deprel head_form head_lemma head_upos"
    assert found[names.split()].to_numpy().tolist() == expected


def test_offsets_lead_to_the_words_in_their_files(biaffine_file):
    Path("texts/sub").mkdir(parents=True)
    texts = {"texts/a b.txt": TEXT, "texts/sub/a.txt": "Dogs bark. " + TEXT}
    for name, text in texts.items():
        Path(name).write_text(text, newline="")
    words = table(biaffine_file, "--input", "text", "texts")
    assert [texts[w.file][w.start : w.end] for w in words.itertuples()] == words.form.tolist()
    assert words.groupby("file").sentence.min().tolist() == [1, 1]
    assert not words.misc.str.contains("TokenRange").any()


def test_the_words_of_a_multiword_token_divide_or_share_its_range(biaffine_file):
    rows = [("1-2", "don't", "TokenRange=0:5"), (1, "do", "_"), (2, "n't", "_")]
    rows += [("3-4", "do", "TokenRange=6:8"), (3, "de", "_"), (4, "o", "_")]
    rows += [(5, "x", "A=1|TokenRange=9:10|B=2"), (6, "y", "_")]
    lines = (f"{form}\t{number}\t{misc}\n" for number, form, misc in rows)
    words = table(biaffine_file, stdin="".join(["# global.columns = FORM ID MISC\n", *lines]))
    spans = words[["start", "end"]].fillna(-1).to_numpy().tolist()
    assert spans == [[0, 2], [2, 5], [6, 8], [6, 8], [9, 10], [-1, -1]]
    assert words.misc[4] == "A=1|B=2" and set(words.file) == {"-"}


def test_jobs_and_a_folder_of_outputs_give_the_same_rows(biaffine_file):
    Path("texts").mkdir()
    Path("texts/a.txt").write_text("The dog sleeps.\n\n" * 7_000)  # more than one piece
    Path("texts/b.txt").write_text(TEXT)
    arguments = "parse", biaffine_file, "--input", "text", "texts", "--tsv"
    whole = bparse(*arguments).stdout
    assert bparse(*arguments, "--jobs", 2).stdout == whole
    bparse(*arguments, "--output-dir", "out")
    first, second = (Path(f"out/{name}.tsv").read_text() for name in "ab")
    assert first + second.partition("\n")[2] == whole
    numbers = pandas.read_csv(io.StringIO(first), sep="\t").query("id == 1").sentence.tolist()
    assert numbers == list(range(1, len(numbers) + 1)) and len(numbers) >= 7_000


def test_a_skipped_sentence_has_a_number_and_no_rows(biaffine_file):
    sound = conllu_text([sentence_of([0])])
    Path("in").write_text(f"# a comment\n\n{sound}junk\n\n{sound}")
    assert table(biaffine_file, "in", "--skip-invalid").sentence.tolist() == [1, 3]
    assert "(left out)" in bparse("parse", biaffine_file, "in", "--tsv", "--skip-invalid").stderr


def test_no_input_gives_only_the_header(biaffine_file):
    assert table(biaffine_file, stdin="").shape == (0, 20)


def test_a_table_never_replaces_its_input(biaffine_file):
    shutil.copy(DEV, "in")
    bparse("parse", biaffine_file, "in", "--tsv", "-o", "in", "--force", status=2)
    assert Path("in").read_bytes() == DEV.read_bytes()


def test_documents_paragraphs_and_metadata_come_from_the_comments(biaffine_file):
    word = conllu_text([sentence_of([0])])
    comments = ["", "# newdoc id = a\n# meta::head = 1\n\n# newpar\n", "", "# newpar id = p\n"]
    comments += ["# newdoc\n# newparx\n# meta::late = x = y\n"]
    Path("in").write_text("".join(own + word for own in comments))
    found = table(biaffine_file, "in").iloc[:, 18:].astype(object).fillna("")
    assert found.to_dict("list") == {
        "doc": ["", "a", "a", "a", ""],
        "paragraph": ["", 1, 1, 2, ""],
        "meta_head": ["", "1", "1", "1", ""],
        "late": ["", "", "", "", "x = y"],
    }
