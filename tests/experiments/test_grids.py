"""Reading grids, finding treebanks, and what a run's key depends on. Nothing is trained here."""

import gzip

import pytest

from bilstm_parser.config import resolve
from bilstm_parser.config.schema import GRAPH_POSITIONS, TRANSITION_POSITIONS
from bilstm_parser.document.sentence import HEAD, UPOS
from bilstm_parser.experiments import jobs
from bilstm_parser.experiments.grid import read_grid
from bilstm_parser.experiments.plan import make_plan, read_plans
from bilstm_parser.experiments.treebanks import UNTAGGED, Treebank, find
from bilstm_parser.readers.conllu import Reader

from grids import planned, write_grid, write_treebank
from support import ROOT, TEST, blanked, bparse, conllu_text, read, sentence_of

pytestmark = pytest.mark.usefixtures("own_folder")


def run_folder(tmp_path, *flags, **grid):
    return list(planned(*write_grid(tmp_path, **grid), "--out", "out", *flags).values())[-1]


def test_a_dry_run_lists_shared_work_once_and_writes_nothing(tmp_path):
    rows = {"tbmin": None, "gbmin": None, "same": {"arch": "gbmin"}}
    grid = write_grid(tmp_path, {"tags": "predicted"}, architectures=rows, seeds=[3, 4])
    assert list(planned(*grid, "--out", "out")) == [
        *("toy: tagger", "toy: tags of fold 1", "toy: tags of fold 2"),
        *("toy/tbmin/3", "toy/gbmin/3", "toy/tbmin/4", "toy/gbmin/4"),
    ]
    narrowed = planned(
        *grid,
        "--out",
        "out",
        "--only",
        "t*",
        "--seeds",
        1,
        "--set",
        "tags=given",
        "--set",
        "oracle=eager",
    )
    assert list(narrowed) == ["toy: tagger", "toy/tbmin/3"]
    assert not (tmp_path / "out").exists()


def test_the_key_follows_settings_data_vectors_and_the_version_of_results(tmp_path, monkeypatch):
    first = run_folder(tmp_path)
    assert run_folder(tmp_path, architectures={"renamed": {"arch": "gbmin"}}) == first
    assert run_folder(tmp_path, "--set", "learning_rate=3e-3") == first  # the preset's
    folders = [
        first,
        run_folder(tmp_path, overrides={"epochs": 3}),
        run_folder(tmp_path, "--set", "patience=1"),
        run_folder(tmp_path, seeds=[2]),
        run_folder(tmp_path, "--words", 100),
        run_folder(tmp_path, longest=8),
        run_folder(tmp_path, architectures=["stack-lstm"]),
        run_folder(tmp_path, architectures={"stack-lstm": {"beam": 2}}),
    ]
    for value in "12":
        (tmp_path / "toy.vec").write_text(f"the 0.{value} 0.5\n")
        flags = "--vectors", "{treebank}.vec"
        folders.append(run_folder(tmp_path, *flags, overrides={"vectors": True}))
    for part in ("train", "dev", "test"):
        path = tmp_path / "data" / "toy" / f"{part}.conllu"
        path.write_text(path.read_text().replace("\tnsubj\t", "\tobj\t", 1))
        folders.append(run_folder(tmp_path))
    monkeypatch.setattr(jobs, "__version__", "99")
    assert run_folder(tmp_path) == folders[-1]
    monkeypatch.setattr(jobs, "RESULTS_VERSION", "99")
    folders.append(run_folder(tmp_path))
    assert len(set(folders)) == len(folders)


def test_files_saved_another_way_are_the_same_work(tmp_path):
    first = run_folder(tmp_path)
    for path in list((tmp_path / "data" / "toy").iterdir()):
        text = path.read_text().replace("\n", "\r\n").encode("utf-8-sig")
        path.with_suffix(".conllu.gz").write_bytes(gzip.compress(text))
        path.unlink()
    assert run_folder(tmp_path) == first
    grid = tmp_path / "grid.yaml"
    grid.write_bytes(grid.read_text().replace("\n", "\r\n").encode("utf-16"))
    assert first in planned("experiment", "run", grid, "--data", "data", "--out", "out").values()


@pytest.mark.parametrize(
    ("name", "data"), [("xx_one", "ud"), ("UD_Toy-One", "ud"), ("xx_one", "ud/UD_Toy-One")]
)
def test_the_layout_of_a_ud_release(tmp_path, name, data):
    write_treebank(tmp_path / "ud" / "UD_Toy-One", "xx_one-ud-{}.conllu")
    write_treebank(tmp_path / "ud" / "UD_Toy-Two", "xx_one_more-ud-{}.conllu")
    folder = tmp_path / "ud" / "UD_Toy-One"
    expected = {part: [folder / f"xx_one-ud-{part}.conllu"] for part in ("train", "dev", "test")}
    assert find(tmp_path / data, name) == expected
    pieces = [folder / f"xx_one-ud-train-{piece}.conllu" for piece in "ab"]
    pieces[0].hardlink_to(expected["train"][0].rename(pieces[1]))
    assert find(tmp_path / data, name)["train"] == pieces


def test_a_missing_dev_set_is_held_out_and_a_subset_ends_with_a_sentence(tmp_path):
    write_treebank(tmp_path / "toy", parts=("train", "test"))
    files, grid = find(tmp_path, "toy"), read_grid("table-1")
    Treebank.read(files, Reader(), grid).store(tmp_path / "whole")
    train, dev = (read(tmp_path / "whole" / f"{part}.conllu") for part in ("train", "dev"))
    assert (len(train), len(dev)) == (36, 4)
    assert sorted(s.lines for s in train + dev) == sorted(s.lines for s in read(files["train"][0]))
    three = sum(map(len, train[:3]))
    for words, expected in ((three, three), (three + 1, three + len(train[3]))):
        assert Treebank.read(files, Reader(), grid.narrowed(words=words)).words == expected


def test_a_treebank_without_tags_is_marked(tmp_path):
    write_treebank(tmp_path / "toy")
    files, grid = find(tmp_path, "toy"), read_grid("table-1")
    assert UNTAGGED not in Treebank.read(files, Reader(), grid).remarks
    files["train"][0].write_text(conllu_text(blanked(read(TEST), UPOS)))
    assert UNTAGGED in Treebank.read(files, Reader(), grid).remarks


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "list the architectures"),
        ("architectures: [gbmin]", "list the treebanks"),
        ("{treebanks: [toy], architectures: [gbmim]}", "did you mean 'gbmin'"),
        ("{treebanks: [toy], architectures: [gbmin], seed: [1]}", "did you mean 'seeds'"),
        ("{treebanks: [toy], architectures: [gbmin], seeds: 6}", "seeds: [1, 2, 3]"),
        ("{treebanks: [toy], architectures: [gbmin], seeds: [1, 1]}", "twice"),
        ("{treebanks: [no], architectures: [gbmin]}", "put it in quotes"),
        ("{treebanks: [../toy], architectures: [gbmin]}", "cannot be a name"),
        ("{treebanks: [toy], architectures: {gbmin: {epochs: 0}}}", "gbmin: epochs is 0"),
        ("{treebanks: [toy], architectures: {gbmin: {seed: 2}}}", "drop the setting 'seed'"),
        ("{treebanks: [toy], architectures: {gbmin: {beam: 2}}}", "no beam search"),
        ("{treebanks: [toy], architectures: {biaffine: {config: dyer}}}", "not for biaffine"),
        ("{treebanks: [toy], architectures: {gbmin: {vectors: true}}}", "give --vectors"),
        ("{treebanks: [toy], architectures: {gbmin: {}, gbmin: {}}}", "set twice"),
        ("{treebanks: [toy], architectures: [gbmin, tbmin], overrides: {arch: tbmin}}", "gbmin"),
        ("{treebanks: [toy], architectures: [gbmin], report: {compare: [[gbmin, x]]}}", "no row"),
        ("{treebanks: [toy], architectures: [gbmin], report: {data: train}}", "dev, test"),
        ("treebanks: !!python/object/apply:os.getcwd []", "tags are not read"),
    ],
)
def test_a_bad_grid_is_refused_before_any_work(tmp_path, text, message):
    grid = write_grid(tmp_path)
    (tmp_path / "grid.yaml").write_text(text)
    assert message in bparse(*grid, "--out", "out", status=2).stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("flags", "status", "message"),
    [
        (["--treebank", "tov"], 1, "did you mean 'toy'"),
        (["--treebank", "untested"], 1, "no test file"),
        (["--treebank", "xx"], 1, "could be"),
        (["--treebank", "broken"], 1, "train.conllu:1: "),
        (["--treebank", "blind/"], 1, "blind/test.conllu: no word has a HEAD"),
        (["--treebank", "blind", "--set", "ablate=h"], 1, "blind/test.conllu:"),
        (["--treebank", "long", "--set", "ablate=h"], 1, "long/test.conllu:1: an ablated model"),
        (["--data", "nowhere"], 1, "no folder"),
        (["--only", "tbmin"], 2, "names no row"),
        (["--seeds", 2], 2, "the grid lists 1"),
        (["--redo", "tbmin"], 2, "names no run"),
        (["--jobs", 2, "--scheduler", "tcp://127.0.0.1:1"], 2, "drop --jobs"),
    ],
)
def test_bad_options_and_data(tmp_path, flags, status, message):
    grid = write_grid(tmp_path)
    write_treebank(tmp_path / "data" / "untested", parts=("train",))
    write_treebank(tmp_path / "data" / "broken")
    (tmp_path / "data" / "broken" / "train.conllu").write_text("1\tword\n")
    tests = {"blind": blanked(read(TEST), HEAD), "long": [sentence_of(range(201))]}
    for name, sentences in tests.items():
        write_treebank(tmp_path / "data" / name)
        (tmp_path / "data" / name / "test.conllu").write_text(conllu_text(sentences))
    for copy in "ab":
        write_treebank(tmp_path / "data" / copy, "xx-ud-{}.conllu")
    assert message in bparse(*grid, "--out", "out", "--dry-run", *flags, status=status).stderr


def test_later_settings_win(tmp_path):
    (tmp_path / "grids").mkdir()
    (tmp_path / "grids" / "own.yaml").write_text("{epochs: 3, batch_size: 3, folds: 3}")
    rows = {"gbmin": {"config": "own.yaml", "batch_size": 4, "folds": 4}}
    write_grid(tmp_path / "grids", {"config": "falenska-kuhn"}, architectures=rows)
    config = read_grid("grids/grid.yaml").narrowed(overrides={"folds": 5}).variants[0].config(7)
    assert (config.average_epochs, config.epochs, config.batch_size, config.folds) == (0, 3, 4, 5)


def test_the_packaged_grids_have_the_papers_scale():
    grids = {path.stem: read_grid(path.stem) for path in ROOT.glob("configs/grids/*.yaml")}
    configs = {name: [v.config(1) for v in grid.variants] for name, grid in grids.items()}
    assert {(len(grid.treebanks), len(grid.seeds)) for grid in grids.values()} == {(10, 6)}
    assert {config.tags for own in configs.values() for config in own} == {"predicted"}
    assert all(len(set(own)) == len(own) for name, own in configs.items() if name != "stack-lstm")
    assert len(configs["figure-3"]) == 2 * 11 + 16
    sets = {
        config.to_dict().get("features", ()) and config.features for config in configs["figure-3"]
    }
    assert {resolve("tbmin").features, resolve("tbext").features} < sets
    positions = [config.ablate for config in configs["figure-6"]]
    assert positions == ["none", *TRANSITION_POSITIONS, "none", *GRAPH_POSITIONS]
    assert configs["protocol"][0] == resolve("gbmin", ["falenska-kuhn"], {"tokenizer": False})
    assert configs["dropout"][0] == configs["protocol"][0]
    assert configs["protocol"][-1] == configs["table-1"][2]


def test_runs_with_other_vectors_are_not_reported_together(tmp_path):
    rows = {"gbmin": {"vectors": True}, "plain": {"arch": "gbmin"}}
    write_grid(tmp_path, architectures=rows, seeds=[1, 2])
    whole, out = read_grid("grid.yaml"), tmp_path / "out"

    def stored(row, seeds, vectors=None):
        grid = whole.narrowed([], [row], seeds, None)
        make_plan(grid, tmp_path / "data", Reader(), vectors, out)[0].store(out)
        return [(cell.row, cell.seed) for _, cell, _ in read_plans(out)[0].runs(out)]

    for name in "12":
        (tmp_path / name).write_text(f"the 0.{name}\n")
    stored("gbmin", 2, "1")
    assert stored("plain", 1) == [("gbmin", 1), ("gbmin", 2), ("plain", 1)]
    assert stored("gbmin", 1, "2") == [("gbmin", 1)]
