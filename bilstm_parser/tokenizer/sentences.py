"""Where sentences end."""

import numpy as np

from bilstm_parser import limits, native
from bilstm_parser.arrays import Ints, where
from bilstm_parser.tokenizer.characters import FULL_STOP, UPPER
from bilstm_parser.tokenizer.classifier import PendingDecisions
from bilstm_parser.tokenizer.clusters import Clusters, Spans
from bilstm_parser.tokenizer.lexicon import CAPITAL, OPENS, Lexicon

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
_ATTRIBUTES = tuple(native.attribute_names()[1].split())  # native/sentence_ends.c defines them


def sentence_decisions(
    clusters: Clusters, tokens: Spans, lexicon: Lexicon, endings: Lexicon, usage: Lexicon
) -> PendingDecisions:
    values = np.empty((len(_ATTRIBUTES), len(tokens.starts)), np.int64)
    native.describe_tokens(
        clusters.parts, tokens, lexicon.parts, endings.parts, usage.parts, values
    )
    asked = where(~clusters.opens_paragraph[tokens.starts])
    return PendingDecisions(_ATTRIBUTES, values, values[0], asked)


def after_joined_stops(clusters: Clusters, own: Spans, joined: Spans, lexicon: Lexicon) -> Ints:
    """The `joined` tokens that may well begin a sentence, as in `etc. Then`, though the splitter
    no longer sees the full stop that was one of its `own` tokens."""
    starts = joined.starts
    is_own = np.zeros(clusters.size, bool)
    is_own[own.starts] = True
    follows_stop = (clusters.shapes[starts - 1] == FULL_STOP) & is_own[starts - 1] & is_own[starts]
    follows_long_token = np.diff(starts, prepend=0) > 1
    found = where(follows_stop & follows_long_token & (clusters.shapes[starts] == UPPER))
    facts = lexicon.look_up(clusters.hashes(*joined.select(found)))
    return found[facts[OPENS] > facts[CAPITAL]]


def cut_long_sentences(
    sentence_ends: Ints, scores: Ints, words: Ints, starts: Ints, ends: Ints
) -> Ints:
    """Add the likeliest boundaries until every sentence is within the limits.

    By token: the score of a sentence beginning with it, its words, and its span in characters.
    """
    if words.sum() <= limits.RAW_SENTENCE_WORDS and ends[-1] <= limits.SENTENCE_CHARACTERS:
        return sentence_ends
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
