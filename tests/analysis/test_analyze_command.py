"""Output forms, names, messages and exit statuses."""

import csv
import io
import subprocess
import sys
from pathlib import Path

import pytest

from bilstm_parser.analysis.systems import short_names

from support import DEV, bparse, sentence_of

ON_FILES = ["length", "errors", "compare", "trees", "report"]


@pytest.mark.parametrize("command", [*ON_FILES, "impact"])
def test_help_has_an_example(command):
    assert f"  bparse analyze {command} " in bparse("analyze", command, "--help").stdout


def test_tables_need_no_extra_and_no_dynet(worked):
    script = (
        "import sys\n"
        "sys.modules.update(dict.fromkeys(['matplotlib', 'scipy', 'jinja2', 'dynet']))\n"
        "from bilstm_parser.cli import cli\n"
        "assert 'numpy' not in sys.modules\n"
        "for command in ('length', 'errors', 'compare', 'trees'):\n"
        "    cli(['analyze', command, *sys.argv[1:]], standalone_mode=False)"
    )
    subprocess.run([sys.executable, "-c", script, *worked, worked[0]], check=True)


@pytest.mark.parametrize(
    ("module", "arguments"),
    [
        ("matplotlib", "length gold.conllu out.conllu --plot=plot.png"),
        ("matplotlib", "impact absent gold.conllu --plot=plot.png"),
        ("jinja2", "report gold.conllu out.conllu"),
        ("scipy", "compare gold.conllu out.conllu out.conllu vs gold.conllu"),
    ],
)
def test_a_missing_extra_gets_one_line(worked, monkeypatch, module, arguments):
    monkeypatch.setitem(sys.modules, module, None)
    result = bparse("analyze", *arguments.split(), status=1)
    assert f"needs {module}" in result.stderr and "pip install '.[analysis]'" in result.stderr
    assert result.stderr.count("\n") == 1 and not result.stdout


@pytest.mark.parametrize("command", ON_FILES)
def test_misaligned_files_name_both_lines(worked, write, command):
    other = write("other", sentence_of([0, 1], forms=["My", "cat"]))
    result = bparse("analyze", command, *worked, other, status=1)
    assert "other:2: found 'cat' where gold.conllu:2 has 'dog'" in result.stderr
    assert not result.stdout


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("length G", 2, "at least one output"),
        ("length G P + G", 2, "at least one output"),
        ("length G P + G P P", 2, "as many files"),
        ("length - -", 2, "standard input"),
        ("length G P --json --tsv", 2, "either"),
        ("length G P --name=a --name=b", 2, "1 different --name"),
        ("length G P --plot=plot.jpg", 2, ".png, .svg or .pdf"),
        ("length G input.svg --plot=input.svg", 2, "would destroy"),
        ("report G P --train=input.svg -o input.svg", 2, "would destroy"),
        ("errors G P + G P --train G", 2, "one --train for each"),
        ("compare G P", 2, "two outputs"),
        ("compare G P vs", 2, "two outputs"),
        ("compare G P vs P P + G P P vs P", 2, "same sizes"),
        ("trees G P --plot=trees.png", 2, ".svg"),
        ("trees G P --sentence=3", 2, "a number from 1 to 2"),
        ("impact G", 2, "at least one model"),
        ("impact P G --on=vectors --top=3", 2, "--top"),
        ("impact P G", 1, "is not a bparse model"),
        ("length G absent --plot=folder/plot.png", 1, "folder does not exist"),
        ("length G absent", 1, "cannot read absent"),
        ("length input.svg P", 1, "input.svg: there are no sentences"),
        ("errors G P --train=input.svg", 1, "input.svg: there are no words"),
    ],
)
def test_mistakes(worked, write, arguments, status, message):
    write("input.svg")
    files = dict(zip("GP", worked, strict=True))
    result = bparse("analyze", *(files.get(a, a) for a in arguments.split()), status=status)
    assert message in result.stderr and not result.stdout
    assert len(list(Path().iterdir())) == 3 and not Path("input.svg").read_bytes()


def test_a_model_in_the_place_of_gold_is_recognised(save):
    stderr = bparse("analyze", "length", save("gbmin"), DEV, status=2).stderr
    assert "gbmin.model is a model" in stderr


def test_an_output_may_come_from_a_pipe(worked):
    flags = "--name=x", "--json"
    piped = bparse("analyze", "length", worked[0], "-", *flags, stdin=Path(worked[1]).read_bytes())
    assert piped.stdout == bparse("analyze", "length", *worked, *flags).stdout


@pytest.mark.parametrize("table", ["scores", "labels"])
def test_tsv_holds_the_rows_of_the_json(worked, analyze, table):
    stdout = bparse("analyze", "errors", *worked, "--tsv", "--table", table).stdout
    assert list(csv.DictReader(io.StringIO(stdout), delimiter="\t")) == [
        {key: "" if value is None else str(value) for key, value in row.items()}
        for row in analyze("errors", *worked)[table]
    ]


def test_systems_stand_side_by_side(worked):
    lines = bparse("analyze", "length", *worked, worked[0]).stdout.split("\n")
    assert lines[1:5] == [
        "                                        out                           gold",
        "length  gold  predicted   recall  precision  predicted   recall  precision",
        "root       2          2  100.00%    100.00%          2  100.00%    100.00%",
        "1          5          7   80.00%     57.14%          5  100.00%    100.00%",
    ]


@pytest.mark.parametrize("form", [[], ["--tsv"], ["--json"]])
@pytest.mark.parametrize("command", ["length", "errors", "compare", "trees"])
def test_scores_of_a_model_that_reads_gold_say_so(save, command, form):
    models = save("gbmin-ablate-s"), save("gbmin-ablate-h")
    stdout = bparse("analyze", command, DEV, *models, "--name=s", "--name=h", *form).stdout
    assert "s (reads gold)" in stdout and "h (reads gold)" not in stdout


@pytest.mark.parametrize(
    ("groups", "names"),
    [
        ([["runs/a.conllu.gz"], ["b.model"], ["c.1"]], ["a", "b", "c.1"]),
        ([["a/out"], ["b/out"]], ["a/out", "b/out"]),
        ([["tb-1.conllu", "tb-2.conllu"], ["gb.1", "gb.2"]], ["tb", "gb"]),
        ([["tb/1", "tb/2"], ["gb/1", "gb/2"]], ["tb", "gb"]),
        ([["out"], ["out"]], ["1:out", "2:out"]),
    ],
)
def test_default_names(groups, names):
    assert short_names(groups) == names


@pytest.mark.parametrize("name", ["figure.pdf", "best.model", "other.conllu"])
def test_the_report_replaces_only_a_web_page(worked, name):
    assert ".html" in bparse("analyze", "report", *worked, "-o", name, status=2).stderr
    assert not Path(name).exists()


def test_the_report_compares_groups_and_weak_evidence_gets_warnings(worked):
    gold, out = worked
    result = bparse("analyze", "report", gold, out, out, "vs", gold)
    assert "Groups of runs" in result.stdout and "rank-sum" in result.stdout
    assert "has a file twice" in result.stderr and "on only 2 sentences" in result.stderr


def test_a_repeated_id_still_finds_one_sentence(write, analyze):
    twins = [sentence_of([0], forms=[form]) for form in ("first", "second")]
    for sentence in twins:
        sentence.lines, sentence.word_lines = ["# sent_id = a", *sentence.lines], [1]
    path = write("twins.conllu", *twins)
    assert analyze("trees", path, path, "--sentence", "a@2")["words"][0]["form"] == "second"


def test_trees_count_only_scored_words(worked):
    assert "1 of 4 wrong" in bparse("analyze", "trees", *worked, "--no-punct").stdout


def test_models_that_saw_different_tags_are_not_passed_off_as_alike(save, model_file, analyze):
    assert analyze("length", DEV, model_file, save("gbmin"))["tags"] == "mixed"
    pooled = DEV, save("gbmin"), "+", DEV, save("tbmin")
    assert "pools gbmin and tbmin" in bparse("analyze", "length", *pooled).stderr
