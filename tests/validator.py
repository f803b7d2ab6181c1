"""UD's own validator, as the independent truth about its rules."""

import functools
from collections import Counter

from udtools import Validator
from udtools.incident import Error

from bilstm_parser.document.sentence import FORM


@functools.cache
def ud_validator():
    return Validator(lang="ud", level=3, output=None)


def validator_errors(sentence):
    """How often its words fail each test of levels 1 to 3."""
    comments = ["# sent_id = 1", f"# text = {' '.join(sentence.column(FORM))}"]
    lines = ["\t".join([*word[:8], "_", "_"]) for word in sentence.words]
    incidents = ud_validator().validate_sentence([*comments, *lines, ""]).error_tracker
    return Counter(incident.testid for incident in incidents if isinstance(incident, Error))
