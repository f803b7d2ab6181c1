"""Each word of a treebank, with its annotation and a model's proposals side by side."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bilstm_parser.analysis.scored_words import ScoredTag, ScoredWord
from bilstm_parser.arrays import NONE
from bilstm_parser.document.corpus import Corpus
from bilstm_parser.document.sentence import BLANK, DEPREL, FEATS, FORM, UPOS, Sentence
from bilstm_parser.vocabulary.vocabulary import composed

_SURE_OF_OTHER_UPOS = 0.01


@dataclass(frozen=True, slots=True)
class AnnotatedWord:
    """An empty value is not annotated."""

    sentence: int  # from 0
    node: int
    key: str  # the form in lower case
    lemma: str
    upos: str
    xpos: str
    feats: str
    label: str
    head: int
    head_upos: str
    head_label: str
    proposed_head_upos: str
    proposed_feats: str  # only those that the file uses with this UPOS
    by_model: ScoredWord

    @property
    def side(self) -> str:
        """Of the head."""
        return "left" if self.head < self.node else "right"

    @property
    def arc_error(self) -> str | None:
        return self.by_model.proposal.error

    def value(self, column: str) -> str:
        return {"lemma": self.lemma, "upos": self.upos, "feats": self.feats}[column]

    def proposal(self, column: str) -> str:
        if column == "feats":
            return self.proposed_feats
        scored = self.by_model.lemma if column == "lemma" else self.by_model.tags.get(column)
        return scored.proposal if scored else ""

    def differs(self, column: str) -> bool:
        """Features and lemmas are judged by the UPOS, so a wrong one would show there again."""
        tag = self.by_model.tags.get("upos")
        if column != "upos" and self.upos and tag and tag.probability < _SURE_OF_OTHER_UPOS:
            return False
        value, proposal = self.value(column), self.proposal(column)
        return bool(value and proposal) and len(set(self.difference(column))) > 1

    def difference(self, column: str) -> tuple[str, str]:
        """Between the annotation and the proposal."""
        return difference(column, self.value(column), self.proposal(column))


def difference(column: str, first: str, second: str) -> tuple[str, str]:
    """Two values, without the features that they share."""
    if column != "feats":
        return first, second
    ours, theirs = ({*own.split("|")} - {BLANK} for own in (first, second))
    return "|".join(sorted(ours - theirs)) or BLANK, "|".join(sorted(theirs - ours)) or BLANK


def annotated_words(
    sentences: Sequence[Sentence], scored_words: Sequence[ScoredWord]
) -> Iterator[AnnotatedWord]:
    remaining, corpus = iter(scored_words), Corpus.of(sentences)
    has_feats, pairs = corpus.annotated(FEATS), corpus.joint_counts(UPOS, FEATS)
    used = {(upos, own.partition("=")[0]) for upos, feats in pairs for own in feats.split("|")}

    def as_used(upos: str, scored: ScoredTag | None) -> str:
        features = scored.proposal.split("|") if scored else ()
        kept = "|".join(own for own in features if (upos, own.partition("=")[0]) in used)
        return (kept or BLANK) if scored else ""

    for number, sentence in enumerate(sentences):
        tags, labels = (dict(enumerate(["ROOT", *sentence.column(c)])) for c in (UPOS, DEPREL))
        tags[NONE] = labels[NONE] = ""
        for node, (word, scored) in enumerate(zip(sentence.words, remaining, strict=False), 1):
            form, lemma, upos, xpos, feats = word[FORM : FEATS + 1]
            head = scored.annotation.head
            yield AnnotatedWord(
                sentence=number,
                node=node,
                key=form.lower(),
                lemma="" if lemma == BLANK else composed(lemma),
                upos="" if upos == BLANK else upos,
                xpos=xpos,
                feats=feats if has_feats[number] else "",
                label=word[DEPREL],
                head=head,
                head_upos=tags[head],
                head_label=labels[head],
                proposed_head_upos=tags[scored.proposal.head],
                proposed_feats=as_used(upos, scored.tags.get("feats")),
                by_model=scored,
            )
