"""Fitting the CRF."""

import signal

import pycrfsuite
import pytest

from bilstm_parser.config import resolve
from bilstm_parser.document.sentence import FORM, UPOS
from bilstm_parser.tagging.features import OFFSETS, pair_features, word_features
from bilstm_parser.tagging.fitting import fit_tagger

from support import DEV, TRAIN, read

pytestmark = pytest.mark.usefixtures("own_folder")


def test_our_tagging_equals_crfsuites_own():
    def features(forms):
        padded = ["", "", *forms, "", ""]
        return [
            [
                *pairs,
                *(f for p, o in enumerate(OFFSETS) for f in word_features(padded[i + 2 + o])[p]),
            ]
            for i, pairs in enumerate(pair_features(forms))
        ]

    config, trainer = resolve(), pycrfsuite.Trainer(verbose=False)
    trainer.set_params(
        {"c1": config.tagger_l1, "c2": config.tagger_l2, "feature.possible_transitions": True}
    )
    trainer.set("max_iterations", config.tagger_iterations)
    for sentence in read(TRAIN):
        trainer.append(features(sentence.column(FORM)), sentence.column(UPOS))
    trainer.train("crf")
    crf, texts = (
        pycrfsuite.Tagger(),
        [s.column(FORM)[::step] for s in read(DEV) for step in (1, -1)],
    )
    crf.open("crf")
    assert fit_tagger(read(TRAIN), config).tag(texts) == [
        crf.tag(features(forms)) for forms in texts
    ]


def test_a_signal_stops_the_taggers_training():
    def interrupt(_, frame):
        if frame.f_code.co_name == "message":  # inside CRFsuite's loop, not after it
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
            raise KeyboardInterrupt

    before = signal.signal(signal.SIGVTALRM, interrupt)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.001, 0.001)
    try:
        with pytest.raises(KeyboardInterrupt):
            fit_tagger(read(TRAIN), resolve())
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
