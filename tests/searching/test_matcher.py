"""The matcher against enumeration, and against spaCy's."""

import itertools
import operator
import random
import re

import numpy as np
import pytest
import yaml
from spacy.attrs import LOWER
from spacy.matcher import DependencyMatcher
from spacy.tokens import Doc
from spacy.vocab import Vocab

import bilstm_parser
from bilstm_parser.document.sentence import DEPREL, FEATS, FORM, HEAD, LEMMA, UPOS, XPOS
from bilstm_parser.searching import matcher

from support import ROOT, TRAIN, random_tree, read, shared

VALUES = {"form": ["a", "ab", "B"], "upos": ["N", "V"], "Case": ["Nom", "Acc"], "Note": ["a", "B"]}
LABELS = ["obj", "obl", "obl:in", "obl:arg:on"]
SIGNS = {"=": operator.eq, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
LABEL_TESTS = {
    "->": lambda label: True,
    "-[obl]->": lambda label: label == "obl",
    "-[obj|obl:in]->": lambda label: label in ("obj", "obl:in"),
    "-[^obj|obl]->": lambda label: label not in ("obj", "obl"),
    "-[1=obl]->": lambda label: label != "obj",
    "-[1=obl, !2]->": lambda label: label == "obl",
    "-[2=*]->": lambda label: ":" in label,
    "-[2<>in]->": lambda label: label == "obl:arg:on",
    r'-[re"ob\(j\|l\)"]->': lambda label: label in ("obj", "obl"),
}


class Sample:
    """A random sentence. Node 0 has only a form, as in Grew."""

    def __init__(self, draw, enhanced):
        size = draw.randint(1, 5)
        heads = random_tree(np.random.default_rng(draw.randrange(1 << 30)), size)
        tree = [(head, word, draw.choice(LABELS)) for word, head in enumerate(heads, 1)]
        further = [
            (draw.randint(0, size), draw.randint(1, size), draw.choice(LABELS)) for _ in tree
        ]
        graph = sorted({*tree, *further})
        self.edges, self.genre = graph if enhanced else tree, draw.choice("xy")
        self.nodes, self.text = [{"form": "__0__"}], f"# genre = {self.genre}\n"
        for head, word, label in tree:
            own = {n: draw.choice(VALUES[n]) for n in VALUES if n == "form" or draw.random() < 0.8}
            feats, misc = (f"{n}={own[n]}" if n in own else "_" for n in ("Case", "Note"))
            deps = "|".join(f"{h}:{name}" for h, d, name in graph if d == word)
            cells = (
                word,
                own["form"],
                "_",
                own.get("upos", "_"),
                "_",
                feats,
                head,
                label,
                deps,
                misc,
            )
            self.text += "\t".join(map(str, cells)) + "\n"
            self.nodes.append(own)

    def below(self, node):
        found = set()
        for _ in self.nodes:
            found |= {d for h, d, _ in self.edges if h == node or h in found}
        return found


def random_condition(draw):
    name = draw.choice(list(VALUES))
    a, b = draw.choices(VALUES[name], k=2)
    return draw.choice([
        (f"{name}={a}", lambda own: own.get(name) == a),
        (f'{name}="{a}"|{b}', lambda own: own.get(name) in (a, b)),
        (f"{name}<>{a}", lambda own: own.get(name, a) != a),
        (name, lambda own: name in own),
        (f"!{name}", lambda own: name not in own),
        (f"{name}=/[an].?/i", lambda own: bool(re.fullmatch("[aAnN].?", own.get(name, "")))),
    ])  # fmt: skip


def random_clause(draw, names):
    """Its text, and in how many ways it holds for a sentence and a node for each name."""
    x, y = (
        draw.choices(names, k=2) if len(names) < 2 or draw.random() < 0.1 else draw.sample(names, 2)
    )
    (one, first), (two, second) = random_condition(draw), random_condition(draw)
    arrow, fits = draw.choice(list(LABEL_TESTS.items()))
    sign, number = draw.choice(list(SIGNS)), draw.randint(-1, 2)
    f, g = draw.choice([("form", "form"), ("Case", "Case"), ("form", "Note")])

    def edges(s, head=None, word=None):
        return sum(fits(own) for h, d, own in s.edges if head in (h, None) and word in (d, None))

    def pair(s, m):
        return s.nodes[m[x]].get(f), s.nodes[m[y]].get(g)

    return draw.choice([
        *[(f"{x} {arrow} {y}", lambda s, m: edges(s, m[x], m[y]))] * 5,
        (f"{x} [{one}, {two}]", lambda s, m: first(s.nodes[m[x]]) and second(s.nodes[m[x]])),
        (f"{x} [{one}]|[{two}]", lambda s, m: first(s.nodes[m[x]]) or second(s.nodes[m[x]])),
        (f"{x} {arrow} *", lambda s, m: edges(s, head=m[x]) > 0),
        (f"* {arrow} {x}", lambda s, m: edges(s, word=m[x]) > 0),
        (f"{x} ->> {y}", lambda s, m: m[y] in s.below(m[x])),
        (f"{x} < {y}", lambda s, m: m[x] + 1 == m[y]),
        (f"{x} << {y}", lambda s, m: m[x] < m[y]),
        (f"{x}.__id__ < {y}.__id__", lambda s, m: m[x] < m[y]),
        (f"delta({x},{y}) {sign} {number}", lambda s, m: SIGNS[sign](m[y] - m[x], number)),
        (f"length({x},{y}) {sign} 2", lambda s, m: SIGNS[sign](abs(m[y] - m[x]), 2)),
        (f"{x}.{f} = {y}.{g}", lambda s, m: all(pair(s, m)) and len(set(pair(s, m))) == 1),
        (f"{x}.{f} <> {y}.{g}", lambda s, m: all(pair(s, m)) and len(set(pair(s, m))) == 2),
        (f'{x}.upos = "V"', lambda s, m: s.nodes[m[x]].get("upos") == "V"),
        ("meta.genre = x", lambda s, m: s.genre == "x"),
    ])  # fmt: skip


class Item:
    def __init__(self, draw, keyword, known, new):
        clauses = [random_clause(draw, known + new) for _ in range(draw.randint(1, 2))]
        texts = [*(f"{name} []" for name in new), *(text for text, _ in clauses)]
        self.text = f"{keyword} {{ {draw.choice(['; ', chr(10)]).join(texts)} }}"
        self.is_wanted, self._new, self._clauses = keyword != "without", new, clauses

    def matches(self, sample, given):
        for nodes in itertools.product(range(len(sample.nodes)), repeat=len(self._new)):
            match = given | dict(zip(self._new, nodes, strict=True))
            distinct = [node for name, node in match.items() if "$" not in name]
            if len(set(distinct)) == len(distinct):
                ways = 1
                for _, clause in self._clauses:
                    ways *= clause(sample, match)
                yield from [match] * ways


@pytest.mark.parametrize("enhanced", [False, True])
def test_random_queries_find_what_enumeration_finds(enhanced, tmp_path, monkeypatch):
    monkeypatch.setattr(matcher, "_ROWS_AT_ONCE", 40)
    draw, path, fruitful = random.Random(enhanced), tmp_path / "trees", 0
    for _ in range(250):
        samples = [Sample(draw, enhanced) for _ in range(5)]
        path.write_text("".join(f"{sample.text}\n" for sample in samples))
        names = draw.sample(["A", "B", "C", "D$"], draw.randint(1, 3))
        pattern = Item(draw, "pattern", [], names)
        filters = [
            Item(draw, keyword, names, draw.sample(["X", "Y$"], draw.randint(0, 2)))
            for keyword in draw.choices(["with", "without"], k=draw.randint(0, 2))
        ]
        expected = [
            (number, *match.values())
            for number, sample in enumerate(samples, 1)
            for match in pattern.matches(sample, {})
            if all(any(own.matches(sample, match)) == own.is_wanted for own in filters)
        ]
        query = " ".join(item.text for item in draw.sample([pattern, *filters], len(filters) + 1))
        table = bilstm_parser.search(query, path, enhanced=enhanced)
        found = zip(table["sentence"], *(table[f"{name}.id"] for name in names), strict=True)
        assert list(found) == expected, query
        fruitful += bool(expected)
    assert fruitful > 80


def spacy_pattern(nodes):
    keys = "LEFT_ID", "REL_OP", "RIGHT_ID", "RIGHT_ATTRS"
    return [dict(zip(keys[-len(node) :], node, strict=True)) for node in nodes]


@pytest.mark.parametrize("treebank", ["sample", "en-2.16"])
def test_twenty_queries_agree_with_spacy(treebank):
    path = TRAIN if treebank == "sample" else shared("treebanks", treebank, "dev.conllu")
    queries = yaml.safe_load((ROOT / "benchmarks" / "search_queries.yaml").read_text())
    vocab, docs = Vocab({LOWER: str.lower}), []
    for sentence in read(path):
        columns = {
            "words": FORM,
            "lemmas": LEMMA,
            "pos": UPOS,
            "tags": XPOS,
            "morphs": FEATS,
            "deps": DEPREL,
        }
        heads = [(int(head) or word) - 1 for word, head in enumerate(sentence.column(HEAD), 1)]
        docs.append(Doc(vocab, heads=heads, **{k: sentence.column(c) for k, c in columns.items()}))
    fruitful = 0
    for query, nodes in queries.items():
        peer = DependencyMatcher(vocab)
        peer.add("query", [spacy_pattern(nodes)])
        expected = [
            (number, *(word + 1 for word in words))
            for number, doc in enumerate(docs, 1)
            for _, words in peer(doc)
        ]
        table = bilstm_parser.search(query, path)
        found = zip(table["sentence"], *(table[f"{node[-2]}.id"] for node in nodes), strict=True)
        assert sorted(found) == sorted(expected), query
        fruitful += bool(expected)
    assert len(queries) == 20 and fruitful >= (8 if treebank == "sample" else 20)
