"""The report, on scores that were worked out by hand and on the files of a real grid."""

import csv
import json
import shutil
from pathlib import Path

import pytest

from bilstm_parser.config import resolve
from bilstm_parser.experiments.folders import write_record
from bilstm_parser.experiments.plan import Cell, Column, Plan

from grids import planned, write_grid
from support import ROOT, bparse

pytestmark = pytest.mark.usefixtures("own_folder")
RELEASED = ROOT / "tests" / "released" / "experiment-1"


def report_on(scores, settings, title="Title", **wishes):
    """`scores` has each seed's LAS, by treebank and row; None stands for an unfinished run."""
    columns = {}
    for treebank, rows in scores.items():
        cells = [
            Cell(row, seed, f"{treebank}-{row}-{seed}")
            for row in rows
            for seed in range(len(rows[row]))
        ]
        columns[treebank] = Column("", None, "", [], [], cells)
        for cell in cells:
            if (las := rows[cell.row][cell.seed]) is None:
                continue
            config = resolve(overrides={"seed": cell.seed} | settings[cell.row]).to_dict()
            own = {
                "uas": las + 5,
                "las": las + 1,
                "las_full": las,
                "upos": 90 if treebank == "gaps" else 100,
            }
            parts = dict.fromkeys(("dev", "test", "dev_no_punct"), dict.fromkeys(own, 0))
            parts["test" + "_no_punct" * (not wishes.get("punctuation", True))] = own
            result = {"config": config, "reads_gold": config["ablate"] == "s", "scores": parts}
            Path("out", cell.folder).mkdir(parents=True)
            cost = {"epochs": 1, "best_epoch": 1, "cpu_seconds": 60}
            write_record(Path("out", cell.folder, "result.json"), result | cost)
    usual = {"data": "test", "metrics": ["las_full"], "punctuation": True}
    usual |= {"compare": [], "figures": [], "impact": []}
    Plan(
        "grid", title, "", {row: "vectors" in row for row in settings}, usual | wishes, columns
    ).store(Path("out"))
    return bparse("experiment", "report", "out")


def tsv(name, *columns, folder="out/report/grid"):
    with open(f"{folder}/{name}.tsv") as stream:
        rows = list(csv.DictReader(stream, delimiter="\t"))
    return [tuple(row[column] for column in columns) for row in rows] if columns else rows


def test_means_deviations_and_marks():
    scores = {
        "xx": {"tbmin": [70, 71, 72, 73], "tbext": [60, 62, 64, 66], "gbmin": [80, 81, 82, 83]},
        "yy": {"tbmin": [50, 52, 54, 56], "tbext": [51, 53, 55, 57], "gbmin": [None]},
    }
    settings = {arch: {"arch": arch} for arch in scores["xx"]}
    result = report_on(scores, settings, compare=[["tbmin", "tbext"], ["tbmin", "gbmin"]])
    assert result.stdout.splitlines()[2:7] == [
        "| row | xx | yy | (mean) |",
        "|---|---|---|---|",
        "| tbmin | 71.50† (1.29) | 53.00 (2.58) | 62.25 |",
        "| tbext | 63.00 (2.58) | 54.00 (2.58) | 58.50 |",
        "| gbmin | 81.50‡ (1.29) | - | - |",
    ]
    assert "left out: 1." in result.stdout and "Core-minutes: 20 " in result.stdout
    assert Path("out/report/grid/table.md").read_text() == result.stdout
    latex = Path("out/report/grid/table.tex").read_text()
    assert r"tbmin & 71.50$^\dagger$ (1.29) & 53.00 (2.58) & 62.25 \\" in latex
    assert tsv("table", "row", "treebank", "runs", "mean", "marks")[0] == (
        ("tbmin", "xx", "4", "71.5", "†")
    )
    # Of the 70 ways to divide 8 ranks, 2 are as far apart as on xx, and 48 as on yy.
    assert [float(p) * 70 for (p,) in tsv("tests", "p")] == pytest.approx([2, 48, 2])


def test_two_metrics_without_punctuation():
    wishes = {"metrics": ["uas", "las_full"], "punctuation": False}
    printed = report_on({"xx": {"a": [70]}}, {"a": {"arch": "gbmin"}}, **wishes).stdout
    assert "| a | 75.00 / 70.00 |" in printed and "punctuation left out" in printed


def test_each_score_names_its_tags():
    settings = {
        "a": {"arch": "gbmin"},
        "b": {"arch": "biaffine"},
        "own": {"arch": "gbmin", "tags": "predicted"},
        "none": {"arch": "gbmin", "tag_dim": 0},
    }
    printed = report_on({"xx": dict.fromkeys(settings, (70,)), "gaps": {"a": [1]}}, settings).stdout
    assert "xx: 1 seed, gold tags (but predicted tags for own; no tags for none)." in printed
    assert "gaps: 1 seed, gold or, where missing, predicted tags." in printed
    assert "given" not in printed
    assert tsv("runs", "tags")[:4] == [("gold",), ("gold",), ("predicted",), ("no",)]


def test_feature_steps_and_ablation_drops():
    settings = {
        "b": {"arch": "tbmin"},
        "a": {"arch": "tbmin", "features": ["s0"]},
        "plain": {"arch": "tbmin", "lstm_layers": 0},
        "g": {"arch": "gbmin"},
        "dist": {"arch": "gbmin", "surface": ["dist"]},
        "no-s0": {"arch": "tbmin", "ablate": "s0"},
        "no-s": {"arch": "gbmin", "ablate": "s"},
        "unmatched": {"arch": "gbmin", "ablate": "h", "epochs": 1},
    }
    first = dict(zip(settings, ([70], [40], [30], [80], [81], [67], [79], [1]), strict=True))
    second = {row: [las + 9, las + 11] for row, (las,) in first.items()} | {"no-s0": [75]}
    report_on({"xx": first, "yy": second}, settings, figures=["features", "ablation"])
    assert tsv("features", "parser", "encoder", "step", "score", "gain") == [
        ("arc-swap", "BiLSTM", "s0", "45.0", ""),
        ("arc-swap", "BiLSTM", r"\+s1,b0", "75.0", "30.0"),
        ("arc-swap", "no BiLSTM", "s0,s1,b0", "35.0", ""),
        ("gbmin", "BiLSTM", "h,d", "85.0", ""),
        ("gbmin", "BiLSTM", r"\+dist", "86.0", "1.0"),
    ]
    drops = tsv("ablation", "parser", "position", "drop")
    assert drops == [("b", "s0", "4.0"), ("g", "s (reads gold)", "1.0")]
    assert ">+s1,b0<" in Path("out/report/grid/features.svg").read_text()
    assert ">4.00<" in Path("out/report/grid/ablation.svg").read_text()


def test_a_graph_ablation_is_scored_by_the_gold_tree_and_by_the_intact_models(tmp_path):
    rows = {"gbmin": None, "no-g": {"arch": "gbmin", "ablate": "g"}}
    wishes = {"data": "dev", "figures": ["ablation"]}
    settings = {"epochs": 4, "batch_size": 4, "learning_rate": 0.02, "tags": "predicted"}
    grid = *write_grid(tmp_path, settings, architectures=rows, report=wishes), "--out", "out"
    *_, intact, ablated = planned(*grid).values()
    bparse(*grid)
    bparse("experiment", "report", "out")

    def las(trees):
        flags = "--precision", "float32"
        if trees.suffix == ".conllu":  # gold trees, but the model's own tags
            flags += "--tags", "predicted"
        bparse("parse", ablated / "model", trees, *flags, "-o", "parsed")
        return json.loads(bparse("eval", gold, "parsed", "--json").stdout)["las_full"]

    gold = Path("data/toy/dev.conllu")
    (row,) = tsv("ablation")
    by_gold, by_intact = las(gold), las(intact / "dev.conllu.gz")
    assert by_gold != by_intact
    found = [float(row[name]) for name in ("ablated", "ablated_no_gold", "drop_no_gold")]
    assert found == pytest.approx([by_gold, by_intact, float(row["intact"]) - by_intact])

    (ablated / "model").unlink()
    warning = bparse("experiment", "report", "out").stderr
    assert "only its score by the gold tree" in warning and "--redo" in warning
    assert tsv("ablation", "ablated", "ablated_no_gold") == [(row["ablated"], "")]


def test_rows_with_other_vectors_or_settings_are_no_baseline_and_old_figures_go():
    settings = {
        "plain": {"arch": "gbmin"},
        "vectors": {"arch": "gbmin"},
        "vectors-h": {"arch": "gbmin", "ablate": "h"},
        "wide": {"arch": "gbmin", "surface": ["dist"], "hidden_dim": 200},
    }
    scores = dict(zip(settings, ([70], [80], [79], [60]), strict=True))
    report_on({"xx": scores}, settings, figures=["features", "ablation"])
    assert tsv("ablation", "parser", "drop") == [("vectors", "1.0")]
    assert tsv("features", "gain") == [("",)] * 3
    Path("out/report/grid/notes.tsv").touch()
    report_on({"yy": scores}, settings)
    names = {path.stem for path in Path("out/report/grid").iterdir()}
    assert names == {"table", "runs", "notes"}


def test_a_title_and_names_stay_text():
    report_on({"x_y": {"a~b": [1]}}, {"a~b": {"arch": "gbmin"}}, r"<b>|\input{x} 5%")
    assert "<b>" not in Path("out/report/report.html").read_text()
    markdown, latex = (Path(f"out/report/grid/table.{kind}").read_text() for kind in ("md", "tex"))
    assert r"\<b\>\|\\input{x}" in markdown and r"| a\~b |" in markdown
    assert r"\textbackslash{}input\{x\} 5\%" in latex and r"row & x\_y \\" in latex


def test_a_released_folder_gives_its_table_and_the_analyses_of_its_files():
    bparse("experiment", "report", RELEASED, "--output-dir", "new", "--impact-sentences", 2)
    assert tsv("table", folder="new/grid") == tsv("table", folder=RELEASED)
    plan, files = json.loads((RELEASED / "grids" / "grid.json").read_text()), []
    for column in plan["columns"].values():
        runs = [RELEASED / cell["folder"] / "dev.conllu.gz" for cell in column["cells"]]
        files += ["+", RELEASED / column["data"] / "dev.conllu", *runs]
    pooled = bparse("analyze", "length", *files[1:], "--name=tbmin", "--name=gbmin", "--tsv")
    assert Path("new/grid/length.tsv").read_text() == pooled.stdout
    assert set(tsv("decisions", "system", folder="new/grid")) == {("gbmin",)}
    assert Path("new/report.html").read_text().count("<img") == 8


def test_without_its_models_a_folder_still_gives_its_tables():
    shutil.copytree(RELEASED, "out", ignore=shutil.ignore_patterns("model"))
    assert "left out pooled analyses" in bparse("experiment", "report", "out").stderr
    assert tsv("table") == tsv("table", folder=RELEASED)


@pytest.mark.parametrize("name", ["grids/grid.json", "runs/gbmin*/result.json"])
@pytest.mark.parametrize(
    ("text", "message"),
    [("{", "damaged"), ("[]", "damaged"), ('{"format": 1}', "damaged"), ('{"format": 2}', "later")],
)
def test_a_damaged_or_later_record_is_named(name, text, message):
    path = next(Path(shutil.copytree(RELEASED, "out")).glob(name))
    path.write_text(text)
    messages = bparse("experiment", "report", "out", status=1).stderr
    assert message in messages and str(path) in messages


@pytest.mark.parametrize("command", ["report", "status"])
def test_a_folder_without_an_experiment(command):
    assert "holds no experiment" in bparse("experiment", command, ".", status=1).stderr
