"""Where sentences end."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from bilstm_parser import limits
from bilstm_parser.arrays import Bools, Ints, where
from bilstm_parser.tokenizer.characters import LOWER, QUOTE, SIGN, UPPER
from bilstm_parser.tokenizer.classifier import PendingDecisions
from bilstm_parser.tokenizer.clusters import Clusters, Spans, first_after, last_before
from bilstm_parser.tokenizer.lexicon import (
    COUNT,
    FACTS,
    FINE_TAG,
    LAST_WORD,
    OPENS,
    TAG,
    VERB,
    Lexicon,
    look_up_endings,
)
from bilstm_parser.tokenizer.usage import TEXT_FACTS, stop_kinds

# A position is a token, and the question is whether a sentence begins with it.
TEMPLATES = """
    space, form@-1, form, form@-2, form@1, form@-3, form@2,
    form@-1 form, form@-2 form@-1, form form@1, form@-2 form@-1 outline, form@-1 outline space,
    outline@-1 form, form@-1 outline outline@1,
    outline@-1 outline space, outline@-2 outline@-1 outline space@-1,
    outline@-1 outline outline@1 space@1, outline@-2 outline@-1 outline outline@1,
    outline@-3 outline@-2 outline@-1 outline, outline@-1 outline outline@1 outline@2,
    sign@-1 sign space space@1, sign@-2 sign@-1 space@-1 space,
    ending1@-1, ending2@-1, ending3@-1, ending1@-2 outline@-1, ending2@-2 outline@-1,
    ending2@-1 outline, ending1@-1 ending1, ending1@-2 ending1@-1, ending1@-1 tag, ending1@-1 opens,
    ending2, ending3, ending1 outline, beginning2, beginning3 outline, ending2@1,
    tag@-1 tag outline, tag@-2 tag@-1 tag, tag@-1 tag tag@1, fine_tag@-1 fine_tag,
    fine_tag fine_tag@1 outline, fine_tag@-2 fine_tag@-1, fine_tag fine_tag@1 fine_tag@2,
    fine_tag@-1 form, form@-1 fine_tag outline, tag@-3 tag@-2 tag@-1,
    closes@-1 opens outline, closes@-1 capital outline, capital outline outline@1 capital@1,
    outline@-1 capital@-1 outline capital, closes@-1 closes closes@-2,
    opens opens@1 outline outline@1, count@-1 outline@-1 count outline,
    opens capital outline outline@-1, since closes@-1 outline, until closes@-1 outline, since until,
    verb_since verb_until closes@-1 outline, verb_since since outline@-1, verb_until until outline,
    last_stop next_stop closes@-1, first_outline outline closes@-1, first_form closes@-1,
    first_form ending1@-1, quoted closes@-1 outline@-1 outline,
    bracketed closes@-1 outline@-1 outline, from_start to_end closes@-1,
    from_start outline@-1 outline,
    last_word@-1 outline, ending_last_word@-1 outline, ending_last_word@-1 last_word@-1,
    ending_last_word@-1 ending_last_word, ending_last_word@-1 opens,
    ending_last_word@-1 ending_opens,
    ending_last_word@-2 outline@-1, last_word@-2 outline@-1 outline, ending_tag@-1 ending_tag,
    ending_last_word@-1 until, ending_last_word@-1 since,
    stop@-1 outline@-1 outline, stop@-1 outline@-1 outline text_capital,
    stop@-1 outline text_capital stop, text_capital outline closes@-1,
    sign@-2 sign@-1 outline form@1, sign@-2 sign@-1 outline form@2,
    sign@-2 sign@-1 text_capital until, outline@-2 text_capital@-2 form@-1 outline,
    sign@-1 space@-1 space in_quotation, sign space space@1 in_quotation,
    tag@-3 outline@-2 form@-1 outline
"""
_REACH = 30  # tokens
_DISTANCES = np.searchsorted([1, 2, 3, 4, 6, 9, 14, 20, _REACH], np.arange(_REACH + 1), "right")
_STOP_RATE = 7  # on the lexicon's scale: the form ends a sentence in over 30% of its uses


def sentence_decisions(
    clusters: Clusters, tokens: Spans, lexicon: Lexicon, endings: Lexicon, usage: Lexicon
) -> PendingDecisions:
    forms = clusters.hashes(*tokens)
    facts, ending_facts = lexicon.look_up(forms), look_up_endings(endings, clusters, tokens)
    for fact in (TAG, FINE_TAG, VERB):
        facts[fact] = np.where(facts[COUNT], facts[fact], ending_facts[fact])
    attributes = dict(zip(FACTS, facts, strict=True)) | {
        "space": clusters.spaced[tokens.starts],
        "form": forms,
        "outline": clusters.outlines(tokens),
        "sign": clusters.exact_signs(tokens.starts),
        "ending1": clusters.codes[tokens.ends - 1],
        "ending2": clusters.endings(tokens, 2),
        "ending3": clusters.endings(tokens, 3),
        "beginning2": clusters.beginnings(tokens, 2),
        "beginning3": clusters.beginnings(tokens, 3),
        "ending_last_word": ending_facts[LAST_WORD],
        "ending_opens": ending_facts[OPENS],
        "ending_tag": ending_facts[FINE_TAG],
        "stop": stop_kinds(clusters, usage)[tokens.ends - 1],
    }
    attributes |= zip(TEXT_FACTS, usage.look_up(forms), strict=True)
    opens_paragraph = clusters.opens_paragraph[tokens.starts]
    attributes |= _surroundings(attributes, clusters.shapes[tokens.starts], opens_paragraph)
    return PendingDecisions(attributes, clusters.paragraphs(tokens), where(~opens_paragraph))


def _surroundings(
    own: dict[str, NDArray[Any]], shapes: NDArray[np.int32], opens_paragraph: Bools
) -> dict[str, NDArray[Any]]:
    """What lies further from each token than a template's offsets reach."""
    places = np.arange(len(shapes))
    paragraph_start, paragraph_end = last_before(opens_paragraph), first_after(opens_paragraph)
    behind = np.maximum(paragraph_start, places - _REACH)
    ahead = np.minimum(paragraph_end, places + _REACH)

    # Letter case says nothing where all words have the same.
    capitals, smalls = _counts_before(shapes == UPPER), _counts_before(shapes == LOWER)
    one_case = (capitals[ahead] == capitals[behind]) | (smalls[ahead] == smalls[behind])
    outlines = np.where(one_case & ((shapes == LOWER) | (shapes == UPPER)), 0, own["outline"])

    # A stretch runs from one stop, such as a full stop, to the next. `first` is where that of the
    # token before begins, and `end` is where the token's own ends.
    opens_stretch = opens_paragraph.copy()
    opens_stretch[1:] |= own["closes"][:-1] >= _STOP_RATE
    first = np.maximum(np.roll(last_before(opens_stretch), 1), behind)
    end = np.minimum(first_after(opens_stretch), ahead)

    verbs, quotes = _counts_before(own["verb"] > 0), _counts_before(shapes == QUOTE)
    depth = _counts_before(shapes == SIGN + ord("(")) - _counts_before(shapes == SIGN + ord(")"))
    return {
        "outline": outlines,
        "since": _distances(places - first),
        "until": _distances(end - places),
        "verb_since": np.minimum(verbs[:-1] - verbs[first], 2),
        "verb_until": np.minimum(verbs[end] - verbs[:-1], 2),
        "first_form": own["form"][first],
        "first_outline": outlines[first],
        "last_stop": np.where(opens_paragraph[first], 0, outlines[first - 1]),
        "next_stop": outlines[end - 1],
        "quoted": (quotes[:-1] - quotes[first]) % 2,
        "in_quotation": (quotes[:-1] - quotes[behind]) % 2,
        "bracketed": np.sign(depth[:-1] - depth[behind]),
        "from_start": _distances(places - paragraph_start),
        "to_end": _distances(paragraph_end - places),
    }


def _counts_before(flags: Bools) -> Ints:
    return np.append(0, np.cumsum(flags))


def _distances(tokens: Ints) -> Ints:
    return _DISTANCES.take(tokens, mode="clip")


def cut_long_sentences(
    sentence_ends: Ints, scores: Ints, words: Ints, starts: Ints, ends: Ints
) -> Ints:
    """Add the likeliest boundaries until every sentence is within the limits.

    By token: the score of a sentence beginning with it, its words, and its span in characters.
    """
    words_before = np.append(0, np.cumsum(words))
    firsts = np.append(0, sentence_ends[:-1])
    too_long = words_before[sentence_ends] - words_before[firsts] > limits.RAW_SENTENCE_WORDS
    too_long |= ends[sentence_ends - 1] - starts[firsts] > limits.SENTENCE_CHARACTERS
    cuts = []
    for first, end in zip(firsts[too_long], sentence_ends[too_long], strict=True):
        while True:
            most_words = words_before[first] + limits.RAW_SENTENCE_WORDS
            latest = min(
                np.searchsorted(words_before, most_words, "right") - 1,
                np.searchsorted(ends, starts[first] + limits.SENTENCE_CHARACTERS, "right"),
            )
            if latest >= end:
                break
            # The first few are passed over, or text that repeats itself could fall into crumbs.
            earliest = first + 1 + (latest - first) // 20
            first = earliest + likeliest(scores[earliest : latest + 1])
            cuts.append(first)
    return np.sort([*sentence_ends, *cuts]) if cuts else sentence_ends


def likeliest(scores: Ints) -> int:
    """Among equals, the last."""
    return len(scores) - 1 - int(scores[::-1].argmax())
