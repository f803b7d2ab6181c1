"""Diagrams, plots, tables and the page: what they show, and that users' text stays text."""

import base64
import csv
import io
import re
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest
from matplotlib.figure import Figure
from rich.cells import cell_len

from bilstm_parser.analysis.table import Table
from bilstm_parser.analysis.views import plots
from bilstm_parser.document.sentence import MISC

from support import DEV, TRAIN, bparse, conllu_text, read, sentence_of

WORDS = ["<script>", "$x^2$", "[bold]", "=1+1", "$\\bad{$", '"&amp;', "{{7*7}}", "_hidden"]
CONTROLS = "\x1b[2J\u202e\x08"
SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture
def awkward(write):
    """The words are also labels, tags and an id."""
    words = [*WORDS, CONTROLS]
    gold = sentence_of([0] + [1] * len(WORDS), words, words)
    gold.set_column(3, words)
    gold.lines.insert(0, "# sent_id = <script>=1+1")
    gold.word_lines = [line + 1 for line in gold.word_lines]
    wrong = sentence_of([0, *range(1, len(words))], words[::-1], words)
    return write("gold", gold), write("out", wrong)


def svg_texts(source):
    root = ElementTree.fromstring(source)
    assert not list(root.iter(f"{SVG}script"))
    return ["".join(element.itertext()) for element in root.iter(f"{SVG}text")]


def drawn(panel):
    axes = Figure().add_subplot()
    panel.draw(axes)
    return axes


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.links, self.texts = set(), [], []
        self.ids, self.plots, self.windows = set(), 0, []
        self.feed(source)
        images = [link.partition(";base64,")[2] for link in self.links]
        self.images = [svg_texts(base64.b64decode(image)) for image in images if image]

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "srcset", "href")]
        values = dict(attributes)
        self.ids.add(values.get("id"))
        self.plots += tag == "img" and not values["alt"].startswith("The arcs")
        if tag == "source":
            self.windows.append(int(re.search(r"\d+", values["media"])[0]))

    def handle_data(self, data):
        self.texts.append(data)


def test_a_crossing_arc_passes_behind_a_trunk(worked):
    assert bparse("analyze", "trees", *worked, "--sentence=2").stdout.split("\n")[:6] == [
        "Sentence 2",
        "   gold          out: 1 of 4 wrong",
        "1    ┌─ 2 det      ┌─ 2 det         A",
        "2   ┌┼─ 3 nsubj   ┌┴─ 3 nsubj       talk",
        "3  ─┴│─ 0 root   ─┼── 0 root        began",
        "4    └─ 2 nmod    └── 3 obl ✗ both  about",
    ]


def test_the_worst_sentence_comes_first(worked, analyze):
    rows = analyze("trees", *worked, "--worst=1")["words"]
    assert [row["error"] for row in rows] == ["label", None, None, None, "head"]


def test_outputs_that_are_no_trees_can_be_drawn(write):
    files = write("gold", sentence_of([0, 1, 1, 1, 1])), write("out", sentence_of([2, 1, 3, 0, 0]))
    assert "4 of 5 wrong" in bparse("analyze", "trees", *files, "--plot=trees.svg").stdout
    assert svg_texts(Path("trees.svg").read_bytes()).count("✗root") == 2


def test_wide_and_right_to_left_words(write):
    chinese = sentence_of([2, 0, 2], ["主语", "root", "obj"], ["中华人民共和国", "是", "国家"])
    hebrew = sentence_of([2, 0, 2], forms=["אני", "אוהב", "חתולים"])
    path = write("gold", chinese, hebrew)
    lines = bparse("analyze", "trees", path, path, "--plot=trees.svg").stdout.split("\n")
    assert len({cell_len(line.rpartition(" ")[0]) for line in lines[2:5]}) == 1
    texts = ElementTree.parse("trees.svg").iter(f"{SVG}text")
    x = {text.text: float(text.get("x")) for text in texts}
    assert x["是"] - x["中华人民共和国"] > 14 * (7 + 1) / 2
    assert x["אני"] > x["אוהב"] > x["חתולים"]


@pytest.mark.parametrize("command", ["errors", "trees"])
def test_words_stay_text_in_the_terminal_and_in_svg(awkward, command):
    names = "--name=_$a$"
    stdout = bparse("analyze", command, *awkward, names, "--plot=plot.svg").stdout
    for text in (stdout, "\n".join(svg_texts(Path("plot.svg").read_bytes()))):
        assert all(word in text for word in [*WORDS, "_$a$", "\\x1b[2J\\u202e\\x08"])
        assert not set("\x1b\u202e\x08") & set(text)


def test_words_stay_text_in_a_heat_map(awkward, save):
    bparse("analyze", "impact", save("gbmin"), awkward[0], "--sentence=1", "--plot=heat.svg")
    numbered = {f"{node} {word}" for node, word in enumerate(WORDS, 1)}
    assert numbered <= set(svg_texts(Path("heat.svg").read_bytes()))


def test_tsv_holds_no_formula_and_json_the_exact_words(awkward, analyze):
    stdout = bparse("analyze", "trees", *awkward, "--tsv").stdout
    rows = csv.DictReader(io.StringIO(stdout), delimiter="\t", escapechar="\\")
    assert [row["form"] for row in rows][:-1] == WORDS
    assert "\t=" not in stdout
    assert [row["form"] for row in analyze("trees", *awkward)["words"]] == [*WORDS, CONTROLS]


def test_words_stay_text_in_the_page(awkward):
    page = Page(bparse("analyze", "report", *awkward, "--name=<b>").stdout)
    assert not page.tags & {"script", "b"}
    assert set(WORDS) <= set(page.texts)
    assert set(WORDS) <= set(page.images[-1])


def test_the_page_holds_every_analysis_and_links_to_nothing(save):
    models = save("tbmin"), save("stack-lstm"), save("gbmin-ablate-s")
    flags = "--train", TRAIN, "--worst=3", "--impact-sentences=4", "-o", "report.html"
    bparse("analyze", "report", DEV, *models, DEV, *flags)
    page = Page(Path("report.html").read_text(encoding="utf-8"))
    assert all(link.startswith(("data:", "#")) for link in page.links)
    assert page.plots == 1 + 2 + 4 + 3  # differences, length, errors, impact
    text = " ".join(page.texts)
    for part in ("bootstrap", "unseen", "over 4 of the", "no BiLSTM", "ablate-s (reads gold)"):
        assert part in text


@pytest.mark.parametrize("short", [0, 2])
def test_the_page_measures_no_impact_on_a_very_long_sentence(save, short):
    sentences = [sentence_of(range(285)), *read(DEV)[:short]]
    Path("long").write_text(conllu_text(sentences), "utf-8")
    text = " ".join(
        Page(bparse("analyze", "report", "long", save("gbmin"), "--worst=1").stdout).texts
    )
    assert "Left out: 1 sentence of over 60 words" in text
    assert ("over 2 of the 3 sentences" in text) == bool(short)


@pytest.mark.parametrize(
    ("kind", "start"), [("png", b"\x89PNG"), ("PDF", b"%PDF"), ("svg", b"<?x")]
)
def test_plots_are_repeatable(worked, kind, start):
    for name in "ab":
        bparse("analyze", "compare", *worked, worked[0], "--samples=100", f"--plot={name}.{kind}")
    assert Path(f"a.{kind}").read_bytes().startswith(start)
    assert Path(f"a.{kind}").read_bytes() == Path(f"b.{kind}").read_bytes()


def test_the_length_plot_names_its_axes_systems_and_bin_sizes(write):
    path = write("gold", *[sentence_of([0, 1])] * 1234)
    bparse("analyze", "length", path, path, path, "--name=x", "--name=y", "--plot=length.svg")
    expected = {"Arc length", "Recall (%)", "Precision (%)", "x", "y", "1,234", "15+", "root"}
    assert expected <= set(svg_texts(Path("length.svg").read_bytes()))


def test_one_file_alone_is_drawn_without_a_comparison(own_folder):
    text = sentence_of([2, 0, 2], ["nsubj", "root", "obj"], ["Dogs", "chase", "cats"]).to_conllu()
    drawn = bparse("analyze", "trees", "-", "--plot", "tree.svg", stdin=text).stdout
    assert drawn.splitlines() == [
        "Sentence 1",
        "1   ┌─ 2 nsubj  Dogs",
        "2  ─┼─ 0 root   chase",
        "3   └─ 2 obj    cats",
    ]
    assert "nsubj" in [node.text for node in ElementTree.parse("tree.svg").iter(f"{SVG}text")]
    assert "need at least one" in bparse("analyze", "trees", "-", "--json", status=2).stderr


def test_the_plot_of_a_comparison_draws_the_interval(worked, analyze):
    (test,) = tests = analyze("compare", *worked, worked[0], "--plot=plot.svg")["tests"]
    assert "95% interval" in svg_texts(Path("plot.svg").read_bytes())
    (panel,) = plots.differences(Table("tests", "", (), tests), "las_full")
    assert [test["low"], test["high"]] in [list(line.get_xdata()) for line in drawn(panel).lines]


def test_impact_bars_side_by_side_share_a_scale():
    rows = [
        {"system": name, "position": "h", "impact": impact, "decisions": 1, "frequency": 1}
        for name, impact in (("a", 5), ("b", 40))
    ]
    low, high = (
        drawn(panel).get_xlim() for panel in plots.impact(Table("decisions", "", (), rows))
    )
    assert low == high and low[0] == 0 and low[1] >= 40


def chain(length, wrong=0):
    return sentence_of(range(length), ["root", *["x"] * wrong, *["obj"] * (length - 1 - wrong)])


def test_neither_the_longest_sentence_nor_a_fragment_is_the_worst(write, analyze):
    gold = write("gold", chain(60), chain(2), chain(10))
    out = write("out", chain(60, wrong=8), chain(2, wrong=1), chain(10, wrong=4))
    assert analyze("trees", gold, out, "--worst=1")["words"][0]["sentence"] == "3"


def test_a_diagram_stands_in_a_line_only_in_a_window_that_holds_it(write):
    path = write("gold", chain(80), chain(6))
    page = Page(bparse("analyze", "report", path, path).stdout)
    images = [base64.b64decode(link.partition(",")[2]) for link in page.links[-3:]]
    long, line, column = (int(ElementTree.fromstring(image).get("width")) for image in images)
    assert long < 340 and column < 340
    assert len(page.windows) == 1 and page.windows[0] > 0.8 * line


def test_a_confusion_shows_its_words_and_leads_to_its_tree(worked, analyze):
    words = [row["words"] for row in analyze("errors", *worked)["confusions"]]
    assert words == [["dog → My"], ["saw → ."], ["talk → about"]]
    source = bparse("analyze", "report", *worked).stdout
    page = Page(source)
    assert all(link[1:] in page.ids for link in page.links if link.startswith("#"))
    anchor = re.search('href="#([^"]+)"><bdi>talk → about', source)[1]
    heading = source.partition(f'id="{anchor}"')[0].rpartition("<summary>")[2]
    assert "A talk began <mark>about</mark>" in heading


@pytest.mark.parametrize("gold", [[], ["gold"]])
def test_arcs_are_shaded_where_the_file_has_a_confidence(write, gold):
    sentence = sentence_of([0, 1, 1, 1])
    write("gold", sentence)
    sentence.set_column(MISC, ["Confidence=0.95", "Confidence=0.25", "_", "Confidence=high"])
    drawn = bparse("analyze", "trees", *gold, write("out", sentence), "--plot=trees.svg").stdout
    assert re.findall(r"(\S) +(\d+%) +(w\d)", drawn) == [("█", "95%", "w0"), ("░", "25%", "w1")]
    strokes = [path for path in ElementTree.parse("trees.svg").iter() if path.get("stroke")]
    sure, unsure, *unknown = (path.get("opacity") for path in strokes[-4:])
    assert float(sure) > 2 * float(unsure) and unknown == [None, None]
    assert "obj 25%" in svg_texts(Path("trees.svg").read_bytes())


def test_a_model_without_confidence_does_not_inherit_that_of_the_file(write, save, analyze):
    sentence = sentence_of([0, 1])
    sentence.set_column(MISC, ["Confidence=0.5"] * 2)
    rows = analyze("trees", write("gold", sentence), save("gbmin"), save("biaffine"))["words"]
    assert [row["confidence"] is None for row in rows] == [True, True, False, False]
