import weakref

from bilstm_parser.pipeline.options import Options
from bilstm_parser.pipeline.parsing import parse_text
from bilstm_parser.pipeline.pipeline import Pipeline
from bilstm_parser.readers import InputOptions
from bilstm_parser.server.loaded_models import LoadedModels
from bilstm_parser.server.offers import Offer
from bilstm_parser.stored.card import Card


def test_caches_are_freed_past_the_bound_and_answers_stay():
    models = LoadedModels(most_words=2)

    def parsed():
        pipeline = Pipeline(models.get("en"), Options(predict=("lemma",)))
        return list(parse_text(pipeline, "Dogs barked.", InputOptions("text")))

    before = parsed()
    holders = [weakref.ref(models.get("en").lemmatizer), weakref.ref(models.get("en").network)]
    models.has_seen("en", ["Dogs", "barked", "Dogs"])
    assert all(holder() is not None for holder in holders)
    models.has_seen("en", ["."])
    assert all(holder() is None for holder in holders)
    assert parsed() == before


def test_a_model_with_only_a_code_answers_to_the_name_of_its_language():
    assert "german" in Offer("mine", "mine.model", Card(language="de")).languages
