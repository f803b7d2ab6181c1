import dataclasses
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from bilstm_parser.document.sentence import UPOS
from bilstm_parser.pipeline.options import Options
from bilstm_parser.pipeline.pipeline import Pipeline
from bilstm_parser.runtime.inputs import cache

from support import DEV, blanked, conllu_text, random_model, read


def parsed_text(pipeline, sentences):
    return conllu_text(copy for _, copy in pipeline.predictions(sentences))


@pytest.mark.parametrize("variant", ["biaffine", "tbmin"])
def test_threads_share_a_pipeline(variant, monkeypatch, request):
    monkeypatch.setattr(cache, "_MOST_VALUES", 5)  # a shared cache would be emptied under them
    usual = sys.getswitchinterval()
    request.addfinalizer(lambda: sys.setswitchinterval(usual))
    sys.setswitchinterval(1e-6)
    pipeline, inputs = Pipeline(random_model(variant)), [[s] for s in read(DEV)] * 3
    alone = [parsed_text(pipeline, sentences) for sentences in inputs]
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(lambda given: parsed_text(pipeline, given), inputs)) == alone


def test_a_pipeline_cannot_change_and_can_be_sent_to_a_worker():
    pipeline, sentences = Pipeline(random_model("biaffine")), read(DEV)
    expected = parsed_text(pipeline, sentences)
    with pytest.raises(dataclasses.FrozenInstanceError):
        pipeline.options = Options(beam=2)
    assert parsed_text(pickle.loads(pickle.dumps(pipeline)), sentences) == expected


@pytest.mark.parametrize(("quiet", "times"), [(False, 1), (True, 0)])
def test_warnings_need_no_call_of_their_own(quiet, times, caplog):
    pipeline = Pipeline(random_model("gbmin-ablate-s"), Options("predicted"), quiet)
    assert len(list(pipeline.annotated(blanked(read(DEV)[:3], UPOS)))) == 3
    for warning in ("has no tagger", "reads the gold tree", "words have no UPOS"):
        assert caplog.text.count(warning) == times
